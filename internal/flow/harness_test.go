package flow_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/guard/acts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
	"github.com/pilothouse-dev/pilothouse/state"
)

var chromium *app.App

func TestMain(m *testing.M) { browsertest.Main(m, &chromium) }

type values = map[string]string

// page makes the body of a response. It may also redirect or set a status.
type page func(w http.ResponseWriter, r *http.Request) string

func static(body string) page { return func(http.ResponseWriter, *http.Request) string { return body } }

// site serves pages that a test can swap, and keeps every form that it was sent.
type site struct {
	mu    sync.Mutex
	pages map[string]page
	posts []string
}

func (s *site) set(path string, p page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = p
}

func (s *site) takePosts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	posts := s.posts
	s.posts = nil
	return posts
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	p := s.pages[r.URL.Path]
	if p == nil {
		p = s.pages[r.URL.Path[:strings.LastIndexByte(r.URL.Path, '/')+1]+"*"]
	}
	if _ = r.ParseForm(); r.Method == http.MethodPost {
		s.posts = append(s.posts, r.URL.Path+" "+r.PostForm.Encode())
	}
	s.mu.Unlock()
	if p == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	body := p(w, r)
	fmt.Fprint(w, `<!doctype html><title>App</title><link rel=icon href="data:,">`, body)
}

func field(r *http.Request, name string) string { return html.EscapeString(r.FormValue(name)) }

// agent teaches and runs flows through the guards, as the tools do.
type agent struct {
	testing.TB
	*site
	origin  string
	browser adapter.Adapter
	memory  flow.Memory
	engine  *flow.Engine
	runner  *step.Runner
	page    state.Page
}

// onMock returns an agent with the mock browser. Every step that needs a yes has it, so that only the flow's own
// caution stands between it and a wrong action.
func onMock(t testing.TB, pages map[string]page) *agent {
	a := &agent{TB: t, site: &site{pages: pages}, origin: "https://app.test", memory: memory.NewInProcess()}
	a.browser = pilothousetest.NewBrowser(a.site)
	return a.restart("")
}

func inChromium(t testing.TB, pages map[string]page) *agent {
	a := &agent{TB: t, site: &site{pages: pages}, memory: memory.NewInProcess()}
	server := httptest.NewServer(a.site)
	t.Cleanup(server.Close)
	a.origin, a.browser = server.URL, browsertest.NewSession(t, chromium)
	return a.restart("")
}

// restart gives the agent a new engine, with these secrets, on the same browser and memory.
func (a *agent) restart(secrets string, options ...flow.Options) *agent {
	settings := config.Settings{ProjectDir: ".", UploadDirs: []string{os.TempDir()}, Secrets: secrets, AllowScreenshots: secrets == ""}
	settings.PreapprovedHosts, _ = hosts.ParseList("*")
	guards, err := acts.New(settings)
	if err != nil {
		a.Fatal(err)
	}
	chosen := append(options, flow.Options{})[0]
	chosen.Secrets = guards.People(nil).Secrets
	a.engine = flow.NewEngine(guards.Runner(a.browser), a.memory, chosen)
	a.runner = a.engine.Taught()
	return a
}

// view is that of an agent's ordinary steps.
func (a *agent) view() state.View { return state.View{Scope: state.Screen} }

func (a *agent) do(do action.Action) action.Outcome {
	a.Helper()
	done, err := a.runner.Do(a.Context(), do, a.view())
	if err != nil {
		a.Fatalf("%s: %v", do.Kind, err)
	}
	a.page = done.Outcome.Page
	return done.Outcome
}

// ref finds the first control of that name, on or after the line that has the text.
func (a *agent) ref(name string, after ...string) string {
	a.Helper()
	whole, err := a.runner.Observe(a.Context(), state.View{Scope: state.Whole})
	if err != nil {
		a.Fatal(err)
	}
	for _, text := range after {
		whole.Lines = whole.Lines[max(0, slices.IndexFunc(whole.Lines, func(l state.Line) bool { return strings.Contains(l.Text(), text) })):]
	}
	for c := range whole.Controls() {
		if c.Name == name {
			return c.Ref
		}
	}
	a.Fatalf("no control is named %q", name)
	return ""
}

func (a *agent) open(path string) action.Outcome {
	a.Helper()
	return a.do(action.Action{Kind: action.Navigate, URL: a.origin + path})
}

func (a *agent) click(name string, after ...string) {
	a.Helper()
	a.do(action.Action{Kind: action.Click, Ref: a.ref(name, after...)})
}

func (a *agent) fill(name, text string) {
	a.Helper()
	a.do(action.Action{Kind: action.Type, Ref: a.ref(name), Text: text})
}

func (a *agent) choose(name, option string) {
	a.Helper()
	a.do(action.Action{Kind: action.Select, Ref: a.ref(name), Values: []string{option}})
}

// save saves the lesson, by default as "job", and forgets what the site was sent.
func (a *agent) save(lesson flow.Lesson) flow.Learned {
	a.Helper()
	if lesson.Name == "" {
		lesson.Name = "job"
	}
	learned, err := a.engine.Save(a.Context(), lesson)
	if err != nil {
		a.Fatalf("saving: %v", err)
	}
	a.takePosts()
	return learned
}

func (a *agent) cannotSave(lesson flow.Lesson, why string) {
	a.Helper()
	lesson.Name = "job"
	if _, err := a.engine.Save(a.Context(), lesson); err == nil || !strings.Contains(err.Error(), why) {
		a.Errorf("saving gave %v, want an error with %q", err, why)
	}
}

// ends runs a task, which must end with that status after the site was sent just these forms.
func (a *agent) ends(task flow.Task, status flow.Status, posts ...string) flow.Result {
	a.Helper()
	result := a.engine.Run(a.Context(), task)
	if got := a.takePosts(); result.Status != status || !slices.Equal(got, posts) {
		a.Fatalf("ended %s after sending %q, want %s after %q\n%+v", result.Status, got, status, posts, result.Stop)
	}
	return result
}

func job(input values) flow.Task { return flow.Task{Flow: "job", Input: input} }

func (a *agent) says(text, want string) {
	a.Helper()
	if !strings.Contains(text, want) {
		a.Errorf("%q lacks %q", text, want)
	}
}

func (a *agent) hasSteps(learned flow.Learned, want ...string) {
	a.Helper()
	if got := learned.Flow.Outline(); !slices.Equal(got, want) {
		a.Errorf("the steps are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// hasty is a job that is not worth waiting for.
func hasty(input values) flow.Task { return flow.Task{Flow: "job", Input: input, RetryLimit: -1} }

// refIn finds a control as an agent does that never asks for the whole page.
func (a *agent) refIn(screen state.Page, name string) string {
	a.Helper()
	for c := range screen.Controls() {
		if c.Name == name {
			return c.Ref
		}
	}
	a.Fatalf("no control on the screen is named %q", name)
	return ""
}
