package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/state"
)

// find leaves the choice of control to the matcher of flows, which stops when in doubt.
func (r *replay) find(ctx context.Context, recorded state.Control) (control *state.Control, doubt error) {
	recorded.Role = roleOf(recorded)
	plain := slices.Contains(strings.Fields("div span p section main article header footer form label li ul ol td th tr h1 h2 h3 h4 h5 h6 img svg path"), recorded.Role)
	patience := appearWait
	if plain {
		patience = 0
	}
	err := r.until(ctx, patience, func() bool {
		var now state.Page
		if now, doubt = r.runner.Observe(ctx, state.View{Scope: state.Whole, Traits: true}); doubt != nil {
			return true
		}
		if control, doubt = flow.Locate(named(recorded, now), now); doubt == nil {
			doubt = sameRow(recorded, control)
		}
		return doubt == nil
	})
	if doubt != nil && plain {
		doubt = errPassedOver
	}
	return control, cmp.Or(err, doubt)
}

// sameRow objects to a control whose row lacks words that told the person's row from its neighbours.
func sameRow(recorded state.Control, found *state.Control) error {
	if recorded.Traits == nil || found.Traits == nil || len(found.Traits.Row) == 0 {
		return nil
	}
	row := strings.Join(found.Traits.Row, " ") + " " + found.Name
	for _, text := range recorded.Traits.Row {
		// Counts and times move on, and a text that was cut short cannot be compared.
		if !strings.ContainsAny(text, "0123456789…") && !strings.Contains(row, text) {
			return fmt.Errorf("the only such control is not in the row of %q", text)
		}
	}
	return nil
}

// roleOf turns the tag or the ARIA role that a toolbar records into a role as the browser reports it.
func roleOf(c state.Control) string {
	var kind string
	if c.Traits != nil {
		kind = strings.ToLower(c.Traits.Attributes["type"])
	}
	switch {
	case c.Role == "link":
		return "a"
	case c.Role != "input" || slices.Contains([]string{"", "text", "search", "email", "url", "tel"}, kind):
		return c.Role
	case slices.Contains([]string{"submit", "button", "reset", "image"}, kind):
		return "button"
	}
	return kind
}

// named gives a control with no label the name that the browser has made up for it, from its row or its icon.
func named(c state.Control, now state.Page) *state.Control {
	if c.Name != "" || c.Traits == nil {
		return &c
	}
	var names []string
	for other := range now.Controls() {
		if other.Role != c.Role || other.Traits == nil {
			continue
		}
		differs := func(name string) bool { return other.Traits.Attributes[name] != c.Traits.Attributes[name] }
		sameRow := len(c.Traits.Row) == 0 || slices.Contains(other.Traits.Row, c.Traits.Row[0]) || other.Name == c.Traits.Row[0]
		if sameRow && !slices.ContainsFunc([]string{"id", "name", "class", "data-testid"}, differs) && !slices.Contains(names, other.Name) {
			names = append(names, other.Name)
		}
	}
	if len(names) == 1 {
		c.Name = names[0]
	}
	return &c
}
