package flow_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

func TestChangesToAGermanApp(t *testing.T) {
	serve := func(a *agent, changes ...string) {
		change := strings.NewReplacer(changes...).Replace
		a.set("/", static(change(`<h1>Kunden</h1><table><tr><td>Bob<td><a href="/neu?customer=Bob">Neue Rechnung</a><tr><td>Cy<td><a href="/neu?customer=Cy">Neue Rechnung</a></table>`)))
		a.set("/neu", naming(change(`<h1>Neue Rechnung für @</h1><form method=post action=/x/sichern><input type=hidden name=customer value=@>`+
			`<p><label>Betrag <input name=amount></label><p><button>Entwurf speichern</button></form>`)))
		a.set("/x/*", func(_ http.ResponseWriter, r *http.Request) string {
			return fmt.Sprintf("<h1>Gespeichert</h1><p role=status>Rechnung 7 für %s ist ein Entwurf.</p>", field(r, "customer"))
		})
	}
	for change, heals := range map[[2]string]bool{
		{"<p>", "<div><p class=neu>"}:                    true,
		{"Betrag", "Betrag (netto)"}:                     true,
		{"Betrag", "BETRAG *"}:                           true,
		{"Entwurf speichern", "Entwurf Speichern!"}:      true,
		{"Betrag", "Betrag pro Monat"}:                   false,
		{"Betrag", "Rabatt"}:                             false,
		{"Entwurf speichern", "Entwurf verwerfen"}:       false,
		{"Entwurf speichern", "Speichern"}:               false,
		{"Rechnung</a>", "Rechnung sofort abbuchen</a>"}: false,
		{"Rechnung für", "Gutschrift für"}:               false,
		{"/x/sichern", "/x/stornieren"}:                  false,
	} {
		a := onMock(t, map[string]page{})
		serve(a)
		a.open("/")
		a.click("Neue Rechnung", "Bob")
		a.fill("Betrag", "120")
		a.click("Entwurf speichern")
		a.save(flow.Lesson{Inputs: invoiceLesson.Inputs})
		serve(a, change[:]...)
		if result, sent := a.engine.Run(t.Context(), forCy), a.takePosts(); (result.Status == flow.Done) != heals || (len(sent) > 0) != heals {
			t.Errorf("%q ended %s after sending %q: %s", change, result.Status, sent, result.Reason)
		}
	}
}
