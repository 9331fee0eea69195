package flow_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

// naming serves a page in which "@" is the customer that it was sent.
func naming(body string) page {
	return func(_ http.ResponseWriter, r *http.Request) string {
		return strings.ReplaceAll(body, "@", field(r, "customer"))
	}
}

func TestWhatTheSiteAnswersToAWrite(t *testing.T) {
	const status, text, heading = "<h1>Acme</h1><p role=status>%s</p>", "<h1>Acme</h1><p>%s</p>", "<h1>%s</h1>"
	for _, answer := range []struct {
		taught          string
		same, different []string
	}{
		{"Invoice saved", []string{"Your invoice has been saved as a draft"}, []string{"No invoice saved", "Invoice will be saved after approval", "Invoice only partly saved"}},
		{"Order placed", []string{"Your order has been placed", "Order placed. Track it in your account"}, []string{"Order on hold", "Order Held", "Order never placed"}},
		{"1 invoice created", []string{"2 invoices created"}, []string{"0 invoices created"}},
		{"Rechnung gespeichert", []string{"Rechnung gespeichert!"}, []string{"Rechnung abgelehnt", "Rechnung teilweise gespeichert", "Limit erreicht"}},
		{"Rechnung 7 für @ in Ulm gespeichert", []string{"Rechnung 8 für @ in Kiel gespeichert"}, []string{"Rechnung 8 für @ in Kiel storniert", "Kreditlimit für @ überschritten"}},
		{"Facture enregistrée pour @", nil, []string{"Facture non enregistrée pour @", "Facture refusée pour @"}},
		{"Factura guardada", nil, []string{"Factura no guardada", "Ninguna factura guardada"}},
		{"Счёт сохранён", nil, []string{"Счёт не сохранён", "Счёт отклонён"}},
		{"@ の請求書を保存しました", nil, []string{"@ の請求書を保存できませんでした"}},
		{"청구서 저장 완료", nil, []string{"청구서 저장 실패"}},
	} {
		for _, layout := range []string{status, text, heading} {
			t.Run(fmt.Sprintf(layout, answer.taught), func(t *testing.T) {
				a := onMock(t, invoices())
				a.set("/save", naming(fmt.Sprintf(layout, answer.taught)))
				a.draftInvoice().save(flow.Lesson{Inputs: invoiceLesson.Inputs})
				for want, answers := range map[flow.Status][]string{flow.Done: append(answer.same, answer.taught), flow.Diverged: answer.different} {
					for _, each := range answers {
						a.set("/save", naming(fmt.Sprintf(layout, each)))
						if result := a.engine.Run(t.Context(), forCy); result.Status != want {
							t.Errorf("%q ended %s: %s", each, result.Status, result.Reason)
						}
					}
				}
			})
		}
	}
}

func TestARejectionBesideWhatTheLessonSaw(t *testing.T) {
	const list = "<h1>Rechnungen</h1><table><tr><td>Ada<td>9%s</table>"
	form := invoiceForm(amountField, saveButton)
	for name, answers := range map[string][2]page{
		"in place of a row":      {naming(fmt.Sprintf(list, "<tr><td>@<td>1")), naming("<p>Kreditlimit für @ überschritten</p>" + fmt.Sprintf(list, ""))},
		"under the same heading": {naming("<h1>Rechnung für @</h1><p>Gespeichert.</p>"), naming("<h1>Rechnung für @</h1><p>Abgelehnt.</p>")},
		"beside a banner":        {naming("<p role=status>Neue Preise ab Mai</p><p role=status>Gespeichert</p>"), naming("<p role=status>Neue Preise ab Mai</p><p role=status>Abgelehnt</p>")},
		"on a form that is silent when all is well": {form, func(w http.ResponseWriter, r *http.Request) string {
			return "<p>Das Limit ist erreicht.</p>" + form(w, r)
		}},
	} {
		for _, redirects := range []bool{false, true} {
			t.Run(fmt.Sprint(name, redirects), func(t *testing.T) {
				a, path := onMock(t, invoices()), "/save"
				if redirects {
					path = "/result"
					a.set("/save", func(w http.ResponseWriter, r *http.Request) string {
						http.Redirect(w, r, "/result?customer="+r.FormValue("customer"), http.StatusSeeOther)
						return ""
					})
				}
				a.set(path, answers[0])
				a.draftInvoice().save(flow.Lesson{Inputs: invoiceLesson.Inputs})
				a.ends(forCy, flow.Done, cySaved)
				a.set(path, answers[1])
				a.ends(forCy, flow.Diverged, cySaved)
			})
		}
	}
}

func TestARecordThatIsStillOnTheList(t *testing.T) {
	a := onMock(t, invoices())
	leaving := func(names ...string) page {
		return func(w http.ResponseWriter, r *http.Request) string {
			a.set("/", customers(names...))
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return ""
		}
	}
	a.set("/new", naming(`<h1>@ entfernen</h1><p>@ wird entfernt.</p><form method=post action=/save><button>Ja</button></form>`))
	a.set("/save", leaving("Cy", "Cy Young"))
	a.open("/")
	a.click("New invoice", "Bob")
	a.click("Ja")
	a.save(flow.Lesson{Inputs: values{"customer": "Bob"}})
	a.says(a.ends(job(values{"customer": "Cy"}), flow.Diverged, "/save ").Reason, "still on the page")
	a.set("/save", leaving("Cy Young"))
	a.ends(job(values{"customer": "Cy"}), flow.Done, "/save ")
}

func TestAFormThatIsSentByGET(t *testing.T) {
	a := onMock(t, invoices())
	a.set("/new", naming(`<form action=/save><input type=hidden name=customer value=@>`+amountField+saveButton+`</form>`))
	a.draftInvoice().save(flow.Lesson{Inputs: invoiceLesson.Inputs})
	a.ends(forCy, flow.Done)
	a.set("/save", static(`<h1>Credit check</h1><p>Ask your manager.</p>`))
	a.ends(forCy, flow.Diverged)
}

func TestAWriteWhoseAddressSoundsLikeTelemetry(t *testing.T) {
	a := onMock(t, map[string]page{
		"/":        static(`<h1>Metrics</h1><form method=post action=/metrics><label>Name <input name=name></label><button>Add</button></form>`),
		"/metrics": static(`<p role=status>Added</p>`),
	})
	a.open("/")
	a.fill("Name", "churn")
	a.click("Add")
	if writes := a.save(flow.Lesson{}).Flow.Steps[2].Expect.Writes; len(writes) != 1 {
		t.Errorf("the writes are %q", writes)
	}
}

func TestAGuessedFormIsDoneOnlyOnWordsThatAreUnderstood(t *testing.T) {
	a := onMock(t, map[string]page{
		"/":     static(`<form method=post action=/save><label>Betrag <input name=betrag></label><button>Absenden</button></form>`),
		"/save": static(`<p>Das Limit ist erreicht.</p>`),
	})
	a.ends(flow.Task{Goal: "Fill in the form and submit it", Input: values{"url": a.origin, "Betrag": "5"}}, flow.NeedsAgent, "/save betrag=5")
}

func TestOpeningADocumentIsNoWrite(t *testing.T) {
	a := onMock(t, map[string]page{})
	for path, wrote := range map[string]bool{"/locked.pdf": false, "/cancel.pdf": false, "/help/how-to-delete-your-account": false, "/orders/7/cancel": true, "/index.php?do=deleteUser": true} {
		if result := a.ends(flow.Task{Goal: "Open " + a.origin + path}, flow.Failed); result.Wrote != wrote {
			t.Errorf("%s: wrote is %t", path, result.Wrote)
		}
	}
}

func TestAnAnswerAboutAnotherAmount(t *testing.T) {
	a := onMock(t, invoices())
	paid := func(amount string) { a.set("/save", static("<p role=status>Saved: "+amount+" €</p>")) }
	paid("120")
	a.draftInvoice().save(flow.Lesson{Inputs: invoiceLesson.Inputs})
	for shown, want := range map[string]flow.Status{"7500": flow.Done, "7,500.00": flow.Done, "7 500,00": flow.Done, "75.00": flow.Diverged, "750,000": flow.Diverged} {
		paid(shown)
		a.ends(job(values{"customer": "Cy", "amount": "7500"}), want, "/save amount=7500&customer=Cy")
	}
}

func TestAnAnswerWithTheRecordsOwnData(t *testing.T) {
	for _, answers := range [][2]string{
		{"<h1>Ticket 7</h1><p>Assigned to ada</p>", "<h1>Ticket 8</h1><p>Assigned to ben</p>"},
		{"<h1>Order 7</h1><p>Arrives on Monday</p><p>Courier: dhl</p>", "<h1>Order 8</h1><p>Arrives on Friday</p><p>Courier: ups</p>"},
		{"<h1>Thank you</h1><p>Quote alpha-fox at the desk</p>", "<h1>Thank you</h1><p>Quote delta-owl at the desk</p>"},
		{"<p role=status>1 Rechnung für „acme“ erstellt</p>", "<p role=status>2 Rechnungen für „beta“ erstellt</p>"},
		{"<h1>Rechnungen</h1><ul><li>@ offen, Ulm</ul>", "<h1>Rechnungen</h1><ul><li>@ fällig, Kiel</ul>"},
	} {
		a := onMock(t, invoices())
		a.set("/save", naming(answers[0]))
		a.draftInvoice().save(flow.Lesson{Inputs: invoiceLesson.Inputs})
		a.set("/save", naming(answers[1]))
		if result := a.engine.Run(t.Context(), forCy); result.Status != flow.Done {
			t.Errorf("%s ended %s: %s", answers[1], result.Status, result.Reason)
		}
	}
}
