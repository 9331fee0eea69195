package pilothouse

import (
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// Memory, and the values of its methods.
type (
	// Memory keeps flows and the records of runs. It is safe for concurrent use.
	Memory = flow.Memory
	// Saved is one version of a flow.
	Saved = flow.Saved
	// Version is one entry of a flow's history.
	Version = flow.Version
	// Tally counts a flow's runs that validated and those that diverged.
	Tally = flow.Tally
	// Summary is a flow in a list.
	Summary = flow.Summary
	// Filter narrows a list of flows.
	Filter = flow.Filter
	// Run is the record of one task.
	Run = flow.Run
	// Transition is one step of a run.
	Transition = flow.Transition
)

// The errors of a Memory.
var (
	ErrNotFound = flow.ErrNotFound
	ErrConflict = flow.ErrConflict
)

// NewMemory returns a Memory that ends with the process.
func NewMemory() Memory { return memory.NewInProcess() }

// HomeMemory is the Memory in a home folder, which the pilothouse program and other processes may share.
type HomeMemory struct {
	Memory
	store *store.Store
}

// OpenMemory returns the Memory in a folder, such as Settings.Home. The file is opened when it is first needed.
func OpenMemory(home string) *HomeMemory {
	s := store.New(home)
	return &HomeMemory{Memory: memory.NewSQLite(s), store: s}
}

// Close closes the file.
func (m *HomeMemory) Close() error { return m.store.Close() }
