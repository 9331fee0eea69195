package flow

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// MaxEnergy is the distance between the predicted and the real transition at which a step no longer validates.
const MaxEnergy = 1.0

// What each difference adds to the energy. A sign of failure adds MaxEnergy by itself.
const (
	otherAddress    = 0.5
	noHeading       = 0.5
	otherSubject    = 0.5
	noConfirmation  = 0.4
	otherWrite      = 0.3
	warning         = 0.3
	targetStayed    = 0.3
	noControls      = 0.2
	fewerHeadings   = 0.1
	rewordedSuccess = 0.5 // Scales what is missing when the page says in other words that it worked.
)

// verdict is the weighing of one transition.
type verdict struct {
	energy   float64
	findings []string
	// failure is set by a sign of failure, which waiting cannot undo.
	failure bool
}

func (v *verdict) add(energy float64, format string, args ...any) {
	v.energy = math.Round((v.energy+energy)*100) / 100
	v.findings = append(v.findings, fmt.Sprintf(format, args...))
}

func (v *verdict) fail(format string, args ...any) {
	v.add(MaxEnergy, format, args...)
	v.failure = true
}

func (v *verdict) valid() bool { return v.energy < MaxEnergy }

// scale weighs what followed a step against what the flow expects.
type scale struct {
	verdict
	frame
	vocabulary
	step Step
	// guessing is set when no lesson says what to expect.
	guessing bool
	before   state.Page
	outcome  action.Outcome
	// messages, headings and lines are those that the step brought up.
	messages []state.Message
	headings []string
	lines    []state.Line
	// decisive is set when the words of the answer must tell the same outcome, rather than be alike.
	decisive bool
	// predicted and proven count the signs by which the step could show, and does show, that it worked.
	predicted, proven int
}

// weigh judges a transition. A step that writes, or that ends the run, must prove that it worked: for any other,
// the next step's match is the proof.
func (r *run) weigh(s Step, before state.Page, o action.Outcome, last bool) verdict {
	w := scale{frame: r.frame, vocabulary: r.vocabulary, step: s, guessing: r.guessing, before: before, outcome: o, messages: r.standing.fresh(s.Kind, o)}
	for _, heading := range o.Page.Headings {
		if s.Kind == action.Navigate || !slices.Contains(before.Headings, heading) {
			w.headings = append(w.headings, heading)
		}
	}
	w.decisive = s.MayWrite() && s.Kind != action.Navigate && (w.acts() || last)
	if w.acts() {
		w.lines = newLines(before, o.Page)
	}
	w.weighRequests()
	w.weighNotices()
	if w.failure {
		return w.verdict
	}
	w.weighEvents()
	w.weighAddress()
	w.weighHeadings()
	w.weighConfirmation()
	w.weighControls()
	w.weighRemovals()
	if w.acts() && w.valid() {
		w.weighStatements()
	}
	stayed := o.Navigation == nil && o.Page.URL == before.URL
	if w.predicted > 0 && w.proven == 0 && w.valid() && (w.acts() || last || stayed && s.Expect.Address != "") {
		w.add(MaxEnergy, "nothing shows that the step worked")
	}
	return w.verdict
}

func (w *scale) writes() bool { return len(w.step.Expect.Writes) > 0 }

// acts is also true for a write by GET, over a socket or into the browser's storage, which only its answer shows.
func (w *scale) acts() bool {
	s := w.step
	said := s.Expect.Messages
	if s.Form != nil {
		said = slices.Concat(said, s.Expect.Headings)
	}
	return w.writes() || s.Kind != action.Navigate && len(wordsOf(said...).Successes()) > 0 && s.MayWrite()
}

func (w *scale) sign(seen bool) {
	w.predicted++
	if seen {
		w.proven++
	}
}

func (w *scale) weighRequests() {
	o, x := w.outcome, w.step.Expect
	if o.Navigation != nil && o.Navigation.Status >= 400 {
		w.fail("the page came with HTTP %d", o.Navigation.Status)
		return
	}
	var known, own int
	for _, write := range writesOf(o) {
		expected := slices.ContainsFunc(x.Writes, func(described string) bool {
			method, pattern, _ := strings.Cut(described, " ")
			return method == write.Method && w.compare(pattern, write.URL) == template.SamePage
		})
		if !expected && !sameSite(write.URL, w.before.URL) {
			continue
		}
		own++
		switch deeds := w.newDeeds(pathWords(w.pattern(withoutQuery(write.URL)))); {
		case write.Failed() && (expected || w.step.MayWrite()):
			w.fail("%s", describeRequest(write))
		case expected:
			known++
		case len(deeds) > 0 && !w.guessing:
			w.fail("the page sent %s, which the lesson did not", describeRequest(write))
		}
	}
	switch {
	case w.writes() && own == 0 && o.Page.Dialog == nil && w.step.MayWrite() && w.step.Kind != action.Navigate && !w.onlyReadsByPost():
		w.add(MaxEnergy, "nothing was sent")
	case own > 0 && known == 0 && !w.guessing:
		w.add(otherWrite, "another request was sent")
	}
}

// onlyReadsByPost reports a step whose requests may have been look-ups, which a page can answer from its cache.
func (w *scale) onlyReadsByPost() bool {
	s := w.step
	return s.Kind == action.Type && !s.Submit || s.Target != nil && s.Target.Href != "" && len(s.Expect.Messages) == 0
}

func sameSite(a, b string) bool {
	site := func(address string) string {
		_, host, _ := strings.Cut(template.Origin(address), "://")
		host, _, _ = strings.Cut(host, ":")
		labels := strings.Split(host, ".")
		return strings.Join(labels[max(0, len(labels)-2):], ".")
	}
	return site(a) == site(b)
}

// ownWords returns a text's words without those that the run itself put there.
func (f frame) ownWords(text string) wording.Words { return wording.Of(f.ownText(text)) }

func (f frame) ownText(text string) string {
	return template.Literal(f.values.GeneraliseShown(wording.Squeeze(text)))
}

func (w *scale) complains(text string) bool {
	return len(w.ownWords(text).Failures().Present().Without(w.familiar)) > 0
}

func (w *scale) weighNotices() {
	for _, m := range w.messages {
		switch words := w.ownWords(m.Text); {
		case w.isExpected(w.step.Expect.Messages, m.Text):
		case len(words.Failures()) > 0:
			w.fail("the page says %q", m.Text)
		case m.Problem && len(words.Successes()) == 0 && w.step.MayWrite():
			w.fail("the page says %q", m.Text)
		case m.Problem && len(words.Successes()) == 0:
			w.add(warning, "the page warns %q", m.Text)
		}
	}
	if dialog := w.outcome.Page.Dialog; dialog != nil && !w.step.Expect.Dialog {
		w.fail("a dialog says %q", dialog.Message)
	}
	if w.step.Form == nil {
		return
	}
	for c := range w.outcome.Page.Controls() {
		if earlier := controlByRef(w.before, c.Ref); c.Is("invalid") && (earlier == nil || !earlier.Is("invalid")) {
			w.fail("%s is marked invalid", describeControl(c))
		}
	}
}

func (w *scale) messageTexts() []string {
	texts := make([]string, len(w.messages))
	for i, m := range w.messages {
		texts[i] = m.Text
	}
	return texts
}

func (w *scale) weighEvents() {
	o, x := w.outcome, w.step.Expect
	changed := o.Changed || o.Navigation != nil
	if w.step.Kind == action.Drag {
		changed = isRearranged(w.before, o.Page)
	}
	completed := slices.ContainsFunc(o.Downloads, func(d action.Download) bool { return d.Path != "" && d.Error == "" })
	for _, e := range []struct {
		expected, seen bool
		missing        string
	}{
		{x.Dialog, o.Page.Dialog != nil, "no dialog opened"},
		{x.NewTab, len(o.NewTabs) > 0 || o.Navigation != nil, "no tab opened"},
		{x.Download, completed, "no file was downloaded"},
		{x.Changed, changed, "nothing changed"},
	} {
		if e.expected && !e.seen {
			w.add(MaxEnergy, "%s", e.missing)
		}
	}
}

func (w *scale) weighAddress() {
	pattern, address := w.step.Expect.Address, w.outcome.Page.URL
	if pattern == "" {
		return
	}
	fit := w.compare(pattern, address)
	// The address of a form's own target, or of the page that it was on, is also that of a rejection.
	telling := !w.writes() || w.compare(pattern, w.before.URL) != template.SamePage &&
		!slices.ContainsFunc(w.step.Expect.Writes, func(write string) bool { return strings.HasSuffix(write, " "+withoutQuery(pattern)) })
	if telling {
		w.sign(fit == template.SamePage)
	}
	switch {
	case fit == template.OtherRecord && !w.writes():
		w.add(MaxEnergy, "the address is that of another record")
	case fit != template.SamePage && (telling || w.energy < otherWrite): // A form's new target counts once.
		w.add(otherAddress, "the address differs")
	}
}

func (w *scale) weighRemovals() {
	for _, name := range w.step.Expect.Removes {
		before, after := linesNaming(w.before, w.values[name]), linesNaming(w.outcome.Page, w.values[name])
		gone := after < before || after == 0 && w.outcome.Navigation != nil
		if withoutQuery(w.before.URL) != withoutQuery(w.outcome.Page.URL) {
			// The page that asked is no measure for the list.
			gone = !slices.ContainsFunc(w.outcome.Page.Lines, func(line state.Line) bool {
				return slices.ContainsFunc(line.Parts, func(p state.Part) bool { return state.Line{Parts: []state.Part{p}}.Text() == w.values[name] })
			})
		}
		if w.sign(gone); !gone && !w.saysItWorked() {
			w.add(MaxEnergy, "%q is still on the page", w.values[name])
		}
	}
}

func (w *scale) weighControls() {
	x, page := w.step.Expect, w.outcome.Page
	if x.Gone && w.step.Target != nil {
		count := func(p state.Page) int {
			return len(controlsWhere(p, func(c *state.Control) bool { return sameName(c.Name, w.values.Fill(w.step.Target.Name)) }))
		}
		gone := count(page) < count(w.before) || count(page) == 0
		if w.sign(gone); !gone {
			w.add(targetStayed, "the control is still there")
		}
	}
	names := func(p state.Page) (names []string) {
		for c := range p.Controls() {
			names = append(names, c.Name)
		}
		return names
	}
	if len(x.Controls) == 0 {
		return
	}
	old := names(w.before)
	fresh := slices.DeleteFunc(slices.Clone(x.Controls), func(name string) bool { return slices.Contains(old, w.values.Fill(name)) })
	if len(fresh) == 0 {
		return
	}
	came := slices.ContainsFunc(names(page), func(name string) bool {
		return slices.ContainsFunc(fresh, func(each string) bool { return w.resembles(each, name) })
	})
	if w.sign(came); !came {
		w.add(noControls, "no control %s came up", describeTexts(w.values, fresh))
	}
}
