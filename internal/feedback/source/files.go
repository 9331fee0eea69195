package source

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
)

// The limits of a search, for each workspace.
const (
	maxFiles     = 50_000
	maxFileBytes = 1 << 20
)

const (
	sourceEndings = " .js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .astro .mdx .html .htm .xhtml .tmpl .tpl .gohtml .templ .go .py .rb .erb" +
		" .php .twig .jinja .jinja2 .j2 .njk .ejs .hbs .handlebars .mustache .liquid .cshtml .razor .jsp .heex .eex .ex .rs .java .kt "
	// Folders of dependencies and of build output hold copies, which an edit would not change for long.
	skippedFolders = " node_modules bower_components vendor dist build out target coverage venv site-packages __pycache__ storybook-static "
)

func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// isSource reports whether a path, with slashes and within its workspace, may be read.
func isSource(relative string) bool {
	hidden := strings.HasPrefix(relative, ".") || strings.Contains(relative, "/.")
	return !hidden && !strings.Contains("/"+relative, "/node_modules/") && listed(sourceEndings, strings.ToLower(path.Ext(relative))) &&
		!strings.HasSuffix(relative, ".min.js") && !strings.HasSuffix(relative, ".bundle.js")
}

// isTest reports a file whose markup is likely to be a copy of the app's.
func isTest(relative string) bool {
	return slices.ContainsFunc([]string{".test.", ".spec.", ".stories.", "_test.", "/__tests__/", "/tests/", "/test/"},
		func(mark string) bool { return strings.Contains("/"+relative, mark) })
}

// file is one source file, read at most once.
type file struct {
	workspace *folder
	relative  string

	once     sync.Once
	text     string
	modified time.Time
	tags     []*tag
	scanned  bool
}

// content returns the file's text, which is empty when it cannot be read.
func (f *file) content() string {
	f.once.Do(func() {
		name := filepath.FromSlash(f.relative)
		// A link could lead to a file that isSource would refuse, and opening a pipe would block.
		info, err := f.workspace.root.Lstat(name)
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
			return
		}
		opened, err := f.workspace.root.Open(name)
		if err != nil {
			return
		}
		defer opened.Close()
		var text strings.Builder
		text.Grow(int(info.Size()))
		_, _ = io.CopyBuffer(&text, io.LimitReader(opened, maxFileBytes), make([]byte, min(info.Size()+1, 32<<10)))
		f.text, f.modified = strings.TrimPrefix(text.String(), "\ufeff"), info.ModTime()
	})
	return f.text
}

func (f *file) markup() []*tag {
	if !f.scanned {
		f.tags, f.scanned = scan(f.content()), true
	}
	return f.tags
}

func (f *file) lines() []string { return strings.Split(f.content(), "\n") }

// position turns an offset into a line and a column, from 1. Columns count UTF-16 units, as editors and source maps do.
func (f *file) position(offset int) (line, column int) {
	before := f.content()[:offset]
	start := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, len(utf16.Encode([]rune(before[start:]))) + 1
}

// folder is an open workspace. Its os.Root refuses every path and link that leads out.
type folder struct {
	Workspace
	root  *os.Root
	files map[string]*file
	all   []*file
	// walked is set once all is filled in, and truncated if that stopped at the limit.
	walked, truncated bool
}

func (w *folder) file(relative string) *file {
	if w.files[relative] == nil {
		w.files[relative] = &file{workspace: w, relative: relative}
	}
	return w.files[relative]
}

func (w *folder) list(ctx context.Context) []*file {
	if w.walked {
		return w.all
	}
	w.walked = true
	entries := 0
	_ = filepath.WalkDir(w.Root, func(name string, entry fs.DirEntry, err error) error {
		if entries++; len(w.all) >= maxFiles || entries > 10*maxFiles || ctx.Err() != nil {
			w.truncated = true
			return fs.SkipAll
		}
		if err != nil || name == w.Root {
			return nil //nolint:nilerr // A folder that cannot be read holds nothing to find.
		}
		relative := filepath.ToSlash(name[len(w.Root)+1:])
		// Under src or app, a folder named "build" is more likely a route.
		output := listed(skippedFolders, entry.Name()) && !strings.Contains("/"+relative, "/src/") && !strings.HasPrefix(relative, "app/")
		if entry.IsDir() && (output || entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && isSource(relative) {
			w.all = append(w.all, w.file(relative))
		}
		return nil
	})
	return w.all
}

// everyFile lists the workspaces' files, each once even where one workspace lies in another.
func (f *Finder) everyFile(ctx context.Context) []*file {
	if f.all == nil {
		seen := map[string]bool{}
		for _, w := range f.folders {
			for _, each := range w.list(ctx) {
				if name := each.path(); !seen[name] {
					seen[name], f.all = true, append(f.all, each)
				}
			}
		}
	}
	return f.all
}

func (f *file) path() string { return filepath.Join(f.workspace.Root, filepath.FromSlash(f.relative)) }

// filesWhere reads the workspaces' files, tests aside, and returns those that pass, trying several at once.
func (f *Finder) filesWhere(ctx context.Context, passes func(*file) bool) []*file {
	all := f.everyFile(ctx)
	passed := make([]*file, len(all))
	workers := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(all) && ctx.Err() == nil; i += workers {
				if !isTest(all[i].relative) && passes(all[i]) {
					passed[i] = all[i]
				}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(passed, func(each *file) bool { return each == nil })
}

// filesNamed returns the files that a page's path may mean. Dev servers give paths from their own root, which
// may lie deeper in the workspace or in a container, so the longest matching ending decides.
func (f *Finder) filesNamed(ctx context.Context, name string) ([]*file, Strategy) {
	name = path.Clean(strings.ReplaceAll(strings.TrimPrefix(name, "file://"), `\`, "/"))
	for _, w := range f.folders {
		relative, inside := strings.CutPrefix(strings.TrimPrefix(name, "/"), strings.TrimPrefix(filepath.ToSlash(w.Root), "/")+"/")
		if !inside || !isSource(relative) {
			continue
		}
		// A linked folder could lead to a hidden one.
		named := w.file(relative)
		if actual, _ := filepath.EvalSymlinks(named.path()); actual == named.path() && named.content() != "" {
			return []*file{named}, AbsolutePath
		}
	}
	wanted := strings.Split(strings.TrimPrefix(name, "/"), "/")
	var best []*file
	longest := 1
	for _, each := range f.everyFile(ctx) {
		if path.Base(each.relative) != wanted[len(wanted)-1] {
			continue
		}
		parts, shared := strings.Split(each.relative, "/"), 0
		for shared < min(len(parts), len(wanted)) && parts[len(parts)-1-shared] == wanted[len(wanted)-1-shared] {
			shared++
		}
		if shared > longest {
			best, longest = nil, shared
		}
		if shared == longest {
			best = append(best, each)
		}
	}
	switch {
	case longest < len(wanted):
		return best, BasenameSearch
	case name[0] == '/':
		return best, WorkspaceURL
	}
	return best, WorkspaceRelative
}
