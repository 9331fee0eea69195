package flow_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

func customers(names ...string) page {
	var rows strings.Builder
	for _, name := range names {
		fmt.Fprintf(&rows, `<tr><td>%s<td><a href="/new?customer=%s">New invoice</a>`, strings.ReplaceAll(name, "<", "&lt;"), url.QueryEscape(name))
	}
	return static(`<h1>Customers</h1><a href=/help>Help</a><table>` + rows.String() + `</table>`)
}

func invoiceForm(fields, buttons string) page {
	return func(_ http.ResponseWriter, r *http.Request) string {
		return fmt.Sprintf(`<h1>New invoice for %s</h1><form method=post action=/save><input type=hidden name=customer value="%[1]s">%s<p>%s <a href=/>Cancel</a></form>`,
			field(r, "customer"), fields, buttons)
	}
}

const (
	amountField = `<p><label>Amount <input name=amount></label>`
	noteField   = `<p><label>Note <input name=note></label>`
	saveButton  = `<button>Save draft</button>`
)

func invoiceSaved(_ http.ResponseWriter, r *http.Request) string {
	return `<h1>Invoice saved</h1><p role=status>Invoice <b id=number>101</b> for ` + field(r, "customer") + ` is a draft.</p>`
}

func invoices() map[string]page {
	return map[string]page{
		"/": customers("Ada", "Bob", "Cy"), "/new": invoiceForm(amountField, saveButton), "/save": invoiceSaved,
		"/help": static(`<h1>Help</h1><a href=/>Back</a>`),
	}
}

var (
	invoiceLesson = flow.Lesson{
		Goal: "Draft an invoice for Bob over 120", Inputs: values{"customer": "Bob", "amount": "120"},
		Outputs: values{"number": "document.getElementById('number').textContent"},
	}
	invoiceSteps = []string{`navigate /`, `click link "New invoice" for "${customer}"`, `type "${amount}" into field "Amount"`, `click button "Save draft"`}
	forCy        = job(values{"customer": "Cy", "amount": "75"})
)

const cySaved = "/save amount=75&customer=Cy"

func (a *agent) draftInvoice() *agent {
	a.Helper()
	a.open("/")
	a.click("New invoice", "Bob")
	a.fill("Amount", "120")
	a.click("Save draft")
	return a
}

func taught(t *testing.T) *agent {
	a := onMock(t, invoices()).draftInvoice()
	a.save(invoiceLesson)
	return a
}

func TestWrongTurnsAreLeftOut(t *testing.T) {
	a := onMock(t, invoices())
	a.set("/save", func(w http.ResponseWriter, r *http.Request) string {
		if r.FormValue("amount") == "lots" {
			return `<p role=alert>The amount is invalid.</p>` + invoiceForm(amountField, saveButton)(w, r)
		}
		return invoiceSaved(w, r)
	})
	a.open("/help")
	a.open("/")
	a.click("Help")
	a.do(action.Action{Kind: action.Navigate, URL: action.Back})
	a.click("New invoice", "Ada")
	a.fill("Amount", "5")
	a.click("Cancel")
	a.do(action.Action{Kind: action.Scroll, Direction: "down"})
	a.click("New invoice", "Bob")
	if _, err := a.runner.Do(t.Context(), action.Action{Kind: action.Type, Ref: a.ref("Save draft"), Text: "x"}, a.view()); err == nil {
		t.Fatal("typing into a button was not refused")
	}
	a.click("Amount")
	a.fill("Amount", "lots")
	a.click("Save draft")
	a.fill("Amount", "120")
	a.do(action.Action{Kind: action.Wait, Seconds: 1})
	a.click("Save draft")
	a.hasSteps(a.save(invoiceLesson), invoiceSteps...)
	a.ends(forCy, flow.Done, cySaved)
}

func TestALinkThatDoesSomethingIsNoDetour(t *testing.T) {
	var added []string
	a := onMock(t, map[string]page{
		"/": static(`<h1>Shop</h1><ul><li>Tea <a href="/basket?item=Tea">Take</a><li>Rum <a href="/basket?item=Rum">Take</a></ul>`),
		"/basket": func(w http.ResponseWriter, r *http.Request) string {
			added = append(added, r.FormValue("item"))
			http.Redirect(w, r, "/", http.StatusFound)
			return ""
		},
	})
	a.open("/")
	a.click("Take", "Tea")
	a.do(action.Action{Kind: action.Navigate, URL: action.Reload})
	a.save(flow.Lesson{Inputs: values{"item": "Tea"}})
	if a.ends(job(values{"item": "Rum"}), flow.Done); fmt.Sprint(added) != "[Tea Rum]" {
		t.Errorf("the basket holds %v", added)
	}
}

func TestInputsBecomeParametersWhereverTheyWereUsed(t *testing.T) {
	a := onMock(t, map[string]page{
		"/people/*": func(_ http.ResponseWriter, r *http.Request) string {
			return `<h1>Profile</h1><form method=post action="/save"><input type=hidden name=at value="` + r.URL.EscapedPath() + "?" + field(r, "tab") + `">` + noteField +
				`<p><label>Count <input name=count></label><p><label>Team <select name=team><option>Red<option>Blue<option>Green</select></label>
				<p><label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label><button>Save</button></form>`
		},
		"/save": static("<h1>Saved</h1>"),
	})
	a.open("/people/ann-lee?tab=Ann+Lee")
	a.fill("Note", "$5 for Ann Lee, not Ann Leeds, on March 1")
	a.fill("Count", "1")
	a.choose("Team", "Blue")
	a.click("Small")
	a.click("Save")
	a.hasSteps(a.save(flow.Lesson{Inputs: values{"name": "Ann Lee", "count": "1", "team": "Blue", "size": "Small"}}),
		`navigate /people/${name}?tab=${name}`, `type "$5 for ${name}, not Ann Leeds, on March 1" into field "Note"`, `type "${count}" into field "Count"`,
		`select "${team}" in list "Team"`, `click radio "${size}"`, `click button "Save"`)
	sent := url.Values{"at": {"/people/a%26b-c%3F?A&B C?"}, "note": {"$5 for A&B C?, not Ann Leeds, on March 1"}, "count": {"${team} {{x}}"}, "team": {"Green"}, "size": {"l"}}
	a.ends(job(values{"name": "A&B C?", "count": "${team} {{x}}", "team": "Green", "size": "Large"}), flow.Done, "/save "+sent.Encode())
	a.says(a.ends(job(values{"name": "..", "count": "2", "team": "Red", "size": "Large"}), flow.Failed).Reason, `input "name"`)
}

func TestLessonsThatCannotBeTrustedAreRefused(t *testing.T) {
	a := onMock(t, invoices())
	a.cannotSave(invoiceLesson, "there is no lesson")
	a.draftInvoice()
	a.cannotSave(flow.Lesson{Inputs: values{"customer": "Zed"}}, `input "customer" was not typed`)
	a.cannotSave(flow.Lesson{Inputs: values{"code": "b2"}}, `too short`)
	a.cannotSave(flow.Lesson{Inputs: values{"net": "120", "gross": "120"}}, "the same value")
	a.cannotSave(flow.Lesson{Inputs: values{"a}": "120"}}, "is no name")
	a.cannotSave(flow.Lesson{Outputs: values{"x": "document.getElementById('none').textContent"}}, `output "x"`)
	a.cannotSave(flow.Lesson{From: "https://app.test/never"}, "was not sent to")

	a.open("/help")
	a.cannotSave(invoiceLesson, `set from to one of ["https://app.test/"]`)
	a.open("/new?customer=1&page=1")
	a.cannotSave(flow.Lesson{Inputs: values{"customer": "1"}}, "in several places")
	a.open("/missing")
	a.cannotSave(flow.Lesson{}, "ended in an error")
}

func TestTheTeacherIsWarnedOfWhatMaySurprise(t *testing.T) {
	a := onMock(t, invoices()).draftInvoice()
	a.set("/new", invoiceForm(noteField, saveButton))
	a.open("/new?customer=Bob")
	a.fill("Note", "bob@example.com")
	notes := strings.Join(a.save(flow.Lesson{Inputs: values{"customer": "Bob"}}).Notes, " ")
	a.says(notes, "Steps before https://app.test/new?customer=Bob are left out")
	a.says(notes, `Step 2 always types "bob@example.com"`)
	a.click("Save draft")
	a.says(fmt.Sprint(a.save(flow.Lesson{Name: "next"}).Notes), `also repeats the steps that were saved as "job"`)
}

func TestAValueThatTheSiteMadeIsReadAgain(t *testing.T) {
	made := 0
	a := onMock(t, map[string]page{
		"/": static(`<h1>New ticket</h1><form method=post action=/tickets>` + noteField + `<button>Create</button></form>`),
		"/tickets": func(http.ResponseWriter, *http.Request) string {
			made++
			list := fmt.Sprintf(`<p role=status>Ticket %d created.</p><h1>Tickets</h1><ul>`, 500+made)
			for n := 501; n <= 500+made; n++ {
				list += fmt.Sprintf(`<li>Ticket %d <form method=post action=/pin><button name=id value=%[1]d>Pin</button></form>`, n)
			}
			return list + "</ul>"
		},
		"/pin": static("<h1>Pinned</h1>"),
	})
	a.open("/")
	a.fill("Note", "first")
	a.click("Create")
	a.click("Pin")
	a.save(flow.Lesson{Inputs: values{"note": "first"}})
	a.ends(job(values{"note": "second"}), flow.Done, "/tickets note=second", "/pin id=502")
}

func TestAnAddressCopiedFromALinkFollowsTheInput(t *testing.T) {
	ids := values{"Bob": "17", "Cy": "23"}
	a := onMock(t, map[string]page{
		"/": static(`<h1>People</h1><form action=/find><input name=q aria-label=Search></form>`),
		"/find": func(_ http.ResponseWriter, r *http.Request) string {
			return fmt.Sprintf(`<h1>Results</h1><table><tr><td>%s<td><a href=/people/%s>Open</a></table>`, field(r, "q"), ids[r.FormValue("q")])
		},
		"/people/*": static(`<h1>Person</h1><form method=post><button>Star</button></form>`),
	})
	a.open("/")
	a.do(action.Action{Kind: action.Type, Ref: a.ref("Search"), Text: "Bob", Submit: true})
	a.open("/people/17")
	a.click("Star")
	a.save(flow.Lesson{From: a.origin, Inputs: values{"name": "Bob"}})
	a.ends(job(values{"name": "Cy"}), flow.Done, "/people/23 ")
}

// stored returns all that the memory holds of the flow and its runs.
func (a *agent) stored() string {
	saved, _ := a.memory.Flow(a.Context(), "job", 0)
	all := string(saved.Flow.Encode())
	runs, _ := a.memory.Runs(a.Context(), "", 100)
	for _, summary := range runs {
		run, _ := a.memory.Run(a.Context(), summary.ID)
		all += fmt.Sprint(run)
	}
	return all
}

func TestPasswordsAreNeverStored(t *testing.T) {
	const plain, other = "Tulip$river-88", "Maple-stone-42"
	a := onMock(t, map[string]page{
		"/": static(`<h1>New user</h1><form method=post action=/save><label>Password <input type=password name=pw autocomplete=new-password></label><button>Add</button></form>`),
		"/save": func(_ http.ResponseWriter, r *http.Request) string {
			return `<h1>Added</h1><p role=status>The password is ` + field(r, "pw") + `</p>`
		},
	})
	teach := func(text string, lesson flow.Lesson) flow.Learned {
		a.open("/")
		a.fill("Password", text)
		a.click("Add")
		return a.save(lesson)
	}
	lacks := func(when string) {
		if stored := a.stored(); strings.Contains(stored, "Tulip") || strings.Contains(stored, "Maple") {
			t.Errorf("%s, a password is stored:\n%s", when, stored)
		}
	}
	a.says(strings.Join(teach(plain, flow.Lesson{Goal: "Add a user with " + plain}).Notes, ""), `PILOTHOUSE_SECRETS='{"job_password"`)
	a.says(a.ends(job(nil), flow.Failed).Reason, "job_password")
	lacks("typed in the clear")

	a.restart(`{"job_password": "` + other + `"}`)
	a.ends(job(nil), flow.Done, "/save pw="+other)
	a.hasSteps(teach(other, flow.Lesson{}), "navigate /", `type "{{job_password}}" into password "Password"`, `click button "Add"`)
	lacks("as a secret")

	a.restart("")
	teach(plain, flow.Lesson{Goal: "Add a user with " + plain, Inputs: values{"pw": plain}})
	a.ends(flow.Task{Goal: "Add a user with " + other}, flow.Done, "/save pw="+other)
	lacks("as an input")
}

func TestArrivingNamesTheFlowsOnce(t *testing.T) {
	a := taught(t)
	a.says(fmt.Sprint(a.open("/").Notes), "job(amount, customer)")
	if notes := a.open("/help").Notes; len(notes) > 0 {
		t.Errorf("it says again %q", notes)
	}
}

func TestCodesAndCardsAreKnownWithoutTheirAttributes(t *testing.T) {
	for _, field := range [][2]string{
		{"Card number", "4000 0566 5566 5556"}, {"Nummer", "4000056655665556"}, {"CVC", "7391"}, {"Verification code", "739104"}, {"API key", "tk7391abc"}, {"PIN", "7391"},
	} {
		a := onMock(t, invoices())
		a.set("/new", invoiceForm(`<label>`+field[0]+` <input name=n></label>`, saveButton))
		a.open("/new")
		a.fill(field[0], field[1])
		a.click("Save draft")
		if a.save(flow.Lesson{Goal: "Use " + field[1]}); strings.Contains(a.stored(), field[1]) {
			t.Errorf("the %s is stored", field[0])
		}
	}
	for _, label := range []string{"Discount code", "PIN code of the town", "Name of the API key", "Password hint"} {
		a := onMock(t, invoices())
		a.set("/new", invoiceForm(`<label>`+label+` <input name=n></label>`, saveButton))
		a.open("/new")
		a.fill(label, "739104")
		if text := a.save(flow.Lesson{}).Flow.Steps[1].Text; text != "739104" {
			t.Errorf("the %s is typed as %s", label, text)
		}
	}
}
