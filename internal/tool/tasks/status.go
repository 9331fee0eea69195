package tasks

import (
	"context"
	_ "embed"
	"os"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/internal/version"
)

// maxListedFlows keeps the reply short. `pilothouse flow list` has them all.
const maxListedFlows = 50

//go:embed instructions.md
var instructions string

type noArgs struct{}

type statusReply struct {
	Runtime struct {
		Version        string `json:"version"`
		Home           string `json:"home"`
		BrowserRunning bool   `json:"browserRunning"`
		Headless       bool   `json:"headless"`
		Profile        string `json:"profile,omitempty"`
	} `json:"runtime"`
	Project struct {
		Dir         string `json:"dir"`
		Initialized bool   `json:"initialized"`
		Config      string `json:"config,omitempty"`
	} `json:"project"`
	Problem   string         `json:"problem,omitempty"`
	MoreFlows bool           `json:"moreFlows,omitempty"`
	Flows     []flow.Summary `json:"flows"`
}

func (a *Agent) status(ctx context.Context, _ noArgs) (tool.Reply, error) {
	var s statusReply
	s.Runtime.Version, s.Runtime.Home, s.Runtime.Profile = version.String(), a.Settings.Home, a.Settings.Profile
	s.Runtime.BrowserRunning, s.Runtime.Headless = a.Browser.PID() != 0, a.Browser.Headless()
	s.Project.Dir, s.Project.Config = a.Settings.ProjectDir, a.projectFile()
	s.Project.Initialized = s.Project.Config != ""

	flows, err := a.Memory.Flows(ctx, flow.Filter{Limit: maxListedFlows + 1})
	if err != nil {
		s.Problem = err.Error()
	}
	s.Flows, s.MoreFlows = append([]flow.Summary{}, flows[:min(len(flows), maxListedFlows)]...), len(flows) > maxListedFlows
	for i := range s.Flows {
		s.Flows[i].Goal = s.Flows[i].ReadableGoal()
	}
	encoded, err := budget.Fit(s, 0, budget.Shorten("flows", 1))
	return tool.Reply{Text: string(encoded)}, err
}

// projectFile returns the file that was read at the start, or one that has been created since.
func (a *Agent) projectFile() string {
	if _, err := os.Stat(config.ProjectFile(a.Settings.ProjectDir)); err == nil {
		return config.ProjectFile(a.Settings.ProjectDir)
	}
	return a.Settings.ProjectFile
}

func (a *Agent) initProject(context.Context, noArgs) (tool.Reply, error) {
	path, created, err := config.InitProject(a.Settings.ProjectDir)
	if err != nil {
		return tool.Reply{}, failure{err}
	}
	return tool.JSON(map[string]any{"config": path, "created": created})
}

func instruct(context.Context, noArgs) (tool.Reply, error) {
	return tool.Reply{Text: instructions}, nil
}
