package extract

import (
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

var (
	address = lazy.Regexp(`(?i)\bhttps?://\S+`)

	isReadingVerb = prose.SetOf("extract read collect get grab fetch scrape list gather return show give capture find pull")
	asksForText   = prose.SetOf("text content contents link links urls metadata headlines")
	asksForTables = prose.SetOf("table tables grid rows")
	asksForStory  = prose.SetOf("article story post claims author")
	asksForProof  = prose.SetOf("evidence citations sources")
)

// Asked returns what a goal's wording asks to read, such as "extract the page text" or "collect article links".
func Asked(goal string) Options {
	var options Options
	reads := false
	words := prose.Words(address().ReplaceAllString(goal, " "))
	for i, word := range words {
		// "Article links" are links.
		namesLinks := i+1 < len(words) && (words[i+1] == "links" || words[i+1] == "urls")
		reads = reads || isReadingVerb(word)
		options.Text = options.Text || asksForText(word)
		options.Tables = options.Tables || asksForTables(word)
		options.Article = options.Article || asksForStory(word) && !namesLinks
		options.Evidence = options.Evidence || asksForProof(word)
	}
	if !reads {
		return Options{}
	}
	if !options.Tables && !options.Article && slices.ContainsFunc(words, readsPage) && !slices.Contains(words, "title") {
		options.Text = true
	}
	return options
}

var readsPage = prose.SetOf("extract read scrape")
