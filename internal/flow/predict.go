package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
)

// MaxGoalBytes is the length of the longest goal.
const MaxGoalBytes = 2000

// predictAndRun asks memory first, then the heuristics, then the caller's planner.
func (r *run) predictAndRun(ctx context.Context) error {
	task := r.task
	r.inputs = template.Values{}
	maps.Copy(r.inputs, task.Input)
	switch {
	case task.Timeout < 0:
		return errors.New("the time limit is negative")
	case task.Definition != nil:
		if err := task.Definition.Check(); err != nil {
			return fmt.Errorf("the task's flow: %w", err)
		}
		return r.replay(ctx, Saved{Flow: *task.Definition})
	case task.Flow != "":
		saved, err := r.savedFlow(ctx, task.Flow)
		if err != nil {
			return err
		}
		if read, fits := readGoal(saved.Flow, task.Goal, r.inputs); fits {
			r.inputs = read
		}
		return r.replay(ctx, saved)
	case len(task.Goal) > MaxGoalBytes:
		return fmt.Errorf("the goal is longer than %d bytes; put long texts in the input", MaxGoalBytes)
	case strings.TrimSpace(task.Goal) == "" && r.inputs["url"] == "" && !task.Reads:
		return errors.New("give a flow or a goal")
	}
	saved, alike, err := r.recall(ctx)
	switch {
	case err != nil:
		return err
	case saved != nil:
		return r.replay(ctx, *saved)
	}
	err = r.guess(ctx)
	if s, ok := errors.AsType[*stopped](err); !ok || s.status != NeedsAgent {
		return err
	} else if r.options.Planner != nil {
		return r.plan(ctx)
	} else if len(alike) > 0 {
		s.reason += ". If one of these flows is meant, name it: " + listFlows(alike)
	}
	return err
}

func (e *Engine) savedFlow(ctx context.Context, name string) (Saved, error) {
	if e.memory == nil {
		return Saved{}, errors.New("there is no memory to find flows in")
	}
	saved, err := e.memory.Flow(ctx, name, 0)
	if !errors.Is(err, ErrNotFound) {
		return saved, err
	}
	others, _ := e.memory.Flows(ctx, Filter{Limit: 10})
	if len(others) == 0 {
		return Saved{}, fmt.Errorf("flow %.120q is %w, and none is saved yet", name, ErrNotFound)
	}
	return Saved{}, fmt.Errorf("flow %.120q is %w; there are %s", name, ErrNotFound, listFlows(others))
}

// recall finds the one flow whose goal is the task's with other inputs. Failing that, it lists those that are alike.
func (r *run) recall(ctx context.Context) (found *Saved, alike []Summary, err error) {
	const mostAlike = 20
	if r.memory == nil || strings.TrimSpace(r.task.Goal) == "" {
		return nil, nil, nil
	}
	if alike, err = r.memory.Flows(ctx, Filter{Goal: r.task.Goal}); err != nil {
		r.result.Notes = append(r.result.Notes, "the saved flows could not be read: "+err.Error())
		return nil, nil, context.Cause(ctx)
	}
	alike = slices.DeleteFunc(alike, func(s Summary) bool { return !onSite(s.Origin, r.task.Site) })
	if len(alike) > mostAlike {
		return nil, nil, needsAgent("%d flows have a goal like this one; name the flow or the site", len(alike))
	}
	var fitting []Summary
	var inputs template.Values
	for _, summary := range alike {
		saved, err := r.memory.Flow(ctx, summary.Name, 0)
		if err != nil {
			return nil, nil, err
		}
		if read, fits := readGoal(saved.Flow, r.task.Goal, r.inputs); fits {
			found, inputs, fitting = &saved, read, append(fitting, summary)
		}
	}
	if len(fitting) > 1 {
		return nil, nil, needsAgent("several flows fit the goal; name one: %s", listFlows(fitting))
	}
	if found != nil {
		r.inputs = inputs
	}
	return found, alike, nil
}

func onSite(origin, site string) bool {
	_, host, _ := strings.Cut(origin, "://")
	name, _, _ := strings.Cut(host, ":")
	return site == "" || template.Origin(site) == origin || strings.EqualFold(site, host) || strings.EqualFold(site, name)
}

// checkInputs refuses missing inputs, and unknown ones too: a flow that ignored one would not do what was asked.
func checkInputs(f Flow, inputs template.Values) error {
	var missing, unknown []string
	for _, name := range f.InputNames() {
		if _, given := inputs[name]; !given {
			missing = append(missing, name)
		}
	}
	for _, name := range sortedKeys(inputs) {
		if _, known := f.Inputs[name]; !known {
			unknown = append(unknown, name)
		}
	}
	switch {
	case len(unknown) > 0:
		return fmt.Errorf("flow %q has no input %q; its inputs are %q", f.Name, unknown, f.InputNames())
	case len(missing) > 0:
		return fmt.Errorf("flow %q needs the input %q", f.Name, missing)
	}
	for _, s := range f.Steps {
		for _, t := range []*Target{s.Target, s.Onto} {
			for _, name := range f.InputNames() {
				if t != nil && slices.Contains(t.Picks, name) && strings.TrimSpace(inputs[name]) == "" {
					return fmt.Errorf("input %q is empty, and the flow picks a %s by it", name, describeRole(t.Role))
				}
			}
		}
	}
	return nil
}
