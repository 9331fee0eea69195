package feedback_test

import (
	"context"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/dev"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
)

// openInDev runs `pilothouse dev` on a hidden browser, and returns the person at it and what ends it.
func openInDev(t *testing.T, url string) (*person, func()) {
	process, err := startBrowser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	tabs, ended := make(chan cdp.Session, 1), make(chan struct{})
	go func() {
		defer close(ended)
		err = dev.Run(ctx, process.Conn, book, dev.Options{URL: url, Pictures: true, Stability: true, Opened: func(tab cdp.Session, _ string) { tabs <- tab }})
	}()
	t.Cleanup(func() { cancel(); <-ended; _ = process.Close() })
	select {
	case <-ended:
		t.Fatal(err)
		return nil, nil
	case tab := <-tabs:
		p := &person{T: t, tab: tab}
		p.sitDown()
		p.sees(bar+".bar", "")
		return p, func() { cancel(); <-ended }
	}
}

func TestDevOpensOneOriginToTheAgent(t *testing.T) {
	t.Parallel()
	app := newProject(t, map[string]string{"index.html": `<h1 style="margin: 60px">Helo</h1>{{toolbar}}`, "bare.html": "<p>Elsewhere"})
	other := newProject(t, nil)
	agent := app.agent()
	p, stop := openInDev(t, app.URL)
	p.awaits("document.readyState + document.querySelectorAll('pilothouse-toolbar').length", "complete1")
	p.is("Object.keys(window).filter(name => name.startsWith('pilothouse')).length", "0")
	p.annotate("h1", "Spelling")
	note := agent.notes(1)[0]
	eventually(t, func() (bool, string) {
		history, _ := book.History(t.Context(), note.ID)
		return history.Picture != nil, "no picture was kept"
	})
	editAt(t, note.ResolvedSources[0], "Helo", "Hello")
	holds(t, agent.verify(note.ID, verify.Changed).Pictures[0], "as first seen")
	call[any](agent, "resolve", args{"id": note.ID})
	p.sees(bar+".pin[data-status=resolved]", "")

	text, _ := agent.try("browser_navigate", args{"url": app.URL})
	holds(t, text, "Hello", "!REFUSED")
	text, _ = agent.try("browser_navigate", args{"url": other.URL})
	holds(t, text, "REFUSED")

	p.eval("location = '" + strings.Replace(app.URL, "127.0.0.1", "localhost", 1) + "/bare.html'")
	p.awaits("document.readyState + document.body.innerText", "completeElsewhere")
	p.misses(bar + ".bar")
	stop()
	text, _ = agent.try("browser_navigate", args{"url": app.URL})
	holds(t, text, "REFUSED")
}
