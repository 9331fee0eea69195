package research

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// How hard a site is pressed.
const (
	// TabsPerHost is the most pages that are loading from one host at a time. Each 429 halves it.
	TabsPerHost = 4
	maxTabs     = 6
	maxAttempts = 3
)

// job is one candidate on its way to an article or a failure.
type job struct {
	url      string
	host     *host
	attempts int
	running  bool
	found    *Finding
	failure  *Failure
}

func (j *job) open() bool { return j.found == nil && j.failure == nil }

type host struct {
	running, limit int
	pausedUntil    time.Time
	// refusal is set once it has asked for a longer pause than there is time for.
	refusal *Failure
}

type result struct {
	job     *job
	tab     *step.Runner
	found   *Finding
	failure *Failure
}

// crawl reads candidates in parallel tabs. Only its run method's goroutine touches its state.
type crawl struct {
	openTab  func() *step.Runner
	read     func(ctx context.Context, tab *step.Runner, address string) (*Finding, *Failure)
	progress func(read int)
	deadline time.Time
	limit    int

	jobs    []*job
	idle    []*step.Runner
	running int
	closing sync.WaitGroup
}

func (c *crawl) add(addresses []string) {
	hosts := map[string]*host{}
	for _, address := range addresses {
		name := link.Host(address)
		if hosts[name] == nil {
			hosts[name] = &host{limit: TabsPerHost}
		}
		c.jobs = append(c.jobs, &job{url: address, host: hosts[name]})
	}
}

// findings returns the distinct articles so far, in the order of the candidates, and counts the copies among them.
func (c *crawl) findings() (distinct []*Finding, duplicates int) {
	for _, j := range c.jobs {
		if j.found != nil && slices.ContainsFunc(distinct, j.found.repeats) {
			duplicates++
		} else if j.found != nil {
			distinct = append(distinct, j.found)
		}
	}
	return distinct, duplicates
}

// wanted returns the open jobs that are needed to reach the limit. Each that fails lets the next candidate in.
func (c *crawl) wanted() []*job {
	found, _ := c.findings()
	open := slices.DeleteFunc(slices.Clone(c.jobs), func(j *job) bool { return !j.open() })
	return open[:min(len(open), c.limit-len(found))]
}

func (c *crawl) run(ctx context.Context) {
	results := make(chan result)
	for ctx.Err() == nil && len(c.wanted()) > 0 {
		select {
		case r := <-results:
			c.finish(r)
		case <-time.After(c.start(ctx, results)):
		case <-ctx.Done():
		}
	}
	for c.running > 0 {
		c.finish(<-results)
	}
	for _, j := range c.wanted() {
		j.failure = &Failure{URL: j.url, Reason: Timeout, Detail: "time ran out before the page was opened"}
	}
}

// start begins the jobs that may begin, and returns how long it is until another may, if none finishes first.
func (c *crawl) start(ctx context.Context, results chan<- result) (next time.Duration) {
	next = time.Hour
	for _, j := range c.wanted() {
		pause := time.Until(j.host.pausedUntil)
		switch {
		case j.running:
		case j.host.refusal != nil:
			j.failure, next = &Failure{URL: j.url, Reason: RateLimited, Detail: "not opened: " + j.host.refusal.Detail}, 0
		case pause > 0:
			next = min(next, pause)
		case j.host.running < j.host.limit && c.running < maxTabs:
			j.running, j.attempts, j.host.running, c.running = true, j.attempts+1, j.host.running+1, c.running+1
			tab := c.takeTab()
			go func() {
				found, failure := c.read(ctx, tab, j.url)
				results <- result{j, tab, found, failure}
			}()
		}
	}
	return next
}

// openAhead starts tabs, which takes as long as loading a page, while the index is on its way.
func (c *crawl) openAhead(ctx context.Context, count int) (wait func()) {
	var opening sync.WaitGroup
	for range count {
		tab := c.openTab()
		c.idle = append(c.idle, tab)
		opening.Go(func() { _, _ = tab.Observe(ctx, state.View{}) }) // Its first page reports any fault.
	}
	return opening.Wait
}

func (c *crawl) takeTab() *step.Runner {
	if len(c.idle) == 0 {
		return c.openTab()
	}
	tab := c.idle[0]
	c.idle = c.idle[1:]
	return tab
}

func (c *crawl) finish(r result) {
	j := r.job
	j.running, j.host.running, c.running = false, j.host.running-1, c.running-1
	j.found, j.failure = r.found, r.failure
	if r.failure == nil {
		c.idle = append(c.idle, r.tab)
		found, _ := c.findings()
		c.progress(len(found))
		return
	}
	// The tab may be hung, or under a dialog.
	c.close(r.tab)
	if r.failure.Reason == RateLimited {
		c.backOff(j)
	}
}

func (c *crawl) backOff(j *job) {
	until := time.Now().Add(j.failure.pause)
	if j.host.limit = max(j.host.limit/2, 1); until.After(j.host.pausedUntil) {
		j.host.pausedUntil = until
	}
	if until.After(c.deadline) {
		j.host.refusal = j.failure
	} else if j.attempts < maxAttempts {
		j.failure = nil
	}
}

func (c *crawl) close(tab *step.Runner) {
	c.closing.Go(func() { _ = tab.Close() }) // A tab that will not close takes nothing from what was read.
}

func (c *crawl) closeTabs() {
	for _, tab := range c.idle {
		c.close(tab)
	}
	c.closing.Wait()
}
