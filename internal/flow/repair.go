package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
)

// halt is a run of a flow that stopped, kept so that it can be repaired or carried on.
type halt struct {
	// flow has the heals of the steps that validated.
	flow        Flow
	savedOrigin string
	inputs      template.Values
	// values also holds what the site made.
	values template.Values
	// next is the index of the step that did not validate, and remaining counts the steps from there on.
	next, remaining int
	// performed is that step, when it was acted on.
	performed *event
	wrote     bool
	tabs      []string
	standing  notices
	// position is where the diary stood, and address where the browser was.
	position int
	address  string
	// atSignIn is set when a person must pass the page, and so leave it.
	atSignIn bool
}

func (r *run) halt(err error) *halt {
	if !r.guessing && len(r.transitions) > 0 {
		r.diary.replayed = r.diary.end()
	}
	if r.keepsHalt {
		return r.halted
	}
	if err == nil || r.guessing || r.version == 0 {
		return nil
	}
	h := &halt{
		flow: r.flow, savedOrigin: r.savedOrigin, inputs: r.inputs, values: r.values, next: r.at - 1, performed: r.performed,
		wrote: r.result.Wrote, tabs: r.tabs, standing: r.standing, position: r.diary.end(), address: r.page.URL,
		atSignIn: stopFor(err).status == NeedsPerson,
	}
	if h.flow.Steps = r.stepsWithHeals(); r.at == 0 {
		h.next = len(h.flow.Steps)
	}
	h.remaining = len(h.flow.Steps) - h.next
	return h
}

// after returns what is left of a halt once a flow has been saved.
func (h *halt) after(learned Learned, position int) *halt {
	if h == nil || h.flow.Name != learned.Flow.Name {
		return h
	}
	if !learned.Repaired || h.remaining == 0 {
		return nil
	}
	origin := h.flow.Origin
	h.flow, h.performed, h.position = learned.Flow, nil, position
	h.flow.Origin, h.next = origin, len(h.flow.Steps)-h.remaining
	return h
}

// resume returns the index of the step to start at. When this very job stopped after it had written something, and
// its page is still there, that is where it stopped: starting over would write again.
func (r *run) resume(ctx context.Context) (int, error) {
	h := r.halted
	if h == nil || !h.wrote || h.remaining == 0 || h.flow.Name != r.flow.Name || h.flow.Origin != r.origin ||
		len(h.flow.Steps) != len(r.flow.Steps) || !maps.Equal(h.inputs, r.inputs) {
		return 0, nil
	}
	if err := r.observe(ctx); err != nil {
		return 0, err
	}
	if template.Origin(r.page.URL) == "" || slices.ContainsFunc(r.diary.since(h.position), event.opensURL) {
		return 0, nil
	}
	next := h.next
	r.values, r.tabs, r.standing, r.current = maps.Clone(h.values), h.tabs, h.standing, r.flow.Steps[next]
	switch byHand := r.diary.since(h.position); {
	case h.performed != nil:
		// A person may have passed what stood in the way of the step's outcome.
		now := action.Outcome{Page: r.page, Messages: r.page.Messages, Requests: h.performed.outcome.Requests, Changed: true}
		v := r.weigh(r.current, h.performed.before, now, true)
		if r.readMade(r.current, now, &v); !v.valid() || r.page.URL == h.address {
			return r.startOver()
		}
		next++
	case slices.ContainsFunc(byHand, event.wrote) && !isSignInPage(byHand[0].before):
		return r.startOver()
	case r.page.URL != h.address && !h.atSignIn:
		r.result.Wrote, r.keepsHalt = true, true
		return 0, diverged("this job stopped after it wrote, and the browser has left that page. Go back there to carry on, or open an address to start over", "at "+h.address, "at "+r.page.URL)
	}
	r.result.Wrote = true
	r.result.Notes = append(r.result.Notes, fmt.Sprintf("This job had stopped after it wrote, so it went on from step %d. To start it over, open an address first.", next+1))
	r.skip(0, next, "done before the stop")
	return next, nil
}

func (r *run) startOver() (int, error) {
	r.values, r.tabs, r.standing = maps.Clone(r.inputs), nil, notices{}
	return 0, nil
}

// complete fills in what a lesson leaves out from the flow and the run that stopped.
func (h *halt) complete(lesson Lesson) Lesson {
	inputs := maps.Clone(h.inputs)
	maps.Copy(inputs, lesson.Inputs)
	if len(lesson.Inputs) == 0 || lesson.Goal == "" {
		lesson.Inputs = inputs
	}
	if lesson.Goal == "" {
		lesson.Goal = template.Values(lesson.Inputs).Fill(h.flow.Goal)
	}
	if len(lesson.Outputs) == 0 {
		lesson.keptOutputs = h.flow.Outputs
	}
	return lesson
}

// isMendedBy is false when the agent has started the job over, which is a new lesson.
func (h *halt) isMendedBy(lesson Lesson, byHand []event) bool {
	start, _ := template.Values(lesson.Inputs).FillAddress(h.flow.Steps[0].URL, h.flow.Origin)
	startsOver := func(e event) bool {
		return e.opensURL() && strings.TrimSuffix(e.action.URL, "/") == strings.TrimSuffix(start, "/")
	}
	sameValues := !slices.ContainsFunc(sortedKeys(h.inputs), func(name string) bool { return lesson.Inputs[name] != h.inputs[name] })
	return lesson.From == "" && !slices.ContainsFunc(byHand, startsOver) && (sameValues || !slices.ContainsFunc(byHand, event.opensURL))
}

// repair splices the steps taken by hand into the flow, in the place of those that they did the work of.
func (e *Engine) repair(ctx context.Context, lesson Lesson, v *vault) (Learned, template.Values, error) {
	h := e.halted
	events := e.diary.since(h.position)
	if h.performed != nil {
		events = slices.Insert(events, 0, *h.performed)
	}
	if events = prune(events); len(events) == 0 && h.remaining > 0 {
		return Learned{}, nil, fmt.Errorf("nothing has been done since the run stopped. Do step %d by hand, then save", h.next+1)
	}
	if len(events) > 0 {
		if err := checkEnding(events); err != nil {
			return Learned{}, nil, err
		}
	}
	values := maps.Clone(h.values)
	maps.Copy(values, lesson.Inputs)
	f, old := h.flow, h.flow.Steps[h.next:]
	t := newTeacher(values, f.Origin, v)
	t.tabs, t.standing = h.tabs, h.standing
	for _, s := range f.Steps[:h.next] {
		t.settled = append(t.settled, s.uses()...)
	}
	t.keepOnlyUnambiguous(old, lesson.Inputs, h.inputs)
	byHand, err := t.steps(events)
	if err != nil {
		return Learned{}, nil, err
	}
	for _, s := range byHand {
		if err := checkDistinct(t.values, s.uses()); err != nil {
			return Learned{}, nil, err
		}
	}
	page, err := e.browser.Observe(ctx, wholePage)
	if err != nil {
		return Learned{}, nil, err
	}
	r := run{Engine: e, frame: frame{values: values, origin: f.Origin}, vocabulary: vocabularyOf(f), page: page}
	kept := old[r.replaced(old, byHand, events):]
	if len(byHand) > 0 && len(kept) < len(old) {
		inherit(byHand, old[:len(old)-len(kept)])
	}
	f.Steps, f.Origin = slices.Concat(f.Steps[:h.next], byHand, kept), h.savedOrigin
	if err := f.declareInputs(lesson.Inputs); err != nil {
		return Learned{}, nil, errors.Join(err, errors.New("the repaired flow would ignore it, so nothing was saved"))
	}
	h.remaining, h.values, h.inputs, h.address = len(kept), t.allValues(), lesson.Inputs, page.URL
	h.wrote = h.wrote || slices.ContainsFunc(byHand, Step.MayWrite)
	learned := Learned{Flow: f, Repaired: true}
	if len(kept) > 0 {
		learned.Notes = []string{fmt.Sprintf("%d steps of this job are still to do: run_task with the same input finishes it.", len(kept))}
	}
	return learned, t.values, nil
}

// keepOnlyUnambiguous drops an input whose value in this run happens to equal another's, when the steps to be mended
// did not use it.
func (t *teacher) keepOnlyUnambiguous(old []Step, inputs, earlier template.Values) {
	for name, value := range earlier {
		needed := slices.ContainsFunc(old, func(s Step) bool { return slices.Contains(s.uses(), name) })
		twin := slices.ContainsFunc(sortedKeys(inputs), func(other string) bool { return other != name && inputs[other] == value })
		if !needed && (twin || isShortNumber(value)) {
			t.bound[name] = boundInput{value: value}
			delete(t.values, name)
		}
	}
}

func (t *teacher) allValues() template.Values {
	all := maps.Clone(t.values)
	for name, input := range t.bound {
		all[name] = input.value
	}
	return all
}

// inherit keeps what only the whole lesson could know about the steps that a repair replaces.
func inherit(byHand, replaced []Step) {
	for _, old := range replaced {
		for i := range byHand {
			s := &byHand[i]
			s.SignIn = s.SignIn || !slices.ContainsFunc(replaced, func(each Step) bool { return !each.SignIn })
			if s.Form != nil && old.Form != nil && s.Target != nil && old.Target != nil && s.Target.Form == old.Target.Form {
				s.Form.allow(old.Form)
			}
			if len(s.Expect.Writes) > 0 && slices.Equal(s.Expect.Writes, old.Expect.Writes) && len(s.Expect.Text) > 0 {
				s.Expect.Text = append(s.Expect.Text, wording.Words(old.Expect.Text).Without(s.Expect.Text)...) // A site may answer in several ways.
			}
			if len(old.Expect.Makes) > 0 && s.Kind == old.Kind && len(s.Expect.Writes) == len(old.Expect.Writes) && len(s.Expect.Makes) == 0 {
				s.Expect.Makes = old.Expect.Makes
			}
		}
	}
}

// replaced returns how many of the old steps, from the first, the steps by hand have taken the place of.
func (r *run) replaced(old, byHand []Step, events []event) int {
	count, spare := 0, 0
	for i, s := range byHand {
		if at := slices.IndexFunc(old[count:], func(o Step) bool { return r.doesTheWorkOf(o, s, events[i]) }); at >= 0 {
			count, spare = count+at+1, 0
		} else {
			spare++
		}
	}
	// A step by hand that resembles none may stand for one that is nowhere to be found.
	for ; spare > 0 && count < len(old) && old[count].Target != nil; spare, count = spare-1, count+1 {
		if r.isOnPage(old[count].Target) {
			break
		}
	}
	return count
}

func (r *run) doesTheWorkOf(old, s Step, e event) bool {
	if len(old.Expect.Writes) > 0 && len(s.Expect.Writes) > 0 && slices.ContainsFunc(old.Expect.Writes, func(w string) bool { return slices.Contains(s.Expect.Writes, w) }) {
		return true
	}
	if old.Kind != s.Kind {
		return false
	}
	if old.Target == nil || e.target.Control == nil {
		return old.URL == s.URL && old.Key == s.Key
	}
	sameEntry := old.Text != "" && old.Text == s.Text || len(old.Values) > 0 && slices.Equal(old.Values, s.Values)
	sameDestination := old.Expect.Address != "" && old.Expect.Address == s.Expect.Address
	_, d := r.find(old.Target, pageOf(e.target.PageURL, e.target.Control), r.vocabulary)
	return sameEntry || sameDestination || d == nil
}
