//go:build linux

package batch_test

import (
	"cmp"
	"html/template"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

const password = "Tulip-river-8812"

// site is a billing app that keeps the customer of a draft in a cookie, so that rows which shared one would mix.
type site struct {
	url string
	// guarded makes it ask for a sign-in, and nosy makes its pages leave and look for traces.
	guarded, nosy bool
	// profile, when set, is signed in before the lesson.
	profile string
	// brief has the lesson go straight to the form.
	brief   bool
	button  string
	latency time.Duration

	mu      sync.Mutex
	signIns int
	saves   []string
	// intercept, when it returns true, has answered a request.
	intercept func(w http.ResponseWriter, r *http.Request) bool
}

func (s *site) start(t testing.TB) *site {
	pages := template.Must(template.ParseFiles("testdata/site.html"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, data := s.serve(w, r)
		time.Sleep(s.latency)
		s.mu.Lock()
		intercept := s.intercept
		s.mu.Unlock()
		if (intercept == nil || !intercept(w, r)) && page != "" {
			_ = pages.ExecuteTemplate(w, page, data)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func cookie(r *http.Request, name string) string {
	found, _ := r.Cookie(name)
	return cmp.Or(found, &http.Cookie{}).Value
}

func (s *site) serve(w http.ResponseWriter, r *http.Request) (page string, data any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case r.URL.Path == "/login" && r.FormValue("password") == password:
		s.signIns++
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "yes", HttpOnly: true, MaxAge: 3600})
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return "", nil
	case s.guarded && cookie(r, "session") == "":
		return "login", nil
	case r.URL.Path == "/new":
		http.SetCookie(w, &http.Cookie{Name: "draft", Value: r.FormValue("customer")})
		return "form", map[string]any{"Customer": r.FormValue("customer"), "Button": cmp.Or(s.button, "Save draft"), "Nosy": s.nosy}
	case r.URL.Path == "/save":
		s.saves = append(s.saves, cookie(r, "draft")+","+r.FormValue("amount")+r.FormValue("found")+cookie(r, "left"))
		return "saved", map[string]any{"Customer": cookie(r, "draft"), "Number": "N" + r.FormValue("amount"), "Nosy": s.nosy}
	case r.URL.Path != "/" && r.URL.Path != "/favicon.ico":
		s.saves = append(s.saves, "a request for "+r.URL.Path)
	}
	return "list", customers
}

var customers = []string{"Ada", "Bob", "Cy"}

func (s *site) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *site) saved() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.saves)
}

// holdFirst keeps the first request for a path waiting, from when held is closed until release is called.
func (s *site) holdFirst(t testing.TB, path string) (held <-chan bool, release func()) {
	arrived, released := make(chan bool), make(chan bool)
	s.change(func() {
		s.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == path {
				s.change(func() { s.intercept = nil })
				close(arrived)
				<-released
			}
			return false
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return arrived, release
}
