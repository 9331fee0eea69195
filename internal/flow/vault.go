package flow

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

var (
	secretNames = lazy.Regexp(`\{\{\s*([^{}\s]+)\s*\}\}`)
	secretMarks = lazy.Regexp(`\[secret:([^\]]+)\]`)
)

// A secret this short, such as the user name "admin", may well be a word of an address too.
const shortSecretBytes = 8

func isSecretName(text string) bool { return text != "" && secretNames().FindString(text) == text }

// secrets returns the names of the secrets that the step types.
func (s Step) secrets() (names []string) {
	for _, found := range secretNames().FindAllStringSubmatch(template.Literal(s.Text), -1) {
		names = append(names, found[1])
	}
	return names
}

// vault keeps passwords and secrets out of a flow.
type vault struct {
	masker *mask.Masker
	flow   string
	// standIns maps each value that was typed in the clear to the name of the secret that takes its place.
	standIns map[string]string
	notes    []string
}

// typed returns the template to store for what was typed into a control.
func (v *vault) typed(general string, c *state.Control) string {
	literal := template.Literal(general)
	if c != nil && (isSensitive(c) || isCardNumber(literal)) && !v.masker.Holds(literal) && strings.TrimSpace(secretNames().ReplaceAllString(literal, "")) != "" {
		return "{{" + v.standIn(general, c) + "}}"
	}
	if v.masker.Holds(literal) {
		named := secretMarks().ReplaceAllString(v.masker.Text(general), "{{$1}}")
		if strings.Contains(named, "[secret:]") {
			return "{{" + v.standIn(general, c) + "}}"
		}
		return named
	}
	return general
}

func (v *vault) standIn(general string, c *state.Control) string {
	if name, known := v.standIns[general]; known {
		return name
	}
	label := "password"
	if c != nil && c.Role != "password" {
		label = c.Name
	}
	name := strings.Join(wording.Tokens(v.flow+" "+label), "_")
	if len(v.standIns) > 0 {
		name += fmt.Sprint("_", len(v.standIns)+1)
	}
	v.standIns[general] = name
	v.notes = append(v.notes, fmt.Sprintf(`What was typed in the clear as the %s is not stored: the flow types the secret {{%s}} there. `+
		`Have the user set PILOTHOUSE_SECRETS='{"%[2]s":"…"}' for this server, or name the value in inputs.`, label, name))
	return name
}

func (v *vault) address(general string) (string, error) {
	literal := template.Literal(general)
	hidden := len(literal) - len(secretMarks().ReplaceAllString(strings.ReplaceAll(v.masker.Text(literal), "[secret:]", ""), ""))
	if mask.Passwords(literal) != literal || hidden >= shortSecretBytes {
		return "", errors.New("the lesson opens an address with a secret or a password in it, which cannot be stored. Sign in through the site's form instead")
	}
	return general, nil
}

// scrub removes every other trace of what was typed in the clear, such as a page's echo of it, from a flow.
func (v *vault) scrub(f Flow) Flow {
	if len(v.standIns) == 0 {
		return f
	}
	values := map[string][]string{}
	for general, name := range v.standIns {
		value := template.Literal(general)
		values[name] = []string{value, general, url.QueryEscape(value)}
	}
	traces := mask.New(values)
	f.Goal, f.Outputs, f.Steps = traces.Text(f.Goal), mask.Value(traces, f.Outputs), slices.Clone(f.Steps)
	for i := range f.Steps {
		s := &f.Steps[i]
		s.Dialog, s.Expect.Messages, s.Expect.Text = traces.Text(s.Dialog), mask.Value(traces, s.Expect.Messages), mask.Value(traces, s.Expect.Text)
		for general, name := range v.standIns {
			if s.Text == general || len(general) >= shortSecretBytes {
				s.Text = strings.ReplaceAll(s.Text, general, "{{"+name+"}}")
			}
			if len(general) >= shortSecretBytes {
				s.Expect, s.Target = mask.Value(traces, s.Expect), mask.Value(traces, s.Target)
			}
		}
	}
	return f
}
