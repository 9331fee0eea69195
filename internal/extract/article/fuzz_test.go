package article

import (
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/state"
)

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2024-02-29T10:00:00.5+0130", "1er févr. 2024", "March 3rd, 2021", "13/02/2020", "2024年3月5日"} {
		f.Add(seed, "en-GB")
	}
	f.Fuzz(func(t *testing.T, text, language string) {
		date := parseDate(text, language)
		if _, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))]); date != "" && err != nil {
			t.Fatalf("%q was read as %q", text, date)
		}
	})
}

func FuzzPage(f *testing.F) {
	f.Add(`{"@graph":[{"@type":"NewsArticle","headline":"A &amp; b","author":[{"@id":"#p"}],},{"@id":"#p","name":"By Ann"}]}`, "Ünï | Site", `By Ann Lee, 3 May 2020. "It rose 5%," she said.`)
	f.Fuzz(func(_ *testing.T, linkedData, title, text string) {
		block := func(tag, text string) state.Node {
			return state.Node{Markup: state.Markup{Tag: tag}, Children: []state.Node{{Text: text}}}
		}
		body := state.Node{Markup: state.Markup{Tag: "body"}, Children: []state.Node{block("h1", title), block("div", text), block("p", text+" And so it went on, for long enough to be a paragraph of an article.")}}
		From(&state.Document{URL: "https://a.example/", Title: title, LinkedData: []string{linkedData}, Meta: []state.Meta{{Name: "author", Content: text}}, Body: body}, Options{Evidence: true})
	})
}
