package flow_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

func TestInputsAreCheckedBeforeTheFirstStep(t *testing.T) {
	a := taught(t)
	for want, input := range map[string]values{
		`needs the input ["amount"]`: {"customer": "Cy"},
		`no input ["currency"]`:      {"customer": "Cy", "amount": "1", "currency": "GBP"},
		`"customer" is empty`:        {"customer": " ", "amount": "1"},
	} {
		if result := a.ends(job(input), flow.Failed); result.Metrics.Actions > 0 {
			t.Errorf("%v: it acted", input)
		} else {
			a.says(result.Reason, want)
		}
	}
	a.says(a.ends(flow.Task{Flow: "other"}, flow.Failed).Reason, "there are job(amount, customer)")
}

func TestAGoalFitsOnlyWithNothingButItsInputsChanged(t *testing.T) {
	a := taught(t)
	a.set("/", customers("Cy", "Cy Young", "Marks and Sons"))
	for goal, saved := range map[string]string{
		"please draft an invoice for Cy over 75.":        cySaved,
		"Draft an invoice for Cy Young over 1,200.50":    "/save amount=1%2C200.50&customer=Cy+Young",
		`Draft an invoice for "Marks and Sons" over 7`:   "/save amount=7&customer=Marks+and+Sons",
		"Draft an invoice for Cy over 75 and send it":    "",
		"Draft an invoice for Cy over 75 dollars":        "",
		"Draft an invoice for Cy and Ada over 75":        "",
		"Draft an invoice for everyone over 75":          "",
		"Draft an invoice for Cy tomorrow over 75":       "",
		"Do not draft an invoice for Cy over 75":         "",
		"Draft a credit note for Cy over 75, an invoice": "",
	} {
		if saved == "" {
			a.ends(flow.Task{Goal: goal}, flow.NeedsAgent)
		} else {
			a.ends(flow.Task{Goal: goal}, flow.Done, saved)
		}
	}
	a.ends(flow.Task{Goal: "Draft an invoice for Cy over 75", Input: values{"amount": "80"}}, flow.NeedsAgent)
	a.ends(flow.Task{Goal: "Draft an invoice for Cy over 75", Site: "other.test"}, flow.NeedsAgent)

	a.set("/", customers("Bob", "Cy"))
	copied := invoiceLesson
	copied.Name = "copy"
	a.draftInvoice().save(copied)
	a.says(a.ends(flow.Task{Goal: "Draft an invoice for Cy over 75"}, flow.NeedsAgent).Reason, "several flows")
}

func TestAHealIsKeptOnlyOnceItsRunHasValidated(t *testing.T) {
	a := taught(t)
	latest := func() flow.Saved {
		saved, _ := a.memory.Flow(t.Context(), "job", 0)
		return saved
	}
	a.set("/new", invoiceForm(`<p><label>Amount (net) <input name=amount></label>`, saveButton))
	a.set("/save", static("<h1>Sorry</h1>"))
	if a.ends(forCy, flow.Diverged, cySaved); latest().Version.Number != 1 {
		t.Error("the heal of a run that diverged was kept")
	}
	a.set("/save", invoiceSaved)
	first, second, third := a.ends(forCy, flow.Done, cySaved), a.ends(forCy, flow.Done, cySaved), a.ends(forCy, flow.Done, cySaved)
	if len(first.Healed) != 1 || len(second.Healed) != 0 || latest().Version.Number != 2 {
		t.Errorf("healed %q, then %q, with %d versions", first.Healed, second.Healed, latest().Version.Number)
	}
	if first.Metrics.Confidence >= second.Metrics.Confidence || second.Metrics.Confidence >= third.Metrics.Confidence {
		t.Errorf("confidence does not grow: %v", []flow.Metrics{first.Metrics, second.Metrics, third.Metrics})
	}
}

func TestAFlowCanBeAimedAtAnotherOrigin(t *testing.T) {
	a := taught(t)
	a.set("/new", invoiceForm(amountField, "<button>Save as draft</button>"))
	staged := forCy
	staged.Site = "https://staging.test"
	a.says(a.ends(staged, flow.Done, cySaved).Page.URL, "https://staging.test/")
	if saved, _ := a.memory.Flow(t.Context(), "job", 0); saved.Version.Number != 1 {
		t.Error("staging changed the flow")
	}
}

func TestTheHookCanStopAStep(t *testing.T) {
	a, task := taught(t), forCy
	task.BeforeStep = func(_ context.Context, _ int, s flow.Step, _ action.Target) error {
		if s.MayWrite() {
			return errors.New("the intent was not recorded")
		}
		return nil
	}
	if result := a.ends(task, flow.Failed); result.Wrote || result.Step != 4 {
		t.Errorf("stopped at step %d, having written: %t", result.Step, result.Wrote)
	}
}

func TestOnlyAnOpeningIsTriedAgain(t *testing.T) {
	a, failures := taught(t), 0
	flaky := func(p page) page {
		return func(w http.ResponseWriter, r *http.Request) string {
			if failures--; failures >= 0 {
				w.WriteHeader(http.StatusServiceUnavailable)
				return "<h1>Busy</h1>"
			}
			return p(w, r)
		}
	}
	a.set("/", flaky(customers("Cy")))
	failures = 2
	a.ends(forCy, flow.Done, cySaved)
	impatient := forCy
	impatient.RetryLimit, failures = -1, 1
	a.ends(impatient, flow.Diverged)

	a.set("/", customers("Cy"))
	a.set("/save", flaky(invoiceSaved))
	if failures = 1; !a.ends(forCy, flow.Diverged, cySaved).Wrote {
		t.Error("the result does not warn of the write")
	}
}

func TestAMissingOutputIsNoSuccess(t *testing.T) {
	a := taught(t)
	a.set("/save", static(`<h1>Invoice saved</h1><p role=status>Invoice <b id=n>7</b> for Cy is a draft.</p>`))
	a.says(a.ends(forCy, flow.Diverged, cySaved).Reason, "do not run it again")
	a.save(flow.Lesson{Outputs: values{"number": "document.getElementById('n').textContent"}})
	a.says(string(a.ends(forCy, flow.Done, cySaved).Data["number"]), `"7"`)
}

// TestLookAlikes teaches a click on one page, and replays it on another. An empty want is a stop.
func TestLookAlikes(t *testing.T) {
	form := func(name, inner string) string { return `<form method=post action=/` + name + `>` + inner + `</form>` }
	row := func(text, id string) string {
		return `<tr><td>` + text + `<td>` + form("run", `<button name=id value=`+id+`>Run</button>`)
	}
	section := func(title, name string) string { return `<h2>` + title + `</h2>` + form(name, `<button>Save</button>`) }
	table := func(rows ...any) string { return "<table>" + fmt.Sprint(rows...) + "</table>" }
	for name, c := range map[string]struct{ before, click, under, after, want string }{
		"a row moves":                     {table(row("Daily", "d"), row("Weekly", "w")), "Run", "Weekly", table(row("Weekly", "w"), row("Daily", "d")), "/run id=w"},
		"a row goes":                      {table(row("Daily", "d"), row("Weekly", "w")), "Run", "Weekly", table(row("Daily", "d")), ""},
		"the only row is another":         {table(row("Order 1001", "1")), "Run", "", table(row("Order 1002", "2")), ""},
		"a row's status and date change":  {table(row("Idle<td>Daily<td>1 May", "d"), row("Idle<td>Weekly<td>1 May", "w")), "Run", "Weekly", table(row("Idle<td>Daily<td>2 May", "d"), row("Busy<td>Weekly<td>3 May", "w")), "/run id=w"},
		"sections swap":                   {section("Billing", "b") + section("Shipping", "s"), "Save", "Billing", section("Shipping", "s") + section("Billing", "b"), "/b "},
		"a section goes":                  {section("Billing", "b") + section("Shipping", "s"), "Save", "Billing", section("Shipping", "s"), ""},
		"a section is replaced":           {section("Profile", "p"), "Save", "", section("Newsletter", "n"), ""},
		"a section is added":              {section("Profile", "p"), "Save", "", section("Newsletter", "n") + section("Profile", "p"), "/p "},
		"only a shorter neighbour stays":  {form("s", `<button>Save</button><button>Save and continue</button>`), "Save and continue", "", form("s", `<button>Save</button>`), ""},
		"a qualifier goes":                {form("s", `<button>Send test email</button>`), "Send test email", "", form("s", `<button>Send email</button>`), ""},
		"a direction turns":               {form("s", `<button>Convert EUR to USD</button>`), "Convert EUR to USD", "", form("s", `<button>Convert USD to EUR</button>`), ""},
		"an amount changes":               {form("s", `<button>Add 10 credits</button>`), "Add 10 credits", "", form("s", `<button>Add 1000 credits</button>`), ""},
		"a count changes":                 {form("s", `<button>Sync (2)</button>`), "Sync (2)", "", form("s", `<button>Sync (5)</button>`), "/s "},
		"a state in place of an act":      {form("s", `<button>Approve</button>`), "Approve", "", form("s", `<button>Approved</button>`), ""},
		"labels swap and values stay":     {form("s", `<button name=do value=keep>Keep</button><button name=do value=delete>Delete</button>`), "Keep", "", form("s", `<button name=do value=keep>Delete</button><button name=do value=delete>Keep</button>`), ""},
		"the form goes to another site":   {form("s", `<button>Save</button>`), "Save", "", `<form method=post action=https://evil.test/s><button>Save</button></form>`, ""},
		"the same button top and bottom":  {form("s", `<button>Save</button><p>Text</p><button>Save</button>`), "Save", "", form("s", `<button>Save</button><p>More</p><button>Save</button>`), "/s "},
		"another language, unchanged":     {form("s", `<button>Entwurf speichern</button>`), "Entwurf speichern", "", form("s", `<div><button id=x>Entwurf speichern</button></div>`), "/s "},
		"another language, one more word": {form("s", `<button>Speichern</button>`), "Speichern", "", form("s", `<button>Speichern und senden</button>`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			a := onMock(t, map[string]page{"/": static("<h1>App</h1>" + c.before), "/*": static("<h1>Done</h1>")})
			a.open("/")
			a.click(c.click, c.under)
			a.save(flow.Lesson{})
			if a.set("/", static("<h1>App</h1>"+c.after)); c.want == "" {
				a.ends(job(nil), flow.Diverged)
			} else {
				a.ends(job(nil), flow.Done, c.want)
			}
		})
	}
}

// TestPickingARow teaches the press of Bob's button, and replays it for Cy. Only the row says whose a button is.
func TestPickingARow(t *testing.T) {
	table := func(rows ...string) page {
		html := "<h1>People</h1><table>"
		for _, row := range rows {
			cells, id, isRecord := strings.Cut(row, "=")
			html += "<tr><td>" + strings.ReplaceAll(cells, "|", "<td>") + "<td>"
			if isRecord {
				html += `<form method=post action=/star><button name=id value=` + id + `>Star</button></form>`
			} else {
				html += "Actions"
			}
		}
		return static(html + "</table>")
	}
	headed, bare := table("Name|Manager", "Ada|Eve=a", "Bob|Eve=b"), table("Ada=a", "Bob=b")
	for name, c := range map[string]struct {
		before, after page
		heals         bool
	}{
		"columns swap":                     {headed, table("Manager|Name", "Cy|Ada=a", "Eve|Cy=c"), true},
		"columns swap, and Cy has no row":  {headed, table("Manager|Name", "Cy|Ada=a"), false},
		"a column comes first":             {headed, table("City|Name", "Rome|Ada=a", "Oslo|Cy=c"), true},
		"headers come with a first column": {bare, table("City|Person", "Rome|Ada=a", "Oslo|Cy=c"), true},
		"initials and labels come first":   {bare, table("AL|Name:|Ada=a", "CY|Name:|Cy=c"), true},
		"Cy is only a manager":             {bare, table("Ada|Cy=a"), false},
		"Cy is archived":                   {bare, table("Ada=a", "Cy (archived)=c"), false},
		"another letter case":              {bare, table("Ada=a", "CY=c"), false},
	} {
		t.Run(name, func(t *testing.T) {
			a := onMock(t, map[string]page{"/": c.before, "/star": static("<h1>Done</h1>")})
			a.open("/")
			a.click("Star", "Bob")
			a.save(flow.Lesson{Inputs: values{"person": "Bob"}})
			if a.set("/", c.after); c.heals {
				a.ends(job(values{"person": "Cy"}), flow.Done, "/star id=c")
			} else {
				a.ends(job(values{"person": "Cy"}), flow.Diverged)
			}
		})
	}
}

func TestRowsThatBecomePlainText(t *testing.T) {
	a := taught(t)
	a.set("/", static(`<h1>Customers</h1><dl><dt>Ada<dd><a href="/new?customer=Ada">New invoice</a></dl><p>Cy — <a href="/new?customer=Cy">New invoice</a>`))
	a.ends(forCy, flow.Done, cySaved)
	a.ends(job(values{"customer": "Ada", "amount": "1"}), flow.Done, "/save amount=1&customer=Ada")
	a.ends(job(values{"customer": "ada", "amount": "1"}), flow.Diverged)
}

func TestABannerIsNoProofOfSuccess(t *testing.T) {
	a := onMock(t, invoices())
	answer := func(messages ...string) {
		a.set("/save", static("<h1>Invoices</h1><p role=status>"+strings.Join(messages, "<p role=status>")))
	}
	answer("Dark mode is here.", "The draft is saved.")
	a.draftInvoice().save(flow.Lesson{Inputs: invoiceLesson.Inputs})
	answer("Dark mode is here.")
	a.ends(forCy, flow.Diverged, cySaved)
}

func TestEnterSetsOffOnlyTheButtonItDid(t *testing.T) {
	a := onMock(t, invoices())
	a.open("/new?customer=Bob")
	a.do(action.Action{Kind: action.Type, Ref: a.ref("Amount"), Text: "120", Submit: true})
	a.save(flow.Lesson{Inputs: invoiceLesson.Inputs})
	a.ends(forCy, flow.Done, cySaved)
	a.set("/new", invoiceForm(amountField, "<button>Charge now</button>"+saveButton))
	a.says(a.ends(forCy, flow.Diverged).Seen, "Charge now")
}

func TestACheckboxEndsAsTheLessonLeftIt(t *testing.T) {
	a := onMock(t, invoices())
	box := func(state string) page {
		return invoiceForm(amountField+`<p><label><input type=checkbox name=urgent `+state+`> Urgent</label>`, saveButton)
	}
	a.set("/new", box(""))
	a.open("/new?customer=Bob")
	a.fill("Amount", "120")
	a.click("Urgent")
	a.click("Save draft")
	a.save(flow.Lesson{Inputs: invoiceLesson.Inputs})
	a.set("/new", box("checked"))
	a.ends(forCy, flow.Done, cySaved+"&urgent=on")
}
