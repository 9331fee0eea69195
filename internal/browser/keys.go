package browser

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// The bits of Input.dispatchKeyEvent's modifiers.
const (
	alt int64 = 1 << iota
	ctrl
	meta
	shift
)

var (
	modifierBits = map[string]int64{"alt": alt, "option": alt, "control": ctrl, "ctrl": ctrl, "meta": meta, "cmd": meta, "command": meta, "shift": shift}
	keyAliases   = map[string]string{
		"esc": "escape", "return": "enter", "del": "delete", "up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright", "spacebar": "space",
	}
	// On macOS it is the system, not the browser, that turns these shortcuts into edits.
	macEdits = map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo"}
)

// chord is a key with the modifiers held down for it.
type chord struct {
	key       kb.Key
	modifiers int64
}

func parseChord(text string) (chord, error) {
	var c chord
	name := text
	for {
		modifier, rest, found := strings.Cut(name, "+")
		bit := modifierBits[strings.ToLower(strings.TrimSpace(modifier))]
		if !found || bit == 0 {
			break
		}
		c.modifiers, name = c.modifiers|bit, rest
	}
	if trimmed := strings.TrimSpace(name); trimmed != "" {
		name = trimmed
	}
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		if c.modifiers&shift != 0 {
			r, _ = utf8.DecodeRuneInString(strings.ToUpper(name))
		} else if c.modifiers != 0 {
			r, _ = utf8.DecodeRuneInString(strings.ToLower(name)) // "Control+A" means the key, not the capital.
		}
		typed := chordFor(r)
		return chord{key: typed.key, modifiers: c.modifiers | typed.modifiers}, nil
	}
	name = strings.ToLower(name)
	if alias, ok := keyAliases[name]; ok {
		name = alias
	}
	for _, key := range kb.Keys {
		if strings.ToLower(key.Key) == name || strings.ToLower(key.Code) == name && !key.Shift {
			c.key = *key
			return c, nil
		}
	}
	return c, fmt.Errorf(`argument "key" must be one key, such as "Enter", "Escape", "Space", "ArrowDown", "a" or "Control+a", not %q`, text)
}

// chordFor returns the keystroke that types a character.
func chordFor(r rune) chord {
	if r == '\n' {
		r = '\r'
	}
	// Beyond ASCII, the table uses code points as names for function keys.
	key := kb.Keys[r]
	if key == nil || r >= utf8.RuneSelf {
		return chord{key: kb.Key{Key: string(r), Text: string(r), Unmodified: string(r)}}
	}
	if key.Shift {
		return chord{key: *key, modifiers: shift}
	}
	return chord{key: *key}
}

func selectAll() chord {
	c := chordFor('a')
	if c.modifiers = ctrl; runtime.GOOS == "darwin" {
		c.modifiers = meta
	}
	return c
}

func (c chord) events() (down, up input.DispatchKeyEventParams) {
	up = input.DispatchKeyEventParams{Type: kb.KeyUp, Key: c.key.Key, Code: c.key.Code, WindowsVirtualKeyCode: c.key.Windows, Modifiers: c.modifiers}
	down = up
	down.Type = input.DispatchKeyEventTypeRawKeyDown
	if c.key.Text != "" && c.modifiers&^shift == 0 {
		down.Type, down.Text, down.UnmodifiedText = kb.KeyDown, c.key.Text, c.key.Unmodified
	}
	if edit := macEdits[c.key.Code]; edit != "" && runtime.GOOS == "darwin" && (c.modifiers == meta || c.modifiers == ctrl) {
		down.Commands = []string{edit}
	}
	return down, up
}

// strike sends the keystrokes together, and waits until the page has handled them all.
func (t *tab) strike(ctx context.Context, chords ...chord) error {
	var pending []cdp.Pending[cdp.None]
	for _, c := range chords {
		down, up := c.events()
		pending = append(pending, cdp.Send(t.session, input.DispatchKeyEvent, down), cdp.Send(t.session, input.DispatchKeyEvent, up))
	}
	return t.awaitInput(ctx, pending)
}

func (t *tab) press(ctx context.Context, key string) error {
	c, err := parseChord(key)
	if err != nil {
		return err
	}
	return t.strike(ctx, c)
}

// insert enters text at once, as an input method does.
func (t *tab) insert(ctx context.Context, text string) error {
	return t.awaitInput(ctx, []cdp.Pending[cdp.None]{cdp.Send(t.session, input.InsertText, input.InsertTextParams{Text: text})})
}
