package configedit

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "1000")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var (
	key    = Key{"servers", "ours"}
	fields = []Field{{"command", `C:\Program Files\é "x".exe`}, {"args", []string{"serve"}}}
	short  = []Field{{"command", "new"}, {"wait", 330}}
)

func TestSet(t *testing.T) {
	for name, c := range map[string]struct {
		format     Format
		text, want string
	}{
		"an empty file": {JSON{}, "", "{\n  \"servers\": {\n    \"ours\": {\n      \"command\": \"new\",\n      \"wait\": 330\n    }\n  }\n}\n"},
		"tabs, CRLF and a comment after the last member": {JSON{},
			"{\r\n\t\"servers\": {\r\n\t\t\"a\": {} // mine\r\n\t}\r\n}",
			"{\r\n\t\"servers\": {\r\n\t\t\"a\": {}, // mine\r\n\t\t\"ours\": {\r\n\t\t\t\"command\": \"new\",\r\n\t\t\t\"wait\": 330\r\n\t\t}\r\n\t}\r\n}"},
		"one line": {JSON{}, `{"servers":{"a":{}}}`, `{"servers":{"a":{}, "ours": {"command": "new","wait": 330}}}`},
		"the user's fields stay": {JSON{},
			`{"servers":{"ours":{"env":{"A":"1"},/* why */"command":"old"}}}`,
			`{"servers":{"ours":{"env":{"A":"1"},/* why */"command":"new", "wait": 330}}}`},
		"the last of two parents counts": {JSON{},
			`{"servers":{"a":1},"servers":{"b":1}}`, `{"servers":{"a":1},"servers":{"b":1, "ours": {"command": "new","wait": 330}}}`},
		"a new table": {TOML{}, "a = 1\n", "a = 1\n\n[servers.ours]\ncommand = \"new\"\nwait = 330\n"},
		"a quoted table with the user's own settings": {TOML{},
			"[ servers . \"ours\" ]\ncommand = 'old' # why\n\n[servers.ours.env]\nA = \"1\"\n",
			"[ servers . \"ours\" ]\ncommand = \"new\" # why\nwait = 330\n\n[servers.ours.env]\nA = \"1\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got, _, err := Set(c.format, c.text, key, short); err != nil || got != c.want {
				t.Errorf("got %q, %v\nwant %q", got, err, c.want)
			}
		})
	}
}

func TestRemoveWhereTheUserHasMovedTheEntry(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON{}, "{\"servers\": {\n  // mine\n  \"ours\": {},\n  \"b\": {}\n}}", "{\"servers\": {\n  // mine\n  \"b\": {}\n}}"},
		{JSON{}, "{\"servers\": { // mine\n  \"ours\": {}}}", "{\"servers\": { // mine\n}}"},
		{JSON{}, `{"servers":{"ours":{},"b":1,"ours":{}}}`, `{"servers":{"b":1}}`},
		{TOML{}, "a = 1\n\n[servers.ours]\nb = [\n 1,\n]\n\n# theirs\n[c]\n[servers.ours.env]\nA = 'x'\n", "a = 1\n\n# theirs\n[c]\n"},
		{TOML{}, "[servers]\nours = { a = 1 }\nother.a = 2\n", "[servers]\nother.a = 2\n"},
	} {
		if got, err := Remove(c.format, c.text, key, Trace{MadeParent: true}); err != nil || got != c.want {
			t.Errorf("from %q\ngot %q, %v\nwant %q", c.text, got, err, c.want)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON{}, "{\n\"a\": 1\n\"b\": 2}", "line 3, column 1"},
		{JSON{}, "[]", "must hold a JSON object"},
		{JSON{}, `{"servers": []}`, "servers must hold"},
		{JSON{}, `{"servers": {"ours": "x"}}`, "servers.ours must hold"},
		{TOML{}, "a = 1\nb = \n", "line 2"},
		{TOML{}, "[a]\n[a]\n", "line 2"},
		{TOML{}, "\nservers = { a = {} }\n", "line 2: servers is written inline"},
		{TOML{}, "[servers]\nours = { command = 'old' }\n", "line 2: servers.ours is written inline"},
	} {
		if _, _, err := Set(c.format, c.text, key, short); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
	for _, text := range []string{"a\n<!-- x:start -->\nmine", "a\n<!-- x:end -->", "<!-- x:start -->\n<!-- x:start -->\n<!-- x:end -->"} {
		if _, err := Block("x").Set(text, "new"); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }

func space(t *rapid.T) string {
	return pick(t, "", "", " ", "\n", "\n  ", "\r\n\t", "\n\n", " // a, } \n", "/* {\n */", " /* \"servers\" */ ")
}

func jsonObject(t *rapid.T, names ...string) string {
	var members []string
	for _, name := range names {
		if rapid.Bool().Draw(t, name) {
			value := pick(t, `1e999`, `"// }"`, `[1, {"ours": 2}]`, `{"servers": {"ours": {}}}`, `null`)
			if name == "servers" {
				value = jsonObject(t, "a", "b")
			}
			members = append(members, fmt.Sprintf("%s%q%s:%s%s%s", space(t), name, space(t), space(t), value, space(t)))
		}
	}
	if len(members) > 0 && rapid.Bool().Draw(t, "trailing comma") {
		members = append(members, "")
	}
	return "{" + strings.Join(members, ",") + space(t) + "}"
}

func lines(t *rapid.T, choices ...string) string {
	var chosen []string
	for _, line := range choices {
		if rapid.Bool().Draw(t, line) {
			chosen = append(chosen, line)
		}
	}
	return strings.ReplaceAll(strings.Join(chosen, "\n")+pick(t, "", "\n", "\n\n", "\n "), "\n", pick(t, "\n", "\r\n"))
}

func checkRoundTrip(t *rapid.T, format Format, text string) {
	added, trace, err := Set(format, text, key, fields)
	if err != nil {
		t.Fatalf("adding to %q: %v", text, err)
	}
	want := map[string]any{"command": fields[0].Value, "args": []any{"serve"}}
	if entry, err := Get(format, added, key); err != nil || !reflect.DeepEqual(entry, want) {
		t.Fatalf("%q holds %v, %v", added, entry, err)
	}
	if again, _, err := Set(format, added, key, fields); err != nil || again != added {
		t.Fatalf("%q became %q, %v", added, again, err)
	}
	updated, _, err := Set(format, added, key, short)
	if err != nil {
		t.Fatalf("updating %q: %v", added, err)
	}
	if removed, err := Remove(format, updated, key, *trace); err != nil || removed != text {
		t.Fatalf("%q came back as %q, %v, from %q", text, removed, err, updated)
	}
}

func TestRemoveUndoesSetInJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkRoundTrip(t, JSON{}, space(t)+pick(t, jsonObject(t, "x", "servers", "y"), "")+space(t)+pick(t, "", "// end"))
	})
}

func TestRemoveUndoesSetInTOML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkRoundTrip(t, TOML{}, lines(t, "# [servers.ours]", "n = nan", "s = '''\n[servers.ours]\n'''", "", "[servers]", "[servers.a]",
			"b = [\n[1], # c\n]", "[[servers.ours2]]", "", "# end"))
	})
}

func TestRemoveUndoesSetInMarkdown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		block, text := Block("x"), lines(t, "# Title", "", "About `<!-- x:start -->`", "", "- item  ")+pick(t, "", "\r")
		added, _ := block.Set(text, "old")
		updated, _ := block.Set(added, "one\ntwo")
		if strings.Contains(updated, "old") || !strings.Contains(updated, "one"+newline(text)+"two") {
			t.Fatalf("got %q", updated)
		}
		if removed, err := block.Remove(updated); err != nil || removed != text {
			t.Fatalf("%q came back as %q, %v", text, removed, err)
		}
	})
}
