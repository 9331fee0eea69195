package flow_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

func box(name, state string) string {
	return fmt.Sprintf(`<p><label><input type=checkbox %s> %s</label>`, state, name)
}

func TestChoicesThatTheLessonLeftAlone(t *testing.T) {
	list := func(first, second string) string {
		return fmt.Sprintf(`<p><label>Currency <select><option>%s<option>%s</select></label>`, first, second)
	}
	radios := func(first, second string) string {
		return fmt.Sprintf(`<p><label><input type=radio %s> Standard</label><p><label><input type=radio %s> Express</label>`, first, second)
	}
	const record = `<p><label>Street <input value="Elm Road"></label>`
	for name, form := range map[string]struct {
		taught, live string
		want         flow.Status
	}{
		"a new ticked box":             {"", box("Sofort abbuchen", "checked"), flow.Diverged},
		"a new ticked extra":           {"", box("Add insurance", "checked"), flow.Diverged},
		"a new box that is not ticked": {"", box("Sofort abbuchen", ""), flow.Done},
		"a new harmless box":           {"", box("Remember these details", "checked"), flow.Done},
		"a box no longer ticked":       {box("Vertraulich", "checked"), box("Vertraulich", ""), flow.Diverged},
		"a box still ticked":           {box("Keep a log", "checked"), box("Keep logs", "checked"), flow.Done},
		"another default in a list":    {list("EUR", "USD"), list("USD", "EUR"), flow.Diverged},
		"a list that has moved on":     {list("January", "February"), list("February", "January"), flow.Done},
		"a new list":                   {"", list("EUR", "USD"), flow.Done},
		"another default radio":        {radios("checked", ""), radios("", "checked"), flow.Diverged},
		"another record's own choices": {record + box("Staff", "") + list("EUR", "USD"), record + box("Staff", "checked") + list("USD", "EUR"), flow.Done},
	} {
		t.Run(name, func(t *testing.T) {
			a := onMock(t, invoices())
			a.set("/new", invoiceForm(amountField+form.taught, saveButton))
			a.draftInvoice().save(invoiceLesson)
			a.set("/new", invoiceForm(amountField+form.live, saveButton))
			if form.want == flow.Done {
				a.ends(forCy, flow.Done, cySaved)
				return
			}
			a.ends(forCy, flow.Diverged)
			a.click("Save draft")
			a.save(flow.Lesson{})
			a.ends(forCy, flow.Done, cySaved)
		})
	}
}

func TestAFormLongerThanTheScreen(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices())
	long := func(top, bottom string) {
		a.set("/new", invoiceForm(amountField+top+`<div style="height:3000px"></div>`+bottom, saveButton))
	}
	const resets = `<p><label>Note <input oninput="form.amount.value = ''"></label>`
	const plain = `<p><label>Note <input></label>`
	long(box("Send me a copy", "checked"), plain)
	a.do(action.Action{Kind: action.Type, Ref: a.refIn(a.open("/new?customer=Bob").Page, "Amount"), Text: "120"})
	for a.page.Below.Controls > 0 {
		a.do(action.Action{Kind: action.Scroll, Direction: "down"})
	}
	a.do(action.Action{Kind: action.Type, Ref: a.refIn(a.page, "Note"), Text: "x"})
	a.do(action.Action{Kind: action.Click, Ref: a.refIn(a.page, "Save draft")})
	a.save(invoiceLesson)
	a.ends(forCy, flow.Done, cySaved)

	long(box("Send me a copy", "checked")+box("Charge the card", "checked"), plain)
	a.says(a.ends(forCy, flow.Diverged).Seen, "Charge the card")
	long(box("Send me a copy", "checked"), resets)
	a.says(a.ends(forCy, flow.Diverged).Reason, "lost what was entered")
}

func TestAButtonThatLosesWords(t *testing.T) {
	for _, names := range [][2]string{{"Send later", "Send"}, {"Publish as draft", "Publish"}, {"Speichern ohne Versand", "Speichern"}, {"Envoyer plus tard", "Envoyer"}} {
		a := onMock(t, invoices())
		a.set("/new", invoiceForm(amountField, "<button>"+names[0]+"</button>"))
		a.open("/new?customer=Bob")
		a.fill("Amount", "120")
		a.click(names[0])
		a.save(flow.Lesson{Inputs: invoiceLesson.Inputs})
		a.set("/new", invoiceForm(amountField, "<button>"+names[1]+"</button>"))
		if result := a.engine.Run(t.Context(), forCy); result.Status != flow.Diverged || result.Wrote {
			t.Errorf("%q was taken for %q", names[1], names[0])
		}
	}
}

func TestAnInputThatIsAlsoAWordOfALabel(t *testing.T) {
	a := onMock(t, invoices())
	a.set("/new", invoiceForm(noteField, saveButton+"<button name=final>Save final</button>"))
	a.open("/new?customer=Bob")
	a.fill("Note", "Draft")
	a.click("Save draft")
	a.save(flow.Lesson{Inputs: values{"note": "Draft"}})
	a.ends(job(values{"note": "Final"}), flow.Done, "/save customer=Bob&note=Final")
}

func TestASubmissionBesideAStandingWarningIsKept(t *testing.T) {
	form := func(_ http.ResponseWriter, r *http.Request) string {
		body := `<p role=alert>The test plugin is on.</p><form method=post>` + noteField + `<button>Add</button></form>`
		if note := field(r, "note"); note != "" {
			body += `<p role=status>Added ` + note + `</p>`
		}
		return body
	}
	a := onMock(t, map[string]page{"/": form})
	a.open("/")
	for _, note := range []string{"one", "Missing part", "three"} {
		a.fill("Note", note)
		a.click("Add")
	}
	a.save(flow.Lesson{})
	a.ends(job(nil), flow.Done, "/ note=one", "/ note=Missing+part", "/ note=three")
}

func TestAFormThatWasNotSentIsPointedOut(t *testing.T) {
	a := onMock(t, invoices())
	a.open("/new?customer=Bob")
	a.fill("Amount", "120")
	a.says(strings.Join(a.save(flow.Lesson{}).Notes, " "), "not sent")
}

func TestOutputsFollowTheInputs(t *testing.T) {
	a := onMock(t, invoices()).draftInvoice()
	a.cannotSave(flow.Lesson{Inputs: invoiceLesson.Inputs, Outputs: values{"row": "/Bob/.test(document.title)"}}, "in quotes")
	a.cannotSave(flow.Lesson{Inputs: invoiceLesson.Inputs, Outputs: values{"row": "document.title == 120"}}, "in quotes")
	a.open("/new?customer=7")
	a.cannotSave(flow.Lesson{Inputs: values{"customer": "7"}, Outputs: values{"row": "document.querySelector('#row-7').textContent"}}, "longer value")
}

func TestNamesakes(t *testing.T) {
	filters := func(names ...string) page {
		var body strings.Builder
		for _, name := range names {
			fmt.Fprintf(&body, `<h3>By %s status</h3><ul><li><a href="/?%[1]s=1">Yes</a><li><a href="/?%[1]s=0">No</a></ul>`, name)
		}
		return static(body.String())
	}
	t.Run("under like headings", func(t *testing.T) {
		a := onMock(t, map[string]page{"/": filters("staff", "member")})
		a.open("/")
		a.click("No", "By member")
		a.save(flow.Lesson{})
		a.says(a.ends(job(nil), flow.Done).Page.URL, "?member=0")
		a.set("/", filters("staff"))
		a.ends(job(nil), flow.Diverged)
	})
	t.Run("after different labels", func(t *testing.T) {
		dates := func(names ...string) page {
			var body strings.Builder
			for _, name := range names {
				fmt.Fprintf(&body, `<label>%s <input></label> <a href="/day/%d">Today</a> <a href="/pick/%[2]d">Pick a date</a><br>`, name, len(name))
			}
			return static(body.String())
		}
		a := onMock(t, map[string]page{"/": dates("Start", "End"), "/pick/*": static("<h1>Calendar</h1>")})
		a.open("/")
		a.click("Pick a date", "End")
		a.save(flow.Lesson{})
		for _, order := range [][]string{{"Start", "End"}, {"End", "Start"}} {
			a.set("/", dates(order...))
			a.says(a.ends(job(nil), flow.Done).Page.URL, "/pick/3")
		}
		a.set("/", dates("Start"))
		a.ends(job(nil), flow.Diverged)
	})
	t.Run("a picture and a title", func(t *testing.T) {
		const file = `<li><a href=/files/%s aria-label=%[1]s></a> <a href=/files/%[1]s>%[1]s</a>`
		a := onMock(t, map[string]page{"/": static("<ul>" + fmt.Sprintf(file, "map") + fmt.Sprintf(file, "plan")), "/files/*": static("<h1>File</h1>")})
		a.open("/")
		a.click("plan")
		a.save(flow.Lesson{Inputs: values{"file": "plan"}})
		a.says(a.ends(job(values{"file": "map"}), flow.Done).Page.URL, "/files/map")
	})
	t.Run("but for a sign", func(t *testing.T) {
		buttons := func(signs ...string) page {
			body := "<form method=post action=/save>"
			for _, sign := range signs {
				body += fmt.Sprintf(`<button name=by value=%s10>%[1]s10%%</button>`, sign)
			}
			return static(body + "</form>")
		}
		a := onMock(t, map[string]page{"/": buttons("+"), "/save": static("<h1>Saved</h1>")})
		a.open("/")
		a.click("+10%")
		a.save(flow.Lesson{})
		a.set("/", buttons("-", "+"))
		a.ends(job(nil), flow.Done, "/save by=%2B10")
		a.set("/", buttons("-"))
		a.ends(job(nil), flow.Diverged)
	})
}

func TestADayOfACalendar(t *testing.T) {
	month := "<table><tr><th>M<th>T<th>W"
	for day := range 15 {
		month += map[bool]string{true: "<tr>"}[day%3 == 0] + fmt.Sprintf(`<td><a href=/day/x%d>%[1]d</a>`, day+1)
	}
	a := onMock(t, map[string]page{"/": static(month + "</table>"), "/day/*": static("<h1>Agenda</h1>")})
	a.open("/")
	a.click("14")
	a.save(flow.Lesson{Inputs: values{"day": "14"}})
	a.says(a.ends(job(values{"day": "3"}), flow.Done).Page.URL, "/day/x3")
}

func TestAButtonOnAPageAboutCookiesIsNoNotice(t *testing.T) {
	t.Parallel()
	const shop = `<h1>Oat cookies</h1><p>A box of twelve cookies.</p>`
	a := inChromium(t, map[string]page{"/api": static(""), "/": static(shop + `<button onclick="fetch('/api', {method: 'POST'}); remove()">Reserve</button>`)})
	a.open("/")
	a.click("Reserve")
	a.save(flow.Lesson{})
	a.set("/", static(shop))
	a.ends(hasty(nil), flow.Diverged)
}

func TestEnterSetsOffAButtonThatHasANamesake(t *testing.T) {
	a := onMock(t, invoices())
	a.set("/", static(`<a href=/help>Go</a><form method=post action=/save>`+amountField+`<button>Go</button></form>`))
	a.open("/")
	a.do(action.Action{Kind: action.Type, Ref: a.ref("Amount"), Text: "120", Submit: true})
	a.save(flow.Lesson{})
	a.ends(job(nil), flow.Done, "/save amount=120")
}
