package secret

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// codeSuffix asks for the code of a secret that has a value too.
const codeSuffix = ".totp"

// placeholder is one "{{name}}" in an action's text.
type placeholder struct {
	action.Span
	secret *secret
	isCode bool
}

func (v *Vault) placeholders(a action.Action, field *state.Control) ([]placeholder, error) {
	var found []placeholder
	for from := 0; ; {
		closing := strings.Index(a.Text[from:], "}}")
		if closing < 0 {
			return found, nil
		}
		opening := strings.LastIndex(a.Text[from:from+closing], "{{")
		at := action.Span{Start: from + opening, End: from + closing + len("}}")}
		from = at.End
		if opening < 0 || slices.ContainsFunc(a.Literal, func(data action.Span) bool { return data.Start < at.End && at.Start < data.End }) {
			continue
		}
		name := strings.TrimSpace(a.Text[at.Start+len("{{") : at.End-len("}}")])
		if !isName(name) {
			continue
		}
		s, isCode := v.lookUp(name, field)
		if s == nil {
			return nil, v.unknown(name)
		}
		found = append(found, placeholder{at, s, isCode})
	}
}

func (v *Vault) lookUp(name string, field *state.Control) (s *secret, isCode bool) {
	if s = v.secrets[name]; s != nil {
		wantsCode := field != nil && field.Traits != nil && strings.Contains(field.Traits.Attributes["autocomplete"], "one-time-code")
		return s, s.seed != "" && (s.value == "" || wantsCode)
	}
	if s = v.secrets[strings.TrimSuffix(name, codeSuffix)]; s != nil && s.seed != "" {
		return s, true
	}
	return nil, false
}

func (v *Vault) unknown(name string) error {
	known := "none is set in PILOTHOUSE_SECRETS"
	if len(v.secrets) > 0 {
		known = "the secrets are " + strings.Join(slices.Sorted(maps.Keys(v.secrets)), ", ")
	}
	return action.Refuse(action.NotAllowed, "unknown secret {{%s}}: %s. To type the braces themselves, set literal to true.", name, known)
}

func (v *Vault) expand(text string, placeholders []placeholder) (string, error) {
	var out strings.Builder
	done := 0
	for _, p := range placeholders {
		value := p.secret.value
		if p.isCode {
			var err error
			if value, err = p.secret.code(time.Now()); err != nil {
				return "", err
			}
			v.masker.Remember(p.secret.name, value)
		}
		out.WriteString(text[done:p.Start] + value)
		done = p.End
	}
	return out.String() + text[done:], nil
}
