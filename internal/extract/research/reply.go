package research

import (
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
)

// reply is research_site's object. Members are dropped from the last when nothing else makes it fit.
type reply[Article any] struct {
	Status   string    `json:"status"`
	Reason   string    `json:"reason,omitempty"`
	Articles []Article `json:"articles"`
	Failures []Failure `json:"failures"`
	Metrics  Metrics   `json:"metrics"`
}

// JSON returns the reply that the request asked for, within its budget.
func (r Report) JSON() ([]byte, error) {
	status, reason := r.Status()
	lastCuts := []budget.Cut{
		budget.Shorten("failures.*.detail", 60), budget.Shorten("failures", 3), budget.Shorten("articles", 1), budget.Shorten("failures", 0), budget.Shorten("articles", 0),
	}
	switch {
	case r.request.SmokeMode:
		return budget.Fit(r.Smoke(), r.request.MaxResponseBytes, lastCuts...)
	case r.request.ResponseMode == Full:
		return budget.Fit(reply[Finding]{status, reason, r.whole(), r.Failures, r.Metrics}, r.request.MaxResponseBytes, append(extract.ArticleCuts("articles.*"), lastCuts...)...)
	}
	return budget.Fit(reply[Summary]{status, reason, r.Summaries(), r.Failures, r.Metrics}, r.request.MaxResponseBytes, append([]budget.Cut{
		budget.Drop("articles.*.evidence"),
		budget.Drop("articles.*.description"),
		budget.Shorten("articles.*.citations", 2),
		budget.Shorten("articles.*.claims", 2),
		budget.Shorten("articles.*.citations", 1),
		budget.Shorten("articles.*.claims", 0),
		budget.Shorten("articles.*.citations", 0),
	}, lastCuts...)...)
}

func (r Report) whole() []Finding {
	findings := make([]Finding, len(r.Findings))
	for i, found := range r.Findings {
		if findings[i] = *found; !r.request.IncludeEvidence {
			findings[i].ParagraphEvidence, findings[i].Evidence = nil, nil
		}
	}
	return findings
}

// Smoke says whether research works on a site, without the text that it found.
type Smoke struct {
	// Pass needs the checks of URL, title and citations, some claim, and no timeout. A page need not state the rest.
	Pass     bool      `json:"pass"`
	Status   string    `json:"status"`
	Reason   string    `json:"reason,omitempty"`
	Counts   Counts    `json:"counts"`
	Checks   Checks    `json:"checks"`
	Failures []Failure `json:"failures"`
	Metrics  Metrics   `json:"metrics"`
}

// Counts are totals over all the articles.
type Counts struct {
	Articles  int `json:"articles"`
	Claims    int `json:"claims"`
	Citations int `json:"citations"`
	Failures  int `json:"failures"`
}

// Checks hold when there are articles and each has that part. A citation must also occur in its article's body.
type Checks struct {
	URL       bool `json:"url"`
	Title     bool `json:"title"`
	Author    bool `json:"author"`
	Date      bool `json:"date"`
	Claims    bool `json:"claims"`
	Citations bool `json:"citations"`
}

// Smoke checks the findings.
func (r Report) Smoke() Smoke {
	some := len(r.Findings) > 0
	s := Smoke{Counts: Counts{Articles: len(r.Findings), Failures: len(r.Failures)}, Failures: r.Failures, Metrics: r.Metrics}
	s.Status, s.Reason = r.Status()
	c := Checks{some, some, some, some, some, some}
	for i, summary := range r.Summaries() {
		s.Counts.Claims, s.Counts.Citations = s.Counts.Claims+len(summary.Claims), s.Counts.Citations+len(summary.Citations)
		_, isAddress := link.Normalize(summary.URL)
		c.URL, c.Title = c.URL && isAddress, c.Title && summary.Title != nil
		c.Author, c.Date = c.Author && summary.Author != nil, c.Date && summary.PublishedAt != nil
		c.Claims = c.Claims && len(summary.Claims) >= min(*r.request.MaxClaimsPerArticle, 1)
		c.Citations = c.Citations && len(summary.Citations) >= min(*r.request.MaxCitationsPerArticle, 1)
		for _, citation := range summary.Citations {
			c.Citations = c.Citations && strings.Contains(r.Findings[i].Body, citation.Quote)
		}
	}
	s.Checks, s.Pass = c, c.URL && c.Title && c.Citations && (c.Claims || s.Counts.Claims > 0) && !r.Metrics.TimedOut
	return s
}
