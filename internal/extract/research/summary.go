package research

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/extract/article"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

// Summary is an article as a compact reply has it.
type Summary struct {
	URL       string   `json:"url"`
	Relevance *float64 `json:"relevance,omitempty"`
	article.Fields
	Claims []string `json:"claims"`
	// Citations are in the order of the claims that they bear out.
	Citations []Citation                `json:"citations"`
	Evidence  map[string]article.Source `json:"evidence,omitempty"`
	Gaps      []string                  `json:"gaps,omitempty"`
}

// Citation is a passage exactly as the page has it, with a link that opens there.
type Citation struct {
	Quote string `json:"quote"`
	URL   string `json:"url"`
}

// Summaries returns the findings within the request's limits for each article.
func (r Report) Summaries() []Summary {
	summaries := make([]Summary, len(r.Findings))
	for i, found := range r.Findings {
		summaries[i] = r.request.summaryOf(found)
	}
	return summaries
}

func (r Request) summaryOf(found *Finding) Summary {
	s := Summary{URL: found.URL, Relevance: found.Relevance, Fields: found.Fields, Claims: []string{}, Citations: []Citation{}, Gaps: found.Gaps}
	if r.IncludeEvidence {
		s.Evidence = found.Evidence
	}
	if s.Description != nil {
		s.Description = new(r.opening(*s.Description))
	}
	// A sentence that is cut may come to say something else, so those that fit go first.
	claims := slices.Clone(found.Claims)
	overrun := func(claim article.Claim) int { return min(len(claim.Text)-len(r.snippet(claim.Text)), 1) }
	slices.SortStableFunc(claims, func(a, b article.Claim) int { return overrun(a) - overrun(b) })
	for i, claim := range claims {
		if i < *r.MaxClaimsPerArticle {
			s.Claims = append(s.Claims, r.snippet(claim.Text))
		}
		if i < *r.MaxCitationsPerArticle {
			s.Citations = append(s.Citations, Citation{r.snippet(r.passage(found, claim)), claim.URL})
		}
	}
	// An article that claims nothing can still be checked by how it opens.
	if len(claims) == 0 && *r.MaxCitationsPerArticle > 0 {
		paragraph, _, _ := strings.Cut(found.Body, "\n")
		s.Citations = append(s.Citations, Citation{r.opening(paragraph), cmp.Or(found.Evidence["body"].URL, found.URL)})
	}
	return s
}

// passage is the claim's sentence or, as evidence, its whole paragraph when that fits.
func (r Request) passage(found *Finding, claim article.Claim) string {
	at := slices.IndexFunc(found.ParagraphEvidence, func(p article.Passage) bool { return p.Paragraph == claim.Paragraph })
	if paragraph := found.ParagraphEvidence[at].Quote; r.IncludeEvidence && r.snippet(paragraph) == paragraph {
		return paragraph
	}
	return claim.Text
}

// opening returns a text's first sentences: enough to say what it is about, and no more than a snippet.
func (r Request) opening(text string) string {
	const enough = 100
	end := 0
	for _, sentence := range prose.Sentences(text) {
		if end += strings.Index(text[end:], sentence) + len(sentence); prose.Length(text[:end]) >= enough {
			break
		}
	}
	return r.snippet(text[:end])
}

func (r Request) snippet(text string) string {
	head := clip.Prefix(text, r.MaxSnippetChars)
	return cmp.Or(budget.Prefix(text, len(head)), head)
}
