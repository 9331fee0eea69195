package pilothouse

import (
	"fmt"
	"slices"

	"github.com/pilothouse-dev/pilothouse/state"
)

// Ref returns the ref of the page's one control that has this name, and all of these texts in its row.
func Ref(page state.Page, name string, row ...string) (string, error) {
	var refs []string
	for c := range page.Controls() {
		lacks := func(text string) bool { return c.Traits == nil || !slices.Contains(c.Traits.Row, text) }
		if c.Name == name && !slices.ContainsFunc(row, lacks) {
			refs = append(refs, c.Ref)
		}
	}
	if len(refs) != 1 {
		return "", fmt.Errorf("%d controls are named %q in a row with %q, not one", len(refs), name, row)
	}
	return refs[0], nil
}
