package confirm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

const (
	longestQuote    = 160
	mostAmounts     = 4
	mostParticulars = 6
)

// question names the site, the control, what it belongs to and any amount. Words from the page stand in quotes.
func question(s *step.Step, v verdict, shown sight) ask.Question {
	t := s.Target
	address := t.FrameURL
	if _, err := hosts.FromURL(address); err != nil {
		address = t.PageURL // A frame with no address of its own belongs to the page.
	}
	site := hosts.Label(address)
	if outer := hosts.Label(t.PageURL); outer != site {
		site += ", inside " + outer
	}
	verb := "press"
	switch s.Action.Kind {
	case action.Answer:
		verb = "answer OK to"
	case action.Select:
		verb = "choose"
	default:
	}
	request := fmt.Sprintf("The agent wants to %s %s on %s. This seems to %s.", verb, quote(v.subject), site, v.deed.effect())
	message := strings.Join(append([]string{request}, particulars(s, v, shown)...), "\n")
	return ask.Question{Kind: ask.Confirm, URL: address, Subject: v.subject, Message: message, Label: "Allow this once"}
}

func particulars(s *step.Step, v verdict, shown sight) (lines []string) {
	t, typed := s.Target, s.Action.Kind == action.Type
	traits := cmp.Or(t.Activates, t.Control).KnownTraits()
	if where := cmp.Or(strings.Join(traits.Row, " "), traits.Section); where != "" {
		lines = append(lines, "It stands at: "+quote(where))
	}
	if choice := firstCommand(t.Chosen); choice.deed != "" && choice.subject != v.subject {
		lines = append(lines, "Chosen: "+quote(choice.subject))
	}
	for c := range shown.page.Controls() {
		if c.Value != "" && len(lines) < mostParticulars && said("total").In(phrase.Split(c.Name)) && (!typed || c.Ref != s.Action.Ref) {
			lines = append(lines, fmt.Sprintf("In %s: %s", quote(c.Name), quote(c.Value)))
		}
	}
	if typed && s.Action.Text != "" && t.Control != nil && t.Control.Role != "password" {
		lines = append(lines, fmt.Sprintf("Typed into %s first: %s", quote(t.Control.Name), quote(s.Action.Text)))
	}
	if v.deed != pays {
		shown = sight{} // The amounts elsewhere on the page have nothing to do with it.
	}
	if amount := amountOf(v.subject, t.Surroundings, shown.text()); amount != "" {
		lines = append(lines, "Amount shown: "+amount)
	}
	return lines
}

// amountOf prefers the control's own amount, then a total, and the nearer text to the farther.
func amountOf(label, surroundings, page string) string {
	list := func(text string) string {
		amounts := slices.Compact(amountsIn(text))
		return strings.Join(amounts[max(len(amounts)-mostAmounts, 0):], "; ")
	}
	return cmp.Or(list(label), totalIn(surroundings), totalIn(page), list(surroundings), list(page))
}

func quote(text string) string {
	if text == "" {
		return "a button with no name"
	}
	return strconv.QuoteToGraphic(clip.Text(text, longestQuote))
}
