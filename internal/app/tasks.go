package app

import (
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/tool/tasks"
)

// Memory returns the flows and runs of the home folder.
func (a *App) Memory() flow.Memory { return memory.NewSQLite(a.Store) }

// NewTasks returns the task tools for a Runner, with the Engine that learns and runs flows through it.
func (a *App) NewTasks(runner *step.Runner) *tasks.Agent {
	engine := flow.NewEngine(runner, a.Memory(), flow.Options{Secrets: a.Acts.Vault.For})
	return &tasks.Agent{Engine: engine, Runner: runner, Memory: a.Memory(), Settings: a.Settings, Browser: a.Browser}
}
