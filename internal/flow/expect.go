package flow

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// maxSigns is how many headings, messages, lines or controls a step expects, of each.
const maxSigns = 3

// notices is the set of those that were there before any step could cause them, such as a maintenance banner.
type notices map[string]bool

func noticeKey(m state.Message) string { return strings.Join(wording.Of(m.Text), " ") }

func (n notices) add(messages []state.Message) {
	for _, m := range messages {
		n[noticeKey(m)] = true
	}
}

// outlast adds the notices of a page that was reached without a write, once they have been weighed.
func (n notices) outlast(o action.Outcome) {
	if o.Navigation != nil && len(writesOf(o)) == 0 {
		n.add(o.Page.Messages)
	}
}

// fresh returns the notices that an action brought up. On a page that was merely opened, all are standing ones.
func (n notices) fresh(kind action.Kind, o action.Outcome) []state.Message {
	if kind == action.Navigate || kind == action.OpenTab || kind == action.SwitchTab {
		n.add(o.Messages)
		n.add(o.Page.Messages)
	}
	return slices.DeleteFunc(slices.Clone(o.Messages), func(m state.Message) bool {
		return n[noticeKey(m)] && (len(writesOf(o)) == 0 || len(wording.Of(m.Text).Successes()) == 0)
	})
}

func (t *teacher) expectation(s Step, e event, later []event) Expectation {
	o, after := e.outcome, e.outcome.Page
	x := Expectation{Dialog: after.Dialog != nil, NewTab: len(o.NewTabs) > 0, Download: len(o.Downloads) > 0, Seconds: e.waited}
	for _, write := range writesOf(o) {
		if described := write.Method + " " + t.pattern(withoutQuery(write.URL)); !write.Failed() && !slices.Contains(x.Writes, described) {
			x.Writes = append(x.Writes, described)
		}
	}
	messages := t.standing.fresh(e.action.Kind, o)
	t.standing.outlast(o)
	// Beside a message that speaks of the job, any other may be a banner, which would prove nothing.
	aside := func(m state.Message) bool {
		return !m.Problem && len(wording.Of(m.Text).Successes())+len(template.Names(t.shown(m.Text))) == 0
	}
	if slices.ContainsFunc(messages, func(m state.Message) bool { return !m.Problem && !aside(m) }) {
		messages = slices.DeleteFunc(messages, aside)
	}
	if len(later) > 0 && later[0].target.PageURL != after.URL && later[0].target.Control != nil && template.Origin(later[0].target.PageURL) != "" {
		// The page moved on by itself, or a person moved it on. The run must get to where the lesson went on.
		x.Address = t.pattern(later[0].target.PageURL)
		return x
	}
	entry := e.action.Kind == action.Type && !e.action.Submit || e.action.Kind == action.Select || e.action.Kind == action.Upload
	if x.Dialog || x.Download || entry && e.inPlace() {
		return x
	}
	if !e.inPlace() || e.opensURL() {
		x.Address = t.pattern(after.URL)
	}
	for _, m := range messages {
		x.Messages = t.appendSign(x.Messages, m.Text)
	}
	t.expectText(&x, s, e)
	t.expectControls(&x, e)
	return x
}

func (t *teacher) expectText(x *Expectation, s Step, e event) {
	after := e.outcome.Page
	for _, heading := range after.Headings {
		if e.action.Kind == action.Navigate || !slices.Contains(e.before.Headings, heading) {
			x.Headings = t.appendSign(x.Headings, heading)
		}
	}
	if e.wrote() && len(x.Messages) == 0 {
		// What was only off the screen before is nothing new.
		lines := slices.DeleteFunc(newLines(e.whole, state.Page{Lines: newLines(e.before, after)}), func(line state.Line) bool {
			return slices.ContainsFunc(e.before.Messages, func(m state.Message) bool { return m.Text == line.Text() })
		})
		x.Text = t.confirmingLines(s, lines)
		x.Silent = s.asksForAnswer() && seenWhole(after) && len(x.Text)+len(x.Headings)+len(statementsAmong(lines)) == 0
	}
	if !e.wrote() || !seenWhole(after) {
		return
	}
	for _, name := range sortedKeys(t.values) {
		backAtList := t.pickedAt[name] == withoutQuery(after.URL) && len(x.Messages)+len(x.Text) == 0
		if (e.inPlace() && linesNaming(e.before, t.values[name]) > 0 || backAtList) && linesNaming(after, t.values[name]) == 0 {
			x.Removes = append(x.Removes, name)
		}
	}
}

func (t *teacher) appendSign(signs []string, text string) []string {
	sign := t.shown(text)
	if len(signs) == maxSigns || slices.Contains(signs, sign) || len(wordsOf(sign))+len(template.Names(sign)) == 0 {
		return signs
	}
	return append(signs, sign)
}

func linesNaming(page state.Page, value string) (count int) {
	for _, line := range page.Lines {
		if line.Kind != state.Alert && mentions(line.Text(), value) {
			count++
		}
	}
	return count
}

// newLines returns the lines that came up.
func newLines(before, after state.Page) (lines []state.Line) {
	old := make(map[string]int, len(before.Lines))
	for _, line := range before.Lines {
		old[line.Text()]++
	}
	for _, line := range after.Lines {
		if text := line.Text(); old[text] > 0 {
			old[text]--
		} else if text != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func textsOf(lines []state.Line) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text()
	}
	return texts
}

// isRearranged reports what a drag can show for itself: other text, or another value, such as a drawing's count of lines.
func isRearranged(before, after state.Page) bool {
	return !slices.Equal(textsOf(before.Lines), textsOf(after.Lines)) || firstControl(after, func(c *state.Control) bool {
		if c.Value == "" {
			return false
		}
		was := controlByRef(before, c.Ref)
		return was != nil && was.Value != c.Value
	}) != nil
}

func (t *teacher) expectControls(x *Expectation, e event) {
	c, after := e.target.Control, e.outcome.Page
	if c != nil && familyOf(c.Role) == toggled {
		return
	}
	if e.action.Kind == action.Drag {
		x.Changed = len(e.before.Lines) > 0 && isRearranged(e.before, after) && e.before.Above == after.Above
	}
	if e.inPlace() && c != nil && e.action.Kind == action.Click && !isField(c.Role) {
		x.Changed = e.outcome.Changed && e.action.Gesture == ""
		x.Gone = len(after.Lines) > 0 && firstControl(after, func(other *state.Control) bool { return other.Ref == c.Ref }) == nil
	}
	if len(x.Headings)+len(x.Messages)+len(x.Text) > 0 || len(e.before.Lines) == 0 {
		return
	}
	old := map[string]bool{}
	for before := range e.before.Controls() {
		old[before.Name] = true
	}
	for _, line := range after.Lines {
		for _, part := range line.Parts {
			if came := part.Control; came != nil && !old[came.Name] && line.Kind != state.Row && !wording.HasDigit(came.Name) {
				x.Controls = t.appendSign(x.Controls, came.Name)
			}
		}
	}
}
