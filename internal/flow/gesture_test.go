package flow_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
)

const sending = `<script>const send = fields => fetch('/api', {method: 'POST', body: new URLSearchParams(fields)})</script>`

func scripted(body string) page { return static(sending + body) }

func withAPI(body string) map[string]page {
	return map[string]page{"/": scripted(body), "/api": static("{}")}
}

func TestAnUploadAndADownload(t *testing.T) {
	t.Parallel()
	a := inChromium(t, map[string]page{
		"/": static(`<form method=post enctype=multipart/form-data action=/files><label>File <input type=file name=file></label><button>Add</button></form>`),
		"/files": func(_ http.ResponseWriter, r *http.Request) string {
			file, _, _ := r.FormFile("file")
			content, _ := io.ReadAll(file)
			return fmt.Sprintf(`<h1>Added</h1><p id=content>%s</p><a href=/ download=receipt.html>Receipt</a>`, content)
		},
	})
	here, elsewhere := t.TempDir(), t.TempDir()
	for _, path := range []string{filepath.Join(here, "plan.txt"), filepath.Join(here, "map.txt"), filepath.Join(elsewhere, "map.txt")} {
		if err := os.WriteFile(path, []byte("in "+filepath.Base(path)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a.open("/")
	a.do(action.Action{Kind: action.Upload, Ref: a.ref("File"), Values: []string{filepath.Join(here, "plan.txt")}})
	a.click("Add")
	a.click("Receipt")
	a.save(flow.Lesson{Inputs: values{"file": "plan.txt"}, Outputs: values{"content": "document.getElementById(`content`).textContent"}})
	for _, path := range []string{"map.txt", filepath.Join(elsewhere, "map.txt")} {
		result := a.ends(job(values{"file": path}), flow.Done, "/files ")
		a.says(string(result.Data["content"]), "in map.txt")
		if len(result.Downloads) != 1 {
			t.Fatalf("the downloads are %q", result.Downloads)
		} else if _, err := os.Stat(result.Downloads[0]); err != nil {
			t.Error(err)
		}
	}
	a.ends(job(values{"file": "none.txt"}), flow.Failed)
}

func TestADrag(t *testing.T) {
	t.Parallel()
	board := func(dropped string, columns ...string) string {
		body := `<h1>Board</h1><div draggable=true ondragstart="card = this">Paint</div><div draggable=true ondragstart="card = this">Sand</div>`
		for _, name := range columns {
			body += fmt.Sprintf(`<section id=%s><h2>%[1]s</h2><button ondragover="event.preventDefault()" ondrop="%s">Drop here</button></section>`, name, dropped)
		}
		return body
	}
	const moves = `this.before(card)`
	a := inChromium(t, withAPI(board(moves, "Doing", "Later")))
	a.open("/")
	a.do(action.Action{Kind: action.Drag, Ref: a.ref("Paint"), To: a.ref("Drop here", "Later")})
	a.save(flow.Lesson{Inputs: values{"card": "Paint", "column": "Later"}, Outputs: values{"moved": "document.querySelector('section div').parentNode.textContent"}})
	sand := hasty(values{"card": "Sand", "column": "Doing"})
	a.says(string(a.ends(sand, flow.Done).Data["moved"]), "DoingSand")
	a.set("/", scripted(board(moves, "Later")))
	a.ends(sand, flow.Diverged)
	a.set("/", scripted(board("", "Doing", "Later")))
	a.says(a.ends(sand, flow.Diverged).Reason, "nothing changed")
}

func TestAQuestionThatHasChanged(t *testing.T) {
	t.Parallel()
	native := func(question string) string {
		return `<button onclick="if (confirm('` + question + `')) send({}).then(() => remove())">Los</button>`
	}
	inPage := func(question string) string {
		return `<button onclick="ask.showModal()">Los</button><dialog id=ask><h2>Acme</h2><p>` + question +
			`</p><button onclick="send({}).then(() => ask.close())">Ja</button></dialog>`
	}
	for _, questions := range [][]string{
		{"Archive 1 task?", "Do you really want to archive 1 task?", "Archive 250 tasks?", "Shred 1 task?"},
		{"Die Aufgabe archivieren?", "Die Aufgabe archivieren ?", "Die Aufgabe löschen?"},
	} {
		for i, asking := range []func(string) string{native, inPage} {
			a := inChromium(t, withAPI(asking(questions[0])))
			a.open("/")
			if a.click("Los"); i == 0 {
				a.do(action.Action{Kind: action.Answer, Accept: true})
			} else {
				a.click("Ja")
			}
			a.save(flow.Lesson{})
			a.set("/", scripted(asking(questions[1])))
			a.ends(job(nil), flow.Done, "/api ")
			for _, other := range questions[2:] {
				a.set("/", scripted(asking(other)))
				result := a.ends(job(nil), flow.Diverged)
				if a.says(result.Reason, "asks something else"); i == 0 {
					if result.Wrote {
						t.Error("a question that was not answered counts as a write")
					}
					a.do(action.Action{Kind: action.Answer})
				}
			}
		}
	}
}

func TestAPrompt(t *testing.T) {
	t.Parallel()
	a := inChromium(t, withAPI(`<h1>Untitled</h1><button onclick="const name = prompt('New name'); send({name}).then(() => previousSibling.textContent = name)">Rename</button>`))
	a.open("/")
	a.click("Rename")
	a.do(action.Action{Kind: action.Answer, Accept: true, Text: "Plans"})
	a.save(flow.Lesson{Inputs: values{"name": "Plans"}})
	a.ends(job(values{"name": "Ideas"}), flow.Done, "/api name=Ideas")
}

func TestAFormInOneOfTwoFrames(t *testing.T) {
	t.Parallel()
	frames := func(names ...string) page {
		var body string
		for _, name := range names {
			body += fmt.Sprintf(`<h2>%s</h2><iframe src=/new?customer=%[1]s></iframe>`, name)
		}
		return static(body)
	}
	a := inChromium(t, invoices())
	a.set("/", frames("Home", "Office"))
	a.set("/new", naming(`<form method=post action=/save><input type=hidden name=customer value=@>`+amountField+saveButton+`</form>`))
	a.set("/save", static("<p>Gespeichert</p>"))
	a.open("/")
	a.do(action.Action{Kind: action.Type, Ref: a.ref("Amount", "Office"), Text: "120"})
	a.click("Save draft", "Office")
	a.save(flow.Lesson{Inputs: values{"amount": "120"}})
	task := hasty(values{"amount": "75"})
	a.set("/", frames("Office", "Home"))
	a.ends(task, flow.Done, "/save amount=75&customer=Office")
	a.set("/save", static("<p>Abgelehnt</p>"))
	a.ends(task, flow.Diverged, "/save amount=75&customer=Office")
	a.set("/", frames("Home"))
	a.open("/")
	a.ends(task, flow.Diverged)
}

func TestAPopUpThatClosesItself(t *testing.T) {
	t.Parallel()
	a := inChromium(t, map[string]page{
		"/":     static(`<h1>Groups</h1><ul id=list></ul><button onclick="open('/new', 'new', 'popup')">Add a group</button>`),
		"/new":  static(`<form method=post action=/save><label>Name <input name=customer></label><button>Save</button></form>`),
		"/save": naming(`<script>opener.list.innerHTML = '<li>@'; close()</script>`),
	})
	a.open("/")
	a.click("Add a group")
	a.fill("Name", "Sales")
	if told := snapshot.Brief(a.do(action.Action{Kind: action.Click, Ref: a.ref("Save")})); strings.Contains(told, "has closed") && strings.Contains(told, "Opened") {
		t.Errorf("the tab that is left has opened nothing:\n%s", told)
	}
	a.save(flow.Lesson{Inputs: values{"group": "Sales"}})
	a.ends(job(values{"group": "Audit"}), flow.Done, "/save customer=Audit")
	a.set("/save", static(`<script>close()</script>`))
	a.ends(hasty(values{"group": "Audit"}), flow.Diverged, "/save customer=Audit")
}

func TestAListThatLoadsAsItIsScrolled(t *testing.T) {
	t.Parallel()
	a := inChromium(t, withAPI(`<h1>Parts</h1><ul id=list></ul><script>
	const more = () => { for (let i = 0; i < 10 && list.children.length < 40; i++) {
		const name = 'Part ' + (100 + list.children.length);
		list.insertAdjacentHTML('beforeend', '<li style="height:100px"><b>' + name + '</b> <button>Pick</button>');
		list.lastChild.lastChild.onclick = event => send({name}).then(() => event.target.remove());
	} };
	more();
	onscroll = () => scrollY + innerHeight > document.body.offsetHeight - 50 && more()</script>`))
	a.open("/")
	a.do(action.Action{Kind: action.Scroll, Direction: "down"})
	a.click("Pick", "Part 112")
	a.save(flow.Lesson{Inputs: values{"part": "Part 112"}})
	a.ends(job(values{"part": "Part 137"}), flow.Done, "/api name=Part+137")
	a.ends(hasty(values{"part": "Part 13"}), flow.Diverged)
}

func TestAToggleButtonEndsAsTheLessonLeftIt(t *testing.T) {
	t.Parallel()
	star := func(pressed bool) string {
		return fmt.Sprintf(`<button aria-pressed=%t onclick="ariaPressed = ariaPressed != 'true'; send({star: ariaPressed})">Star</button>`, pressed)
	}
	a := inChromium(t, withAPI(star(false)))
	a.open("/")
	a.click("Star")
	a.save(flow.Lesson{})
	a.set("/", scripted(star(true)))
	a.ends(job(nil), flow.Done)
}

func TestARunAfterOneThatStoppedAtADialog(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices()).draftInvoice()
	a.save(invoiceLesson)
	a.set("/new", invoiceForm(amountField, `<button onclick="return confirm('Bill twice?')">Save draft</button>`))
	a.ends(job(values{"customer": "Ada", "amount": "1"}), flow.Diverged)
	const guarded = `<script>onbeforeunload = event => document.forms[0].amount.value == 2 && event.preventDefault()</script>`
	a.set("/new", invoiceForm(amountField+guarded, `<button>Publish</button>`))
	a.says(a.ends(job(values{"customer": "Ada", "amount": "2"}), flow.Diverged).Seen, "Publish")
	a.set("/new", invoiceForm(amountField, saveButton))
	a.ends(forCy, flow.Done, cySaved)
}

func TestAnOptionMustBeTheInputExactly(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices())
	offer := func(options string) {
		a.set("/", static(`<form method=post action=/save><label>Customer <select name=customer><option>Ada`+options+`</select></label>`+saveButton+`</form>`))
	}
	offer("<option>Bob")
	a.open("/")
	a.choose("Customer", "Bob")
	a.click("Save draft")
	a.save(flow.Lesson{Inputs: values{"customer": "Bob"}})
	for _, options := range []string{"<option>Cyrus", "<option>Cy Young", "<option value=1>Cy<option value=2>Cy"} {
		offer(options)
		a.ends(hasty(values{"customer": "Cy"}), flow.Diverged)
	}
}

func TestAFormWithoutAFormElement(t *testing.T) {
	t.Parallel()
	form := func(extra string) string {
		return `<h1>Order</h1><label>Amount <input id=amount></label>` + extra +
			`<button onclick="send({amount: amount.value}).then(() => said.textContent = 'Bestellt')">Los</button><p id=said></p>`
	}
	a := inChromium(t, withAPI(form("")))
	a.open("/")
	a.fill("Amount", "120")
	a.click("Los")
	a.save(flow.Lesson{Inputs: values{"amount": "120"}})
	task := job(values{"amount": "75"})
	a.ends(task, flow.Done, "/api amount=75")
	a.set("/", scripted(form(box("Jeden Monat", "checked"))))
	a.ends(task, flow.Diverged)
	a.set("/", scripted(strings.Replace(form(""), "Bestellt", "Ausverkauft", 1)))
	a.ends(task, flow.Diverged, "/api amount=75")
}
