package browsing

import (
	"strings"
	"testing"
)

// None of these calls may get as far as the browser, which the Agent lacks.
func TestABadArgumentIsNamed(t *testing.T) {
	tools := new(Agent).Tools()
	for _, c := range [][3]string{
		{"click", `{}`, `"ref" is missing`},
		{"click", `{"ref": 12}`, `"ref" must be of type string, not integer`},
		{"click", `{"ref": "e1", "selector": "a"}`, `no argument "selector"; the arguments are [ref, gesture]`},
		{"click", `[]`, `must be a JSON object`},
		{"type", `{"ref": "e1", "text": null}`, `"text" is missing`},
		{"select", `{"ref": "e1", "values": ["a", 2]}`, `"values[1]" must be of type string`},
		{"scroll", `{"direction": "north"}`, `"direction" must be one of`},
		{"wait", `{"seconds": 60}`, `"seconds" must be from 0.5 to 10`},
		{"navigate", `{"url": "two words"}`, `"url" must be an http or https address`},
		{"get_text", `{"max_chars": -1}`, `"max_chars"`},
		{"get_text", `{"max_chars": 1e30}`, `"max_chars"`},
		{"tabs", `{"switch_to": "t1", "close": "t2"}`, `only one of`},
		{"actions", `{"actions": []}`, `1 to 10 steps`},
		{"actions", `{"actions": [{"action": "click", "ref": "e1"}, {"action": "type", "ref": "e1"}]}`, `actions[1]: argument "text" is missing. No step ran`},
		{"actions", `{"actions": [{"action": "navigate"}]}`, `"actions[0].action" must be one of`},
	} {
		for _, definition := range tools {
			if definition.Name != "browser_"+c[0] {
				continue
			}
			if _, err := definition.Run(t.Context(), []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
				t.Errorf("%s %s gives %v, want %s", c[0], c[1], err, c[2])
			}
		}
	}
}

func TestAnAddressGetsItsScheme(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com/a": "https://example.com/a", "example.com:8443": "https://example.com:8443", "example.com?q=a:b": "https://example.com?q=a:b",
		"localhost:3000/a": "http://localhost:3000/a", "127.0.0.1": "http://127.0.0.1", "[::1]:80": "http://[::1]:80", "Back": "back",
		"http://intranet/": "http://intranet/", "data:text/html,a.b": "data:text/html,a.b", "javascript:a.b()": "javascript:a.b()",
	} {
		if got, err := CompleteURL(typed); got != want {
			t.Errorf("%q gives %q (%v), want %q", typed, got, err, want)
		}
	}
}
