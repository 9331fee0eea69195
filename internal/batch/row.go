package batch

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

// row is one attempt on its way.
type row struct {
	queue.Attempt
	seat seat

	// signIn is nil when the row shares none. startedWith is what it took from there.
	signIn      *signIn
	startedWith *browser.Storage
	signingIn   bool
	// own is set once the page may hold something of this row's, which no other must get with a sign-in.
	own bool

	// number and current are those of the latest step, and risk is its own until it has been performed.
	number  int
	current flow.Step
	risk    risk
	// intended is set once the intent is recorded, and acted once a step that is a deed has been performed.
	intended, acted bool
	// surprised is set when a step that seemed harmless has sent a write.
	surprised bool
	// refused and trouble describe the latest action.
	refused bool
	trouble trouble
	yielded bool
}

// risk is how likely a step is to write.
type risk int

const (
	// harmless steps sign in, open an address or follow a plain link.
	harmless risk = iota
	// An entry fills in a field. It has written only if a request shows that, but nobody sees the requests of a row that dies.
	entry
	deed
)

func riskOf(f *flow.Flow, number int, s flow.Step, live action.Target) risk {
	last := number == len(f.Steps)
	switch {
	case s.SignIn:
		return harmless
	case s.MayWrite():
		return deed
	case s.Kind == action.Navigate && last && (len(f.Outputs) == 0 || len(wording.Of(s.Expect.Headings...).Successes()) > 0):
		return deed // It is not opened just to be read.
	case s.Kind == action.Click && s.Target.Href != "":
		// A job that ends with a link may be done by that link.
		if last || live.Scripted || live.Control == nil || live.Control.Href == "" {
			return deed
		}
		return harmless
	case s.Kind == action.Click, s.Kind == action.Type, s.Kind == action.Select:
		return entry
	}
	return harmless
}

func (c *Crew) run(ctx context.Context, attempt queue.Attempt) queue.Outcome {
	r := &row{Attempt: attempt, startedWith: &browser.Storage{}}
	unseated := func(err error, mishap queue.Mishap) queue.Outcome {
		return queue.Outcome{Status: flow.Failed, Stop: flow.Stop{Reason: c.App.Acts.Masker.Error(err).Error()}, Mishap: mishap}
	}
	var err error
	if !r.Plan.Task.Definition.SignsInByInput() {
		r.signIn = c.signInFor(r.Plan)
		if r.startedWith, err = c.current(ctx, r.signIn, r.Plan); err != nil {
			return unseated(err, queue.Fault)
		}
	}
	r.seat, err = c.seat(ctx, r.Plan, *r.startedWith)
	defer r.seat.leave()
	if err != nil && r.seat.lost() {
		return unseated(err, queue.Death)
	} else if err != nil {
		return unseated(err, queue.Fault)
	}
	defer func() {
		if r.signingIn {
			r.signIn.end(*r.startedWith)
		}
	}()

	task := r.Plan.Task
	task.Input, task.BeforeStep, task.Pictures = r.Input, r.beforeStep, flow.NoPictures
	ctx = ask.Preapprove(ask.With(ctx, nil), func(ask.Question) bool { return slices.Contains(r.Plan.Approved, r.number) && !r.current.SignIn })
	// An Engine remembers a stop in order to resume it, so each row has a new one.
	engine := flow.NewEngine(r.seat.runner.Watched(r.afterAction), flowsOnly{c.App.Memory()}, flow.Options{Secrets: c.App.Acts.Vault.For})
	return r.outcome(engine.Run(ctx, task))
}

func (r *row) beforeStep(ctx context.Context, number int, s flow.Step, live action.Target) error {
	if err := r.shareSignIn(ctx, s); err != nil {
		r.yielded = errors.Is(err, errOvertaken)
		return err
	}
	risk := riskOf(r.Plan.Task.Definition, number, s, live)
	if risk > harmless || r.surprised {
		if err := r.Intend(ctx, number); err != nil {
			return err
		}
		r.intended = true
	}
	r.number, r.current, r.risk, r.own = number, s, risk, r.own || r.intended || s.TakesInput()
	return nil
}

func (r *row) shareSignIn(ctx context.Context, next flow.Step) error {
	switch {
	case next.SignIn && !r.signingIn && !r.own && r.signIn != nil && r.seat.keep != nil:
		err := r.signIn.begin(ctx, r.startedWith)
		r.signingIn = err == nil
		return err
	case !next.SignIn && r.signingIn:
		got, err := r.seat.keep(ctx)
		if err != nil {
			return err
		}
		r.signIn.end(got)
		r.signingIn = false
	}
	return nil
}

func (r *row) afterAction(_ context.Context, s *step.Step, err error) {
	r.refused = action.RefusalReason(err) != ""
	r.acted, r.risk = r.acted || r.risk == deed && !r.refused, harmless
	if !r.current.SignIn && r.current.Kind != action.Navigate && slices.ContainsFunc(s.Outcome.Requests, action.Request.Writes) {
		r.surprised = true
	}
	if s.Action.Kind != action.Wait {
		r.trouble = trouble{}
	}
	r.trouble.note(s.Outcome)
}

// trouble is what an action met that has nothing to do with the row.
type trouble struct {
	// passing is an overloaded site, or a request that got no answer.
	passing    bool
	retryAfter time.Duration
	wall       bool
}

func (t *trouble) note(o action.Outcome) {
	overloaded := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	if n := o.Navigation; n != nil && slices.Contains(overloaded, n.Status) {
		t.passing = true
		t.retryAfter, _ = n.Pause()
	}
	t.wall = t.wall || o.Notice != nil
	t.passing = t.passing || slices.ContainsFunc(o.Requests, func(r action.Request) bool {
		return r.Writes() && (r.Status == 0 || slices.Contains(overloaded, r.Status))
	})
}

func (r *row) outcome(result flow.Result) queue.Outcome {
	o := queue.Outcome{Status: result.Status, Stop: result.Stop, Data: result.Data, Wrote: result.Wrote || r.acted, RetryAfter: r.trouble.retryAfter}
	began := result.Step > 0 || result.Metrics.Actions > 0
	switch {
	case result.Status == flow.Done:
		return o
	case r.yielded:
		o.Mishap = queue.Yield
	case r.seat.lost():
		o.Mishap, o.Status, o.Reason = queue.Death, flow.Failed, "the browser ended"
	case r.trouble.passing && result.Status != flow.NeedsPerson, result.Status == flow.Failed && began && !r.refused && !r.trouble.wall:
		o.Mishap = queue.Fault
	}
	o.Wrote = o.Wrote || r.intended && o.Mishap != 0
	return o
}
