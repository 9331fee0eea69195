package profile_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
)

func TestASignInLastsInItsProfileOnly(t *testing.T) {
	browsertest.NeedsFullBrowser(t)
	site := browsertest.NewSite(t, map[string]string{
		"/in": `<script>document.cookie = 'session=1'; document.cookie = 'lasting=1; max-age=999'; localStorage.token = 'stored'; hit('in')</script>`,
	})
	site.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<body>%d cookies <script>document.write(localStorage.token)</script>", len(r.Cookies()))
	})
	home := t.TempDir()
	agentOn := func(name string) *browsertest.Agent {
		return browsertest.NewAgent(t, browsertest.NewApp(t, func(s *config.Settings) { s.Home, s.Profile = home, name }))
	}
	first, second, other := agentOn("work"), agentOn("work"), agentOn("works")
	first.Open(site.URL + "/in")
	second.Fails("navigate", browsertest.Args{"url": site.URL + "/who"}, `"work" is in use by .*process \d+`)
	first.Call("close", browsertest.Args{})

	second.Open(site.URL + "/who")
	second.Sees("2 cookies stored")
	second.Call("tabs", browsertest.Args{})
	second.Lacks("t2|/in")
	other.Open(site.URL + "/who")
	other.Sees("0 cookies undefined")
	other.Sees(`"works" is new.*called "work"`)
	site.Saw(t, "in")
}
