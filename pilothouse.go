// Package pilothouse does jobs in a browser: it learns one from a single lesson, replays it with other inputs and
// no model, heals it when the site changes, and stops when in doubt.
//
// A Runtime joins an Adapter, such as OpenBrowser's or pilothousetest's mock, to a Memory, and runs Tasks.
package pilothouse

import (
	"context"
	"sync"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Runtime learns and runs flows in one browser. Its calls wait for one another.
type Runtime struct {
	mu     sync.Mutex
	engine *flow.Engine
	runner *step.Runner
}

// Options are a Runtime's optional parts.
type Options struct {
	// Planner is asked for each action of a goal that no flow or heuristic fits.
	Planner Planner
}

// New returns a Runtime. An adapter that is not from OpenBrowser or Guard is given the default guards. With a nil
// memory, only the flows that come with their tasks can run. The caller still owns both.
func New(browser Adapter, memory Memory, options Options) *Runtime {
	guarded, ok := browser.(*guardedAdapter)
	if !ok {
		guarded, _ = guard(browser, DefaultSettings()) // Only secrets can be wrong, and there are none.
	}
	engine := flow.NewEngine(guarded.Runner, memory, flow.Options{Planner: options.Planner, Secrets: guarded.secrets})
	return &Runtime{engine: engine, runner: engine.Taught()}
}

// Run does a task. Whatever goes wrong is in the result's Status and Reason.
func (r *Runtime) Run(ctx context.Context, task Task) Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.engine.Run(ctx, task)
}

var wholePage = state.View{Scope: state.Whole, Traits: true}

// Do performs one action, as a step of a lesson or of a repair. The outcome holds the whole page.
func (r *Runtime) Do(ctx context.Context, a action.Action) (action.Outcome, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	done, err := r.runner.Do(ctx, a, wholePage)
	return done.Outcome, err
}

// Observe reads the whole page.
func (r *Runtime) Observe(ctx context.Context) (state.Page, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.runner.Observe(ctx, wholePage)
}

// Save makes a flow of the actions just done. After a run of that flow has stopped, it splices them in instead.
func (r *Runtime) Save(ctx context.Context, lesson Lesson) (Learned, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.engine.Save(ctx, lesson)
}

// Read extracts the page's text, tables or article.
func (r *Runtime) Read(ctx context.Context, options ReadOptions) (Content, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	doc, err := r.runner.Read(ctx)
	if err != nil {
		return Content{}, err
	}
	return extract.From(doc, options), nil
}
