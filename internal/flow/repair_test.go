package flow_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

const taxField = `<p><label>Tax number <input name=tax required></label>`

func TestRepair(t *testing.T) {
	const withTax = cySaved + "&tax=T1"
	typeTax := `type "T1" into field "Tax number"`
	renamed := invoiceForm(`<p><label>Gross <input name=amount></label>`, saveButton)
	for name, c := range map[string]struct {
		pages  map[string]page
		sent   []string // Before the stop.
		byHand func(a *agent)
		steps  []string // From the third on.
		want   []string
	}{
		"a step is replaced": {
			pages: map[string]page{"/new": renamed}, byHand: func(a *agent) { a.fill("Gross", "75") },
			steps: []string{`type "${amount}" into field "Gross"`, invoiceSteps[3]}, want: []string{cySaved},
		},
		"a step is replaced, and the job finished by hand": {
			pages: map[string]page{"/new": renamed}, byHand: func(a *agent) { a.fill("Gross", "75"); a.click("Save draft") },
			steps: []string{`type "${amount}" into field "Gross"`, invoiceSteps[3]}, want: []string{cySaved},
		},
		"a step is added": {
			pages: map[string]page{"/new": invoiceForm(amountField+taxField, saveButton)}, byHand: func(a *agent) { a.fill("Tax number", "T1") },
			steps: []string{invoiceSteps[2], typeTax, invoiceSteps[3]}, want: []string{withTax},
		},
		"the server asks for one more field": {
			pages: map[string]page{
				"/new": invoiceForm(amountField+`<p><label>Tax number <input name=tax></label>`, saveButton),
				"/save": func(w http.ResponseWriter, r *http.Request) string {
					if r.FormValue("tax") != "" {
						return invoiceSaved(w, r)
					}
					return `<p role=alert>A tax number is required.</p>` + invoiceForm(`<p><label>Amount <input name=amount value=75></label><p><label>Tax number <input name=tax></label>`, saveButton)(w, r)
				},
			},
			sent: []string{cySaved + "&tax="}, byHand: func(a *agent) { a.fill("Tax number", "T1"); a.click("Save draft") },
			steps: []string{invoiceSteps[2], typeTax, invoiceSteps[3]}, want: []string{withTax},
		},
		"a page of review is added": {
			pages: map[string]page{
				"/save": func(_ http.ResponseWriter, r *http.Request) string {
					return `<h1>Check the details</h1><form method=post action=/final><input type=hidden name=customer value="` + field(r, "customer") + `"><button>Looks right</button></form>`
				},
				"/final": invoiceSaved,
			},
			sent: []string{cySaved}, byHand: func(a *agent) { a.click("Looks right") },
			steps: []string{invoiceSteps[2], invoiceSteps[3], `click button "Looks right"`}, want: []string{cySaved, "/final customer=Cy"},
		},
		"the last page has changed past recognition": {
			pages: map[string]page{"/save": static(`<h1>Ledger</h1><b id=number>1</b>`)}, sent: []string{cySaved}, byHand: func(*agent) {},
			steps: invoiceSteps[2:], want: []string{cySaved},
		},
		"the agent starts over": {
			pages: map[string]page{"/new": renamed},
			byHand: func(a *agent) {
				a.open("/")
				a.click("New invoice", "Cy")
				a.fill("Gross", "75")
				a.click("Save draft")
			},
			steps: []string{`type "${amount}" into field "Gross"`, invoiceSteps[3]}, want: []string{cySaved},
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := taught(t)
			for path, p := range c.pages {
				a.set(path, p)
			}
			a.ends(forCy, flow.Diverged, c.sent...)
			c.byHand(a)
			a.hasSteps(a.save(flow.Lesson{}), slices.Concat(invoiceSteps[:2], c.steps)...)
			if result := a.restart("").ends(flow.Task{Goal: "Draft an invoice for Cy over 75"}, flow.Done, c.want...); result.Data["number"] == nil {
				t.Error("the output was lost")
			}
		})
	}
}

func TestRepairsThatWouldSpoilTheFlowAreRefused(t *testing.T) {
	a := taught(t)
	a.ends(job(values{"customer": "Zed", "amount": "75"}), flow.Diverged)
	a.cannotSave(flow.Lesson{}, "nothing has been done")
	a.click("New invoice", "Ada")
	a.cannotSave(flow.Lesson{}, `input "customer"`)

	a.set("/", static(`<h1>Customers</h1><table><tr><td>750<td><a href="/new?customer=750">Bill</a></table>`))
	a.ends(job(values{"customer": "750", "amount": "750"}), flow.Diverged)
	a.click("Bill")
	a.cannotSave(flow.Lesson{}, "the same value")

	a.set("/", customers("Cy"))
	a.set("/save", static(`<p role=alert>The limit is exceeded.</p>`))
	a.ends(forCy, flow.Diverged, cySaved)
	a.cannotSave(flow.Lesson{}, "ended in an error")
}

func TestAJobThatHadWrittenGoesOnWhereItStopped(t *testing.T) {
	a := onMock(t, invoices())
	next := func(label string) page {
		return static(`<h1>Invoice saved</h1><form method=post action=/file><label>` + label + ` <input name=folder></label><button>File</button></form><a href=/other>Other</a>`)
	}
	a.set("/other", next("Folder"))
	a.set("/save", next("Folder"))
	a.set("/file", static("<h1>Filed</h1>"))
	a.draftInvoice()
	a.fill("Folder", "Inbox")
	a.click("File")
	a.save(flow.Lesson{Inputs: invoiceLesson.Inputs})

	a.set("/save", next("Drawer"))
	a.ends(forCy, flow.Diverged, cySaved)
	a.says(a.ends(forCy, flow.Diverged).Notes[0], "went on from step 5")
	a.click("Other")
	a.says(a.ends(forCy, flow.Diverged).Reason, "has left that page")
	a.open("/")
	a.ends(forCy, flow.Diverged, cySaved)
	a.fill("Drawer", "Inbox")
	a.save(flow.Lesson{})
	a.ends(forCy, flow.Done, "/file folder=Inbox")
	a.ends(forCy, flow.Done, cySaved, "/file folder=Inbox")
}
