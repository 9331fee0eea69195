package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
)

type files = map[string]string

func workspaceOf(t testing.TB, content files) Workspace {
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, err := NewWorkspace(dir, "", "test")
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// best gives the first source, with a ! when it is verified. edited says that the files are newer than the trace.
func best(t testing.TB, w Workspace, trace notes.Trace, edited bool) string {
	finder := NewFinder([]Workspace{w})
	defer finder.Close()
	seen := time.Now().Add(time.Minute)
	if edited {
		seen = time.Now().Add(-time.Minute)
	}
	sources := finder.Find(t.Context(), trace, seen)
	switch {
	case len(sources) == 0:
		return ""
	case sources[0].Verified:
		return sources[0].Place() + "!"
	}
	return sources[0].Place()
}

// element reads "div.card > button.save.wide", with the element last.
func element(path, text string, hints ...notes.Hint) notes.Trace {
	var line []notes.Markup
	for part := range strings.SplitSeq(path, " > ") {
		name, classes, _ := strings.Cut(part, ".")
		line = append([]notes.Markup{{Tag: name, Attributes: map[string]string{"class": strings.ReplaceAll(classes, ".", " ")}}}, line...)
	}
	line[0].Text, line[0].OwnText, line[0].Of, line[0].Ancestors = text, text, 1, line[1:]
	return notes.Trace{URL: "http://localhost/orders/7", Markup: &line[0], Hints: hints}
}

func thrown(message string, hints ...notes.Hint) notes.Trace {
	return notes.Trace{URL: "http://localhost/x", Fault: &notes.Fault{Kind: "error", Message: message}, Hints: hints}
}

func TestFind(t *testing.T) {
	const twins = "export default () => (\n  <div>\n    <p>{a}</p>\n    <p>{b}</p>\n    <p>{c}</p>\n  </div>\n);"
	const save = `<button class="save">Save</button>`
	at := func(file string, line, column int) notes.Hint {
		return notes.Hint{File: file, Line: line, Column: column}
	}
	for name, c := range map[string]struct {
		files  files
		trace  notes.Trace
		edited bool
		want   string
	}{
		"the framework's line picks among twins": {files{"src/A.jsx": twins}, element("div > p", "x", at("/src/A.jsx", 4, 5)), false, "src/A.jsx:4:5!"},
		"after an edit it does not":              {files{"src/A.jsx": twins}, element("div > p", "x", at("/src/A.jsx", 4, 5)), true, "src/A.jsx:3:5"},
		"a tag that has moved is found":          {files{"A.jsx": "<button>Undo</button>\n" + save}, element("button.save", "Save", at("A.jsx", 1, 1)), true, "A.jsx:2:1!"},
		"a line past the end":                    {files{"A.jsx": save}, element("button.save", "Save", at("A.jsx", 20, 1)), false, "A.jsx:1:1!"},
		"a line before the start":                {files{"A.jsx": "x"}, element("p", "", at("A.jsx", -3, -1)), false, "A.jsx"},
		"an element that was reworded":           {files{"A.jsx": save}, element("button.save", "Keep", at("A.jsx", 1, 1)), true, "A.jsx:1:1"},
		"BOM, CRLF, tabs and emoji":              {files{"A.jsx": "\ufeff// a\r\n\t'🍵' && <b>Tea</b>\r\n"}, element("b", "Tea", at("A.jsx", 2, 10)), false, "A.jsx:2:10!"},
		"a package of a monorepo":                {files{"apps/web/src/A.jsx": save, "apps/docs/src/A.jsx": "<button>Read</button>"}, element("button.save", "Save", at("/src/A.jsx", 1, 1)), false, "apps/web/src/A.jsx:1:1!"},
		"two packages alike":                     {files{"a/src/A.jsx": save, "b/src/A.jsx": save}, element("button.save", "Save", at("/src/A.jsx", 1, 1)), false, "a/src/A.jsx:1:1"},
		"a path in a container":                  {files{"src/A.jsx": save}, element("button.save", "Save", at("/app/src/A.jsx", 1, 1)), false, "src/A.jsx:1:1!"},
		"a path from Windows":                    {files{"src/A.jsx": save}, element("button.save", "Save", at(`C:\shop\src\A.jsx`, 1, 1)), false, "src/A.jsx:1:1!"},
		"another project's file of that name":    {files{"src/A.jsx": "<div>\n<p>{x}</p></div>"}, element("div > p", "x", at("/other/src/A.jsx", 2, 1)), false, "src/A.jsx:2:1"},

		"comments, tests and builds do not count": {
			files{"a.html": "<!-- " + save + " -->\n{# " + save + " #}\n" + save, "a.test.jsx": save, "dist/a.html": save, "node_modules/x/a.html": save, ".cache/a.html": save},
			element("button.save", "Save"), false, "a.html:3:1!",
		},
		"a macro may print the same text": {files{"a.html": save, "b.html": `<button class="save">{{ label }}</button>`}, element("button.save", "Save"), false, "a.html:1:1"},
		"a layout's depth does not beat an included file": {
			files{"base.html": `<div class="page"><main class="content"><h2>{{ title }}</h2></main></div>`, "part.html": `<h2>{% translate "Summary" %}</h2>`},
			element("div.page > main.content > h2", "Summary"), false, "part.html:1:1",
		},
		"a block that is overridden": {
			files{"base.html": `<body><div class="page"><nav class="crumbs"><a class="up">Home</a></nav></div>`, "list.html": `<nav class="crumbs"><a class="up">Home</a></nav>`},
			element("body > div.page > nav.crumbs > a.up", "Home"), false, "base.html:1:45",
		},
		"the route breaks a tie": {files{"t/home.html": save, "t/orders/show.html": save}, element("button.save", "Save"), false, "t/orders/show.html:1:1"},
		"the parent decides":     {files{"a.html": "<nav>" + save + "</nav>\n<form>" + save + "</form>"}, element("form > button.save", "Save"), false, "a.html:2:7!"},
		"Django":                 {files{"a.html": `<h2 class="title {% if x %}on{% endif %}">{% trans "Your orders" %}</h2><h2 class="sub">{{ t }}</h2>`}, element("h2.title.on", "Your orders"), false, "a.html:1:1!"},
		"ERB":                    {files{"a.html.erb": "<% if a > b %>\n<p class=\"total\">Total: <%= sum %></p>\n<% end %>"}, element("p.total", "Total: 5"), false, "a.html.erb:2:1!"},
		"PHP":                    {files{"a.php": "<?php $a = 1; ?>\n<p class='who'>Hello, <?= $u->name ?></p>"}, element("p.who", "Hello, Ada"), false, "a.php:2:1!"},
		"a string in Go":         {files{"a.go": "func f() {\n\tfmt.Fprintf(w, \"<li class=\\\"order\\\">%s</li>\", x)\n}"}, element("li.order", "Tea"), false, "a.go:2:18"},
		"a template literal":     {files{"a.js": "list.innerHTML = rows.map(r => `\n<li class=\"row\">Order ${r.id}</li>`)"}, element("ul > li.row", "Order 7"), false, "a.js:2:1!"},
		"text alone":             {files{"menu.py": "items = ['Order history']"}, element("a", "Order history"), false, "menu.py:1:11"},
		"the route alone":        {files{"pages/orders.tsx": "x"}, element("canvas", ""), false, "pages/orders.tsx"},
		"nothing":                {files{"a.js": "x"}, element("canvas", ""), false, ""},

		"a stack's line":       {files{"a.js": "a();\nb.c();"}, thrown("x", notes.Hint{File: "/a.js", Line: 2, Column: 3, Code: "b.c();"}), false, "a.js:2:3!"},
		"that has moved":       {files{"a.js": "\n\na();\nb.c();"}, thrown("x", notes.Hint{File: "/a.js", Line: 2, Column: 3, Code: "b.c();"}), true, "a.js:4:3!"},
		"that was edited":      {files{"a.js": "a();\nb?.c();"}, thrown("x", notes.Hint{File: "/a.js", Line: 2, Column: 3, Code: "b.c();"}), true, "a.js:2:3"},
		"that now has a twin":  {files{"a.js": "b.c();\nb.c();"}, thrown("x", notes.Hint{File: "/a.js", Line: 2, Column: 3, Code: "b.c();"}), true, "a.js:2:3"},
		"a message with an id": {files{"a.js": "\nthrow new Error(`No such basket ${id}`)"}, thrown("Error: No such basket 17"), false, "a.js:2:18"},
	} {
		if got := best(t, workspaceOf(t, c.files), c.trace, c.edited); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNothingOutsideAWorkspaceOrHiddenIsRead(t *testing.T) {
	const secret = "<p>Private words</p>"
	outside := workspaceOf(t, files{"out.js": secret})
	w := workspaceOf(t, files{".env": secret, ".git/x.js": secret, "key.pem": secret})
	for link, to := range map[string]string{"link.js": filepath.Join(outside.Root, "out.js"), "folder": outside.Root, "env.js": ".env", "git": ".git"} {
		if err := os.Symlink(to, filepath.Join(w.Root, link)); err != nil {
			t.Skip(err)
		}
	}
	for _, name := range []string{"../" + filepath.Base(outside.Root) + "/out.js", ".env", ".git/x.js", "git/x.js", "key.pem", "link.js", "env.js", "folder/out.js"} {
		for _, path := range []string{name, w.Root + "/" + name, filepath.Join(outside.Root, "out.js")} {
			hint := notes.Hint{File: path, Line: 1, Column: 1, Code: secret}
			if got := best(t, w, element("p", "Private words", hint), false) + best(t, w, thrown("Private words", hint), false); got != "" {
				t.Errorf("%s gave %s", path, got)
			}
		}
	}
	home, _ := os.UserHomeDir()
	for _, folder := range []string{"/", home, "relative", filepath.Join(w.Root, "key.pem")} {
		if _, err := NewWorkspace(folder, "", ""); err == nil {
			t.Errorf("%s became a workspace", folder)
		}
	}
}

func TestAnyTextCanBeScanned(t *testing.T) {
	pieces := strings.Split(`<|>|</|/>|<p|<li|<div |<script>|</script>|a|=|"|'|\"|{|}|{{|${|<%|%>|<?|<!--|/*|//| |`+"\n|é|class=|:id=|@|%s", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
		for _, found := range scan(text) {
			if measure(found, element("div > p.a", "a").Markup); !strings.HasPrefix(text[found.offset:], "<"+found.name) {
				t.Fatalf("no %s at %d", found.name, found.offset)
			}
		}
	})
}

// A random template is edited after the note was made, so the framework's line may now be another tag's.
func TestAVerifiedLineIsRightAfterAnyInsertion(t *testing.T) {
	w := workspaceOf(t, nil)
	rapid.Check(t, func(r *rapid.T) {
		type row struct{ class, text string }
		rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) row {
			return row{rapid.SampledFrom([]string{"a", "b", "a b"}).Draw(t, "class"), rapid.SampledFrom([]string{"Save", "Undo", "{label}", "Save {n}"}).Draw(t, "text")}
		}), 1, 8).Draw(r, "rows")
		target := rapid.IntRange(0, len(rows)-1).Draw(r, "target")
		added := rapid.IntRange(0, target).Draw(r, "added above")
		text := "<div>"
		for _, each := range rows {
			text += fmt.Sprintf("\n<p className=%q>%s</p>", each.class, each.text)
		}
		if err := os.WriteFile(filepath.Join(w.Root, "A.jsx"), []byte(text), 0o644); err != nil {
			r.Fatal(err)
		}
		shown := strings.NewReplacer("{label}", rapid.SampledFrom([]string{"Save", "Other"}).Draw(r, "label"), "{n}", "3").Replace(rows[target].text)
		trace := element("div > p."+strings.ReplaceAll(rows[target].class, " ", "."), shown, notes.Hint{File: "A.jsx", Line: target + 2 - added, Column: 1})
		trace.Markup.Nth, trace.Markup.Of = target-added, len(rows)-added
		if got := best(t, w, trace, true); strings.HasSuffix(got, "!") && got != fmt.Sprintf("A.jsx:%d:1!", target+2) {
			r.Fatalf("got %s for line %d of\n%s", got, target+2, text)
		}
	})
}

// Each of these would take minutes if the work grew with the square of a file's size.
func TestOddFilesTakeLinearTime(t *testing.T) {
	for _, piece := range []string{"<p>", "<p>a</p>", "a{x}", "<p {", `<p a="`, "<div><p>", "<p><%", "<script>", "</p"} {
		w := workspaceOf(t, files{"a.jsx": "<p>" + strings.Repeat(piece, maxFileBytes/len(piece)/4)})
		if got := best(t, w, element("p", "b", notes.Hint{File: "a.jsx", Line: 1, Column: 200_002}), false); !strings.HasPrefix(got, "a.jsx") {
			t.Errorf("%s gave %q", piece, got)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		content := files{}
		for i := range count {
			content[fmt.Sprintf("src/part%d/View%d.jsx", i/50, i)] = fmt.Sprintf("<div className=\"view%d\">\n  <p>{a} of %[1]d</p>\n  <button className=\"go\">Go to view %[1]d</button>\n</div>\n", i) + strings.Repeat("<div className=\"row\"><span>{x}</span><button onClick={() => go(x)}>Edit</button></div>\n", 40)
		}
		w := workspaceOf(b, content)
		for name, hints := range map[string][]notes.Hint{"hint": {{File: "/src/part1/View77.jsx", Line: 3, Column: 3}}, "search": nil} {
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				for b.Loop() {
					if got := best(b, w, element("div.view77 > button.go", "Go to view 77", hints...), false); got != "src/part1/View77.jsx:3:3!" {
						b.Fatal(got)
					}
				}
			})
		}
	}
}
