// Package research reads a site's articles about a topic: it opens an index, picks the links that lead to articles,
// reads them in parallel tabs, and reports on all of them in one bounded object.
package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/extract/article"
	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Researcher does research in tabs of its own.
type Researcher struct {
	// OpenTab returns a new tab, which the Researcher closes.
	OpenTab func() *step.Runner
	// Progress, if set, hears how many of the wanted articles have been read.
	Progress func(read, wanted int)
}

// Run is Researcher.Run, with progress told to the user of the context.
func Run(ctx context.Context, openTab func() *step.Runner, request Request) (Report, error) {
	return Researcher{openTab, func(read, wanted int) { ask.Progress(ctx, fmt.Sprintf("Read %d of %d articles", read, wanted)) }}.Run(ctx, request)
}

// Run fails only on a bad request or when it is cancelled. What goes wrong with a page is in the report.
func (r Researcher) Run(ctx context.Context, request Request) (Report, error) {
	request, err := request.completed()
	if err != nil {
		return Report{}, err
	}
	started := time.Now()
	timed, cancel := ask.WithTimeout(ctx, request.timeout())
	defer cancel()
	first := r.OpenTab()
	c := &crawl{openTab: r.OpenTab, read: request.read, deadline: started.Add(request.timeout()), limit: request.Limit, idle: []*step.Runner{first}}
	report := Report{request: request, Failures: []Failure{}}

	ready := c.openAhead(timed, min(request.Limit, TabsPerHost)-1)
	index, failure := visitIndex(timed, first, request.URL, c.deadline)
	if ready(); failure != nil {
		failure.URL = first.Masker().Text(mask.Passwords(failure.URL))
		report.Failures, report.indexFailed = append(report.Failures, *failure), true
	} else {
		candidates, links := candidatesOf(&index, topicOf(request.Topic))
		report.Metrics.Links, report.Metrics.Candidates = links, len(candidates)
		r.readAll(timed, c, candidates)
		report.collect(c)
	}
	report.Metrics.TimedOut = errors.Is(context.Cause(timed), context.DeadlineExceeded) && len(report.Findings) < request.Limit
	c.closeTabs()
	report.Metrics.DurationMs = time.Since(started).Milliseconds()
	if errors.Is(ctx.Err(), context.Canceled) {
		return report, ctx.Err()
	}
	return report, nil
}

func visitIndex(ctx context.Context, tab *step.Runner, address string, deadline time.Time) (state.Document, *Failure) {
	for attempt := 1; ; attempt++ {
		index, failure := visit(ctx, tab, address)
		if failure == nil || failure.Reason != RateLimited || attempt == maxAttempts || failure.pause > time.Until(deadline) {
			return index, failure
		}
		if !wait.For(ctx, failure.pause) {
			return index, failure
		}
	}
}

func (r Researcher) readAll(ctx context.Context, c *crawl, candidates []*candidate) {
	// A site whose every page fails is not walked to its end.
	const spare = 5
	var addresses []string
	for _, candidate := range candidates[:min(len(candidates), 2*c.limit+spare)] {
		addresses = append(addresses, candidate.url)
	}
	c.add(addresses)
	c.progress = func(read int) {
		if r.Progress != nil {
			r.Progress(read, min(c.limit, len(addresses)))
		}
	}
	c.progress(0)
	// One article's wall is not worth a question to the user.
	c.run(ask.With(ctx, nil))
}

// read makes one page a finding. A page has a third of the time, so that another can take the place of one that hangs.
func (r Request) read(ctx context.Context, tab *step.Runner, address string) (*Finding, *Failure) {
	const leastTime, shortestArticle = 10 * time.Second, 140
	ctx, cancel := context.WithTimeout(ctx, max(r.timeout()/3, leastTime))
	defer cancel()
	doc, failure := visit(ctx, tab, address)
	if failure != nil {
		return nil, failure
	}
	normal, _ := link.Normalize(doc.URL)
	doc.URL = cmp.Or(normal, address)
	found := &Finding{URL: doc.URL, Article: article.From(&doc, article.Options{Evidence: true, Topic: r.Topic}), Gaps: doc.Gaps, canonical: doc.Canonical}
	isStub := found.Body == "" || prose.Length(found.Body) < shortestArticle && found.PublishedAt == nil && len(found.Claims) == 0
	if isStub || isSectionFront(&doc, found) || link.Key(doc.URL) == link.Key(r.URL) {
		return nil, &Failure{URL: address, Reason: NotAnArticle, Detail: "the page holds no article"}
	}
	found.Relevance = topicOf(r.Topic).share(orEmpty(found.Title) + " " + found.Body)
	return found, nil
}

func orEmpty(text *string) string { return *cmp.Or(text, new("")) }
