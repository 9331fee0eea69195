package extract_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research/samplesite"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

var shared *app.App

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

// reader opens pages one after another in a tab.
type reader struct {
	*step.Runner
	site *browsertest.Site
}

func newReader(t *testing.T, pages map[string]string) reader {
	r := reader{shared.OpenTab(), browsertest.NewSite(t, pages)}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func (r reader) open(t *testing.T, address string) {
	t.Helper()
	if _, err := r.Do(t.Context(), action.Action{Kind: action.Navigate, URL: address}, state.View{}); err != nil {
		t.Fatal(err)
	}
}

func (r reader) extract(t *testing.T, path string, options extract.Options) extract.Content {
	t.Helper()
	r.open(t, r.site.URL+path)
	doc, err := r.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return extract.From(doc, options)
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func TestTextHoldsWhatAPersonSees(t *testing.T) {
	r := newReader(t, map[string]string{"/": `<meta name=csrf-token content=private><meta name=description content=" A  page ">
		<p><span style="float:left;font-size:3em">O</span>nce <b>upon</b>
		   a time<span style="position:absolute;width:1px;height:1px;overflow:hidden">clipped</span>.<br>Next line</p>
		<p hidden>hidden</p><p style="opacity:0">clear</p><p style="visibility:hidden">invisible</p><p style="font-size:0">tiny</p>
		<p style="position:absolute;left:-9999px">far</p><p style="opacity:0;transition:opacity 1s">Fades in</p>
		<input type=password value=hunter2><pre>a
  b</pre><table><tr><td>x<td><td>z</table><iframe srcdoc="<p>Framed"></iframe>
		<my-card><template shadowrootmode=closed><p>Shadow <slot></slot></p></template>slotted</my-card>
		<a href="/b?utm_source=x#top"><img alt=""></a><p><a href=/b>Page B</a> <a href="#here">Here</a> <a href="mailto:a@b.example">Mail</a>`})
	content := r.extract(t, "/", extract.Options{Text: true})
	if want := "Once upon a time.\nNext line\nFades in\na\n  b\nx\t\tz\nFramed\nShadow slotted\nPage B Here Mail"; *content.Text != want {
		t.Errorf("text = %q", *content.Text)
	}
	if got := asJSON(content.Links); got != `[{"url":"`+r.site.URL+`/b","text":"Page B"}]` {
		t.Errorf("links = %s", got)
	}
	if got := asJSON(content.Metadata); got != `{"description":"A page","title":"Fixture"}` {
		t.Errorf("metadata = %s", got)
	}
}

func TestMetadataSpellsNothingInTagCharacters(t *testing.T) {
	const unseen = "\U000E0068\U000E0069"
	r := newReader(t, map[string]string{"/": `<meta property=og:title content="Tides` + unseen + `"><meta name=description content="On tides` + unseen + `">` +
		linkedData(`{"@type": "Article", "author": "Ada Byron&#xE0068;\udb40\udc69"}`) + `<h1>Tides</h1><p>` + strings.Repeat("The tide comes in twice a day. ", 20)})
	got := asJSON(r.extract(t, "/", extract.Options{Text: true, Article: true}))
	if strings.ContainsAny(got, unseen) || !strings.Contains(got, "On tides") || !strings.Contains(got, "Ada Byron") {
		t.Errorf("got %+q", got)
	}
}

func TestResearchKeepsToTheGuardsAndLeavesTheAgentsPage(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/mine": "<h1>My work</h1>", "/index": `
		<h2><a href="/news/tidal-power-station-opens">Tidal power station opens in the channel</a></h2>
		<h2><a href="{{cross}}/news/seals-keep-clear-of-turbines">Seals keep clear of tidal power turbines</a></h2>
		<h2><a href="/news/a-page-with-an-alert">A story that greets readers with an alert</a></h2>
		<h2><a href="/news/for-members-only">A story that only the members may read</a></h2>
		<h2><a href="/news/nothing-is-sent-here">A link at which the server sends no page</a></h2>`,
		"/news/a-page-with-an-alert": "<script>alert('Welcome')</script>" + story,
		"/news/for-members-only":     `<h1>Sign in</h1><form><input name=email><input type=password><button>Sign in</button></form>`})
	site.Handle("/news/tidal-power-station-opens", samplesite.Handler())
	site.HandleFunc("/news/nothing-is-sent-here", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	agent := browsertest.NewAgent(t, browsertest.NewApp(t, func(s *config.Settings) { s.Secrets = `{"code":"north channel"}` }))
	agent.Open(site.URL + "/mine")
	var reply struct {
		Status   string
		Articles []research.Summary
		Failures []research.Failure
	}
	text := agent.Call("research_site", browsertest.Args{"url": site.URL + "/index", "includeEvidence": true})
	if err := json.Unmarshal([]byte(text), &reply); err != nil || reply.Status != research.Partial || len(reply.Articles) != 2 || len(reply.Failures) != 3 {
		t.Fatalf("%v: %+v", err, reply)
	}
	if strings.Contains(text, "north") || !strings.Contains(*reply.Articles[0].Title, "[secret:code]") {
		t.Error("the secret is not masked")
	}
	agent.Call("get_text", nil)
	agent.Sees("My work")
}
