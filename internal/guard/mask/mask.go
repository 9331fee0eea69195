// Package mask hides secrets in text, also when a page has encoded, re-cased, split or cut them.
package mask

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	markStart = "[secret:"
	// rememberedValues is how many passing values, such as one-time codes, stay hidden.
	rememberedValues = 16
)

// Masker replaces each secret with a mark that names it, such as "[secret:key]". It is safe for concurrent use.
// A nil Masker hides nothing.
type Masker struct {
	mu      sync.Mutex
	lasting []secret
	passing []secret
	search  atomic.Pointer[search]
}

type secret struct{ mark, value string }

// New returns a Masker for values by name, or nil when there are none.
func New(values map[string][]string) *Masker {
	if len(values) == 0 {
		return nil
	}
	m := &Masker{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			m.lasting = append(m.lasting, newSecret(name, value))
		}
	}
	m.search.Store(newSearch(m.lasting))
	return m
}

func newSecret(name, value string) secret {
	// A name such as "admin" may be its own value.
	if len(value) >= shortestInText && strings.Contains(strings.ToLower(name), strings.ToLower(value)) {
		name = ""
	}
	return secret{mark: markStart + name + "]", value: value}
}

// Remember hides a passing value too, until newer ones take its place.
func (m *Masker) Remember(name, value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := newSecret(name, value); !slices.Contains(m.passing, s) {
		m.passing = append(m.passing[max(0, len(m.passing)+1-rememberedValues):], s)
		m.search.Store(newSearch(slices.Concat(m.lasting, m.passing)))
	}
}

// Holds reports whether the text holds a secret.
func (m *Masker) Holds(text string) bool { return m != nil && len(m.find(text)) > 0 }

// Marked reports whether the text holds the mark of one of the secrets.
func (m *Masker) Marked(text string) bool { return m != nil && len(m.search.Load().marksIn(text)) > 0 }

// Text returns the text with its secrets hidden. Masking it again changes nothing.
func (m *Masker) Text(text string) string {
	if m == nil {
		return text
	}
	return replace(text, 0, m.find(text))
}

// Excerpt is Text for a part of whole, and also hides a secret that begins or ends outside the part.
func (m *Masker) Excerpt(part, whole string) string {
	offset := strings.Index(whole, part)
	if m == nil || offset < 0 {
		return m.Text(part)
	}
	hits := slices.DeleteFunc(m.find(whole), func(h hit) bool { return h.end <= offset })
	return m.Text(replace(part, offset, hits))
}

// across masks texts that a reader sees one after another, so a secret may run from one into the next.
func (m *Masker) across(pieces []*string) {
	var joined strings.Builder
	for _, piece := range pieces {
		joined.WriteString(*piece)
		joined.WriteByte('\n')
	}
	hits, start := m.find(joined.String()), 0
	for _, piece := range pieces {
		for len(hits) > 0 && hits[0].end <= start {
			hits = hits[1:]
		}
		length := len(*piece)
		*piece = replace(*piece, start, hits)
		start += length + 1
	}
}

// replace puts marks in a piece that starts at offset in the text where the hits were found.
func replace(piece string, offset int, hits []hit) string {
	var out strings.Builder
	done := 0
	for _, h := range hits {
		start, end := h.start-offset, h.end-offset
		if start >= len(piece) {
			break
		}
		out.WriteString(piece[done:max(start, 0)])
		out.WriteString(h.mark)
		done = min(end, len(piece))
	}
	if done == 0 {
		return piece
	}
	return out.String() + piece[done:]
}

// find returns the places of secrets in order, none overlapping.
func (m *Masker) find(text string) []hit {
	s := m.search.Load()
	hits := s.inLayers(text, 0)
	if len(hits) == 0 {
		return nil
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	marks := s.marksIn(text)
	var merged []hit
	for _, h := range hits {
		for len(marks) > 0 && marks[0].end <= h.start {
			marks = marks[1:]
		}
		last := len(merged) - 1
		switch {
		case len(marks) > 0 && marks[0].start <= h.start && h.end <= marks[0].end:
		case last >= 0 && h.start < merged[last].end:
			merged[last].end = max(merged[last].end, h.end)
		default:
			merged = append(merged, h)
		}
	}
	return merged
}
