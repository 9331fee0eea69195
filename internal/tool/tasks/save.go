package tasks

import (
	"context"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// A longer outline would cost more than it tells.
const maxOutlineSteps = 40

type saveArgs struct {
	Name    string            `json:"name"`
	Goal    string            `json:"goal,omitempty" jsonschema:"The job in a sentence, with the input values in it"`
	Inputs  Inputs            `json:"inputs,omitempty" jsonschema:"name → the value you used"`
	Outputs map[string]string `json:"outputs,omitempty" jsonschema:"name → read-only JS expression for the last page"`
	From    string            `json:"from,omitempty" jsonschema:"URL where the job began; default: the latest browser_navigate"`
}

func (a *Agent) saveFlow(ctx context.Context, args saveArgs) (tool.Reply, error) {
	learned, err := a.Engine.Save(ctx, flow.Lesson{Name: args.Name, Goal: args.Goal, Inputs: args.Inputs, Outputs: args.Outputs, From: args.From})
	if err != nil {
		return tool.Reply{}, failure{err}
	}
	steps := learned.Flow.Outline()
	if len(steps) > maxOutlineSteps {
		steps = append(steps[:maxOutlineSteps], "…")
	}
	status := "saved"
	if learned.Repaired {
		status = "repaired"
	}
	return tool.JSON(struct {
		Status  string   `json:"status"`
		Flow    string   `json:"flow"`
		Version int      `json:"version"`
		Inputs  []string `json:"inputs,omitempty"`
		Steps   []string `json:"steps"`
		Notes   []string `json:"notes,omitempty"`
	}{status, learned.Flow.Name, learned.Version, learned.Flow.InputNames(), steps, learned.Notes})
}
