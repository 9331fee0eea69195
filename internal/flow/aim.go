package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// aim is a step made into an action on the live page.
type aim struct {
	action  action.Action
	control *state.Control
	// needless is set when the page is already as the step would leave it.
	needless bool
	// healed says how the control differs from the target, and renewed is the target as it now is.
	healed  string
	renewed *Target
}

// missing is the stop at a target that is not on the page, which may yet come.
type missing struct {
	*stopped
	replaced bool
}

func (m missing) Unwrap() error { return m.stopped }

func (r *run) aim(s Step) (aimed aim, err error) {
	a := &aimed.action
	*a = action.Action{Kind: s.Kind, Gesture: s.Gesture, Submit: s.Submit, Key: s.Key, Accept: s.Accept, X: s.X, Y: s.Y}
	if a.URL, err = r.values.FillAddress(s.URL, r.origin); err != nil {
		return aim{}, err
	}
	for _, piece := range template.Parse(s.Text) {
		if piece.Name == "" {
			a.Text += piece.Text
		} else {
			a.AppendLiteral(r.values.Of(piece))
		}
	}
	for _, value := range s.Values {
		// The folder of the lesson's file is no part of an input that names its own.
		if pieces := template.Parse(value); s.Kind == action.Upload && len(pieces) == 2 && filepath.IsAbs(r.values.Of(pieces[1])) {
			value = template.Place(pieces[1].Name, "")
		}
		a.Values = append(a.Values, r.values.Fill(value))
	}
	switch s.Kind {
	case action.Answer:
		return aimed, r.checkDialog(s)
	case action.SwitchTab, action.CloseTab:
		if s.Tab >= len(r.tabs) || s.Tab < 0 {
			return aim{}, diverged("the tab is not open", fmt.Sprintf("%d tabs", s.Tab+1), fmt.Sprintf("%d", len(r.tabs)))
		}
		a.Tab = r.tabs[s.Tab]
	}
	if s.Onto != nil {
		onto, err := r.locate(s.Onto)
		if err != nil {
			return aim{}, err
		}
		a.To = onto.control.Ref
	}
	if s.Target == nil {
		return aimed, nil
	}
	return aimed, r.aimAtTarget(s, &aimed)
}

func (r *run) locate(t *Target) (match, error) {
	found, d := r.find(t, r.page, r.vocabulary)
	if d == nil {
		return found, nil
	}
	s := &stopped{status: Diverged, reason: "the step's target is not on the page", expected: t.describe(r.shownValues()), seen: d.seen}
	if d.twins {
		s.reason = "the step's target has a twin"
		return match{}, s
	}
	return match{}, missing{s, d.replaced}
}

func (r *run) aimAtTarget(s Step, aimed *aim) error {
	found, err := r.locate(s.Target)
	if err != nil {
		return r.aimAtRadio(s, aimed, err)
	}
	c := found.control
	aimed.control, r.weakest = c, min(r.weakest, found.name)
	if s.Kind != action.Press {
		aimed.action.Ref = c.Ref
	}
	aimed.needless = s.Checked != nil && isOn(c) == *s.Checked || s.Purpose == Expand && c.Is("expanded")
	r.touched[c.Ref] = true
	differsInData := len(template.Names(s.Target.Name)) > 0 && found.name > reworded
	if was := r.values.Fill(s.Target.Name); !slices.Equal(wordsOnly(was), wordsOnly(c.Name)) && !differsInData {
		aimed.healed = fmt.Sprintf("%s %s is now %s", describeRole(s.Target.Role), quote(was), describeControl(c))
		aimed.renewed = r.renew(s.Target, c)
	}
	return nil
}

func wordsOnly(text string) []string {
	return slices.DeleteFunc(wording.Tokens(text), wording.HasDigit)
}

// renew describes the control that a target has become. It keeps the target when that would lose an input.
func (r *run) renew(t *Target, c *state.Control) *Target {
	used := template.Names(append([]string{t.Name, t.Section, t.Href, t.Form, t.After}, t.Row...)...)
	settled := slices.DeleteFunc(slices.Clone(used), func(name string) bool { return slices.Contains(t.Picks, name) })
	renewed := frame{values: r.values.Only(used), origin: r.origin}.fingerprint(c, settled, r.page)
	if !slices.Equal(slices.Sorted(slices.Values(renewed.Picks)), slices.Sorted(slices.Values(t.Picks))) {
		return t
	}
	return renewed
}

// aimAtRadio finds the radio button that has taken the place of an option, when a list has become a group of them.
func (r *run) aimAtRadio(s Step, aimed *aim, notFound error) error {
	if _, gone := errors.AsType[missing](notFound); !gone || s.Kind != action.Select || len(s.Values) != 1 {
		return notFound
	}
	radios := controlsWhere(r.page, func(c *state.Control) bool {
		sameGroup := s.Target.Attributes["name"] != "" && c.KnownTraits().Attributes["name"] == s.Target.Attributes["name"]
		legend, name := wording.Of(c.KnownTraits().Section), wordsOf(s.Target.Name)
		added := legend.Without(name, legend.Generic(), r.topic)
		sameLabel := len(name.Without(legend)) == 0 && len(added.Weighty()) == 0 || sameName(c.KnownTraits().Section, r.values.Fill(s.Target.Section))
		return c.Role == "radio" && sameGroup && sameLabel && wording.Squeeze(c.Name) == aimed.action.Values[0]
	})
	if len(radios) != 1 || len(s.Target.Picks)+len(s.Target.Row) > 0 {
		return notFound
	}
	radio := radios[0]
	r.touched[radio.Ref], r.weakest = true, min(r.weakest, reworded)
	*aimed = aim{
		action: action.Action{Kind: action.Click, Ref: radio.Ref}, control: radio, needless: radio.Is("checked"),
		healed: fmt.Sprintf("list %s is now radio buttons", quote(r.values.Fill(s.Target.Name))), renewed: s.Target,
	}
	return nil
}

func (r *run) checkDialog(s Step) error {
	if r.page.Dialog == nil {
		return missing{stopped: &stopped{status: Diverged, reason: "the dialog is not open", expected: "the dialog " + quote(r.values.Fill(s.Dialog)), seen: "no dialog"}}
	}
	return r.checkQuestion(s, r.page.Dialog.Message)
}

func (r *run) checkQuestion(s Step, question string) error {
	if r.asksTheSame(s.Dialog, question) {
		return nil
	}
	return diverged("the dialog asks something else", "the dialog "+quote(r.values.Fill(s.Dialog)), "the dialog "+quote(wording.Squeeze(question)))
}

// perform acts, behind a last check of what the action would land on and set off.
func (r *run) perform(ctx context.Context, s Step, aimed aim) error {
	var vetoed error
	check := func(ctx context.Context, _ adapter.Adapter, live *step.Step, next step.Perform) error {
		target := mask.Value(r.browser.Masker(), live.Target)
		if vetoed = r.checkTarget(s, aimed, target); vetoed != nil {
			return vetoed
		}
		if r.task.BeforeStep != nil {
			if err := r.task.BeforeStep(ctx, r.at, s, target); err != nil {
				vetoed = fmt.Errorf("the step was not taken: %w", err)
				return vetoed
			}
		}
		return next(ctx, live)
	}
	done, err := r.browser.Behind(check).Do(ctx, aimed.action, cmp.Or(r.view, wholePage))
	switch {
	case vetoed != nil:
		return vetoed
	case action.RefusalReason(err) != "":
		return err
	}
	r.result.Metrics.Actions++
	r.result.Wrote = r.result.Wrote || s.MayWrite() && !s.onlyPrepares() || !s.SignIn && s.Kind != action.Navigate && slices.ContainsFunc(writesOf(done.Outcome), func(w action.Request) bool {
		return sameSite(w.URL, r.page.URL)
	})
	if r.page.Dialog == nil {
		r.underDialog = r.page
	}
	r.performed = &event{action: done.Action, target: done.Target, before: r.underDialog, outcome: done.Outcome, failed: err != nil, irreversible: done.Confirmation != nil}
	if r.guessing {
		r.diary.see(r.page)
		r.diary.note(done, err)
	}
	r.tabs = withTabs(r.tabs, r.page.Tab, done.Outcome)
	if r.stale = err != nil; err != nil {
		return err
	}
	r.page = done.Outcome.Page
	r.noteAccount(s, r.frame)
	return nil
}

func (r *run) checkTarget(s Step, aimed aim, live action.Target) error {
	if aimed.control != nil && s.Kind == action.Press && (live.Control == nil || live.Control.Ref != aimed.control.Ref) {
		return diverged("the key would go to another control", "the focus on "+describeControl(aimed.control), "the focus elsewhere")
	}
	if aimed.control != nil && live.Control != nil && !slices.Equal(wordsOnly(live.Control.Name), wordsOnly(aimed.control.Name)) {
		return action.Refuse(action.Stale, "%s has become %s", describeControl(aimed.control), describeControl(live.Control))
	}
	button := live.Activates
	if button == nil {
		return nil
	}
	if s.Dialog != "" {
		if err := r.checkQuestion(s, live.Surroundings); err != nil {
			return err
		}
	}
	if aimed.control == nil || button.Ref != aimed.control.Ref {
		if err := r.checkDefaultButton(s, button); err != nil {
			return err
		}
	}
	return r.checkForm(s.Form, aimed.action.Ref, button)
}

// checkDefaultButton makes sure that Enter sets off what it did in the lesson.
func (r *run) checkDefaultButton(s Step, button *state.Control) error {
	expected := "no button"
	if s.Activates == nil {
		if len(r.newDeeds(wording.Of(button.Name))) == 0 {
			return nil
		}
	} else {
		if _, d := r.find(s.Activates, pageOf(r.page.URL, button), r.vocabulary); d == nil {
			return nil
		}
		expected = s.Activates.describe(r.shownValues())
	}
	return diverged("Enter would set off another button", expected, describeControl(button))
}
