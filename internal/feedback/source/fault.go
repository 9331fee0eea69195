package source

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// hasCode reports whether a line is the one that the toolbar quoted.
func hasCode(line, code string) bool {
	if start, cut := strings.CutSuffix(code, "…"); cut {
		return strings.HasPrefix(squeeze(line), squeeze(start))
	}
	return code != "" && squeeze(line) == squeeze(code)
}

// variable matches the parts of a message or a path that are likely to be filled in at run time.
var variable = lazy.Regexp(`^\w*Error: |^https?://[^/]+|[\w-]*\d[\w-]*|"[^"]*"|: `)

func (f *Finder) fault(ctx context.Context, trace notes.Trace, seen time.Time) (sources []Source) {
	for i, hint := range trace.Hints {
		files, strategy := f.filesNamed(ctx, hint.File)
		if len(files) == 0 {
			continue
		}
		s := frame(files, hint, strategy, seen)
		if i > 0 {
			s.Verified, s.Confidence, s.Reason = false, min(s.Confidence, 0.6), "further up the stack"
		}
		sources = append(sources, s)
	}
	if len(sources) > 0 {
		return sources
	}
	signal, reason := trace.Fault.Message, "the error's message is here"
	if trace.Fault.URL != "" {
		signal, reason = trace.Fault.URL, "the request's path is here"
	}
	longest := slices.MaxFunc(variable().Split(signal+" ", -1), func(a, b string) int { return len(a) - len(b) })
	return f.literal(ctx, strings.TrimSpace(longest), reason)
}

// frame checks one frame of a stack against the files that its path may mean.
func frame(files []*file, hint notes.Hint, strategy Strategy, seen time.Time) Source {
	var quoted []Source
	for _, each := range files {
		for i, line := range each.lines() {
			if !hasCode(line, hint.Code) {
				continue
			}
			s := each.source(i+1, hint.Column, strategy, 0.9, "the stack's line of code has moved here")
			if s.Line == hint.Line {
				s.Confidence, s.Reason = 0.99, "the stack names this place, and the code is there"
				if len(files) == 1 && each.modified.Before(seen) {
					return verified(s)[0]
				}
			}
			quoted = append(quoted, s)
		}
	}
	if len(quoted) == 1 {
		return verified(quoted[0])[0]
	}
	named := files[0]
	if hint.Line < 1 || hint.Line > len(named.lines()) {
		return named.source(0, 0, strategy, 0.4, "the stack names this file, which has changed since")
	}
	if hint.Code == "" && named.modified.Before(seen) {
		return named.source(hint.Line, hint.Column, strategy, 0.8, "the stack names this place")
	}
	return named.source(hint.Line, hint.Column, strategy, 0.5, "the stack names this place, but the file has changed since")
}

// literal finds the first places that hold a text, such as a message or a translation's source string.
func (f *Finder) literal(ctx context.Context, text, reason string) (sources []Source) {
	if len(text) < 5 {
		return nil
	}
	files := f.filesWhere(ctx, func(each *file) bool { return strings.Contains(each.content(), text) })
	for _, each := range files[:min(len(files), maxSources)] {
		line, column := each.position(strings.Index(each.content(), text))
		sources = append(sources, each.source(line, column, SignalSearch, 0.2+0.3/float64(len(files)), reason))
	}
	return sources
}
