package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// These bound what is still done once a task's own time is over.
const (
	lastLook  = time.Second
	recording = 20 * time.Second
)

// Options are an Engine's optional parts.
type Options struct {
	Planner Planner
	// Secrets returns the placeholders, such as "{{password}}", of the values and the one-time codes that may be
	// typed at an address.
	Secrets func(address string) (values, codes []string)
}

// Engine learns and runs flows in one agent's browser. Callers make one call at a time.
type Engine struct {
	browser *step.Runner
	memory  Memory
	options Options

	diary diary
	// halted is the latest run of a flow, while it is one that stopped short.
	halted *halt
	// offered is the latest line that told the agent of flows.
	offered string
	silent  bool
	// accounts holds, for each origin, the inputs with which this browser signed in there.
	accounts map[string]template.Values
}

// NewEngine returns an Engine that acts through the Runner. Without a Memory, it runs only the flows that come
// with their tasks, and keeps no records.
func NewEngine(browser *step.Runner, memory Memory, options Options) *Engine {
	return &Engine{browser: browser, memory: memory, options: options, accounts: map[string]template.Values{}}
}

// Taught returns the Runner for the agent's own steps, from which Save learns.
func (e *Engine) Taught() *step.Runner {
	return e.browser.Watched(func(ctx context.Context, s *step.Step, err error) {
		if s.Action.Kind == "" {
			e.diary.see(s.Outcome.Page)
			return
		}
		if c := s.Target.Control; c != nil && s.Action.Kind == action.Type && isPasswordField(c) && isSignInPage(e.diary.page) {
			delete(e.accounts, template.Origin(s.Target.PageURL))
		}
		e.diary.note(*s, err)
		origin := template.Origin(s.Outcome.Page.URL)
		arrived := origin != template.Origin(s.Target.PageURL)
		if err != nil || origin == "" || !arrived && s.Action.Kind != action.Navigate {
			return
		}
		if line := e.offer(ctx, origin); line != "" && (arrived || line != e.offered) {
			e.offered, s.Outcome.Notes = line, append(s.Outcome.Notes, line)
		}
	})
}

// Silence keeps the Engine from offering flows, to an agent that has no tool to run them with.
func (e *Engine) Silence() { e.silent = true }

// offer names the flows of a site in one line.
func (e *Engine) offer(ctx context.Context, origin string) string {
	const most = 6
	if e.memory == nil || e.silent {
		return ""
	}
	flows, err := e.memory.Flows(ctx, Filter{Origin: origin, Limit: most + 1})
	if err != nil || len(flows) == 0 {
		return "" // A memory that cannot be read says so when a task needs it.
	}
	line := "Saved flows for run_task here: " + listFlows(flows[:min(len(flows), most)])
	if len(flows) > most {
		line += ", and more (see status)"
	}
	return line
}

func listFlows(flows []Summary) string {
	names := make([]string, len(flows))
	for i, f := range flows {
		names[i] = f.Name + "(" + strings.Join(f.Inputs, ", ") + ")"
	}
	return strings.Join(names, ", ")
}

// Run does a task, and stores the record of it.
func (e *Engine) Run(ctx context.Context, task Task) Result {
	started := time.Now()
	r := &run{
		Engine: e, task: task, standing: notices{}, learned: map[int]Step{},
		filling: filling{touched: map[string]bool{}, entered: entries{}, taken: map[string]bool{}},
		frame:   frame{values: template.Values{}}, confidence: 1, weakest: 1,
	}
	limited, cancel := ask.WithTimeout(ctx, cmp.Or(task.Timeout, DefaultTimeout))
	err := r.predictAndRun(limited)
	if err != nil && limited.Err() != nil {
		err = r.outOfTime(limited, err)
	}
	cancel()

	limited, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLook)
	r.conclude(limited, err)
	cancel()
	r.result.Metrics.DurationMs = time.Since(started).Milliseconds()

	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), recording)
	defer cancel()
	r.remember(ctx, started)
	page := r.result.Page
	r.result = mask.Value(e.browser.Masker(), r.result)
	r.result.Page = page
	return r.result
}

func (r *run) outOfTime(ctx context.Context, err error) error {
	reason := "the task was cancelled"
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		reason = fmt.Sprintf("the task's time limit of %v ran out", cmp.Or(r.task.Timeout, DefaultTimeout))
	}
	if r.at == 0 && r.result.Wrote && !r.guessing {
		reason += " while the outputs were read. Every step had validated, so do not run it again"
	}
	late := &stopped{status: Failed, reason: reason}
	if earlier, ok := errors.AsType[*stopped](err); ok {
		late.expected, late.seen = earlier.expected, earlier.seen
	}
	return late
}

// stopped is the error that ends a run with a status.
type stopped struct {
	status                 Status
	reason, expected, seen string
}

func (s *stopped) Error() string { return s.reason }

func diverged(reason, expected, seen string) error {
	return &stopped{status: Diverged, reason: reason, expected: expected, seen: seen}
}

func needsAgent(format string, args ...any) error {
	return &stopped{status: NeedsAgent, reason: fmt.Sprintf(format, args...)}
}

// stopFor gives any error a status.
func stopFor(err error) *stopped {
	if s, ok := errors.AsType[*stopped](err); ok {
		return s
	}
	switch action.RefusalReason(err) {
	case "", action.NotAllowed:
		return &stopped{status: Failed, reason: err.Error()}
	case action.NeedsConfirmation, action.Declined:
		return &stopped{status: NeedsConfirmation, reason: err.Error()}
	}
	return &stopped{status: Diverged, reason: err.Error()}
}

func (r *run) conclude(ctx context.Context, err error) {
	result := &r.result
	result.Status, result.Flow = Done, r.flow.Name
	if err != nil {
		s := stopFor(err)
		result.Status, result.Reason, result.Expected, result.Seen = s.status, s.reason, s.expected, s.seen
		if s.status == NeedsAgent || len(r.transitions) == 0 {
			r.confidence = 0
		}
		r.noteStop()
		if r.stale {
			r.page.Lines = nil // Its refs may no longer work.
			_ = r.observe(ctx)
		}
	}
	result.Page = r.page
	result.Metrics.Confidence = math.Round(r.confidence*r.weakest*100) / 100
	if len(r.transitions) > 0 && r.task.Pictures != NoPictures && r.memory != nil {
		r.takePicture(ctx)
	}
	if r.page.URL != "" {
		r.diary.see(r.page)
		r.halted = r.halt(err)
	}
	if err == nil && len(r.learned) > 0 && !r.guessing {
		learned := r.flow
		learned.Steps = r.stepsWithHeals()
		learned.Origin = cmp.Or(r.savedOrigin, learned.Origin)
		result.Learned = &learned
	}
}

// noteStop says at which step the run stopped, and makes sure that its record has that step.
func (r *run) noteStop() {
	if r.at == 0 {
		return
	}
	result := &r.result
	result.Step, result.Action = r.at, r.current.describe(r.shownValues())
	if n := len(r.transitions); n == 0 || r.transitions[n-1].Step != r.at || r.transitions[n-1].Action != result.Action {
		r.transitions = append(r.transitions, Transition{
			Step: r.at, Action: result.Action, Expected: result.Expected, Seen: result.Seen,
			Energy: MaxEnergy, Findings: []string{result.Reason}, Skipped: true,
		})
	}
}

// remember stores the heals of a run that validated, and the run's record.
func (r *run) remember(ctx context.Context, started time.Time) {
	result := &r.result
	if r.memory == nil || len(r.transitions) == 0 {
		return
	}
	// What healed on another origin, such as staging, says nothing of the flow's own.
	if result.Learned != nil && r.version > 0 && r.savedOrigin == r.origin {
		_, err := r.memory.SaveFlow(ctx, *result.Learned, "healed: "+strings.Join(result.Healed, "; "), r.version)
		if err != nil && !errors.Is(err, ErrConflict) {
			result.Notes = append(result.Notes, "the heal was not stored: "+err.Error())
		}
	}
	record := Run{
		Task: r.task.ID, Flow: r.flow.Name, Goal: r.task.Goal, Origin: cmp.Or(r.origin, template.Origin(r.page.URL)), Version: r.version,
		Input: r.shownValues().Only(sortedKeys(r.inputs)), StartedAt: started.UTC(), Status: result.Status, Stop: result.Stop,
		Metrics: result.Metrics, Transitions: r.transitions,
	}
	var err error
	if result.Run, err = r.memory.SaveRun(ctx, r.withoutSecrets(record)); err != nil {
		result.Notes = append(result.Notes, "the run's record was not stored: "+err.Error())
	}
}

func (r *run) withoutSecrets(record Run) Run {
	pictures := make([][]byte, len(record.Transitions))
	for i := range record.Transitions {
		t := &record.Transitions[i]
		pictures[i], t.Picture, t.Action, t.Seen = t.Picture, nil, mask.Credentials(t.Action), mask.Credentials(t.Seen)
	}
	record.Goal, record.Action, record.Reason = mask.Credentials(record.Goal), mask.Credentials(record.Action), mask.Credentials(record.Reason)
	for name, value := range record.Input {
		record.Input[name] = mask.Credentials(value)
	}
	hidden := map[string][]string{}
	for name := range r.hidden {
		if value := r.values[name]; value != "" {
			hidden[name] = []string{value}
		}
	}
	record = mask.Value(mask.New(hidden), mask.Value(r.browser.Masker(), record))
	for i := range record.Transitions {
		record.Transitions[i].Picture = pictures[i]
	}
	return record
}

// shownValues returns the run's values as reports may show them.
func (r *run) shownValues() template.Values {
	shown := maps.Clone(r.values)
	for name := range r.hidden {
		shown[name] = "(hidden)"
	}
	return shown
}

var wholePage = state.View{Scope: state.Whole, Traits: true}
