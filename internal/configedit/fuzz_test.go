package configedit

import (
	"strings"
	"testing"
)

// An edit is refused, or else it holds, and can be taken out again.
func FuzzSetAndRemove(f *testing.F) {
	for _, seed := range []string{
		"{ // a\n\"servers\": {\"a\": {}, \"ours\": {\"command\": 1,},},\r\n}", `{"x": [1]} /* b */`, "", "servers.a.b = 1\n", "servers = { ours = { wait = 1 } }",
		"# a\n[servers.ours]\ncommand = '''\nx''' # b\n[servers.ours.env]\nA = \"1\"\n[[x]]\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{JSON{}, TOML{}} {
			_, _ = Remove(format, text, key, Trace{MadeRoot: true, MadeParent: true})
			edited, trace, err := Set(format, text, key, short)
			if err != nil {
				continue
			}
			if entry, err := Get(format, edited, key); err != nil || entry["command"] != "new" {
				t.Fatalf("%q holds %v, %v", edited, entry, err)
			}
			if trace == nil {
				continue
			}
			if removed, err := Remove(format, edited, key, *trace); err != nil || strings.Join(strings.Fields(removed), "") != strings.Join(strings.Fields(text), "") {
				t.Fatalf("%q came back as %q, %v, from %q", text, removed, err, edited)
			}
		}
	})
}

func FuzzBlock(f *testing.F) {
	f.Add("# Title\r\n\r\n<!-- x:start -->\r\nold\r\n<!-- x:end -->\r\nMore")
	f.Fuzz(func(t *testing.T, text string) {
		block := Block("x")
		edited, err := block.Set(text, "new")
		if err != nil {
			return
		}
		removed, err := block.Remove(edited)
		if err != nil || !strings.Contains(text, "x:start") && removed != text {
			t.Fatalf("%q came back as %q, %v", text, removed, err)
		}
	})
}
