package source

import (
	"context"
	"fmt"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
)

// Strategy says how a source was found.
type Strategy string

// The strategies, by their names in the task packet.
const (
	AbsolutePath      Strategy = "absolute-path"
	WorkspaceRelative Strategy = "workspace-relative"
	WorkspaceURL      Strategy = "workspace-url"
	BasenameSearch    Strategy = "basename-search"
	ComponentSearch   Strategy = "component-search"
	RouteEntry        Strategy = "route-entry"
	SignalSearch      Strategy = "signal-search"
)

const (
	maxSources = 3
	maxHints   = 5
)

// Source is a place in a workspace. Lines and columns count from 1, and are 0 when only the file is known.
type Source struct {
	WorkspaceID   string `json:"workspaceId"`
	WorkspaceName string `json:"workspaceName"`
	WorkspaceRoot string `json:"workspaceRoot"`
	FilePath      string `json:"filePath"`
	RelativePath  string `json:"relativePath"`
	Line          int    `json:"line,omitempty"`
	Column        int    `json:"column,omitempty"`
	// Verified is set when the file on disk has the element's tag or the failing code at this place, and no other
	// place fits as well. Only an item's first source can have it.
	Verified bool `json:"verified"`
	// Confidence is a rank from 0 to 1, not a measured probability.
	Confidence float64  `json:"confidence"`
	Reason     string   `json:"reason"`
	Strategy   Strategy `json:"strategy"`
	Snippet    string   `json:"snippet,omitempty"`

	file *file
}

// Place returns the source as path:line:column.
func (s Source) Place() string {
	if s.Line == 0 {
		return s.RelativePath
	}
	return fmt.Sprintf("%s:%d:%d", s.RelativePath, s.Line, max(s.Column, 1))
}

// Around returns the numbered lines around the source, with its own marked.
func (s Source) Around(radius int) string {
	if s.Line == 0 {
		return ""
	}
	var snippet []string
	lines := s.file.lines()
	for n := max(1, s.Line-radius); n <= min(len(lines), s.Line+radius); n++ {
		text, mark := clip.Text(strings.TrimRight(lines[n-1], "\r"), 200), " "
		if n == s.Line {
			mark = ">"
		}
		snippet = append(snippet, fmt.Sprintf("%d%s%s", n, mark, text))
	}
	return strings.Join(snippet, "\n")
}

func (f *file) source(line, column int, strategy Strategy, confidence float64, reason string) Source {
	w := f.workspace
	return Source{
		WorkspaceID: w.ID, WorkspaceName: w.Name, WorkspaceRoot: w.Root, FilePath: f.path(), RelativePath: f.relative,
		Line: line, Column: column, Confidence: math.Round(confidence*100) / 100, Reason: reason, Strategy: strategy, file: f,
	}
}

// Finder looks sources up. It keeps the files that it has read, so make one for each request, and close it.
type Finder struct {
	folders []*folder
	all     []*file
}

// NewFinder returns a finder for those of the workspaces that can be opened.
func NewFinder(workspaces []Workspace) *Finder {
	f := &Finder{}
	for _, w := range workspaces {
		if root, err := os.OpenRoot(w.Root); err == nil {
			f.folders = append(f.folders, &folder{Workspace: w, root: root, files: map[string]*file{}})
		}
	}
	return f
}

// Close lets go of the workspaces.
func (f *Finder) Close() {
	for _, w := range f.folders {
		_ = w.root.Close()
	}
}

// Truncated reports whether a search stopped before the end of a workspace.
func (f *Finder) Truncated() bool {
	return slices.ContainsFunc(f.folders, func(w *folder) bool { return w.truncated })
}

// Find returns the sources of a note's element or an incident's fault, best first. seen is when the trace was taken.
func (f *Finder) Find(ctx context.Context, trace notes.Trace, seen time.Time) []Source {
	trace.Hints = trace.Hints[:min(len(trace.Hints), maxHints)]
	var found []Source
	switch {
	case trace.Markup != nil && trace.Markup.Tag != "":
		found = f.element(ctx, trace, seen)
	case trace.Fault != nil:
		found = f.fault(ctx, trace, seen)
	}
	if len(found) == 0 {
		found = f.byName(ctx, trace)
	}
	sources := []Source{}
	for _, s := range found {
		if len(sources) < maxSources && !slices.ContainsFunc(sources, func(other Source) bool { return other.FilePath == s.FilePath && other.Line == s.Line }) {
			s.Verified = s.Verified && len(sources) == 0
			sources = append(sources, s)
		}
	}
	return sources
}

func stem(relative string) string {
	name, _, _ := strings.Cut(path.Base(relative), ".")
	return name
}

// holdsComponent reports whether a file is named after a component, as Card.tsx, card/index.js or user-card.vue.
func holdsComponent(relative, component string) bool {
	name := stem(relative)
	if name == "index" {
		name = path.Base(path.Dir(relative))
	}
	return strings.EqualFold(strings.NewReplacer("-", "", "_", "").Replace(name), component)
}

func wordsIn(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	return words
}

// routeLikeness says, from 0 to 2, how much a file is named after an address. The file's own name counts most.
func routeLikeness(relative, address string) float64 {
	route, _, _ := strings.Cut(strings.TrimPrefix(address, notes.OriginOf(address)), "?")
	wanted, name, folder := wordsIn(route), stem(relative), path.Dir(relative)
	if listed(" page +page index show list detail ", name) && len(wanted) > 0 {
		name, folder = path.Base(folder), path.Dir(folder)
	}
	if len(wanted) == 0 {
		entry := listed(" page +page ", name) && listed(" app routes ", path.Base(folder))
		if entry || strings.EqualFold(name, "home") || (name == "index" && !listed(" .js .ts ", path.Ext(relative))) {
			return 1
		}
		return 0
	}
	share := func(words, among []string) float64 {
		missing := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(among, word) })
		return float64(len(words)-len(missing)) / float64(max(len(words), 1))
	}
	return 1.75*share(wordsIn(name), wanted) + 0.25*share(wanted, wordsIn(folder))
}

// byName is the last resort: the files named after the element's components, or after the page's route.
func (f *Finder) byName(ctx context.Context, trace notes.Trace) (sources []Source) {
	var route *file
	likest := 0.5
	for _, each := range f.everyFile(ctx) {
		if isTest(each.relative) {
			continue
		}
		if len(trace.Components) > 0 && holdsComponent(each.relative, trace.Components[0]) {
			sources = append(sources, each.source(0, 0, ComponentSearch, 0.35, "named after the element's component"))
		}
		if likeness := routeLikeness(each.relative, trace.URL); likeness > likest {
			route, likest = each, likeness
		}
	}
	if route != nil {
		sources = append(sources, route.source(0, 0, RouteEntry, 0.2, "named after the page's route"))
	}
	return sources
}
