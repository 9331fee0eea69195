package flow_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

const objectsToLeaving = `<script>oninput = () => onbeforeunload = e => e.preventDefault(); onsubmit = () => { onbeforeunload = null }</script>`

func TestAPageThatObjectsToBeingLeft(t *testing.T) {
	pages := invoices()
	pages["/new"] = invoiceForm(amountField+objectsToLeaving, saveButton)
	a := inChromium(t, pages)
	a.open("/new")
	a.fill("Amount", "5")
	a.open("/")
	a.do(action.Action{Kind: action.Answer, Accept: true})
	a.click("New invoice", "Bob")
	a.fill("Amount", "120")
	a.click("Save draft")
	a.hasSteps(a.save(invoiceLesson), invoiceSteps...)

	a.set("/new", invoiceForm(amountField+objectsToLeaving, `<button>Send</button>`))
	a.ends(forCy, flow.Diverged)
	a.set("/new", invoiceForm(amountField+objectsToLeaving, saveButton))
	a.ends(forCy, flow.Done, cySaved)

	a.open("/new")
	a.fill("Amount", "7")
	a.says(a.ends(forCy, flow.Diverged).Reason, "Leave this page?")
}

func TestAnotherFormToTheSameAddressIsNotChecked(t *testing.T) {
	pages := invoices()
	a := inChromium(t, pages).draftInvoice()
	a.save(invoiceLesson)
	a.set("/new", func(w http.ResponseWriter, r *http.Request) string {
		return invoiceForm(amountField, saveButton)(w, r) + `<form method=post action=/save><label><input type=checkbox checked>Send reminders</label></form>`
	})
	a.ends(forCy, flow.Done, cySaved)
}

func TestAnInputsValueThatAPageShowsByChanceDecidesNothing(t *testing.T) {
	a := inChromium(t, map[string]page{
		"/": static(`<h1>Team</h1><form method=post action=/team><label>Unit <input name=unit></label>` +
			`<label><input type=checkbox checked>Link the external Wiki</label><button>Save</button></form>`),
		"/team": static(`<h1>Members</h1><ul><li><b>Code</b> <b>Wiki</b> <b>Issues</b>` + strings.Repeat(` <b>Read</b>`, 14) +
			` <a href=/member>nora</a> <a href=/member>omar</a></ul>`),
		"/member": static(`<h1>Member</h1>`),
	})
	a.open("/")
	a.fill("Unit", "Wiki")
	a.click("Save")
	a.click("nora")
	a.save(flow.Lesson{Inputs: values{"unit": "Wiki", "user": "nora"}})
	a.ends(job(values{"unit": "Issues", "user": "omar"}), flow.Done, "/team unit=Issues")
}

func TestAnEntryIsToldFromTheHeadingOfItsName(t *testing.T) {
	const pick = ` onclick="kind.value = this.className; kind.form.submit()"`
	a := inChromium(t, map[string]page{
		"/": static(`<h1>Nodes</h1><form method=post action=/add><input type=hidden id=kind name=kind></form>` +
			`<div class=group` + pick + `>function</div><hr><p>Entries</p><div class=entry` + pick + `>function</div>`),
		"/add": static(`<h1>Node added</h1>`),
	})
	a.open("/")
	a.click("function", "Entries")
	a.save(flow.Lesson{})
	a.ends(job(nil), flow.Done, "/add kind=entry")
}

func TestAShortNumberInALaterNameIsPointedOut(t *testing.T) {
	a := onMock(t, map[string]page{
		"/":    static(`<form method=post action=/add><label>Size <input name=size></label><button>Save</button></form>`),
		"/add": static(`<h1>Saved</h1><a href=/box>Box 77</a>`), "/box": static(`<h1>Box</h1>`),
	})
	a.open("/")
	a.fill("Size", "77")
	a.click("Save")
	a.click("Box 77")
	a.says(strings.Join(a.save(flow.Lesson{Inputs: values{"size": "77"}}).Notes, " "), `always on "Box 77"`)
}

func TestAToastOverTheTargetIsWaitedOut(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices()).draftInvoice()
	a.save(invoiceLesson)
	a.set("/new", invoiceForm(amountField+`<p id=toast role=status style="position:fixed;inset:0">Welcome back</p>
		<script>setTimeout(() => toast.remove(), 5500)</script>`, saveButton))
	a.ends(forCy, flow.Done, cySaved)
}
