package flow

import (
	"context"
	"slices"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
)

// plan lets the caller's planner choose each action. They pass the same guards, and are a lesson like any other.
func (r *run) plan(ctx context.Context) error {
	r.confidence = guessConfidence
	for range MaxSteps {
		next, err := r.options.Planner(ctx, r.task, r.page, slices.Clone(r.transitions))
		if err != nil {
			return needsAgent("the planner gave up: %v", err)
		}
		if next == nil {
			r.at = 0
			return r.stopAtNotice(false)
		}
		r.at, r.current, r.performed = len(r.transitions)+1, r.asStep(*next), nil
		aimed, started := aim{action: *next}, time.Now()
		if err := r.perform(ctx, r.current, aimed); err != nil {
			return err
		}
		if err := r.validate(ctx, r.current, aimed, false, started); err != nil {
			return err
		}
	}
	return needsAgent("the planner had not finished after %d steps", MaxSteps)
}

// asStep describes a planner's action for the record, without what it types into a password field.
func (r *run) asStep(a action.Action) Step {
	s := Step{Kind: a.Kind, URL: template.Escape(a.URL), Gesture: a.Gesture, Text: template.Escape(a.Text), Submit: a.Submit, Key: a.Key, Accept: a.Accept, Target: &Target{Role: "control", Name: a.Ref}}
	for _, value := range a.Values {
		s.Values = append(s.Values, template.Escape(value))
	}
	if c := controlByRef(r.page, a.Ref); c != nil {
		if s.Target = r.exactly(c); s.Target.Sensitive {
			s.Text = "(hidden)"
		}
	}
	return s
}
