// Package budget fits a JSON reply into a size limit, and says in the reply what it had to cut.
package budget

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// The usual limits of a reply, which hold when the caller names none.
const (
	DefaultBytes  = 50_000
	DefaultTokens = 10_000
)

// A Cut is one way to make a reply smaller. Its path joins member names with dots, and "*" stands for every item
// of a list, as in "articles.*.claims". A path that the reply lacks is passed over.
type Cut struct {
	path string
	keep int
	drop bool
}

// Drop removes the members at a path.
func Drop(path string) Cut { return Cut{path: path, drop: true} }

// Shorten takes as little as it must from the end of the lists or texts at a path, and leaves each at least
// keep items or bytes. What is left of a text is an exact prefix of it.
func Shorten(path string, keep int) Cut { return Cut{path: path, keep: keep} }

// Report is the "budget" member that Fit adds to a reply.
type Report struct {
	MaxResponseBytes int `json:"maxResponseBytes"`
	// Reductions says what was cut, least useful first.
	Reductions []string `json:"reductions"`
}

// Check refuses a limit that no JSON object fits into. Zero stands for the usual limits.
func Check(maxBytes int) error {
	if maxBytes != 0 && maxBytes < len("{}") {
		return fmt.Errorf("maxResponseBytes must be at least 2, not %d", maxBytes)
	}
	return nil
}

// Fit encodes reply, which must encode as an object, in at most maxBytes, and adds its Report. It makes the cuts in
// the order given until the reply fits. If they are not enough it drops whole members, from the last to the first.
func Fit(reply any, maxBytes int, cuts ...Cut) ([]byte, error) {
	if err := Check(maxBytes); err != nil {
		return nil, err
	}
	root, err := treeOf(reply)
	if err != nil {
		return nil, err
	}
	root.members = slices.DeleteFunc(root.members, func(m *value) bool { return m.name == "budget" })
	f := fitting{root: root, maxBytes: cmp.Or(maxBytes, DefaultBytes), countsTokens: maxBytes == 0, reductions: []string{}, wholeLengths: map[string]int{}}
	for _, cut := range cuts {
		if encoded, ok := f.encode(f.reductions); ok {
			return encoded, nil
		}
		f.apply(cut)
	}
	return f.dropMembers(), nil
}

type fitting struct {
	root         *value
	maxBytes     int
	countsTokens bool
	reductions   []string
	// wholeLengths holds what each shortened path had at first, so that it is listed once however often it is cut.
	wholeLengths map[string]int
}

// encode returns the reply as it stands, and whether it fits.
func (f *fitting) encode(reductions []string) ([]byte, bool) {
	report := &value{name: "budget", literal: marshal(Report{MaxResponseBytes: f.maxBytes, Reductions: reductions})}
	whole := value{kind: object, members: append(slices.Clip(f.root.members), report)}
	encoded := whole.appendTo(nil, f.maxBytes)
	return encoded, len(encoded) <= f.maxBytes && (!f.countsTokens || Tokens(string(encoded)) <= DefaultTokens)
}

// noting returns the reductions with the latest word on a path.
func (f *fitting) noting(path, change string) []string {
	reductions := slices.Clone(f.reductions)
	at := slices.IndexFunc(reductions, func(reduction string) bool { return strings.HasPrefix(reduction, path+": ") })
	if at < 0 {
		return append(reductions, path+": "+change)
	}
	reductions[at] = path + ": " + change
	return reductions
}

func (f *fitting) apply(cut Cut) {
	targets := f.root.find(strings.Split(cut.path, "."))
	if !cut.drop {
		f.shorten(cut, targets)
		return
	}
	for _, target := range targets {
		target.dropped = true
	}
	if len(targets) > 0 {
		f.reductions = f.noting(cut.path, "dropped")
	}
}

func (f *fitting) shorten(cut Cut, targets []*value) {
	originals := make([]value, len(targets))
	longest, unit := 0, "items"
	for i, target := range targets {
		originals[i], longest = *target, max(longest, target.length())
		if target.kind == text {
			unit = "bytes"
		}
	}
	if longest <= cut.keep {
		return
	}
	f.wholeLengths[cut.path] = max(f.wholeLengths[cut.path], longest)
	shortenTo := func(length int) []string {
		for i, target := range targets {
			*target = originals[i].prefix(length)
		}
		return f.noting(cut.path, fmt.Sprintf("cut from %d to %d %s", f.wholeLengths[cut.path], length, unit))
	}
	spare := sort.Search(min(longest-1, f.maxBytes)-cut.keep, func(extra int) bool {
		_, ok := f.encode(shortenTo(cut.keep + extra + 1))
		return !ok
	})
	f.reductions = shortenTo(cut.keep + max(spare, 0))
}

// dropMembers is the last resort. A limit too small for the list of reductions gets a summary of it, then none.
func (f *fitting) dropMembers() []byte {
	const leading = 3 // These first members are worth more than the list.
	summary := []string{"most of the reply: raise maxResponseBytes"}
	for {
		if encoded, ok := f.encode(f.reductions); ok {
			return encoded
		}
		if encoded, ok := f.encode(summary); ok && len(f.root.members) <= leading {
			return encoded
		}
		if len(f.root.members) <= 1 {
			break
		}
		last := f.root.members[len(f.root.members)-1]
		f.root.members = f.root.members[:len(f.root.members)-1]
		if !last.dropped {
			f.reductions = append(f.reductions, last.name+": dropped")
		}
	}
	const reportAlone = `{"budget":{"reductions":["all"]}}`
	if len(reportAlone) <= f.maxBytes {
		return []byte(reportAlone)
	}
	return []byte("{}")
}
