// Package step is the one path from an action to its outcome. An agent's click, a step of a replay and a row of
// a batch all go through a Runner, so a guard or the masker cannot be got around.
package step

import (
	"context"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Step is one action on its way through the Runner.
type Step struct {
	// Action is what is performed. A guard may rewrite it, as when it puts a secret in place of its name.
	Action action.Action
	Target action.Target
	// View is how the page is observed afterwards.
	View    state.View
	Outcome action.Outcome
	// Confirmation is set when the action is an irreversible one, whether or not it got its yes.
	Confirmation *ask.Question
}

// Perform carries a step the rest of the way, and fills in its Outcome.
type Perform func(ctx context.Context, s *Step) error

// Guard stands around every action. It may refuse by not calling next, and may add to the outcome afterwards.
type Guard func(ctx context.Context, browser adapter.Adapter, s *Step, next Perform) error

// Runner is one agent's path to its browser. Callers make one call at a time.
type Runner struct {
	browser  adapter.Adapter
	guards   []Guard
	privacy  Privacy
	watchers []Watcher
}

// NewRunner returns a Runner whose guards run in the order given, the first outermost.
func NewRunner(browser adapter.Adapter, guards ...Guard) *Runner {
	return &Runner{browser: browser, guards: guards}
}

// Do finds the action's target, passes the guards and performs it. The step that it returns holds the action as
// it was asked for, and is masked in all else.
func (r *Runner) Do(ctx context.Context, a action.Action, view state.View) (Step, error) {
	target, err := r.browser.Inspect(ctx, a)
	if err != nil {
		return Step{Action: a}, r.Masker().Error(err)
	}
	s := Step{Action: a, Target: target, View: view}
	err = r.from(0)(r.maskingQuestions(ctx), &s)
	s = r.maskedStep(s)
	s.Action, err = a, r.Masker().Error(err)
	r.show(ctx, &s, err)
	return s, err
}

func (r *Runner) from(guard int) Perform {
	return func(ctx context.Context, s *Step) (err error) {
		if guard < len(r.guards) {
			return r.guards[guard](ctx, r.browser, s, r.from(guard+1))
		}
		s.Outcome, err = r.browser.Perform(ctx, s.Action, s.View)
		return err
	}
}
