package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/action"
)

const (
	maxTextBytes = 1 << 20
	// Of a longer text, only the end is typed key by key.
	maxKeystrokes = 120
	maxSteps      = 500
	// Of more lines, only the end is entered as input.
	maxEnteredLines = 200
)

// field is the probe's Field.
type field struct {
	Kind    string `json:"kind"`
	Empty   bool   `json:"empty"`
	Listens bool   `json:"listens"`
}

type reading struct {
	Value     string `json:"value"`
	Password  bool   `json:"password"`
	Concealed bool   `json:"concealed"`
	Suggested int    `json:"suggested"`
}

func (p *performance) typeText(ctx context.Context) error {
	if len(p.Text) > maxTextBytes {
		return action.Refuse(action.NotAllowed, `argument "text" has %d bytes, and the limit is %d.`, len(p.Text), maxTextBytes)
	}
	p.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(p.Text)
	f, err := p.fill(ctx, false)
	if err != nil {
		return p.unchecked(err)
	}
	err = p.check(ctx, f)
	if lost, ok := errors.AsType[*lostText](err); ok {
		// A page may need time to put the text in place, or a pause after each key.
		if err = p.settle(ctx); err == nil {
			err = p.check(ctx, f)
		}
		if errors.As(err, &lost) && (lost.scrambled || !f.Listens) && (f.Kind == "line" || f.Kind == "lines") && len(p.Text) <= maxKeystrokes {
			if _, err = p.fill(ctx, true); err == nil {
				err = p.check(ctx, f)
			}
		}
	}
	switch {
	case action.RefusalReason(err) == action.Stale && !p.Submit:
		p.note("The text was typed, and the field then left the page, so it could not be read back.")
		return nil
	case err != nil:
		return p.unchecked(halfway(err))
	case p.Submit:
		return p.submit(ctx)
	}
	p.verify = func(ctx context.Context) error {
		p.outcome.Notes = nil
		if err := p.check(ctx, f); action.RefusalReason(err) == "" && !interrupted(err) {
			return err
		}
		return nil
	}
	return nil
}

// halfway makes a refusal that came after part of the action a plain error, since a refusal says that nothing was done.
func halfway(err error) error {
	if refusal, ok := errors.AsType[*action.Refusal](err); ok {
		return errors.New("stopped halfway: " + refusal.Detail)
	}
	return err
}

func (p *performance) unchecked(err error) error {
	if errors.Is(err, errDialog) || errors.Is(err, errTabClosed) {
		return fmt.Errorf("the text in %s could not be checked, because %s", p.Ref, err.Error())
	}
	return err
}

// fill focuses the field and replaces its text. No key can reach another field meanwhile.
func (p *performance) fill(ctx context.Context, slowly bool) (field, error) {
	c := p.control
	if c.frame != p.tab.main {
		// The frame itself must be in view and uncovered.
		if _, err := c.aim(ctx, "aimField", args{}); err != nil {
			return field{}, err
		}
	}
	f, err := ask[field](ctx, c, "prepareField", args{"text": p.Text, "secret": p.Sensitive})
	if err != nil {
		return f, err
	}
	err = p.enter(ctx, f, slowly)
	gate := c.send("liftGate", nil)
	if err != nil {
		return f, halfway(err)
	}
	if seen, err := receive[verdict](ctx, c.document, gate, answerLimit); err == nil && seen.Stray != "" {
		return f, fmt.Errorf("the page moved the focus from %s to %s during the typing, so the remaining keys were held back", p.Ref, seen.Stray)
	}
	return f, nil
}

func (p *performance) enter(ctx context.Context, f field, slowly bool) error {
	t := p.tab
	switch f.Kind {
	case "set":
		return nil
	case "stepped":
		return p.step(ctx)
	case "rich", "code":
		if err := p.selectAll(ctx); err != nil {
			return err
		}
	}
	if p.Text == "" && f.Empty {
		return nil
	}
	// A mask that keeps its own copy of the text learns of a selection only when that is deleted.
	if p.Text == "" || slowly {
		if err := t.press(ctx, "Backspace"); err != nil || p.Text == "" {
			return err
		}
	}
	// Keys would be indented and completed by a code editor, and Enter or Tab may send or leave a field.
	keyed := strings.LastIndexFunc(p.Text, unicode.IsControl) + 1
	if utf8.RuneCountInString(p.Text) > maxKeystrokes {
		_, last := utf8.DecodeLastRuneInString(p.Text)
		keyed = max(keyed, len(p.Text)-last)
	}
	if f.Kind == "code" || f.Kind == "rich" && keyed > 0 {
		if handled, err := ask[bool](ctx, p.control, "paste", args{"text": p.Text}); err != nil || handled {
			return err
		}
		keyed = len(p.Text)
	} else if !f.Listens && !slowly && f.Kind != "rich" {
		keyed = len(p.Text) // Nothing on the page listens for keys.
	}
	if keyed > 0 {
		if err := p.insert(ctx, f, p.Text[:keyed]); err != nil {
			return err
		}
	}
	return p.typeKeys(ctx, p.Text[keyed:], slowly)
}

func (p *performance) insert(ctx context.Context, f field, text string) (err error) {
	if f.Kind != "code" && strings.Count(text, "\n") > maxEnteredLines {
		if text, err = ask[string](ctx, p.control, "prefill", args{"text": text}); err != nil {
			return err
		}
	}
	return p.tab.insert(ctx, text)
}

func (p *performance) typeKeys(ctx context.Context, text string, slowly bool) error {
	var chords []chord
	for _, r := range text {
		chords = append(chords, chordFor(r))
	}
	if !slowly {
		return p.tab.strike(ctx, chords...)
	}
	for _, c := range chords {
		if _, err := call[any](ctx, p.control.document, "nextFrame", nil); err != nil {
			return err
		}
		if err := p.tab.strike(ctx, c); err != nil {
			return err
		}
	}
	return p.settle(ctx)
}

// selectAll uses the shortcut, which editors answer from their own model. They learn of a selection a task later.
func (p *performance) selectAll(ctx context.Context) error {
	if err := p.tab.strike(ctx, selectAll()); err != nil {
		return err
	}
	_, err := call[any](ctx, p.control.document, "nextFrame", nil)
	return err
}

// step moves a slider or a spin button to a number with the arrow keys.
func (p *performance) step(ctx context.Context) error {
	want, err := strconv.ParseFloat(strings.TrimSpace(p.Text), 64)
	if err != nil {
		return fmt.Errorf(`argument "text" must be a number for %s`, p.Ref)
	}
	for distance, n := math.Inf(1), 0; n < maxSteps; n++ {
		seen, err := ask[reading](ctx, p.control, "readField", nil)
		if err != nil {
			return err
		}
		now, _ := strconv.ParseFloat(seen.Value, 64)
		if now == want || math.Abs(want-now) >= distance {
			break
		}
		distance = math.Abs(want - now)
		if err := p.tab.press(ctx, map[bool]string{true: "ArrowUp", false: "ArrowDown"}[want > now]); err != nil {
			return err
		}
	}
	return nil
}

// read returns a field's text. A code editor gives all of it only as a copy of the selection.
func (c control) read(ctx context.Context, code bool) (reading, error) {
	if !code {
		return ask[reading](ctx, c, "readField", nil)
	}
	p := performance{tab: c.frame.tab, control: c}
	if _, err := ask[any](ctx, c, "focusField", nil); err != nil {
		return reading{}, err
	}
	if err := p.selectAll(ctx); err != nil {
		return reading{}, err
	}
	seen, err := ask[reading](ctx, c, "readField", nil)
	if err != nil {
		return seen, err
	}
	return seen, p.tab.press(ctx, "ArrowRight") // A later key must not replace everything.
}

// check reads the field back. It notes what a mask has made of the text, and fails if any of it is lost.
func (p *performance) check(ctx context.Context, f field) error {
	seen, err := p.control.read(ctx, f.Kind == "code")
	if err != nil || f.Kind == "set" && seen.Value != "" && sameSetting(p.Text, seen.Value) {
		return err
	}
	got, hidden := strings.ReplaceAll(seen.Value, "\r\n", "\n"), seen.Password || seen.Concealed || p.Sensitive
	switch fit := compare(p.Text, got, f.Kind, seen.Suggested); {
	case fit == exact:
	case fit == lost || seen.Password:
		return newLostText(p.Ref, p.Text, got, hidden)
	case hidden:
		p.note("The field has formatted the text.")
	default:
		p.note("The field now shows %s.", quoted(got))
	}
	return nil
}

func (p *performance) submit(ctx context.Context) error {
	if _, err := ask[any](ctx, p.control, "focusField", nil); err != nil {
		return halfway(err)
	}
	return p.tab.press(ctx, "Enter")
}
