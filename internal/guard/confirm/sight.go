package confirm

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
	"github.com/pilothouse-dev/pilothouse/state"
)

// tick is long enough for a counter of seconds to move.
const tick = 1100 * time.Millisecond

// timePattern matches "5 minutes ago". It leaves out "9:30", which may be the time of an appointment.
var timePattern = lazy.Regexp(`(?i)\b\d+ ?(?:s|secs?|seconds?|m|mins?|minutes?) (?:ago|left|remaining)`)

// sight is the page as it was when the user was asked.
type sight struct {
	target action.Target
	page   state.Page
	lines  []string
}

func look(ctx context.Context, browser adapter.Adapter, a action.Action) (s sight, err error) {
	if s.page, err = browser.Observe(ctx, state.View{Scope: state.Whole}); err != nil {
		return s, err
	}
	for _, line := range s.page.Lines {
		s.lines = append(s.lines, line.Text())
	}
	s.target, err = browser.Inspect(ctx, a)
	return s, err
}

func (s sight) text() string { return strings.Join(s.lines, "\n") }

// essentials are what no yes survives a change of.
func (s sight) essentials() []string {
	t := s.target
	facts := append([]string{s.page.Tab, s.page.Document, t.PageURL, t.FrameURL, fmt.Sprint(t.Dialog, t.Chosen, t.Beside)}, amountsIn(s.text())...)
	for _, c := range []*state.Control{t.Control, t.Activates} {
		if c != nil {
			facts = append(facts, c.Ref, c.Name, c.Href, c.KnownTraits().Form)
		}
	}
	for c := range s.page.Controls() {
		if c.Value != "" || c.Is("checked") {
			facts = append(facts, c.Name, c.Value)
		}
	}
	return facts
}

// stillHolds reports whether the page is as it was, apart from its clocks.
func (s sight) stillHolds(ctx context.Context, browser adapter.Adapter, a action.Action, wholePage bool) (bool, error) {
	compared := func(s sight) []string {
		text := s.target.Surroundings
		if wholePage {
			text = s.text()
		}
		return strings.Split(text, "\n")
	}
	now, err := look(ctx, browser, a)
	if err != nil || !slices.Equal(s.essentials(), now.essentials()) {
		return false, err
	}
	before, after := compared(s), compared(now)
	if len(before) != len(after) || slices.Equal(before, after) {
		return len(before) == len(after), nil
	}
	if !wait.For(ctx, tick) {
		return false, ctx.Err()
	}
	now, err = look(ctx, browser, a)
	later := compared(now)
	if err != nil || len(later) != len(before) || !slices.Equal(s.essentials(), now.essentials()) {
		return false, err
	}
	for i := range before {
		if before[i] != later[i] && !isClock(before[i], after[i], later[i]) {
			return false, nil
		}
	}
	return true, nil
}

// isClock reports a line whose digits, and nothing else, go on changing by themselves or count the minutes gone.
func isClock(before, after, later string) bool {
	withoutDigits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return '0' <= r && r <= '9' }), "0")
	}
	counting := before != after && after != later && withoutDigits(before) == withoutDigits(later)
	return counting || timePattern().ReplaceAllString(before, "") == timePattern().ReplaceAllString(later, "")
}
