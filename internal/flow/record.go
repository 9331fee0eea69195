package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// event is one action that was performed. It stays in this process: only what Save makes of it is stored.
type event struct {
	action action.Action
	target action.Target
	// before is the latest view of the page that was acted on. It may be empty.
	before state.Page
	// whole is an earlier view of all of that page, when there was one.
	whole   state.Page
	outcome action.Outcome
	// failed is set when the action ended in an error, and so was done in part at most.
	failed       bool
	irreversible bool
	// waited and scrolled are what the waits after it and the scrolls before it have left.
	waited   float64
	scrolled string
}

// views returns what was seen of the document that was acted on.
func (e event) views() []state.Page {
	if e.inPlace() {
		return []state.Page{e.before, e.whole, e.outcome.Page}
	}
	return []state.Page{e.before, e.whole}
}

// inPlace reports whether the action left the tab at the same address and document.
func (e event) inPlace() bool {
	return e.outcome.Navigation == nil && e.outcome.Page.URL == e.target.PageURL
}

func (e event) opensURL() bool {
	return e.action.Kind == action.Navigate && template.Origin(e.action.URL) != ""
}

func (e event) wrote() bool { return len(writesOf(e.outcome)) > 0 }

// diary holds the latest events.
type diary struct {
	events []event
	// dropped counts the events that have made way, so that a position stays valid.
	dropped int
	// page is the latest view, and whole the latest that had all of the same document.
	page, whole state.Page
	// replayed and saved are the positions at which a flow last ran, and a lesson was last saved.
	replayed, saved int
	savedAs         string
}

// These bound the memory that an agent's steps take.
const (
	diaryLength  = MaxSteps
	maxKeptLines = 400
)

func (d *diary) note(s step.Step, err error) {
	if action.RefusalReason(err) != "" {
		return
	}
	e := event{action: s.Action, target: s.Target, outcome: s.Outcome, failed: err != nil, irreversible: s.Confirmation != nil}
	if d.page.URL == s.Target.PageURL {
		e.before, e.whole = d.page, d.whole
	}
	if len(d.events) == diaryLength {
		d.events, d.dropped = slices.Delete(d.events, 0, 1), d.dropped+1
	}
	d.events = append(d.events, e)
	d.see(s.Outcome.Page)
}

// see keeps a view of the page. Under a dialog there is none, and the one from before still holds.
func (d *diary) see(page state.Page) {
	if page.URL == "" || page.Dialog != nil {
		return
	}
	if d.page = page; len(page.Lines) > maxKeptLines {
		d.page.Lines, d.page.Truncated = slices.Clone(page.Lines[:maxKeptLines]), true
	}
	if seenWhole(d.page) {
		d.whole = d.page
	} else if page.Document != d.whole.Document || page.URL != d.whole.URL {
		d.whole = state.Page{}
	}
}

func (d *diary) end() int { return d.dropped + len(d.events) }

func (d *diary) since(position int) []event {
	return slices.Clone(d.events[max(0, position-d.dropped):])
}

func isHistoryMove(url string) bool {
	return url == action.Back || url == action.Forward || url == action.Reload
}

// absorb adds what a wait brought to the outcome of the action before it.
func absorb(o *action.Outcome, later action.Outcome) {
	o.Navigation = cmp.Or(later.Navigation, o.Navigation)
	o.Messages = slices.Concat(o.Messages, later.Messages)
	for _, request := range later.Requests {
		o.Requests = append(slices.DeleteFunc(slices.Clone(o.Requests), func(earlier action.Request) bool {
			return underWay(earlier) && earlier.URL == request.URL
		}), request)
	}
	o.NewTabs = slices.Concat(o.NewTabs, later.NewTabs)
	o.Downloads = slices.Concat(o.Downloads, later.Downloads)
	o.Changed = o.Changed || later.Changed
	o.Pending, o.Notice, o.Page = later.Pending, later.Notice, later.Page
}

func underWay(r action.Request) bool { return r.Status == 0 && r.Error == "" }

// writesOf returns the requests that may have changed something, without those that only report on the visitor.
func writesOf(o action.Outcome) []action.Request {
	reports := []string{"collect", "analytic", "beacon", "telemetry", "rum", "ping", "heartbeat", "envelope", "csp", "metric", "vital"}
	return slices.DeleteFunc(slices.Clone(o.Requests), func(r action.Request) bool {
		if !r.Writes() {
			return true
		}
		named := pathWords(withoutQuery(r.URL)).Shared(reports)
		if len(named) == 0 || !sameSite(r.URL, o.Page.URL) {
			return len(named) > 0
		}
		// An app may be about metrics, or collect the payment of /invoices/7.
		subject := slices.Concat(pathWords(o.Page.URL), wording.Of(o.Page.Title), wording.Of(o.Page.Headings...))
		return len(named.Shared(subject)) == 0 && !slices.ContainsFunc(strings.Split(pathOf(withoutQuery(r.URL)), "/"), isNumber)
	})
}

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}
