package flow

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
)

// GoalWords returns the words around the inputs of a flow's goal.
func GoalWords(goal string) []string { return wording.Tokens(template.Literal(goal)) }

// Words returns the words of the filter's goal.
func (f Filter) Words() []string { return wording.Tokens(f.Goal) }

// Fits returns the test that a flow must pass, whatever the limit.
func (f Filter) Fits() func(Summary) bool {
	asked := wording.Words(f.Words())
	return func(s Summary) bool {
		if onOrigin := f.Origin == "" || s.Origin == f.Origin; !onOrigin || f.Goal == "" {
			return onOrigin
		}
		own := wording.Words(GoalWords(s.Goal))
		return len(own) > 0 && len(own.Without(asked)) == 0
	}
}

func tidyGoal(goal string) string {
	goal = strings.TrimRight(wording.Squeeze(goal), ".!")
	if len(goal) > len("please ") && strings.EqualFold(goal[:len("please ")], "please ") {
		return goal[len("please "):]
	}
	return goal
}

// readGoal returns the inputs, with those added that a goal states. It fails unless the goal is the flow's own
// with nothing but its inputs changed.
func readGoal(f Flow, goal string, given template.Values) (template.Values, bool) {
	saved := tidyGoal(f.Goal)
	if saved == "" || len(goal) > MaxGoalBytes {
		return nil, false
	}
	if tidyGoal(goal) == strings.ReplaceAll(saved, "$$", "$") {
		return given, true // The goal as status lists it, with its places.
	}
	read, fits := template.Match(saved, tidyGoal(goal), func(name, text string) bool {
		value, quoted := unquote(text)
		if known, isGiven := given[name]; isGiven {
			return wording.Squeeze(known) == value
		}
		inQuotes := strings.Contains(saved, `"`+template.Place(name, "")+`"`) && !strings.Contains(text, `"`)
		return quoted || inQuotes || couldBe(f.Inputs[name], text)
	})
	if !fits {
		return nil, false
	}
	for name, text := range read {
		read[name], _ = unquote(text)
	}
	maps.Copy(read, given)
	return read, true
}

func unquote(text string) (string, bool) {
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"'", "'"}, {"«", "»"}} {
		inner, opens := strings.CutPrefix(text, marks[0])
		if inner, closes := strings.CutSuffix(inner, marks[1]); opens && closes && inner != "" && !strings.Contains(inner, marks[1]) {
			return inner, true
		}
	}
	return text, false
}

// couldBe reports whether unquoted words of a goal can be an input's value, rather than a further wish.
func couldBe(kind InputKind, text string) bool {
	words := strings.Fields(text)
	if text != strings.TrimSpace(text) || strings.ContainsAny(text, `";()`) || strings.Contains(text, ", ") {
		return false
	}
	lower := func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first)
	}
	joins := slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("and or then but not except unless if without with also plus as in on at by to from after before & +"), strings.ToLower(word))
	})
	vague := slices.Contains(strings.Fields("all every each everyone everybody everything anyone nobody them him her it me"), strings.ToLower(words[0]))
	switch {
	case kind == Number:
		return isNumber(text)
	case joins || vague || strings.Contains(text, ". "):
		return false
	}
	// Where the lesson had one word, several are a name at most.
	return kind == Text || len(words) == 1 || !slices.ContainsFunc(words, lower)
}
