package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metrics "github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// readingLimit is how long the probe may take over a whole page.
const readingLimit = 40 * time.Second

// await waits for the answer to a command that the page's own thread must give.
func await[Result any](ctx context.Context, t *tab, pending cdp.Pending[Result], limit time.Duration) (Result, error) {
	err := t.outwait(ctx, pending.Session(), pending.Done(), limit)
	if errors.Is(err, errTimeout) && read(t.in, func() bool { return t.main.navigating }) {
		// The browser holds commands back until the next document has arrived.
		if err = t.untilCommitted(ctx); err == nil {
			return await(ctx, t, pending, limit)
		}
	} else if errors.Is(err, errTimeout) {
		err = errFrozen
	}
	if err != nil {
		return *new(Result), err
	}
	result, err := pending.Wait(ctx)
	if err != nil && ctx.Err() == nil {
		// A crash or an exit can end the command just before it is announced.
		if lost := t.until(ctx, 0, func() bool { return true }); lost != nil {
			err = lost
		} else if t.in.exited() {
			err = errExited
		}
	}
	return result, err
}

// outwait waits until done is closed, or scripts have run for the limit. The browser's own work, such as the layout
// of a huge page, may take slowFactor times as long.
func (t *tab) outwait(ctx context.Context, session cdp.Session, done <-chan struct{}, limit time.Duration) error {
	const slice, slowFactor = 500 * time.Millisecond, 4
	wait := func() error {
		return t.in.wait(ctx, slice, done, func() (bool, error) { return false, t.obstacle() })
	}
	start := time.Now()
	err := wait()
	for scripted := slice; errors.Is(err, errTimeout) && scripted < limit && time.Since(start) < slowFactor*limit; {
		// This command interrupts a script, and waits for any other work.
		interruption := cdp.Send(session, metrics.GetMetrics, cdp.None{})
		if err = wait(); interruption.Answered() {
			scripted += slice
		}
	}
	return err
}

// callAtLength is call for a reading of the whole page, whose own script may run for long. The page has only
// `limit` to let it start.
func callAtLength[Result any](ctx context.Context, d *document, method string, arguments any, limit time.Duration) (result Result, err error) {
	started, answer := cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}), d.send(method, arguments)
	if _, err := evaluated(ctx, d, started, limit); err != nil {
		return result, err
	}
	return receive[Result](ctx, d, answer, readingLimit)
}

// thaw stops the script that has frozen the page or, if that fails, closes the tab. It returns what to tell the agent.
func (t *tab) thaw(ctx context.Context) error {
	// A termination that finds no script running would end the next one.
	for _, session := range t.silentSessions(ctx, 300*time.Millisecond) {
		cdp.Send(session, runtime.TerminateExecution, cdp.None{})
	}
	for range 2 { // The first question may be what the termination ends.
		if len(t.silentSessions(ctx, time.Second)) > 0 {
			t.in.update(func() { t.close(errTabClosed) })
			return fmt.Errorf("%w: it gave no answer and could not be stopped, so its tab was closed. Open a page with browser_navigate", errFrozen)
		}
	}
	return fmt.Errorf("%w: a script ran for %v without a pause and was stopped, so its work may be half done. Take a snapshot, or reload", errFrozen, answerLimit)
}

// silentSessions returns those of the tab and of its cross-site frames that give no answer in time.
func (t *tab) silentSessions(ctx context.Context, patience time.Duration) (silent []cdp.Session) {
	asked := map[cdp.Session]cdp.Pending[runtime.EvaluateResult]{}
	for _, id := range read(t.in, func() []target.SessionID { return append(slices.Clone(t.children), t.session.ID) }) {
		session := t.session.Conn().Session(id)
		asked[session] = cdp.Send(session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for session, answer := range asked {
		if _, _ = answer.Wait(ctx); !answer.Answered() { // An error is an answer too.
			silent = append(silent, session)
		}
	}
	return silent
}
