package browser

import (
	"fmt"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

var bracketsAndStrings = lazy.Regexp(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`(?:\\\\.|[^`\\\\])*`" + `|\.\.\.|[][(){}]|.`)

// withoutObjectSpread turns `{...a, b}` into a call that merges the same, since the engine counts a spread as an effect.
// What it misreads, such as a pattern that takes an object apart, no longer parses.
func withoutObjectSpread(query string) string {
	type opening struct {
		at      int
		spreads bool
	}
	var open []opening
	tokens := bracketsAndStrings().FindAllString(query, -1)
	for i, token := range tokens {
		last := len(open) - 1
		switch {
		case token == "{" || token == "(" || token == "[":
			open = append(open, opening{at: i})
		case last < 0:
		case token == "..." && tokens[open[last].at] == "{":
			tokens[i], open[last].spreads = fmt.Sprintf(`"...%d":`, i), true
		case token == "}" || token == ")" || token == "]":
			if open[last].spreads {
				tokens[open[last].at], tokens[i] = "pilothouseMerge({", "})"
			}
			open = open[:last]
		}
	}
	return strings.Join(tokens, "")
}
