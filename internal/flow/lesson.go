package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
)

// Lesson says how to make a flow of the steps just taken.
type Lesson struct {
	Name string
	// Goal says what the steps did, with the inputs' values in it.
	Goal string
	// Inputs maps each name to the value that the steps used.
	Inputs map[string]string
	// Outputs maps each name to a read-only expression for the last page.
	Outputs map[string]string
	// From is the address whose opening starts the lesson. By default that is the latest one opened.
	From string

	// keptOutputs are those of the flow that stopped, already generalised.
	keptOutputs map[string]string
}

// Learned is a flow that has just been saved.
type Learned struct {
	Flow    Flow
	Version int
	// Repaired is set when the steps were spliced into a flow that had stopped.
	Repaired bool
	// Notes say what the teacher should know or do.
	Notes []string
}

// Save makes a flow of the agent's latest steps. After a run of that flow has stopped, it splices them in instead.
func (e *Engine) Save(ctx context.Context, lesson Lesson) (Learned, error) {
	if e.memory == nil {
		return Learned{}, errors.New("there is no memory to save flows in")
	}
	if err := checkLesson(lesson); err != nil {
		return Learned{}, err
	}
	v := &vault{masker: e.browser.Masker(), flow: lesson.Name, standIns: map[string]string{}}
	teach, note := e.teach, "taught"
	if h := e.halted; h != nil && h.flow.Name == lesson.Name {
		if lesson = h.complete(lesson); h.isMendedBy(lesson, e.diary.since(h.position)) {
			teach, note = e.repair, fmt.Sprintf("repaired at step %d", h.next+1)
		}
	}
	learned, values, err := teach(ctx, lesson, v)
	if err != nil {
		return Learned{}, err
	}
	f := &learned.Flow
	if err := e.addGoalAndOutputs(ctx, f, lesson, values, learned.Repaired); err != nil {
		return Learned{}, err
	}
	*f, learned.Notes = v.scrub(*f), append(v.notes, learned.Notes...)
	if err := f.Check(); err != nil {
		return Learned{}, err
	}
	if learned.Version, err = e.memory.SaveFlow(ctx, *f, note, 0); err != nil {
		return Learned{}, err
	}
	e.halted = e.halted.after(learned, e.diary.end())
	return learned, nil
}

func checkLesson(lesson Lesson) error {
	if err := checkName(lesson.Name); err != nil {
		return fmt.Errorf("name: %w", err)
	}
	if len(lesson.Goal) > MaxGoalBytes {
		return fmt.Errorf("the goal is longer than %d bytes", MaxGoalBytes)
	}
	if err := checkCounts(len(lesson.Inputs), len(lesson.Outputs)); err != nil {
		return err
	}
	for _, name := range sortedKeys(lesson.Inputs) {
		value := lesson.Inputs[name]
		if err := checkName(name); err != nil {
			return fmt.Errorf("inputs: %w", err)
		}
		switch {
		case strings.TrimSpace(value) == "":
			return fmt.Errorf("input %q is empty; give the value that the lesson used", name)
		case isSecretName(value):
			return fmt.Errorf("input %q is a secret; leave it out, and the flow types it by name", name)
		}
	}
	return nil
}

// checkDistinct refuses values of these names that another value equals.
func checkDistinct(values template.Values, names []string) error {
	for _, name := range names {
		for _, other := range sortedKeys(values) {
			if other != name && values[other] == values[name] {
				return fmt.Errorf("inputs %q and %q have the same value, so their places cannot be told apart. Do the job with different values", name, other)
			}
		}
	}
	return nil
}

func (e *Engine) teach(_ context.Context, lesson Lesson, v *vault) (Learned, template.Values, error) {
	if err := checkDistinct(lesson.Inputs, sortedKeys(lesson.Inputs)); err != nil {
		return Learned{}, nil, err
	}
	all := e.diary.since(0)
	start, err := lessonStart(all, lesson.From)
	if err != nil {
		return Learned{}, nil, err
	}
	events := prune(all[start:])
	if err := checkEnding(events); err != nil {
		return Learned{}, nil, err
	}
	if e.diary.replayed > e.diary.dropped+start {
		return Learned{}, nil, errors.New("a flow has run since the lesson's start, so its steps are not all there. Open the first address again, and do the job by hand")
	}
	f := Flow{Format: Format, Name: lesson.Name, Origin: template.Origin(events[0].action.URL)}
	t := newTeacher(lesson.Inputs, f.Origin, v)
	if f.Steps, err = t.steps(events); err != nil {
		return Learned{}, nil, err
	}
	if err := f.declareInputs(lesson.Inputs); err != nil {
		return Learned{}, nil, fmt.Errorf("%w. The lesson starts at %s%s", err, events[0].action.URL, earlierStarts(all[:start], events[0].action.URL))
	}
	notes := append(e.diary.warnOfStart(lesson, start), warnOfSteps(f, events, lesson.Inputs)...)
	e.diary.saved, e.diary.savedAs = e.diary.end(), lesson.Name
	for _, s := range f.Steps {
		e.noteAccount(s, t.frame)
	}
	return Learned{Flow: f, Notes: notes}, t.values, nil
}

// warnOfStart tells the teacher when the lesson may start too late or too early.
func (d *diary) warnOfStart(lesson Lesson, start int) []string {
	first, earlier := d.events[start], d.events[:start]
	wroteThere := func(e event) bool { return e.wrote() && sameSite(e.target.PageURL, first.action.URL) }
	switch {
	case lesson.From == "" && slices.ContainsFunc(earlier[min(start, max(0, d.saved-d.dropped)):], wroteThere):
		return []string{"Steps before " + first.action.URL + " are left out" + earlierStarts(earlier, first.action.URL) + "."}
	case d.savedAs != lesson.Name && d.saved > d.dropped+start && d.saved < d.end():
		return []string{fmt.Sprintf("This flow also repeats the steps that were saved as %q. If it should not, open an address and teach it again.", d.savedAs)}
	}
	return nil
}

func warnOfSteps(f Flow, events []event, inputs template.Values) (notes []string) {
	for i, s := range f.Steps {
		if events[i].failed {
			notes = append(notes, fmt.Sprintf("Step %d ended in an error, at which a run will stop. Teach it in another way.", i+1))
		}
		for _, name := range sortedKeys(inputs) {
			if s.Target != nil && isShortNumber(inputs[name]) && slices.Contains(strings.Fields(s.Target.Name), inputs[name]) {
				notes = append(notes, fmt.Sprintf("Step %d is always on %s. If that is input %q, teach it with a longer value.", i+1, quote(s.Target.Name), name))
			}
			if !isShortNumber(inputs[name]) && mentions(template.Literal(s.Text), inputs[name]) && len(s.secrets()) == 0 {
				notes = append(notes, fmt.Sprintf("Step %d always types %s, which is like input %q. If it should vary, make it an input too.", i+1, quote(s.Text), name))
			}
		}
	}
	if last := events[len(events)-1]; onlyFillsIn(last) && formAddress(last.target.Control) != "" {
		notes = append(notes, "The flow ends with a form filled in and not sent. If it should be, send it and save again.")
	}
	return notes
}

func lessonStart(events []event, from string) (int, error) {
	for i, e := range slices.Backward(events) {
		if e.opensURL() && !e.failed && (from == "" || strings.TrimSuffix(e.action.URL, "/") == strings.TrimSuffix(from, "/")) {
			return i, nil
		}
	}
	if from != "" {
		return 0, fmt.Errorf("the browser was not sent to %s%s", from, earlierStarts(events, from))
	}
	return 0, fmt.Errorf("there is no lesson among the last %d steps: open an address with browser_navigate, do the job, then save it", diaryLength)
}

// earlierStarts leaves out the present start's address, which always means its latest visit.
func earlierStarts(events []event, present string) string {
	var addresses []string
	for _, e := range slices.Backward(events) {
		if e.opensURL() && e.action.URL != present && len(addresses) < 3 && !slices.Contains(addresses, e.action.URL) {
			addresses = append(addresses, e.action.URL)
		}
	}
	if len(addresses) == 0 {
		return ""
	}
	return fmt.Sprintf("; to start earlier, set from to one of %q", addresses)
}

// checkEnding refuses a lesson whose job was not done.
func checkEnding(events []event) error {
	last := events[len(events)-1]
	o := last.outcome
	if last.failed || o.Navigation != nil && o.Navigation.Status >= 400 || last.wrote() && isTurnedDown(last) {
		return fmt.Errorf("the last step ended in an error (%s). Finish the job, then save it", describeOutcome(last.before, o, ""))
	}
	if o.Page.Dialog != nil {
		return errors.New("a dialog is still open. Answer it, then save the flow")
	}
	return nil
}

func isTurnedDown(e event) bool {
	for _, m := range e.outcome.Messages {
		if words := wording.Of(m.Text); m.Problem && len(words.Failures()) > 0 && !slices.Contains(e.before.Messages, m) {
			return true
		}
	}
	return slices.ContainsFunc(writesOf(e.outcome), func(r action.Request) bool { return r.Status >= 400 && sameSite(r.URL, e.target.PageURL) })
}

// declareInputs makes sure that each input decides something, since a run would otherwise repeat the lesson's job.
func (f *Flow) declareInputs(inputs map[string]string) error {
	kinds := map[string]InputKind{}
	for _, name := range sortedKeys(inputs) {
		if !f.uses(name) && isShortNumber(inputs[name]) {
			return fmt.Errorf("input %q is %q, which is too short to be looked for within a text, and no step used it alone. Teach it with a longer value", name, inputs[name])
		} else if !f.uses(name) {
			return fmt.Errorf("the value of input %q was not typed, selected, in an address or the text that picked a control", name)
		}
		kinds[name] = cmp.Or(f.Inputs[name], kindOf(inputs[name]))
	}
	if len(kinds) > 0 {
		f.Inputs = kinds
	}
	return nil
}

func (e *Engine) addGoalAndOutputs(ctx context.Context, f *Flow, lesson Lesson, values template.Values, repaired bool) error {
	if lesson.Goal != "" {
		f.Goal = e.browser.Masker().Text(template.Values(lesson.Inputs).Generalise(wording.Squeeze(lesson.Goal)))
	}
	if f.Outputs = lesson.keptOutputs; len(lesson.Outputs) > 0 {
		f.Outputs = map[string]string{}
	}
	for _, name := range sortedKeys(lesson.Outputs) {
		f.Outputs[name] = generaliseScript(lesson.Outputs[name], values)
		for _, input := range sortedKeys(lesson.Inputs) {
			if err := checkFollows(f.Outputs[name], input, lesson.Inputs[input]); err != nil {
				return fmt.Errorf("output %q: %w", name, err)
			}
		}
		if repaired && e.halted.remaining > 0 {
			continue // The last page is not open yet.
		}
		value, err := e.readOutput(ctx, f.Outputs[name], values)
		if err != nil {
			return fmt.Errorf("output %q: %w", name, err)
		}
		last := &f.Steps[len(f.Steps)-1].Expect
		last.Text = withoutOutput(last.Text, string(value))
	}
	return nil
}
