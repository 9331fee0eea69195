package browsing

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const maxBatchSteps = 10

type batchArgs struct {
	Actions []batchStep `json:"actions"`
}

// batchStep declares the arguments of all the tools that a batch can use, and keeps them as they were given.
type batchStep struct {
	Action    string   `json:"action" enum:"click,type,select,press,scroll,wait"`
	Ref       string   `json:"ref,omitempty"`
	Gesture   string   `json:"gesture,omitempty"`
	Text      string   `json:"text,omitempty"`
	Submit    bool     `json:"submit,omitempty"`
	Literal   bool     `json:"literal,omitempty"`
	Values    []string `json:"values,omitempty"`
	Key       string   `json:"key,omitempty"`
	Direction string   `json:"direction,omitempty"`
	Seconds   float64  `json:"seconds,omitempty"`
	Gone      bool     `json:"gone,omitempty"`

	given map[string]any
}

func (s *batchStep) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.given) }

var batchActions = map[any]func(json.RawMessage) (action.Action, error){
	"click": parse[clickArgs], "type": parse[typeArgs], "select": parse[selectArgs],
	"press": parse[pressArgs], "scroll": parse[scrollArgs], "wait": parse[waitArgs],
}

func parse[Args actionArgs](arguments json.RawMessage) (action.Action, error) {
	args, err := tool.Decode[Args](arguments)
	return args.action(), err
}

// action checks the step just as its own tool would.
func (s *batchStep) action() (action.Action, error) {
	parse := batchActions[s.given["action"]]
	delete(s.given, "action")
	arguments, err := json.Marshal(s.given)
	if err != nil {
		return action.Action{}, err
	}
	return parse(arguments)
}

func (a *Agent) batchTools() []tool.Definition {
	return []tool.Definition{tool.New("browser_actions", tool.Destroys,
		"Run up to 10 steps, each with its tool's arguments and checks. Best for forms. Stops at a failure or a new address.", a.batch)}
}

func (a *Agent) batch(ctx context.Context, args batchArgs) (tool.Reply, error) {
	if len(args.Actions) == 0 || len(args.Actions) > maxBatchSteps {
		return tool.Reply{}, fmt.Errorf(`argument "actions" must hold 1 to %d steps, not %d`, maxBatchSteps, len(args.Actions))
	}
	steps := make([]action.Action, len(args.Actions))
	for i := range args.Actions {
		var err error
		if steps[i], err = args.Actions[i].action(); err != nil {
			return tool.Reply{}, fmt.Errorf("actions[%d]: %w. No step ran", i, err)
		}
	}
	var total action.Outcome
	for i, do := range steps {
		done, err := a.Runner.Do(ctx, do, onScreen)
		total = merge(total, done.Outcome)
		if err != nil {
			return a.reply([]string{fmt.Sprintf("Steps: %s ran; step %d (%s) failed%s.", stepRange(1, i), i+1, do.Kind, notRun(i+2, len(steps)))}, total, err)
		}
		if why := stopReason(done.Outcome); why != "" && i+1 < len(steps) {
			return a.reply([]string{fmt.Sprintf("Steps: %s ran, and %s%s.", stepRange(1, i+1), why, notRun(i+2, len(steps)))}, total, nil)
		}
	}
	return a.reply([]string{fmt.Sprintf("Steps: all %d ran.", len(steps))}, total, nil)
}

// stopReason says why the steps that were planned on the page before must not go on.
func stopReason(o action.Outcome) string {
	switch {
	case o.Navigation != nil || len(o.NewTabs) > 0 || o.ClosedTab != "":
		return "the address changed"
	case o.Page.Dialog != nil:
		return "a dialog opened"
	case o.Notice != nil && o.Notice.Kind != action.NeedsPerson:
		return "the site stopped us"
	}
	return ""
}

func stepRange(first, last int) string {
	switch {
	case last < first:
		return "none"
	case last == first:
		return fmt.Sprint(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

func notRun(first, last int) string {
	if last < first {
		return ""
	}
	return "; " + stepRange(first, last) + " did not run"
}

// merge adds a step's evidence to that of the steps before it. The page is the latest that there is.
func merge(earlier, next action.Outcome) action.Outcome {
	if next.Page.URL == "" {
		next.Page, next.Notice, next.Pending = earlier.Page, earlier.Notice, earlier.Pending
	}
	next.Changed = next.Changed || earlier.Changed
	next.Messages = slices.Compact(slices.Concat(earlier.Messages, next.Messages))
	next.Requests = slices.Concat(earlier.Requests, next.Requests)
	next.Exceptions = slices.Concat(earlier.Exceptions, next.Exceptions)
	next.Downloads = slices.Concat(earlier.Downloads, next.Downloads)
	next.Notes = slices.Compact(slices.Concat(earlier.Notes, next.Notes))
	return next
}
