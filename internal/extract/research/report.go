package research

import (
	"cmp"

	"github.com/pilothouse-dev/pilothouse/internal/extract/article"
	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
)

// The statuses of a report.
const (
	// Done means that every wanted article was read, or that the index has no more.
	Done = "done"
	// Partial means that failures or the timeout left fewer articles than were wanted.
	Partial = "partial"
	Failed  = "failed"
)

// Report is all that one research found.
type Report struct {
	// Findings are in the order of their links' scores.
	Findings []*Finding
	Failures []Failure
	Metrics  Metrics

	request     Request
	indexFailed bool
}

// Finding is one article, whole.
type Finding struct {
	URL string `json:"url"`
	// Relevance is the share of the topic's words that the article has. It is nil without a topic.
	Relevance *float64 `json:"relevance,omitempty"`
	article.Article
	Gaps      []string `json:"gaps,omitempty"`
	canonical string
}

// Metrics count the work.
type Metrics struct {
	// Links counts the pages that the index links to, and Candidates those of them that look like articles.
	Links      int   `json:"links"`
	Candidates int   `json:"candidates"`
	Opened     int   `json:"opened"`
	Duplicates int   `json:"duplicates"`
	DurationMs int64 `json:"durationMs"`
	TimedOut   bool  `json:"timedOut,omitempty"`
}

// repeats reports whether two findings are one article. A canonical address alone does not show it, since careless
// sites give every page the same one.
func (f *Finding) repeats(other *Finding) bool {
	if f.URL == other.URL {
		return true
	}
	if orEmpty(f.Title) != orEmpty(other.Title) {
		return false
	}
	return f.Body == other.Body || f.Title != nil && link.Key(cmp.Or(f.canonical, f.URL)) == link.Key(cmp.Or(other.canonical, other.URL))
}

func (r *Report) collect(c *crawl) {
	r.Findings, r.Metrics.Duplicates = c.findings()
	for _, j := range c.jobs {
		r.Metrics.Opened += min(j.attempts, 1)
		if j.failure != nil {
			r.Failures = append(r.Failures, *j.failure)
		}
	}
}

// Status returns Done, Partial or Failed, and for the last two the reason.
func (r Report) Status() (status, reason string) {
	switch {
	case r.indexFailed:
		return Failed, "the index could not be read: " + r.Failures[0].Detail
	case r.Metrics.Candidates == 0:
		return Failed, "the page links to no articles; give a page that lists them, or read this one with run_task's articleMode"
	case len(r.Findings) == 0:
		return Failed, "no article could be read; see failures"
	case r.Metrics.TimedOut:
		return Partial, "time ran out; raise timeoutMs for the rest"
	case len(r.Findings) < r.request.Limit && len(r.Failures) > 0:
		return Partial, "some pages could not be read; see failures"
	}
	return Done, ""
}
