package source

import (
	"strings"
	"testing"
)

func FuzzScan(f *testing.F) {
	f.Add("<div className={`a ${b}`} {...c}>{/* <p> */}<p :id=\"x\" class='a'>Save {{ n }} <% y %></p></div><script>f('<b>')</script>", "Save 3…")
	f.Fuzz(func(t *testing.T, text, shown string) {
		for _, found := range scan(text) {
			if measure(found, element("div > p.a", shown).Markup); !strings.HasPrefix(text[found.offset:], "<"+found.name) {
				t.Fatalf("no %s at %d", found.name, found.offset)
			}
		}
	})
}
