package network_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// usersChrome starts a browser with a debugging port, and returns the session through which its user works.
func usersChrome(t *testing.T) (user cdp.Session, address string) {
	path, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), "", true)
	if err != nil {
		t.Fatal(err)
	}
	profile := t.TempDir()
	process, err := chrome.Start(t.Context(), chrome.Options{
		Path: path, Headless: true, Profile: profile, Flags: []string{"--remote-debugging-port=0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Close() })
	for range 1000 {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if port, _, whole := strings.Cut(string(written), "\n"); whole {
			return process.Conn.Session(""), "http://127.0.0.1:" + port
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the browser opened no port")
	return
}

func TestAnAttachedChromeKeepsItsUsersTabs(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{
		"/":       `<a href=/popup target=_blank>Popup</a> <a href="{{cross}}/_hit?visited">Away</a><img src="{{cross}}/_hit?image">`,
		"/popup":  `<h1>Second</h1>`,
		"/frozen": `<script>alert('waiting for the user')</script>`,
		"/own":    `<script>onSignal(() => hit('own'))</script>`,
	})
	user, address := usersChrome(t)
	opens := func(url string) {
		if _, err := cdp.Call(t.Context(), user, target.CreateTarget, target.CreateTargetParams{URL: url}); err != nil {
			t.Fatal(err)
		}
	}
	opens(site.CrossURL + "/frozen")
	agent := browsertest.NewAgent(t, browsertest.NewApp(t, func(s *config.Settings) {
		s.Attach, s.AllowPrivate = address, false
		s.AllowedHosts, _ = hosts.ParseList(site.URL)
	}))
	agent.Open(site.URL)
	agent.Sees("user's own Chrome.*cannot hold")
	agent.Fails("click", args{"ref": agent.Ref("Away")}, "PILOTHOUSE_ALLOWED_HOSTS")
	agent.Click("Popup")
	agent.Sees("Second")

	opens(strings.Replace(site.CrossURL, "localhost", "own.localhost", 1) + "/own")
	site.Signal()
	agent.Call("tabs", args{})
	agent.Lacks("frozen|own")
	agent.Call("close", args{})
	site.Saw(t, "own")

	var left []string
	for deadline := time.Now().Add(10 * time.Second); len(left) != 2; time.Sleep(10 * time.Millisecond) {
		all, err := cdp.Call(t.Context(), user, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
		if err != nil || time.Now().After(deadline) {
			t.Fatal("the tabs left are", left, err)
		}
		left = nil
		for _, info := range all.TargetInfos {
			left = append(left, info.URL)
		}
	}
	if strings.Contains(strings.Join(left, " "), site.URL) {
		t.Error("the tabs left are", left)
	}
}
