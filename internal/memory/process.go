package memory

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

// InProcess is a memory that ends with its process.
type InProcess struct {
	// HistoryBytes is the size past which the oldest runs are dropped.
	HistoryBytes int64

	mu       sync.Mutex
	flows    map[string]*history
	runs     []storedRun
	runBytes int64
	lastRun  int64
}

type history struct {
	summary flow.Summary
	// versions has the latest last, and files each one's encoding, so that no caller shares a flow's slices.
	versions []flow.Version
	files    map[int][]byte
}

var _ flow.Memory = (*InProcess)(nil)

// NewInProcess returns an empty memory that keeps 32 MB of runs.
func NewInProcess() *InProcess {
	return &InProcess{HistoryBytes: 32 << 20, flows: map[string]*history{}}
}

// SaveFlow implements flow.Memory.
func (m *InProcess) SaveFlow(_ context.Context, f flow.Flow, note string, after int) (int, error) {
	if err := f.Check(); err != nil {
		return 0, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	h := m.flows[f.Name]
	if h == nil {
		h = &history{files: map[int][]byte{}}
	}
	if after != 0 && after != h.summary.Version {
		return 0, flow.ErrConflict
	}
	number := h.summary.Version + 1
	h.summary = flow.Summary{Name: f.Name, Origin: f.Origin, Goal: f.Goal, Inputs: f.InputNames(), Version: number, Tally: h.summary.Tally}
	h.versions = append(h.versions, flow.Version{Number: number, Note: note, SavedAt: time.Now().UTC().Truncate(time.Millisecond)})
	h.files[number], m.flows[f.Name] = f.Encode(), h
	if len(h.versions) > KeptVersions+1 {
		delete(h.files, h.versions[1].Number)
		h.versions = slices.Delete(h.versions, 1, 2)
	}
	return number, nil
}

// Flow implements flow.Memory.
func (m *InProcess) Flow(_ context.Context, name string, version int) (flow.Saved, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if h := m.flows[name]; h != nil {
		for _, v := range slices.Backward(h.versions) {
			if version == 0 || v.Number == version {
				f, err := flow.Decode(bytes.NewReader(h.files[v.Number]))
				return flow.Saved{Flow: f, Version: v, Tally: h.summary.Tally}, err
			}
		}
	}
	return flow.Saved{}, noFlow(name, version)
}

// Versions implements flow.Memory.
func (m *InProcess) Versions(_ context.Context, name string) ([]flow.Version, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.flows[name] == nil {
		return nil, noFlow(name, 0)
	}
	versions := slices.Clone(m.flows[name].versions)
	slices.Reverse(versions)
	return versions, nil
}

// Flows implements flow.Memory.
func (m *InProcess) Flows(_ context.Context, filter flow.Filter) (found []flow.Summary, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fits := filter.Fits()
	for _, name := range slices.Sorted(maps.Keys(m.flows)) {
		if summary := m.flows[name].summary; fits(summary) && (filter.Limit <= 0 || len(found) < filter.Limit) {
			summary.Inputs = slices.Clone(summary.Inputs)
			found = append(found, summary)
		}
	}
	return found, nil
}

// RemoveFlow implements flow.Memory.
func (m *InProcess) RemoveFlow(_ context.Context, name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.flows[name] == nil {
		return noFlow(name, 0)
	}
	delete(m.flows, name)
	return nil
}

// SaveRun implements flow.Memory.
func (m *InProcess) SaveRun(_ context.Context, run flow.Run) (int64, error) {
	stored, err := encodeRun(run)
	if err != nil {
		return 0, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastRun++
	stored.id = m.lastRun
	m.runs, m.runBytes = append(m.runs, stored), m.runBytes+stored.size()
	for m.runBytes-m.runs[0].size() >= m.HistoryBytes {
		m.runBytes -= m.runs[0].size()
		m.runs[0], m.runs = storedRun{}, m.runs[1:]
	}
	if h := m.flows[run.Flow]; h != nil {
		h.summary.Done += tallyOf(run).Done
		h.summary.Diverged += tallyOf(run).Diverged
	}
	return stored.id, nil
}

// Run implements flow.Memory.
func (m *InProcess) Run(_ context.Context, id int64) (flow.Run, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if at := slices.IndexFunc(m.runs, func(s storedRun) bool { return s.id == id }); at >= 0 {
		return m.runs[at].decode()
	}
	return flow.Run{}, noRun(id)
}

// Runs implements flow.Memory.
func (m *InProcess) Runs(_ context.Context, name string, limit int) (runs []flow.Run, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, stored := range slices.Backward(m.runs) {
		if len(runs) >= limit || name != "" && stored.flow != name {
			continue
		}
		stored.transitions = nil
		run, err := stored.decode()
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}
