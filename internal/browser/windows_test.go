package browser_test

import (
	"testing"

	"github.com/chromedp/cdproto/browser"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

func TestOneAgentsTabDoesNotHideAnothers(t *testing.T) {
	browsertest.NeedsFullBrowser(t)
	site := browsertest.NewSite(t, map[string]string{
		"/":       `<button onclick="out.innerHTML = '<iframe src={{cross}}/framed></iframe>'">Show</button><p id=out></p>`,
		"/framed": `<button onclick="hit('framed')">Framed</button>`,
	})
	own := browsertest.NewApp(t)
	first, second := browsertest.NewAgent(t, own), browsertest.NewAgent(t, own)
	first.Open(site.URL)
	second.Open(site.URL)
	var windows [2]browser.WindowID
	for i, agent := range []*browsertest.Agent{first, second} {
		agent.Click("Show")
		agent.Click("Framed")
		session, _, _ := agent.Client.Session.DevTools(t.Context())
		window, err := cdp.Call(t.Context(), session, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
		if err != nil {
			t.Fatal(err)
		}
		windows[i] = window.WindowID
	}
	site.Saw(t, "framed", "framed")
	if windows[0] == windows[1] {
		t.Fatal("the two agents' tabs are in one window, so only one of them is drawn")
	}
}
