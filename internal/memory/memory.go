// Package memory keeps flows and the records of runs, in a process or in SQLite.
package memory

import (
	"encoding/json"
	"fmt"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

// KeptVersions is how many of a flow's latest versions are kept, beside its first.
const KeptVersions = 100

func noFlow(name string, version int) error {
	if version == 0 {
		return fmt.Errorf("flow %q: %w", name, flow.ErrNotFound)
	}
	return fmt.Errorf("version %d of flow %q: %w", version, name, flow.ErrNotFound)
}

func noRun(id int64) error { return fmt.Errorf("run %d: %w", id, flow.ErrNotFound) }

// tallyOf returns what a run adds to its flow's tally. A run that failed for other reasons says nothing of the flow.
func tallyOf(run flow.Run) (t flow.Tally) {
	switch {
	case run.Version == 0:
	case run.Status == flow.Done:
		t.Done = 1
	case run.Status == flow.Diverged:
		t.Diverged = 1
	}
	return t
}

// storedRun is a run as JSON, with its transitions apart so that a list need not read them.
type storedRun struct {
	id                   int64
	flow                 string
	summary, transitions []byte
}

func encodeRun(run flow.Run) (stored storedRun, err error) {
	if stored.transitions, err = json.Marshal(run.Transitions); err != nil {
		return storedRun{}, err
	}
	run.Transitions, stored.flow = nil, run.Flow
	stored.summary, err = json.Marshal(run)
	return stored, err
}

func (s storedRun) size() int64 { return int64(len(s.summary) + len(s.transitions)) }

func (s storedRun) decode() (run flow.Run, err error) {
	if err = json.Unmarshal(s.summary, &run); err == nil && s.transitions != nil {
		err = json.Unmarshal(s.transitions, &run.Transitions)
	}
	run.ID = s.id
	return run, err
}
