package rows

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// header is the names of a file's columns, or of an object's members.
type header []string

// nameKey is what is left of a name without its case, spaces, hyphens and underscores.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// find returns the places of the names that stand for a column.
func (h header) find(column string, columns []string) (places []int) {
	key := nameKey(column)
	for i, name := range h {
		// Inputs may differ in nothing but case, and then each has the column that is spelled as it is.
		if nameKey(name) == key && (name == column || !slices.Contains(columns, name)) {
			places = append(places, i)
		}
	}
	return places
}

func (h header) lacks(columns []string) []string {
	return slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return len(h.find(column, columns)) > 0 })
}

// place returns where each column is.
func (h header) place(columns []string) ([]int, error) {
	if missing := h.lacks(columns); len(missing) > 0 {
		const most = 20
		names := h.besides(nil)
		return nil, fmt.Errorf("there is no column for the input %s; found %s", quoteAll(missing), quoteAll(names[:min(len(names), most)]))
	}
	places := make([]int, len(columns))
	for i, column := range columns {
		found := h.find(column, columns)
		if len(found) > 1 {
			return nil, fmt.Errorf("both %q and %q could be the input %q; rename one", h[found[0]], h[found[1]], column)
		}
		places[i] = found[0]
	}
	return places, nil
}

func (h header) besides(places []int) (names []string) {
	for i, name := range h {
		if name != "" && !slices.Contains(places, i) {
			names = append(names, name)
		}
	}
	return names
}

func quoteAll(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%.40q", name)
	}
	return strings.Join(quoted, ", ")
}

func pick(cells []string, places []int) []string {
	values := make([]string, len(places))
	for i, place := range places {
		values[i] = cells[place]
	}
	return values
}
