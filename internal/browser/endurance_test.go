package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/state"
)

func TestAControlThatLeftLongAgoIsForgottenAndComesBackUnderANewRef(t *testing.T) {
	agent, site := open(t, `<button id=a onclick="hit('a')">Away</button><button onclick="b.isConnected ? b.remove() : document.body.append(b)">Toggle</button><script>const b = a</script>`)
	away, toggle := agent.Ref("Away"), agent.Ref("Toggle")
	agent.Call("click", args{"ref": toggle})
	for range 230 {
		if _, err := agent.Client.Session.Observe(t.Context(), state.View{}); err != nil {
			t.Fatal(err)
		}
	}
	if kept := agent.Client.Session.RefCount(); kept != 1 {
		t.Errorf("%d refs are kept", kept)
	}
	agent.Call("click", args{"ref": toggle})
	agent.Fails("click", args{"ref": away}, `^REFUSED \(stale\)`)
	agent.Click("Away")
	site.Saw(t, "a")
}

// A busy page takes input ahead of other work.
func TestWhatAKeyCausesOnABusyPageIsWaitedFor(t *testing.T) {
	agent, _ := open(t, `<p id=out></p><script>
		let presses = 0;
		onkeydown = () => fetch('/slow?ms=60&text=Saved+' + ++presses).then(r => r.text()).then(text => out.textContent = text);
		const channel = new BroadcastChannel('work'), other = new BroadcastChannel('work');
		other.onmessage = () => { for (const end = performance.now() + 3; performance.now() < end;); channel.postMessage(0) };
		channel.postMessage(0);
	</script>`)
	for i := range 5 {
		agent.Call("press", args{"key": "Enter"})
		agent.Sees(fmt.Sprint("Saved ", i+1))
	}
}

func TestASlowChainOfRequestsToOneAddressIsNoPoll(t *testing.T) {
	t.Parallel()
	agent, _ := open(t, `<button onclick="chain()">Go</button><script>
		async function chain() { for (const ms of [0, 0, 1000]) await fetch('/slow?ms=' + ms); document.body.append('Arrived') }
	</script>`)
	agent.Click("Go")
	agent.Sees("Arrived")
}

// Wherever the cancellation falls, the next calls must work, and do only what they say.
func TestACallMayBeCancelledAtAnyMoment(t *testing.T) {
	agent, site := open(t, `<input id=a aria-label=Name onkeydown=0><select aria-label=Size><option>S<option>M</select><button>Idle</button>
		<div draggable=true onclick=0>Card</div><button onclick="hit(a.value)" ondragover="event.preventDefault()" ondrop="hit('dropped')">Check</button>`)
	page := agent.Last
	ref := func(name string) string { return browsertest.RefIn(page, name) }
	var typed []string
	for tool, arguments := range map[string]args{
		"click": {"ref": ref("Idle")}, "type": {"ref": ref("Name"), "text": "something else"}, "press": {"key": "Tab"},
		"select": {"ref": ref("Size"), "values": []string{"M"}}, "drag": {"ref": ref("Card"), "x": 0, "y": 99}, "query": {"expression": "1"},
	} {
		encoded, _ := json.Marshal(arguments)
		for after := time.Millisecond; after < 20*time.Millisecond; after *= 4 {
			ctx, cancel := context.WithTimeout(t.Context(), after)
			reply, err := agent.Tool(tool).Run(ctx, encoded)
			cancel()
			if err == nil && reply.Text == "" {
				t.Errorf("%s succeeded with no outcome", tool)
			}
			typed = append(typed, fmt.Sprint(tool, after))
			agent.Call("type", args{"ref": ref("Name"), "text": typed[len(typed)-1]})
			agent.Call("click", args{"ref": ref("Check")})
		}
	}
	site.Saw(t, typed...)
}

func TestChangesAreNotToldAgainstAReplyThatWasCancelled(t *testing.T) {
	agent, site := open(t, `<button onclick="this.after('Added'); fetch('/never')">Add</button><button>Idle</button>`)
	ctx, cancel := context.WithCancel(t.Context())
	site.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	add, idle := agent.Ref("Add"), agent.Ref("Idle")
	if _, err := agent.Tool("click").Run(ctx, fmt.Appendf(nil, `{"ref": %q}`, add)); err == nil {
		t.Fatal("the call was not cancelled")
	}
	agent.Call("click", args{"ref": idle})
	agent.Sees(`(?s)Page:.*Added`)
}

func TestEndlessDialogsEndWithTheirTab(t *testing.T) {
	agent, site := open(t, `<script>for (;;) alert('Again')</script>`, "/next", "Alive")
	agent.Call("dialog", args{"accept": true})
	agent.Fails("navigate", args{"url": site.URL + "/next"}, "or close the tab")
	agent.Call("tabs", args{"close": strings.Fields(agent.Call("tabs", nil))[0]})
	agent.Open(site.URL + "/next")
	agent.Sees("Alive")
}

func TestAFailedDownloadSaysWhyAndLeavesNothing(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "downloads")
	site := browsertest.NewSite(t, map[string]string{"/": `<a href=/short>Short</a> <a href=/huge>Huge</a> <a href="data:,x" download=x.txt>Small</a>`})
	for path, size := range map[string]int64{"/short": 1 << 20, "/huge": 5 << 30} {
		site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Disposition", "attachment")
			w.Header().Set("Content-Length", fmt.Sprint(size))
			_, _ = w.Write(make([]byte, 1<<16))
			if path == "/huge" {
				<-r.Context().Done()
			}
		})
	}
	a := browsertest.NewApp(t, func(s *config.Settings) { s.DownloadDir = folder })
	agent := browsertest.NewAgent(t, a)
	fails := func(link, why string) {
		agent.Click(link)
		for tries := 0; tries < 60 && !strings.Contains(agent.Last, "failed"); tries++ {
			agent.Call("wait", args{"seconds": 0.5})
		}
		agent.Sees(why)
	}
	agent.Open(site.URL)
	fails("Short", "cut off")
	fails("Huge", "larger than 4 GiB")
	agent.Call("close", nil)
	if err := os.Remove(folder); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(folder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	agent.Open(site.URL)
	fails("Small", "could not be saved in .*: not a directory")
}

func TestDownloadsWithoutEndAreStopped(t *testing.T) {
	t.Parallel()
	// The browser lets each frame begin ten a second.
	site := browsertest.NewSite(t, map[string]string{
		"/": strings.Repeat(`<iframe width=9></iframe>`, 11) + `<script>onSignal(() => Array.from(frames, frame => {
			const link = Object.assign(frame.document.createElement('a'), {href: 'data:,x', download: 'x.txt'});
			for (let i = 0; i < 10; i++) link.click();
		}))</script>`,
	})
	folder := t.TempDir()
	a := browsertest.NewApp(t, func(s *config.Settings) { s.DownloadDir = folder })
	agent := browsertest.NewAgent(t, a)
	agent.Open(site.URL)
	site.Signal()
	for tries, kept := 0, []string{}; tries < 600 && len(kept) < 100; tries++ {
		time.Sleep(50 * time.Millisecond)
		kept, _ = filepath.Glob(filepath.Join(folder, "x*.txt"))
	}
	agent.Call("wait", args{"seconds": 0.5})
	agent.Sees("1\\d\\d downloads in all, and 100 were let through")
	agent.Call("close", nil)
	if kept, _ := os.ReadDir(folder); len(kept) != 100 {
		t.Errorf("%d files were kept", len(kept))
	}
}
