package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
)

func (r *run) readOutputs(ctx context.Context) error {
	var problems []string
	for _, name := range sortedKeys(r.flow.Outputs) {
		value, err := r.readOutput(ctx, r.flow.Outputs[name], r.values)
		if err != nil {
			problems = append(problems, fmt.Sprintf("output %q: %v", name, err))
			continue
		}
		if r.result.Data == nil {
			r.result.Data = map[string]json.RawMessage{}
		}
		r.result.Data[name] = value
	}
	if len(problems) > 0 {
		return diverged("every step validated, so do not run it again, but an output could not be read", "a value", strings.Join(problems, "; "))
	}
	return nil
}

func (e *Engine) readOutput(ctx context.Context, expression string, values template.Values) (json.RawMessage, error) {
	value, err := e.browser.Query(ctx, values.FillWith(expression, escapeForScript))
	if err == nil && (!json.Valid(value) || string(value) == "null") {
		err = fmt.Errorf("%s has no value", quote(expression))
	}
	return value, err
}

// escapeForScript makes a value safe between any kind of JavaScript quotes.
func escapeForScript(value string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(value)) {
		if r := rune(unit); r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

// checkFollows refuses an expression that holds an input's value where no place can stand for it.
func checkFollows(expression, input, value string) error {
	literal := template.Literal(expression)
	endsString := func(end string) bool { return mentions(literal, value+end) }
	switch {
	case isShortNumber(value):
		if slices.ContainsFunc([]string{`"`, `'`, `]"`, `]'`}, endsString) {
			return fmt.Errorf("%q may or may not be input %q there. Teach it with a longer value, or write the expression without it", value, input)
		}
	case isNumber(value) && mentions(literal, value), strings.Contains(literal, "/"+value+"/"), strings.Contains(literal, "/^"+value):
		return fmt.Errorf("every run would use the lesson's value of input %q. Write that value in quotes", input)
	}
	return nil
}

// generaliseScript puts places for the values inside an expression's string literals, and nowhere else.
func generaliseScript(expression string, values template.Values) string {
	long := template.Values{}
	for name, value := range values {
		if !isShortNumber(value) {
			long[name] = value
		}
	}
	var general strings.Builder
	for {
		open := strings.IndexAny(expression, "\"'`")
		length := -1
		if open >= 0 {
			length = strings.IndexByte(expression[open+1:], expression[open])
		}
		if length < 0 {
			return general.String() + template.Escape(expression)
		}
		end := open + 1 + length
		general.WriteString(template.Escape(expression[:open+1]) + long.Generalise(expression[open+1:end]) + expression[end:end+1])
		expression = expression[end+1:]
	}
}
