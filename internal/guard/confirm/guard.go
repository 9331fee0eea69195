// Package confirm asks the user before a step that pays, orders, sends, deletes or otherwise cannot be taken back.
package confirm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

// mostQuestions is how often one step is asked about when its page keeps changing.
const mostQuestions = 3

// Guard returns one Runner's guard. It asks nothing on the hosts that the user has approved beforehand.
func Guard(preapproved hosts.List) step.Guard {
	g := &guard{preapproved: preapproved}
	return g.run
}

type guard struct {
	preapproved hosts.List
	// unasked is what the last step's link said it would do. A dialog that it raises may say only "Are you sure?".
	unasked deed
}

func (g *guard) run(ctx context.Context, browser adapter.Adapter, s *step.Step, next step.Perform) error {
	v, err := g.judge(ctx, browser, s)
	if err != nil {
		return err
	}
	if v.needsYes() {
		if err := g.obtainYes(ctx, browser, s, v); err != nil {
			return err
		}
	}
	err = next(ctx, s)
	if action.RefusalReason(err) == "" && (s.Action.Kind == action.Answer || s.Target.Activates != nil || s.Outcome.Page.Dialog == nil) {
		g.unasked = ""
		if v.plainLink {
			g.unasked = v.deed
		}
	}
	return err
}

func (g *guard) judge(ctx context.Context, browser adapter.Adapter, s *step.Step) (verdict, error) {
	if s.Action.Kind == action.Drag {
		return judgeDrag(ctx, browser, s.Action)
	}
	v := judge(s.Action, s.Target)
	if s.Action.Kind == action.Answer && s.Action.Accept && s.Target.Dialog != nil && s.Target.Dialog.Kind == "confirm" {
		v.deed = cmp.Or(v.deed, g.unasked)
	}
	return v, nil
}

// judgeDrag takes both ends for clicks: a short drag is one, and so is a slide to pay or a drop on the bin.
func judgeDrag(ctx context.Context, browser adapter.Adapter, drag action.Action) (verdict, error) {
	for _, ref := range []string{drag.Ref, drag.To} {
		if ref == "" {
			continue
		}
		click := action.Action{Kind: action.Click, Ref: ref}
		target, err := browser.Inspect(ctx, click)
		if err != nil {
			return verdict{}, err
		}
		if ref == drag.To && target.Activates != nil {
			target.Activates = new(*target.Activates)
			target.Activates.Name = strings.ToLower(target.Activates.Name) // As a place to drop on, "Trash" is no folder.
		}
		// A card on a board may be called "Send the report". Dropping it elsewhere sends nothing.
		if v := judge(click, target); v.needsYes() && (ref == drag.To || drag.To == "" || drag.To == drag.Ref) {
			return v, nil
		}
	}
	return verdict{}, nil
}

func (g *guard) obtainYes(ctx context.Context, browser adapter.Adapter, s *step.Step, v verdict) error {
	if s.Action.Kind == action.Click && s.Target.Activates != nil && s.Target.Activates.Is("disabled") {
		return action.Refuse(action.Disabled, "%s is disabled. See what the page still needs.", s.Action.Ref)
	}
	q := question(s, v, sight{})
	s.Confirmation = &q
	if g.preapproved.MatchURL(q.URL) || ask.Preapproved(ctx, q) {
		return nil
	}
	if ask.From(ctx) == nil {
		return refusal(q, v, ask.ErrCannotAsk)
	}
	for round := range mostQuestions {
		shown, err := look(ctx, browser, s.Action)
		if err != nil {
			return err
		}
		s.Target = shown.target
		if again, err := g.judge(ctx, browser, s); err == nil && again.needsYes() {
			v = again
		}
		q = question(s, v, shown)
		if round > 0 {
			q.Message = "The page changed after your answer. " + q.Message
		}
		if yes, err := ask.User(ctx, q); !yes {
			return refusal(q, v, err)
		}
		// A page that never rests could not be confirmed at all, so from the second round only what is near counts.
		if same, err := shown.stillHolds(ctx, browser, s.Action, round == 0); same || err != nil {
			return err
		}
	}
	return action.Refuse(action.NeedsConfirmation, "the page changed each time the user confirmed %s, so nothing was done. "+
		"The user can do it in the browser's window.", quote(v.subject))
}

func refusal(q ask.Question, v verdict, err error) error {
	what := fmt.Sprintf("%s on %s seems to %s", quote(v.subject), hosts.Label(q.URL), v.deed.effect())
	switch {
	case err == nil:
		return action.Refuse(action.Declined, "%s, and the user declined. Nothing was done. Do not try another way; ask the user what they want.", what)
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, ask.ErrNoAnswer):
		return action.Refuse(action.NeedsConfirmation, "%s, and the user gave no answer. Nothing was done. Try again when they are there.", what)
	}
	cause := "this client cannot ask the user to confirm it"
	if !errors.Is(err, ask.ErrCannotAsk) {
		cause = fmt.Sprintf("asking the user to confirm it failed (%v)", err)
	}
	return action.Refuse(action.NeedsConfirmation, "%s, and %s. Nothing was done. The user can do it in the browser's window, "+
		"or approve such steps on this site beforehand with PILOTHOUSE_PREAPPROVED_HOSTS=%s.", what, cause, hosts.Label(q.URL))
}
