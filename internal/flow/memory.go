package flow

import (
	"context"
	"errors"
	"time"
)

// The errors of a Memory.
var (
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("a newer version has been saved")
)

// Memory keeps flows and the records of runs. It is safe for concurrent use.
type Memory interface {
	// SaveFlow adds a version of a flow and returns its number. When after is not 0, it fails with ErrConflict
	// unless that is still the latest version.
	SaveFlow(ctx context.Context, f Flow, note string, after int) (version int, err error)
	// Flow returns one version of a flow, or the latest for 0.
	Flow(ctx context.Context, name string, version int) (Saved, error)
	// Versions lists a flow's versions, the latest first.
	Versions(ctx context.Context, name string) ([]Version, error)
	// Flows lists flows by name.
	Flows(ctx context.Context, filter Filter) ([]Summary, error)
	// RemoveFlow removes all versions of a flow.
	RemoveFlow(ctx context.Context, name string) error
	// SaveRun stores a run, counts it for its flow, and returns its number. Old runs make way for it.
	SaveRun(ctx context.Context, run Run) (int64, error)
	// Run returns a run with its transitions.
	Run(ctx context.Context, id int64) (Run, error)
	// Runs lists the latest runs of a flow, or of any for "", without their transitions.
	Runs(ctx context.Context, flow string, limit int) ([]Run, error)
}

// Saved is one version of a flow, with the tally of all its versions.
type Saved struct {
	Flow    Flow
	Version Version
	Tally   Tally
}

// Version is one entry of a flow's history.
type Version struct {
	Number int `json:"version"`
	// Note says how it came about, such as "taught" or "healed".
	Note    string    `json:"note"`
	SavedAt time.Time `json:"savedAt"`
}

// Tally counts a flow's runs that validated and those that diverged.
type Tally struct {
	Done     int `json:"done"`
	Diverged int `json:"diverged"`
}

// Confidence estimates the chance that the next run validates. The lesson counts as one that did.
func (t Tally) Confidence() float64 { return float64(t.Done+2) / float64(t.Done+t.Diverged+3) }

// Summary is a flow in a list.
type Summary struct {
	Name    string   `json:"name"`
	Origin  string   `json:"origin"`
	Goal    string   `json:"goal,omitempty"`
	Inputs  []string `json:"inputs,omitempty"`
	Version int      `json:"version"`
	Tally
}

// Filter narrows a list of flows. Its zero value lets all through.
type Filter struct {
	Origin string
	// Goal keeps the flows whose own goal has no word, beside its inputs, that this one lacks.
	Goal  string
	Limit int
}

// Run is the record of one task.
type Run struct {
	ID     int64  `json:"id"`
	Task   string `json:"task,omitempty"`
	Flow   string `json:"flow,omitempty"`
	Goal   string `json:"goal,omitempty"`
	Origin string `json:"origin,omitempty"`
	// Version is that of the flow, or 0 when the run's flow was not a saved one.
	Version int `json:"version,omitempty"`
	// Input lacks the values that went into password fields.
	Input     map[string]string `json:"input,omitempty"`
	StartedAt time.Time         `json:"startedAt"`
	Status    Status            `json:"status"`
	Stop
	Metrics     Metrics      `json:"metrics"`
	Transitions []Transition `json:"transitions,omitempty"`
}

// Transition is one step of a run.
type Transition struct {
	// Step counts the flow's steps from 1. A recovery has the number of the step that it was for.
	Step     int    `json:"step"`
	Action   string `json:"action"`
	Expected string `json:"expected,omitempty"`
	Seen     string `json:"seen,omitempty"`
	// Energy is the distance between the two. At MaxEnergy and above, the step has not validated.
	Energy     float64  `json:"energy"`
	Findings   []string `json:"findings,omitempty"`
	Healed     string   `json:"healed,omitempty"`
	Skipped    bool     `json:"skipped,omitempty"`
	DurationMs int64    `json:"durationMs"`
	// Picture is a JPEG of the page afterwards.
	Picture []byte `json:"picture,omitempty"`
}
