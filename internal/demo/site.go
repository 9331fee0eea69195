package demo

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"sync"
)

//go:embed site.html
var pages string

// design is how the app looks, which the demo changes behind the flow's back.
type design struct {
	Redesigned bool
	Button     string
}

// site is a small app for booking rooms. It keeps what it was sent, so that no verdict rests on a reply's word.
type site struct {
	mu       sync.Mutex
	design   design
	bookings []string
	pages    *template.Template
}

func newSite() *site {
	return &site{design: design{Button: "Save booking"}, pages: template.Must(template.New("").Parse(pages))}
}

func (s *site) change(d design) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.design = d
}

func (s *site) booked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bookings)
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	page := map[string]string{"GET /": "rooms", "GET /new": "form", "POST /bookings": "saved"}[r.Method+" "+r.URL.Path]
	if page == "" {
		http.NotFound(w, r)
		return
	}
	if page == "saved" {
		s.bookings = append(s.bookings, fmt.Sprintf("%s for %s on %s", r.FormValue("room"), r.FormValue("guest"), r.FormValue("day")))
	}
	rooms := []string{"Bridge", "Galley", "Chart room"}
	if s.design.Redesigned {
		rooms = []string{"Chart room annex", "Galley", "Chart room", "Bridge"}
	}
	_ = s.pages.ExecuteTemplate(w, page, map[string]any{
		"Design": s.design, "Rooms": rooms, "Room": r.FormValue("room"), "Guest": r.FormValue("guest"), "Number": 1000 + len(s.bookings),
	})
}
