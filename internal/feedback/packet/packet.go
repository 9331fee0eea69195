// Package packet completes the task packet that a toolbar has synced: it adds the current statuses, the resolved
// sources and the workflow.
package packet

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/source"
)

const (
	maxListed = 12
	// itemTokens is what the items of one reply may cost, which leaves room for the rest of the packet.
	itemTokens = 7000
)

// Reply is a packet with what goes around it.
type Reply struct {
	Session        Session  `json:"session"`
	Packet         Packet   `json:"packet"`
	RepairRequests []Entry  `json:"repairRequests"`
	Workflow       Workflow `json:"workflow"`
	// Remaining counts the items that did not fit, and NextOffset is where they start.
	Remaining  int `json:"remaining,omitempty"`
	NextOffset int `json:"nextOffset,omitempty"`

	// Items are those that the reply holds.
	Items []notes.Item `json:"-"`
}

// Session names the app that a packet is about.
type Session struct {
	ID     string `json:"id"`
	Origin string `json:"origin"`
}

// Packet is a devpilot.task-packet/v2.
type Packet struct {
	Schema      string          `json:"schema"`
	GeneratedAt string          `json:"generatedAt"`
	Page        json.RawMessage `json:"page,omitempty"`
	Summary     struct {
		AnnotationCount     int `json:"annotationCount"`
		StabilityCount      int `json:"stabilityCount"`
		TotalIssueCount     int `json:"totalIssueCount"`
		SourceHitCount      int `json:"sourceHitCount"`
		ResolvedSourceCount int `json:"resolvedSourceCount"`
	} `json:"summary"`
	Task     json.RawMessage `json:"task,omitempty"`
	Agent    Brief           `json:"agent"`
	Evidence struct {
		Annotations    []Entry `json:"annotations"`
		StabilityItems []Entry `json:"stabilityItems,omitempty"`
	} `json:"evidence"`
	SourceHits      []string        `json:"sourceHits"`
	ResolvedSources []source.Source `json:"resolvedSources"`
	Context         json.RawMessage `json:"context,omitempty"`
}

// Brief is the packet's word to the agent.
type Brief struct {
	Version                string   `json:"version"`
	Intent                 string   `json:"intent"`
	Priority               string   `json:"priority"`
	ChangeScope            string   `json:"changeScope"`
	ExecutionMode          string   `json:"executionMode"`
	PrimaryTargets         []string `json:"primaryTargets"`
	AcceptanceCriteria     []string `json:"acceptanceCriteria"`
	Constraints            []string `json:"constraints"`
	SuggestedSteps         []string `json:"suggestedSteps"`
	SuggestedSearchQueries []string `json:"suggestedSearchQueries"`
	OutputContract         []string `json:"outputContract"`
}

// Entry is an item's evidence with its id, status, replies and sources.
type Entry map[string]any

// Request says what goes into a packet.
type Request struct {
	Session notes.Session
	// Items are all of the session's. Wanted picks among them.
	Items  []notes.Item
	Wanted func(notes.Item) bool
	// Offset is the number of wanted items to pass over.
	Offset int
	// SnippetLines is the number of lines shown on each side of an item's first source.
	SnippetLines int
}

// Complete builds the reply. It holds as many items as fit, and at least one.
func Complete(ctx context.Context, request Request, finder *source.Finder) (Reply, error) {
	reply := Reply{Session: Session{request.Session.ID, request.Session.Origin}, RepairRequests: []Entry{}}
	p := &reply.Packet
	if err := json.Unmarshal(request.Session.Packet, p); err != nil {
		return Reply{}, fmt.Errorf("the toolbar's packet is malformed; reload the app to send it again: %w", err)
	}
	p.Evidence.Annotations, p.Evidence.StabilityItems, p.SourceHits, p.ResolvedSources = []Entry{}, nil, []string{}, []source.Source{}

	wanted := slices.DeleteFunc(slices.Clone(request.Items), func(it notes.Item) bool { return !request.Wanted(it) })
	wanted = wanted[min(request.Offset, len(wanted)):]
	var targets []string
	spent := 0
	for i, it := range wanted {
		entry, sources := entryOf(ctx, it, finder, request.SnippetLines)
		encoded, _ := json.Marshal([]any{entry, sources[:min(len(sources), 1)]})
		if spent += budget.Tokens(string(encoded)) + 60; spent > itemTokens && i > 0 {
			reply.Remaining, reply.NextOffset = len(wanted)-i, request.Offset+i
			break
		}
		targets = append(targets, reply.add(it, entry, sources))
	}
	if err := ctx.Err(); err != nil {
		return Reply{}, err
	}
	reply.summarise(request.Items, targets)
	reply.Workflow = workflowOf(reply, finder)
	return reply, nil
}

func entryOf(ctx context.Context, it notes.Item, finder *source.Finder, snippetLines int) (Entry, []source.Source) {
	entry := Entry{}
	_ = json.Unmarshal(it.Evidence, &entry) // It was checked when it was stored.
	entry["id"], entry["status"], entry["createdAt"], entry["updatedAt"] = it.ID, it.Status, it.CreatedAt, it.UpdatedAt
	// These are the server's to say.
	delete(entry, "replies")
	delete(entry, "resolvedSources")
	if len(it.Replies) > 0 {
		entry["replies"] = it.Replies
	}
	if it.Type == notes.Repair {
		return entry, nil
	}
	sources := finder.Find(ctx, it.Trace(), time.UnixMilli(it.CreatedAt))
	shown := slices.Clone(sources)
	if len(shown) > 0 && snippetLines > 0 {
		shown[0].Snippet = shown[0].Around(snippetLines)
	}
	entry["resolvedSources"] = shown
	return entry, sources
}

// add puts an item in its place, and returns its primary target.
func (r *Reply) add(it notes.Item, entry Entry, sources []source.Source) string {
	p := &r.Packet
	r.Items = append(r.Items, it)
	switch it.Type {
	case notes.Note:
		p.Evidence.Annotations = append(p.Evidence.Annotations, entry)
	case notes.Incident:
		p.Evidence.StabilityItems = append(p.Evidence.StabilityItems, entry)
	case notes.Repair:
		r.RepairRequests = append(r.RepairRequests, entry)
		return "repair:" + it.ID
	}
	p.SourceHits = append(p.SourceHits, it.Gist().SourceHits...)
	if len(sources) == 0 {
		return "issue:" + it.ID
	}
	if !slices.Contains(p.ResolvedSources, sources[0]) {
		p.ResolvedSources = append(p.ResolvedSources, sources[0])
	}
	return "resolved:" + sources[0].Place()
}

// summarise brings the toolbar's totals and lists into line with the items that the reply holds.
func (r *Reply) summarise(all []notes.Item, targets []string) {
	p := &r.Packet
	p.SourceHits = firstDistinct(p.SourceHits)
	p.Summary.AnnotationCount, p.Summary.StabilityCount = len(p.Evidence.Annotations), len(p.Evidence.StabilityItems)
	p.Summary.TotalIssueCount = p.Summary.AnnotationCount + p.Summary.StabilityCount
	p.Summary.SourceHitCount, p.Summary.ResolvedSourceCount = len(p.SourceHits), len(p.ResolvedSources)

	absent := map[string]bool{}
	for _, it := range all {
		absent[it.ID] = true
	}
	for _, it := range r.Items {
		delete(absent, it.ID)
	}
	p.Agent.AcceptanceCriteria = slices.DeleteFunc(p.Agent.AcceptanceCriteria, func(criterion string) bool {
		_, rest, _ := strings.Cut(criterion, "(")
		id, _, _ := strings.Cut(rest, ")")
		return absent[id]
	})
	theirs := slices.DeleteFunc(p.Agent.PrimaryTargets, func(target string) bool {
		return !slices.Contains(p.SourceHits, target) && (len(absent) > 0 || len(r.Items) == 0)
	})
	p.Agent.PrimaryTargets = firstDistinct(append(targets, theirs...))
	p.Agent.Priority = cmp.Or(p.Agent.Priority, "low")
}

func firstDistinct(values []string) []string {
	distinct := []string{}
	for _, value := range values {
		if len(distinct) < maxListed && !slices.Contains(distinct, value) {
			distinct = append(distinct, value)
		}
	}
	return distinct
}

// JSON encodes the reply within the usual limits, which only an item with a very long history can pass.
func (r Reply) JSON() ([]byte, error) {
	return budget.Fit(r, 0,
		budget.Drop("packet.agent.suggestedSearchQueries"),
		budget.Drop("packet.evidence.annotations.*.context"),
		budget.Shorten("packet.evidence.stabilityItems.*.reproSteps", 500),
		budget.Shorten("packet.evidence.annotations.*.resolvedSources.*.snippet", 200),
		budget.Shorten("packet.evidence.annotations.*.replies.*.text", 200),
		budget.Shorten("packet.evidence.stabilityItems.*.replies.*.text", 200),
		budget.Shorten("repairRequests.*.replies.*.text", 200),
		budget.Shorten("packet.evidence.annotations.*.replies", 1),
		budget.Shorten("packet.evidence.annotations.*.comment", 2000),
	)
}
