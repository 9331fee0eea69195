// Package tasks holds the tools that run and save flows, and those that say what there is to run.
package tasks

import (
	"encoding/json"
	"fmt"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// Agent is one client's task tools. They share its browser with its browser tools, and take one call at a time.
type Agent struct {
	Engine   *flow.Engine
	Runner   *step.Runner
	Memory   flow.Memory
	Settings config.Settings
	// History holds the screens that the agent has seen, which a run makes out of date.
	History *snapshot.History
	Browser Browser
}

// Browser is what status tells of the browser's process.
type Browser interface {
	PID() int
	Headless() bool
}

// FlowTools returns the tools that use the agent's tabs.
func (a *Agent) FlowTools() []tool.Definition {
	return []tool.Definition{
		tool.New("run_task", tool.Destroys, "Do a job in one call: replay a saved flow with new input, or give a goal "+
			"(a saved flow's, or open/read a URL, sign in, search, fill a form). Returns JSON. Unless status is done, "+
			"read reason and page, do that step with the browser tools, and save_flow {name} to repair the flow.", a.runTask),
		tool.New("save_flow", tool.Changes, "Save the browser steps just taken as a flow for run_task. Do so after any job "+
			"that may come again. After a stopped run, name alone splices in your repair.", a.saveFlow),
	}
}

// InfoTools returns the tools that leave the browser alone.
func (a *Agent) InfoTools() []tool.Definition {
	return []tool.Definition{
		tool.New("status", tool.Reads, "Runtime, project and saved flows.", a.status),
		tool.New("init_project", tool.Changes, "Create .pilothouse/config.json.", a.initProject),
		tool.New("agent_instructions", tool.Reads, "How to use these tools well.", instruct),
	}
}

// Inputs are values by name. A number or a boolean counts as the text that it was written in.
type Inputs map[string]string

// UnmarshalJSON implements json.Unmarshaler.
func (in *Inputs) UnmarshalJSON(data []byte) error {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	*in = Inputs{}
	for name, raw := range given {
		value := string(raw)
		switch raw[0] {
		case '{', '[':
			return fmt.Errorf("input %q must be text, a number or a boolean", name)
		case 'n':
			continue
		case '"':
			if err := json.Unmarshal(raw, &value); err != nil {
				return err
			}
		}
		(*in)[name] = value
	}
	return nil
}

// failure is an error whose text is a JSON object, as every reply of these tools is.
type failure struct{ cause error }

func (f failure) Unwrap() error { return f.cause }

func (f failure) Error() string {
	reply, _ := tool.JSON(struct {
		Status flow.Status `json:"status"`
		Reason string      `json:"reason"`
	}{flow.Failed, snapshot.Inline(f.cause.Error(), 1500)})
	return reply.Text
}
