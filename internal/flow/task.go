package flow

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// The limits of a task that sets none.
const (
	DefaultTimeout    = time.Minute
	DefaultRetryLimit = 3
)

// Task is a job to be done: a saved flow, a flow that comes with the task, or a goal.
type Task struct {
	// ID is the caller's own, and is kept in the run's record.
	ID string `json:"id,omitempty"`
	// Flow names a saved flow.
	Flow string `json:"flow,omitempty"`
	// Definition is run in place of a saved flow. What heals in it comes back in the result, and is not saved.
	Definition *Flow  `json:"definition,omitempty"`
	Goal       string `json:"goal,omitempty"`
	// Site is a host or an origin, and limits a goal to that site's flows. An origin also aims a named flow there.
	Site  string            `json:"site,omitempty"`
	Input map[string]string `json:"input,omitempty"`
	// Reads says that the caller will read the last page, so a goal that changes nothing is met by opening it.
	Reads bool `json:"reads,omitempty"`
	// Priority orders tasks in a queue, the highest first.
	Priority int           `json:"priority,omitempty"`
	Timeout  time.Duration `json:"timeout,omitempty"`
	// RetryLimit bounds the recoveries for each step. Zero means the default, and a negative number none.
	RetryLimit int       `json:"retryLimit,omitempty"`
	CreatedAt  time.Time `json:"createdAt,omitzero"`
	Pictures   Pictures  `json:"pictures,omitempty"`
	// BeforeStep is called before each step is performed, with its number from 1 and what it would land on.
	// An error ends the run there.
	BeforeStep func(ctx context.Context, number int, s Step, live action.Target) error `json:"-"`
}

// Pictures says of which steps the run's record keeps a screenshot, where those are allowed.
type Pictures string

// The choices of pictures. By default they are of the steps that healed, and of the last.
const (
	EveryPicture Pictures = "all"
	NoPictures   Pictures = "none"
)

// Status is how a task ended.
type Status string

// The statuses of a task.
const (
	// Done means that every step ran and validated.
	Done Status = "done"
	// Diverged means that a step's target or outcome is not what the flow knows.
	Diverged Status = "diverged"
	// NeedsAgent means that no flow or heuristic fits the goal.
	NeedsAgent Status = "needs_agent"
	// NeedsPerson means a page that only a person can pass.
	NeedsPerson Status = "needs_person"
	// NeedsConfirmation means an irreversible step without a yes.
	NeedsConfirmation Status = "needs_confirmation"
	// Failed means bad input, a timeout or a browser error.
	Failed Status = "failed"
)

// Result is what came of a task.
type Result struct {
	Status Status `json:"status"`
	Stop
	// Wrote is set once a step that may have changed something on the site was performed.
	Wrote bool `json:"wrote,omitempty"`
	// Data holds the flow's outputs.
	Data map[string]json.RawMessage `json:"data,omitempty"`
	// Downloads are the paths of the files that the steps downloaded.
	Downloads []string `json:"downloads,omitempty"`
	// Healed says what had changed on the site, and how the run got past it.
	Healed []string `json:"healed,omitempty"`
	// Learned is the flow with those heals in it, when there are any to keep.
	Learned *Flow   `json:"-"`
	Metrics Metrics `json:"metrics"`
	Flow    string  `json:"flow,omitempty"`
	// Run is the number of the run's record, or 0 when it has none.
	Run int64 `json:"run,omitempty"`
	// Notes says what went wrong beside the task, such as a record that could not be stored.
	Notes []string `json:"notes,omitempty"`
	// Page is the live page, whose refs work. It is empty when the task ended before it touched the browser.
	Page state.Page `json:"-"`
}

// Stop says where and why a task ended short of done.
type Stop struct {
	Reason string `json:"reason,omitempty"`
	// Step counts from 1, and is 0 for a stop outside the steps.
	Step     int    `json:"step,omitempty"`
	Action   string `json:"action,omitempty"`
	Expected string `json:"expected,omitempty"`
	Seen     string `json:"seen,omitempty"`
}

// Metrics measures a run.
type Metrics struct {
	Actions    int   `json:"actions"`
	DurationMs int64 `json:"durationMs"`
	Recoveries int   `json:"recoveries"`
	// Confidence, from 0 to 1, grows with the flow's validated runs and falls with the weakest match of this one.
	Confidence float64 `json:"confidence"`
}

// Planner chooses the next action for a goal that no flow or heuristic fits, given the page and the steps so far.
// It returns nil once the goal is met, or an error to give up.
type Planner func(ctx context.Context, task Task, page state.Page, steps []Transition) (*action.Action, error)
