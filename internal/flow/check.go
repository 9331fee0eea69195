package flow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
)

// MaxSteps is the length of the longest flow.
const MaxSteps = 500

const maxNameBytes = 100

// Check says what, if anything, keeps the flow from being run.
func (f Flow) Check() error {
	if err := checkFormat(f.Format); err != nil {
		return err
	}
	if err := checkName(f.Name); err != nil {
		return fmt.Errorf("name: %w", err)
	}
	if f.Origin == "" || template.Origin(f.Origin) != f.Origin {
		return fmt.Errorf("origin: %q is not of the form https://example.com", f.Origin)
	}
	if len(f.Steps) == 0 || len(f.Steps) > MaxSteps {
		return fmt.Errorf("steps: there are %d, and a flow has from 1 to %d", len(f.Steps), MaxSteps)
	}
	if err := checkCounts(len(f.Inputs), len(f.Outputs)); err != nil {
		return err
	}
	known := f.InputNames()
	for _, name := range known {
		if err := checkName(name); err != nil {
			return fmt.Errorf("inputs: %w", err)
		}
		if kind := f.Inputs[name]; kind != Number && kind != Word && kind != Text {
			return fmt.Errorf("inputs.%s: %q is none of number, word and text", name, kind)
		}
	}
	if err := checkPlaces(known, f.Goal); err != nil {
		return fmt.Errorf("goal: %w", err)
	}
	for i, s := range f.Steps {
		known = append(known, sortedKeys(s.Expect.Makes)...)
		if err := s.check(known); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	for _, name := range f.InputNames() {
		if !f.uses(name) {
			return fmt.Errorf("inputs.%s: no step uses it, so a run would ignore it", name)
		}
	}
	for _, name := range sortedKeys(f.Outputs) {
		if err := checkPlaces(known, f.Outputs[name]); err != nil {
			return fmt.Errorf("outputs.%s: %w", name, err)
		}
	}
	return nil
}

func checkCounts(inputs, outputs int) error {
	if max(inputs, outputs) > MaxSteps {
		return fmt.Errorf("there are %d inputs and %d outputs, and a flow has at most %d of each", inputs, outputs, MaxSteps)
	}
	return nil
}

// AimedAt returns the flow for another origin, such as a staging site.
func (f Flow) AimedAt(origin string) (Flow, error) {
	f.Origin = template.Origin(origin)
	if _, rest, _ := strings.Cut(strings.TrimSuffix(origin, "/"), "://"); f.Origin == "" || strings.ContainsAny(rest, "/?#@") {
		return Flow{}, fmt.Errorf("%q is not an origin, such as https://staging.example.com", origin)
	}
	return f, nil
}

func checkFormat(format string) error {
	switch {
	case format == Format:
		return nil
	case strings.HasPrefix(format, "pilothouse.flow/"):
		return fmt.Errorf("format: %q needs a newer Pilothouse; this one reads %q", format, Format)
	}
	return fmt.Errorf("format: this is no flow, whose format would be %q", Format)
}

func checkName(name string) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("-_. ", r)
	}
	if name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, odd) || strings.TrimSpace(name) != name {
		return fmt.Errorf("%.120q is no name: use up to %d letters, digits, spaces, '-', '_' and '.'", name, maxNameBytes)
	}
	return nil
}

func checkPlaces(known []string, templates ...string) error {
	for _, text := range templates {
		for _, piece := range template.Parse(text) {
			if piece.Name != "" && !slices.Contains(known, piece.Name) {
				return fmt.Errorf("${%s} is not among the inputs %q; write $$ for a dollar sign", piece.Name, known)
			}
			if !slices.Contains([]string{"", template.Slug, template.Path, template.AnyCase}, piece.Filter) {
				return fmt.Errorf("there is no filter %q", piece.Filter)
			}
		}
	}
	return nil
}

func (s Step) check(known []string) error {
	if err := s.checkKind(); err != nil {
		return err
	}
	e := s.Expect
	texts := slices.Concat([]string{s.URL, s.Text, s.Dialog, e.Address}, s.Values, e.Headings, e.Messages, e.Text, e.Controls)
	for _, target := range []*Target{s.Target, s.Activates, s.Onto} {
		if target == nil {
			continue
		}
		if target.Role == "" {
			return errors.New("a target needs a role")
		}
		own := append([]string{target.Name, target.Section, target.Href}, target.Row...)
		for _, pick := range target.Picks {
			if !slices.Contains(template.Names(own...), pick) {
				return fmt.Errorf("target.picks: ${%s} is not in the target's name, row, section or href", pick)
			}
		}
		texts = append(append(texts, target.Form, target.After), own...)
	}
	return checkPlaces(known, texts...)
}

func (s Step) checkKind() error {
	needs := func(field string, present bool) error {
		if present {
			return nil
		}
		return fmt.Errorf("%s needs %q", s.Kind, field)
	}
	switch s.Kind {
	case action.Navigate:
		return needs("url", s.URL != "")
	case action.Click, action.Type, action.Drag:
		return needs("target", s.Target != nil)
	case action.Select, action.Upload:
		return errors.Join(needs("target", s.Target != nil), needs("values", s.Kind == action.Select || len(s.Values) > 0))
	case action.Press:
		return needs("key", s.Key != "")
	case action.Answer, action.OpenTab, action.SwitchTab, action.CloseTab:
		return nil
	}
	return fmt.Errorf("a flow has no action %q", s.Kind)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
