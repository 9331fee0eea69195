package extract_test

import (
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/extract"
)

func TestAsked(t *testing.T) {
	for goal, want := range map[string]extract.Options{
		"Open https://example.com/read/article-links": {},
		"Open the article":                            {},
		"Open the page and read its title":            {},
		"Extract page text":                           {Text: true},
		"Read https://example.com":                    {Text: true},
		"Collect article links":                       {Text: true},
		"Get the table":                               {Tables: true},
		"Read the article, with evidence":             {Article: true, Evidence: true},
	} {
		if got := extract.Asked(goal); got != want {
			t.Errorf("%q = %+v", goal, got)
		}
	}
}
