package acts_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

const (
	credentials = `<label>Email <input type=email></label><label>Password <input type=password></label>`
	signIn      = `<h1>Sign in</h1><form>` + credentials + `<button>Sign in</button></form>`
	approval    = `<h1>Approve the sign-in on your phone</h1>`
	robotBox    = `<h1>Verify you are human</h1><label><input type=checkbox onclick="hit('box')">I'm not a robot</label><button onclick="hit('go')">Go on</button><a href=/home>Leave</a>`
	movesOn     = `<script>onSignal(() => setTimeout(() => location = '/home', 50))</script>`
	home        = `<h1>Your orders</h1>`
)

func TestWalls(t *testing.T) {
	content := strings.NewReplacer(
		"FORM", credentials,
		"THREADS", strings.Repeat(`<p><a href=/t>A thread about gardening</a> with twelve replies</p>`, 6),
		"PROSE", strings.Repeat("A rose that is cut back hard in spring grows stronger shoots and larger flowers. ", 8),
		"MENU", `<a href=/a>Home</a> <a href=/b>Explore</a> <a href=/c>Pricing</a> <a href=/d>About us</a> <a href=/e>Register</a> <a href=/f>Sign In</a>`)
	notice := regexp.MustCompile(`(?m)^(?:NEEDS A PERSON \((.*?)\)|(BLOCKED|STOP)):`)
	eachCase(t, "walls.txt", 3, func(t *testing.T, agent *browsertest.Agent, fields []string) {
		site := browsertest.NewSite(t, map[string]string{"/form": signIn, "/bank": "<p>Acme Bank<p><button>Go on</button>"})
		site.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) {
			status, _ := strconv.Atoi(fields[1])
			w.WriteHeader(status)
			fmt.Fprint(w, "<!doctype html><meta charset=utf-8>", strings.ReplaceAll(content.Replace(fields[2]), "{{cross}}", site.CrossURL))
		})
		reply, _ := agent.Try("navigate", args{"url": site.URL + "/page"})
		got := "-"
		if match := notice.FindStringSubmatch(reply); match != nil {
			got = match[1] + match[2]
		}
		if got != fields[0] {
			t.Errorf("got %q, want %q", got, fields[0])
		}
	})
}

func TestASignInWithSecretsNeedsNobody(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": signIn, "/code": `<input aria-label=Code autocomplete=one-time-code>`})
	agent := newAgent(t, withSecrets(`{"pw": {"value": "Maple7!x", "allowedHosts": ["127.0.0.1"]}}`))
	agent.Open(site.URL)
	agent.Lacks("NEEDS A PERSON")
	agent.Sees(`\{\{pw\}\}`)
	agent.Open(site.URL + "/code")
	agent.Sees(`NEEDS A PERSON \(one-time code\).*window is hidden.*PILOTHOUSE_HEADLESS=0`)
	agent.Open(site.CrossURL)
	agent.Sees(`NEEDS A PERSON \(sign-in\)`)
}

func TestACheckForHumansIsLeftAlone(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": robotBox, "/home": home})
	agent := newAgent(t, func(s *config.Settings) { s.StopHosts, _ = hosts.ParseList("localhost") })
	agent.Open(site.URL)
	for _, name := range []string{"robot", "Go on"} {
		agent.Fails("click", args{"ref": agent.Ref(name)}, `REFUSED \(not allowed\).*only the user`)
	}
	agent.Click("Leave")
	agent.Open(site.CrossURL)
	agent.Sees(`(?m)^STOP: localhost`)
	agent.Fails("click", args{"ref": agent.Ref("Leave")}, "must not be automated")
	agent.Fails("resume", nil, "STOP:")
	agent.Open(site.CrossURL + "/home")
	agent.Lacks("STOP")
	site.Saw(t)
}

func TestACheckThatClearsLeavesNoTrace(t *testing.T) {
	site := browsertest.NewSite(t, nil)
	site.HandleFunc("/shop", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("cleared"); err == nil {
			http.SetCookie(w, &http.Cookie{Name: "cleared", MaxAge: -1})
			fmt.Fprint(w, home)
			return
		}
		w.WriteHeader(http.StatusServiceUnavailable)
		fmt.Fprint(w, `<!doctype html><title>Just a moment...</title><p>Wait<script>setTimeout(() => { document.cookie = 'cleared=1'; location.reload() }, 2500)</script>`)
	})
	agent := newAgent(t)
	agent.Open(site.URL + "/shop")
	agent.Sees(`HTTP 200(?s).*Your orders`)
	agent.Lacks("HTTP 503|NEEDS")
}

func TestResume(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": signIn + movesOn, "/home": approval})
	agent := newAgent(t)
	agent.Open(site.URL)
	agent.Fails("resume", args{"timeout_s": 0.3}, `not moved on(?s).*NEEDS A PERSON \(sign-in\)`)
	go site.Signal()
	agent.Call("resume", nil)
	agent.Sees(`NEEDS A PERSON \(device approval\)`)
}

func TestHandOver(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": approval + movesOn, "/home": home, "/in": signIn})
	var questions []string
	answer := func(context.Context) (bool, error) { return false, nil }
	agent := newAgent(withUser{t, func(ctx context.Context, q ask.Question) (bool, error) {
		questions = append(questions, q.Message)
		return answer(ctx)
	}})
	agent.Open(site.URL + "/in") // Nobody could sign in to a hidden window.
	agent.Open(site.URL + "/home")
	agent.Open(site.URL)
	agent.Call("press", args{"key": "Tab"})
	agent.Sees("NEEDS A PERSON")
	if len(questions) != 1 || !strings.Contains(questions[0], "127.0.0.1") {
		t.Fatalf("asked %q", questions)
	}

	// The user approves, and never comes back to the question.
	site = browsertest.NewSite(t, map[string]string{"/": approval + movesOn, "/home": home})
	answer = func(ctx context.Context) (bool, error) {
		site.Signal()
		<-ctx.Done()
		return false, ctx.Err()
	}
	agent.Open(site.URL)
	agent.Sees(`/home(?s).*Your orders`)
	agent.Lacks("NEEDS")
}

func TestAnUnansweredQuestionEnds(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": approval, "/pay": checkout})
	agent := newAgent(withUser{t, func(ctx context.Context, _ ask.Question) (bool, error) {
		<-ctx.Done()
		return false, ctx.Err()
	}}, func(s *config.Settings) { s.InterventionTimeout = 50 * time.Millisecond })
	agent.Open(site.URL)
	agent.Sees("NEEDS A PERSON")
	agent.Open(site.URL + "/pay")
	agent.Fails("click", args{"ref": agent.Ref("Pay now")}, `needs confirmation.*no answer`)
}

func TestASiteThatWantsHTTPAuthentication(t *testing.T) {
	site := browsertest.NewSite(t, nil)
	site.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
	})
	agent := newAgent(t)
	agent.Try("navigate", args{"url": site.URL + "/private"})
	agent.Sees(`NEEDS A PERSON \(sign-in\)`)
}

func TestASnapshotTellsOfAWallThatCameUp(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": home + `<script>onSignal(() => document.body.innerHTML = '` + signIn + `')</script>`})
	agent := newAgent(t)
	agent.Open(site.URL)
	site.Signal()
	agent.Call("snapshot", nil)
	agent.Sees(`^NEEDS A PERSON \(sign-in\)`)
}
