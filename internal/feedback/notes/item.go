// Package notes keeps what people mark on their apps: notes, incidents and requests for repair. Toolbars sync
// into it, and every process that shares the home folder reads from it.
package notes

import (
	"encoding/json"
	"slices"
	"time"
)

// Type says what an item is.
type Type string

// The types of item, by their names in the task packet.
const (
	Note     Type = "annotation"
	Incident Type = "stability"
	Repair   Type = "repair"
)

// Status is where an item stands. Each Type has its own words for the same stages.
type Status string

// The statuses that all types share.
const (
	Dismissed Status = "dismissed"
	Deleted   Status = "deleted"
)

// Stages holds a type's statuses, in the order that an item passes them.
type Stages struct{ Waiting, Claimed, Done Status }

// Stages returns the type's statuses, which are empty for an unknown type.
func (t Type) Stages() Stages {
	switch t {
	case Note:
		return Stages{"pending", "acknowledged", "resolved"}
	case Incident:
		return Stages{"open", "diagnosing", "resolved"}
	case Repair:
		return Stages{"requested", "accepted", "completed"}
	}
	return Stages{}
}

// The roles of those who reply.
const (
	Human = "human"
	Agent = "agent"
)

// Reply is one message about an item.
type Reply struct {
	ID        string `json:"id"`
	Role      string `json:"role"`
	Text      string `json:"text"`
	CreatedAt int64  `json:"createdAt"`
}

// Item is a note, an incident or a request for repair, as web/toolbar/src/types.ts has it. Times are in epoch
// milliseconds.
type Item struct {
	ID     string `json:"id"`
	Type   Type   `json:"type"`
	Status Status `json:"status"`
	// Of two versions of an item, the later StatusAt decides the status and the later UpdatedAt the evidence.
	StatusAt  int64   `json:"statusAt"`
	CreatedAt int64   `json:"createdAt"`
	UpdatedAt int64   `json:"updatedAt"`
	Replies   []Reply `json:"replies"`
	// Evidence is the item's part of the task packet, which the toolbar builds.
	Evidence json.RawMessage `json:"evidence,omitempty"`
	// RawTrace goes back to toolbars as it came. Trace reads it.
	RawTrace json.RawMessage `json:"trace,omitempty"`

	SessionID string `json:"-"`
	// RaisedAt is when a person last did something that calls for an agent, in microseconds by this machine's clock.
	RaisedAt int64 `json:"-"`
}

// Gist is the part of the evidence that the server reads.
type Gist struct {
	Comment         string   `json:"comment"`
	ElementName     string   `json:"elementName"`
	Title           string   `json:"title"`
	Severity        string   `json:"severity"`
	StabilityItemID string   `json:"stabilityItemId"`
	SourceHits      []string `json:"sourceHits"`
}

// Gist reads the evidence, which was checked when it was stored.
func (it Item) Gist() (gist Gist) {
	_ = json.Unmarshal(it.Evidence, &gist)
	return gist
}

// Trace reads the trace, which was checked when it was stored.
func (it Item) Trace() (trace Trace) {
	_ = json.Unmarshal(it.RawTrace, &trace)
	return trace
}

// Open reports whether the item still needs work.
func (it Item) Open() bool {
	stages := it.Type.Stages()
	return it.Status == stages.Waiting || it.Status == stages.Claimed
}

// SetStatus changes the status so that it wins over the one before, even if a toolbar's clock runs ahead.
func (it *Item) SetStatus(status Status) {
	it.Status, it.StatusAt = status, max(time.Now().UnixMilli(), it.StatusAt+1)
}

// merge combines a toolbar's version of an item with the stored one. Merging the same version again changes
// nothing. raised reports that the person said something new or opened the item again.
func merge(stored, sent Item) (merged Item, raised bool) {
	merged = stored
	if sent.StatusAt > stored.StatusAt {
		if stored.Status == Deleted || sent.Status == Deleted {
			merged = sent
		}
		merged.Status, merged.StatusAt = sent.Status, sent.StatusAt
	}
	if merged.Status == Deleted {
		return Item{ID: stored.ID, Type: stored.Type, Status: Deleted, StatusAt: merged.StatusAt, SessionID: stored.SessionID}, false
	}
	said := false
	if sent.Status != Deleted && sent.UpdatedAt > merged.UpdatedAt {
		said = sent.Gist().Comment != merged.Gist().Comment
		merged.Evidence, merged.RawTrace, merged.UpdatedAt = sent.Evidence, sent.RawTrace, sent.UpdatedAt
	}
	for _, reply := range sent.Replies {
		known := slices.ContainsFunc(merged.Replies, func(other Reply) bool { return other.ID == reply.ID })
		if !known && reply.Role == Human {
			merged.Replies, said = append(slices.Clip(merged.Replies), reply), true
		}
	}
	// An agent that closed the item had not seen these words.
	if said && sent.Open() && !merged.Open() {
		merged.SetStatus(merged.Type.Stages().Waiting)
	}
	return merged, merged.Open() && (said || !stored.Open())
}
