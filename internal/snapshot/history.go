package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// maxResultsBack is how long a snapshot is trusted to be in the agent's context.
const maxResultsBack = 8

// History is the screens that one agent has seen lately. Its zero value is ready for use.
type History struct {
	results int
	screens map[string]*screen
	// notices are those of the latest screen.
	notices []state.Message
}

type screen struct {
	// lines are as the agent knows them: the snapshot with the changes told since.
	lines []line
	title string
	// result is the number of the result that held the snapshot.
	result int
}

// Next counts one browser result. It comes before that result is made.
func (h *History) Next() {
	h.results++
	maps.DeleteFunc(h.screens, func(_ string, s *screen) bool { return h.results-s.result > maxResultsBack })
}

// Saw records that the agent has been shown a screen in full.
func (h *History) Saw(page state.Page) {
	if page.Dialog != nil {
		return
	}
	if h.screens == nil {
		h.screens = map[string]*screen{}
	}
	h.notices = page.Messages
	h.screens[page.Document] = &screen{lines: render(page), title: page.Title, result: h.results}
}

// Screen is a reply of the given head and the whole screen.
func (h *History) Screen(head []string, page state.Page) string {
	if page.URL == "" {
		return strings.Join(head, "\n")
	}
	h.Saw(page)
	return withPage(head, page, 0)
}

// news leaves out a banner that the page before had too, and that the new screen shows anyway.
func (h *History) news(o action.Outcome) []state.Message {
	if o.Navigation == nil || len(o.Requests) > 0 || h.screens[o.Page.Document] != nil {
		return o.Messages
	}
	return slices.DeleteFunc(slices.Clone(o.Messages), func(m state.Message) bool {
		return slices.Contains(h.notices, m) && slices.ContainsFunc(o.Page.Lines, func(l state.Line) bool { return l.Kind == state.Alert && l.Text() == m.Text })
	})
}

// Reply is the given head and the evidence of an outcome, then what has changed on the screen.
func (h *History) Reply(head []string, o action.Outcome) string {
	o.Messages = h.news(o)
	evidence := Evidence(o)
	head = slices.Concat(head, evidence)
	seen := h.screens[o.Page.Document]
	if seen == nil || o.Page.Dialog != nil {
		if len(evidence) == 0 && !o.Changed && o.Page.URL != "" {
			head = append(head, "Nothing changed.")
		}
		return h.Screen(head, o.Page)
	}
	now := render(o.Page)
	lines, few := changes(seen.lines, now)
	if len(lines) == 0 {
		head = append(head, writes(o)...)
	}
	if o.Page.Title != seen.title {
		lines = slices.Insert(lines, 0, "Page: "+Inline(o.Page.Title, maxTitleChars))
	}
	switch {
	case !few || fitting(head, lines) < len(lines):
		return h.Screen(head, o.Page)
	case len(lines) > 0:
		head = append(head, fmt.Sprintf("CHANGES ONLY since the page snapshot %d browser results back", h.results-seen.result))
	case o.Changed || len(evidence) > 0:
		head = append(head, "No visible change on this screen.")
	default:
		head = append(head, "Nothing changed.")
	}
	seen.lines, seen.title = now, o.Page.Title
	return strings.Join(append(head, lines...), "\n")
}
