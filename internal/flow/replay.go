package flow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/state"
)

// run is one task on its way.
type run struct {
	*Engine
	frame
	vocabulary
	task   Task
	inputs template.Values
	// hidden names the inputs that go into password fields.
	hidden map[string]bool

	flow Flow
	// version and savedOrigin are those of the flow as it is stored.
	version     int
	savedOrigin string
	// guessing is set when the steps come from a heuristic or a planner.
	guessing bool
	// view is set when no step needs the whole page.
	view state.View

	// at counts the current step from 1.
	at      int
	current Step
	// performed is the current step, from when it has been acted on until it has validated.
	performed *event
	page      state.Page
	// underDialog is the latest page that was acted on and could be read.
	underDialog state.Page
	// stale is set while page may be older than the latest action.
	stale    bool
	notice   *action.Notice
	standing notices
	tabs     []string
	filling
	signedIn bool
	// keepsHalt is set when the run has left an earlier stop as it was.
	keepsHalt bool

	confidence, weakest float64
	learned             map[int]Step
	transitions         []Transition
	result              Result
}

func (r *run) replay(ctx context.Context, saved Saved) (err error) {
	r.flow, r.version, r.savedOrigin = saved.Flow, saved.Version.Number, saved.Flow.Origin
	if site := r.task.Site; template.Origin(site) != "" {
		if r.flow, err = saved.Flow.AimedAt(site); err != nil {
			return err
		}
	} else if !onSite(r.flow.Origin, site) {
		return fmt.Errorf("flow %q is for %s, not for %s; give an origin to aim it there", r.flow.Name, r.flow.Origin, site)
	}
	if err := checkInputs(r.flow, r.inputs); err != nil {
		return err
	}
	r.frame = frame{values: maps.Clone(r.inputs), origin: r.flow.Origin}
	r.vocabulary, r.confidence, r.hidden = vocabularyOf(r.flow), saved.Tally.Confidence(), r.flow.HiddenInputs()
	if err := r.checkSecrets(); err != nil {
		return err
	}
	first, err := r.resume(ctx)
	if err != nil {
		return err
	}
	if err := r.runSteps(ctx, first); err != nil {
		return err
	}
	r.at = 0
	return r.readOutputs(ctx)
}

// HiddenInputs names the inputs that go into password fields, and so must not be stored.
func (f Flow) HiddenInputs() map[string]bool {
	hidden := map[string]bool{}
	for _, s := range f.Steps {
		if s.Target != nil && s.Target.Sensitive {
			for _, name := range template.Names(s.Text) {
				hidden[name] = true
			}
		}
	}
	return hidden
}

// checkSecrets stops before the first step, rather than half-way, when a secret that the job needs is not set.
func (r *run) checkSecrets() error {
	for _, s := range r.flow.Steps {
		if !s.SignIn && r.options.Secrets != nil && r.browser.Masker() == nil && s.Target != nil && s.Target.Sensitive && len(s.secrets()) > 0 {
			return fmt.Errorf("flow %q types the secret {{%s}}, and PILOTHOUSE_SECRETS is not set", r.flow.Name, s.secrets()[0])
		}
	}
	return nil
}

func (r *run) runSteps(ctx context.Context, first int) error {
	steps := r.flow.Steps
	if first < len(steps) && steps[first].Kind != action.Navigate && r.page.URL == "" {
		if err := r.observe(ctx); err != nil {
			return err
		}
	}
	for i := first; i < len(steps); i++ {
		if next := r.pastSignIn(i); next > i {
			r.skip(i, next, "already signed in")
			i = next - 1
			continue
		}
		if r.isNeedless(i) {
			r.skip(i, i+1, "not needed")
			continue
		}
		err := r.step(ctx, i+1, steps[i], i == len(steps)-1)
		if err != nil && r.pastSignIn(i+1) > i+1 && r.performed != nil && !steps[i].MayWrite() {
			r.excuse("already signed in")
			err = nil
		}
		if err != nil && r.isSignedOut(steps[i]) {
			if err = r.signInAgain(ctx, err); err == nil {
				i = first - 1
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// skip records steps that need not be done.
func (r *run) skip(from, to int, why string) {
	for i := from; i < to; i++ {
		r.transitions = append(r.transitions, Transition{Step: i + 1, Action: r.flow.Steps[i].describe(r.shownValues()), Seen: why, Skipped: true})
	}
}

// excuse accepts the step that just failed to validate.
func (r *run) excuse(why string) {
	last := &r.transitions[len(r.transitions)-1]
	last.Energy, last.Findings, r.performed = 0, []string{why}, nil
}

func (r *run) observe(ctx context.Context) (err error) {
	page, err := r.browser.Observe(ctx, wholePage)
	if err == nil {
		r.page, r.stale = page, false
	}
	return err
}

// step finds a step's target, acts, and validates what followed. Only what was refused, and so not done, is tried again.
func (r *run) step(ctx context.Context, number int, s Step, last bool) error {
	r.at, r.current, r.performed = number, s, nil
	started, recovery := time.Now(), r.newRecovery(s)
	for {
		aimed, err := r.aim(s)
		if err == nil && aimed.needless {
			r.transitions = append(r.transitions, Transition{Step: number, Action: s.describe(r.shownValues()), Seen: "already so", Skipped: true})
			return nil
		}
		if err == nil {
			err = r.perform(ctx, s, aimed)
		}
		if err == nil {
			err = r.validate(ctx, s, aimed, last, started)
		}
		if err == nil {
			return nil
		}
		if err := recovery.from(ctx, err); err != nil {
			return err
		}
	}
}

func (r *run) validate(ctx context.Context, s Step, aimed aim, last bool, started time.Time) error {
	e := r.performed
	v := r.weigh(s, e.before, e.outcome, last)
	for wait := r.newPatience(s); !v.failure && e.outcome.Notice == nil && (!v.valid() || r.awaitsAnswer(e.outcome)); {
		if !v.valid() && len(e.outcome.Pending) == 0 && (r.pastSignIn(r.at) > r.at || r.isSignedOut(s)) {
			break
		}
		later, waited, err := wait.more(ctx, len(e.outcome.Pending) > 0)
		if err != nil {
			return err
		}
		if !waited {
			break
		}
		absorb(&e.outcome, later)
		v = r.weigh(s, e.before, e.outcome, last)
	}
	if v.valid() && r.awaitsAnswer(e.outcome) {
		v.add(MaxEnergy, "the site has not answered")
	}
	r.notice = e.outcome.Notice
	r.readMade(s, e.outcome, &v)
	r.note(e, r.page)
	t := Transition{
		Step: r.at, Action: s.describe(r.shownValues()), Expected: s.Expect.describe(r.shownValues()),
		Seen: describeOutcome(e.before, e.outcome, r.origin), Energy: v.energy, Findings: v.findings,
		Healed: aimed.healed, DurationMs: time.Since(started).Milliseconds(),
	}
	r.transitions = append(r.transitions, t)
	if err := r.stopAtNotice(v.valid() && (!last || v.energy == 0)); err != nil {
		return err
	}
	if !v.valid() {
		return diverged(strings.Join(v.findings, "; "), t.Expected, t.Seen)
	}
	for _, download := range e.outcome.Downloads {
		if download.Path != "" {
			r.result.Downloads = append(r.result.Downloads, download.Path)
		}
	}
	r.performed = nil
	r.standing.outlast(e.outcome)
	r.learn(s, aimed)
	if r.task.Pictures == EveryPicture || r.task.Pictures != NoPictures && aimed.healed != "" {
		r.takePicture(ctx)
	}
	return nil
}

// awaitsAnswer reports a write of a step that is still under way.
func (r *run) awaitsAnswer(o action.Outcome) bool {
	return r.current.MayWrite() && len(o.Pending) > 0 && slices.ContainsFunc(writesOf(o), func(write action.Request) bool {
		return underWay(write) && (len(r.current.Expect.Writes) > 0 || r.guessing)
	})
}

// stopAtNotice ends the run at a page that it must not pass. A sign-in page that the lesson had too is no such page.
func (r *run) stopAtNotice(expected bool) error {
	n := r.notice
	if n == nil || expected && n.Kind == action.NeedsPerson && n.Need == signInNeed {
		return nil
	}
	s := &stopped{status: Failed, reason: n.String(), expected: r.current.Expect.describe(r.shownValues()), seen: "at " + r.page.URL}
	if n.Kind == action.NeedsPerson {
		s.status = NeedsPerson
	}
	return s
}

func (r *run) readMade(s Step, o action.Outcome, v *verdict) {
	for _, name := range sortedKeys(s.Expect.Makes) {
		value, found := s.Expect.Makes[name].read(o)
		if r.values[name] = value; !found && v.valid() {
			v.add(MaxEnergy, "the %s does not show the id that later steps need", s.Expect.Makes[name].In)
		}
	}
}

func (r *run) learn(s Step, aimed aim) {
	if aimed.healed == "" {
		return
	}
	r.result.Healed = append(r.result.Healed, fmt.Sprintf("step %d: %s", r.at, aimed.healed))
	r.result.Metrics.Recoveries++
	if r.at <= len(r.flow.Steps) && r.flow.Steps[r.at-1].Target == s.Target {
		s.Target = aimed.renewed
		r.learned[r.at-1] = s
	}
}

func (r *run) stepsWithHeals() []Step {
	steps := slices.Clone(r.flow.Steps)
	for i, s := range r.learned {
		steps[i] = s
	}
	return steps
}

// takePicture adds a picture to the latest transition, unless screenshots are off.
func (r *run) takePicture(ctx context.Context) {
	if last := &r.transitions[len(r.transitions)-1]; last.Picture == nil && r.page.Dialog == nil {
		last.Picture, _ = r.browser.Screenshot(ctx)
	}
}
