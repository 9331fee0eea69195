// Package samplesite is a small made-up news site, on which research can be checked without a network.
package samplesite

import (
	"html/template"
	"net/http"
	"slices"
)

// Topic is what two of the site's three articles are about.
const Topic = "tidal power"

type story struct {
	Path, Title, Date string
	Paragraphs        []string
}

var stories = []story{
	{"/news/ferry-timetable-changes-for-winter", "Ferry timetable changes for the winter season", "2025-10-02", []string{
		"The island ferry will make 6 crossings a day from 1 November 2025, down from 9 in summer, the operator said.",
		"Fares stay at $14 for adults, and the first boat still leaves before seven.",
	}},
	{"/news/tidal-power-station-opens", "Tidal power station opens in the north channel", "2025-09-18", []string{
		"The tidal power station in the north channel began to supply 12 megawatts on 17 September 2025, the harbour board said.",
		"According to the board, its 8 turbines cost $41 million and will serve about 9,000 homes.",
	}},
	{"/news/seals-keep-clear-of-turbines", "Seals keep clear of tidal power turbines, survey finds", "2025-09-25", []string{
		"A survey of 64 tagged seals found that none came within 30 metres of a tidal power turbine, its authors reported.",
		"“The animals hear the blades long before they see them,” the survey says. It will be repeated in March 2026.",
	}},
}

const pages = `
{{define "menu"}}<nav><a href="/">Home</a> <a href="/tag/energy">Energy</a> <a href="/about">About</a></nav>{{end}}
{{define "index"}}<!doctype html><html lang=en><title>Harbour Gazette</title>{{template "menu"}}<main><h1>Latest news</h1>
{{range .}}<article><h2><a href="{{.Path}}">{{.Title}}</a></h2></article>{{end}}<a href="/page/2">Older</a></main>{{end}}
{{define "story"}}<!doctype html><html lang=en><title>{{.Title}} | Harbour Gazette</title>{{template "menu"}}<article><h1>{{.Title}}</h1>
<p class=byline>By <a rel=author href="/author/desk">Harbour Desk</a>, <time datetime="{{.Date}}">{{.Date}}</time></p>
{{range .Paragraphs}}<p>{{.}}</p>{{end}}</article>{{end}}`

// Handler serves the index at "/", and the articles.
func Handler() http.Handler {
	templates := template.Must(template.New("").Parse(pages))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		// A failed write means that the reader has gone.
		if at := slices.IndexFunc(stories, func(s story) bool { return s.Path == r.URL.Path }); at >= 0 {
			_ = templates.ExecuteTemplate(w, "story", stories[at])
		} else if r.URL.Path == "/" {
			_ = templates.ExecuteTemplate(w, "index", stories)
		} else {
			http.NotFound(w, r)
		}
	})
}
