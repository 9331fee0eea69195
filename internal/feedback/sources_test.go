package feedback_test

import (
	"html/template"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/source"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
)

// sample is an app in testdata/apps. Its file "expect" says where each of some elements comes from.
type sample map[string]string

func readSample(t *testing.T, name string) sample {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "apps", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := sample{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func (s sample) lineOf(t *testing.T, file, text string) int {
	before, after, found := strings.Cut(s[file], text)
	if !found || strings.Contains(after, text) {
		t.Fatalf("%s must hold %q once", file, text)
	}
	return strings.Count(before, "\n") + 1
}

// checkSources annotates each expected element, and wants 90% of the lines right and no wrong one verified.
func (s sample) checkSources(p *person, agent *agent) {
	rows := strings.Split(strings.TrimSpace(s["expect"]), "\n")
	p.tap("annotate")
	for _, row := range rows {
		selector, _, _ := strings.Cut(row, " | ")
		p.click(selector)
		p.comment(row)
	}
	p.tap("annotate")
	// A copy waits for the toolbar's own look-ups.
	p.tap("copy")
	p.sees(bar+".toast", "opied")
	p.awaits("JSON.parse(localStorage['pilothouse:v1']).unsent", "{}")

	right, verified := 0, 0
	for i, row := range rows {
		cells := strings.Split(row, " | ")
		note := call[taskPacket](agent, "get_session_task_packet", args{"sessionId": agent.origin, "offset": i}).Packet.Evidence.Annotations[0]
		best := append(note.ResolvedSources, source.Source{})[0]
		ok := note.Comment == row && best.RelativePath == cells[1] && best.Line == s.lineOf(p.T, cells[1], cells[2])
		switch {
		case ok && best.Verified:
			right, verified = right+1, verified+1
		case ok:
			right++
			p.Logf("right, not verified: %s (%s)", row, best.Reason)
		case best.Verified:
			p.Errorf("WRONG and verified: %s gave %s", row, best.Place())
		default:
			p.Logf("missed: %s gave %s (%s), from %q", row, best.Place(), best.Reason, note.SourceHits)
		}
	}
	if p.Logf("%d of %d right, %d verified", right, len(rows), verified); right*10 < len(rows)*9 {
		p.Fail()
	}
}

// checkRepair has the app's button throw, and mends the line that the incident names.
func (s sample) checkRepair(p *person, agent *agent) {
	p.click(".hero button")
	var incident entry
	eventually(p, func() (bool, string) {
		all := call[taskPacket](agent, "get_session_task_packet", args{"sessionId": agent.origin, "type": "stability"}).Packet.Evidence.StabilityItems
		for _, incident = range all {
			if strings.Contains(incident.Symptom, "total") && len(incident.SourceHits) > 0 {
				return true, ""
			}
		}
		return false, "no incident with a source: " + incident.Symptom
	})
	if incident.Count != 1 {
		p.Errorf("one click counts as %d", incident.Count)
	}
	p.Logf("the error is at %s, verified: %t", incident.ResolvedSources[0].Place(), incident.ResolvedSources[0].Verified)
	agent.verify(incident.ID, verify.Failed)
	// A replay that clicks while the dev server is still compiling must not pass.
	editAt(p.T, incident.ResolvedSources[0], "basket.total", "(basket.total)")
	agent.verify(incident.ID, verify.Failed)
	editAt(p.T, incident.ResolvedSources[0], "basket.total", "basket?.total")
	agent.verify(incident.ID, verify.Passed)
}

func TestSourcesOfAServerRenderedPage(t *testing.T) {
	files := readSample(t, "plain")
	app := newProject(t, nil)
	for name, text := range files {
		app.write(name, text)
	}
	type tea struct {
		Name  string
		Price int
	}
	templates := template.Must(template.ParseGlob(filepath.Join(app.Dir, "templates", "*.html")))
	app.Routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_ = templates.ExecuteTemplate(w, "layout.html", map[string]any{
			"Links": []string{"Teas", "Pots"}, "First": "Grüner Tee 🍵", "Second": "Picked this spring", "Teas": []tea{{"Sencha", 9}, {"Assam", 7}, {"Oolong", 12}},
		})
		_, _ = w.Write([]byte(`<script src="` + app.Bridge + `/toolbar.js" data-mcp data-stability></script>`))
	})
	p, agent := newPerson(t).open(app.URL), app.agent()
	files.checkSources(p, agent)
	files.checkRepair(p, agent)
}
