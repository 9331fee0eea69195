package browser_test

import (
	"context"
	"encoding/json"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

func TestAFrozenPageIsStoppedAndCanBeReadAgain(t *testing.T) {
	t.Parallel()
	const button = `<button onclick="for (;;);">Go</button>`
	each(t, map[string]string{"the page": button, "a frame": `<iframe src="{{cross}}/frame"></iframe>`}, func(t *testing.T, page string) {
		t.Parallel()
		site := browsertest.NewSite(t, map[string]string{"/": page, "/frame": button})
		agent := browsertest.NewAgent(t, browsertest.NewApp(t))
		agent.Open(site.URL)
		agent.Fails("click", args{"ref": agent.Ref("Go")}, "frozen")
		agent.Ref("Go")
	})
}

func TestAPageThatFreezesAgainAndAgainCanBeLeft(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t, map[string]string{"/": `<script>setInterval(() => { for (;;); })</script>`, "/next": "Alive"})
	agent := browsertest.NewAgent(t, browsertest.NewApp(t))
	agent.Try("navigate", args{"url": site.URL})
	agent.Open(site.URL + "/next")
	agent.Sees("Alive")
}

func TestAPageThatFreezesBetweenCallsCanBeLeft(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t, map[string]string{"/": `<script>onSignal(() => setTimeout(() => { for (;;); }))</script>Fine`, "/next": "Alive"})
	agent := browsertest.NewAgent(t, browsertest.NewApp(t))
	agent.Open(site.URL)
	site.Signal()
	agent.Open(site.URL + "/next")
	agent.Sees("Alive")
}

func TestACrashedTabAndAKilledBrowserAreToldOnce(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t, map[string]string{"/": `<button>Go</button>`})
	a := browsertest.NewApp(t)
	agent := browsertest.NewAgent(t, a)
	agent.Open(site.URL)
	first := agent.Ref("Go")
	session, _, err := agent.Client.Session.DevTools(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	cdp.Send(session, page.Crash, cdp.None{})
	agent.Fails("wait", args{"seconds": 10}, "crashed")
	agent.Open(site.URL)

	process, _ := os.FindProcess(a.Browser.PID())
	if err := process.Kill(); err != nil {
		t.Fatal(err)
	}
	agent.Fails("wait", args{"seconds": 10}, "browser has exited")
	agent.Open(site.URL)
	if again := agent.Ref("Go"); again == first {
		t.Errorf("%s was given out twice", first)
	}
	agent.Fails("click", args{"ref": first}, `^REFUSED \(stale\)`)

	agent.Call("close", nil)
	if a.Browser.PID() != 0 {
		t.Error("the browser is still running")
	}
}

func TestAClosedTabTakesItsFramesDialogAlong(t *testing.T) {
	agent, site := open(t, `<iframe src="{{cross}}/f"></iframe>`, "/f", `<button onclick="prompt()">Ask</button>`)
	pid := shared.Browser.PID()
	agent.Click("Ask")
	agent.Call("close", nil)
	agent.Open(site.URL)
	if shared.Browser.PID() != pid {
		t.Error("the browser exited")
	}
}

func TestACancelledCallLeavesTheTabUsable(t *testing.T) {
	agent, site := open(t, `First page`)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	arguments, _ := json.Marshal(args{"url": site.URL + "/slow?ms=60000"})
	if _, err := agent.Tool("navigate").Run(ctx, arguments); err == nil {
		t.Fatal("the call was not cancelled")
	}
	agent.Call("snapshot", nil)
	agent.Sees("First page")
}

func TestParallelCallsTakeTurns(t *testing.T) {
	agent, site := open(t, `<input id=a aria-label=One onkeydown=0><input id=b aria-label=Two onkeydown=0><button onclick="hit(a.value + b.value)">Check</button>`)
	var calls sync.WaitGroup
	for ref, text := range map[string]string{agent.Ref("One"): "first ", agent.Ref("Two"): "second"} {
		calls.Go(func() {
			arguments, _ := json.Marshal(args{"ref": ref, "text": text})
			if _, err := agent.Tool("type").Run(t.Context(), arguments); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	agent.Click("Check")
	site.Saw(t, "first second")
}

func TestAPageThatNeverStopsRedirectingIsAnError(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": `<script>location.reload()</script>`, "/next": "Alive"})
	agent := browsertest.NewAgent(t, shared)
	agent.Fails("navigate", args{"url": site.URL}, "never comes to rest")
	agent.Open(site.URL + "/next")
	agent.Sees("Alive")
}
