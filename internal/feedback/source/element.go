package source

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
)

// The evidence that a tag found by searching needs, and its lead over any other tag that could be the element.
const (
	leadInOneFile   = 1.5
	enoughAnywhere  = 4
	leadAnywhere    = 3
	worthMentioning = 1
)

func (f *Finder) element(ctx context.Context, trace notes.Trace, seen time.Time) []Source {
	var own, callers []Source
	for _, hint := range trace.Hints {
		files, strategy := f.filesNamed(ctx, hint.File)
		switch {
		case len(files) == 0:
		case hint.Caller:
			callers = append(callers, usedAt(files[0], hint, trace, strategy))
		case len(own) == 0:
			own = inNamedFiles(files, hint, trace, strategy, seen)
		}
	}
	// An element of a library's component is best changed where that component is used.
	if len(own) > 0 || (len(callers) > 0 && callers[0].Line > 0) {
		return append(own, callers...)
	}
	return append(f.search(ctx, trace), callers...)
}

func (f fit) source(strategy Strategy, confidence float64, reason string) Source {
	line, column := f.file.position(f.tag.offset)
	return f.file.source(line, column, strategy, confidence, reason)
}

func verified(s Source) []Source {
	s.Verified = true
	return []Source{s}
}

// rank measures the tags that could be the element, best first.
func rank(files []*file, trace notes.Trace) (fits []fit) {
	for _, each := range files {
		luck := routeLikeness(each.relative, trace.URL)
		if len(trace.Components) > 0 && holdsComponent(each.relative, trace.Components[0]) {
			luck += 2
		}
		for _, t := range each.markup() {
			same := strings.EqualFold(t.name, trace.Markup.Tag) && (t.name[0] >= 'a' || t.name == strings.ToUpper(t.name))
			if !same && (t.isElement() || t.name == "template") {
				continue
			}
			// A component may render as any element, so it counts only when something else speaks for it.
			if measured := measure(t, trace.Markup); same || measured.own+measured.text > 0 {
				measured.file, measured.luck = each, measured.luck+luck
				fits = append(fits, measured)
			}
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.score(), a.score()) })
	return fits
}

// leads reports whether a tag agrees with the element, and no other that does comes within the margin.
func (f fit) leads(fits []fit, margin float64) bool {
	return f.conflicts == 0 && !slices.ContainsFunc(fits, func(rival fit) bool {
		echo := rival.echoes() && f.text > 0 && rival.own+rival.place >= f.own+f.place
		return rival.tag != f.tag && rival.conflicts == 0 && (echo || rival.evidence() > f.evidence()-margin)
	})
}

// standsAlone is leads among many files. There the parents can only rule a tag out: a tag at the top of an included
// file has none to show, and a layout's may be overridden.
func (f fit) standsAlone(fits []fit) bool {
	return f.conflicts == 0 && !f.misplaced && f.identity() >= enoughAnywhere && !slices.ContainsFunc(fits, func(rival fit) bool {
		near := rival.identity() > f.identity()-leadAnywhere || (rival.echoes() && rival.own > f.own-1)
		return rival.tag != f.tag && rival.conflicts == 0 && !rival.misplaced && near
	})
}

// echoes reports a tag whose text is computed, and so could be any text at all.
func (f fit) echoes() bool { return len(f.tag.code) > 0 && len(f.tag.words) == 0 && f.text >= 0 }

// tagAt returns the tag that starts at a hint's place. Compilers point at the bracket or at the name.
func tagAt(f *file, hint notes.Hint) *tag {
	lines := f.lines()
	if hint.Line < 1 || hint.Line > len(lines) {
		return nil
	}
	line := lines[hint.Line-1]
	start := len(strings.Join(lines[:hint.Line], "\n")) - len(line)
	from, to := start, start+len(line)
	if hint.Column != 0 {
		units := utf16.Encode([]rune(line))
		if hint.Column < 0 || hint.Column > len(units) {
			return nil
		}
		at := start + len(string(utf16.Decode(units[:hint.Column-1])))
		from, to = at-1, at+1
	}
	for _, t := range f.markup() {
		if t.offset >= from && t.offset <= to && t.offset >= start && t.offset < start+len(line) {
			return t
		}
	}
	return nil
}

// inNamedFiles finds the element in the file that its framework names. There are several when only the end of the
// path is known.
func inNamedFiles(files []*file, hint notes.Hint, trace notes.Trace, strategy Strategy, seen time.Time) []Source {
	fits := rank(files, trace)
	if len(files) == 1 {
		if found := atNamedLine(files[0], fits, hint, strategy, seen); found != nil {
			return found
		}
	}
	if len(fits) == 0 {
		return []Source{files[0].source(0, 0, strategy, 0.4, "the framework names this file, but no tag in it fits")}
	}
	if fits[0].leads(fits, leadInOneFile) && fits[0].tag.isElement() && (strategy != BasenameSearch || fits[0].evidence() >= enoughAnywhere) {
		return verified(fits[0].source(strategy, 0.92, "the framework names this file, and only this tag in it fits"))
	}
	return guesses(fits, strategy, 0.65, "the framework names this file")
}

// atNamedLine returns nil when the line that the framework names does not hold up. The file may have been edited
// since, and some plug-ins count the lines that they add.
func atNamedLine(f *file, fits []fit, hint notes.Hint, strategy Strategy, seen time.Time) []Source {
	lines := f.lines()
	if hint.Line < 1 || hint.Line > len(lines) {
		return nil
	}
	t, quoted := tagAt(f, hint), hasCode(lines[hint.Line-1], hint.Code)
	unrivalled := len(fits) == 0 || fits[0].conflicts > 0
	at := slices.IndexFunc(fits, func(candidate fit) bool { return candidate.tag == t })
	if at < 0 {
		// A call, or a tag with a computed name, makes the element.
		if computed := t != nil && !t.isElement(); (quoted && (computed || unrivalled)) || (computed && unrivalled) {
			return []Source{f.source(hint.Line, hint.Column, strategy, 0.75, "the framework names this place, where the element has no plain tag")}
		}
		return nil
	}
	named := fits[at]
	fresh := f.modified.Before(seen) && (quoted || hint.Code == "")
	bettered := slices.ContainsFunc(fits, func(rival fit) bool { return rival.conflicts == 0 && rival.evidence() > named.evidence() })
	// A file that shares only the end of its path may be another project's.
	known := strategy != BasenameSearch || named.evidence() >= enoughAnywhere
	switch {
	case fresh && quoted, known && named.leads(fits, leadInOneFile), known && fresh && named.conflicts == 0 && !bettered:
		return verified(named.source(strategy, 0.99, "the framework names this place, and the tag is there"))
	case fresh && (named.conflicts == 0 || unrivalled):
		return []Source{named.source(strategy, 0.8, "the framework names this place, but the file does not settle it")}
	}
	return nil
}

// guesses gives the best tags when none is certain.
func guesses(fits []fit, strategy Strategy, confidence float64, lead string) (sources []Source) {
	for i, f := range fits[:min(len(fits), maxSources)] {
		if i > 0 && f.score() < fits[0].score()-leadAnywhere {
			break
		}
		if f.conflicts > 0 {
			sources = append(sources, f.source(strategy, confidence/2-0.05*float64(i), lead+"; this tag is the nearest, but differs from the element"))
		} else {
			sources = append(sources, f.source(strategy, confidence-0.1*float64(i), lead+"; this tag fits, but another might"))
		}
	}
	return sources
}

// usedAt finds where a component around the element is used.
func usedAt(f *file, hint notes.Hint, trace notes.Trace, strategy Strategy) Source {
	const reason = "a component or element around it is used here"
	if t := tagAt(f, hint); t != nil && !t.isElement() {
		return fit{file: f, tag: t}.source(strategy, 0.7, reason)
	}
	for _, candidate := range rank([]*file{f}, trace) {
		if candidate.conflicts == 0 && !candidate.tag.isElement() {
			return candidate.source(strategy, 0.6, reason)
		}
	}
	return f.source(0, 0, strategy, 0.3, "this file holds a component around it")
}

// search looks through the workspaces for the element's markup.
func (f *Finder) search(ctx context.Context, trace notes.Trace) []Source {
	element := trace.Markup
	holding := func(marks ...string) []fit {
		return rank(f.filesWhere(ctx, func(each *file) bool {
			holds := func(mark string) bool { return mark != "" && strings.Contains(each.content(), mark) }
			return slices.ContainsFunc(marks, holds) && len(each.markup()) > 0
		}), trace)
	}
	// A file with none of the element's classes, id or text holds no close rival, unless no other file has it either.
	phrase, names := clip.Prefix(element.OwnText, 20), strings.Fields(element.Attributes["class"]+" "+element.Attributes["id"])
	var fits []fit
	if len(names) > 0 {
		fits = holding(append(names, phrase)...)
	}
	if len(fits) == 0 || fits[0].conflicts > 0 || fits[0].own <= 0 {
		fits = holding("<"+element.Tag, phrase)
	}
	if len(fits) > 0 && fits[0].score() >= worthMentioning {
		best, strategy := fits[0], SignalSearch
		if len(trace.Components) > 0 && holdsComponent(best.file.relative, trace.Components[0]) {
			strategy = ComponentSearch
		}
		if best.tag.isElement() && best.standsAlone(fits) && !f.Truncated() {
			return verified(best.source(strategy, 0.85, "only this tag in the workspace fits the element"))
		}
		return guesses(fits, strategy, 0.3+min(max(best.identity(), 0)/20, 0.25), "found by search")
	}
	return f.literal(ctx, strings.TrimSuffix(element.OwnText, "…"), "the element's text is here")
}
