package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
)

type option struct {
	ID     int  `json:"id"`
	Chosen bool `json:"chosen"`
}

// listKind says how sure it is that a control is a dropdown.
type listKind string

const (
	nativeList   listKind = "native"
	declaredList listKind = "declared"
	// supposedList may be an ordinary button, so a press on it cannot be counted as nothing done.
	supposedList listKind = "supposed"
)

func (p *performance) choose(ctx context.Context) error {
	kind, err := ask[listKind](ctx, p.control, "listKind", nil)
	if err != nil {
		return err
	}
	if kind == nativeList {
		return p.chooseNative(ctx)
	}
	if len(p.Values) == 0 {
		return action.Refuse(action.NoSuchOption, `argument "values" is empty. Name the option to pick.`)
	}
	for i, value := range p.Values {
		if err := p.chooseCustom(ctx, value, kind); err != nil && i > 0 {
			return fmt.Errorf("picked %q, then %w", p.Values[:i], halfway(err))
		} else if err != nil {
			return err
		}
	}
	return p.closeDropdown(ctx, true)
}

func (p *performance) chooseNative(ctx context.Context) error {
	if p.control.frame != p.tab.main {
		if _, err := p.control.aim(ctx, "aimField", args{}); err != nil {
			return err
		}
	}
	picked, err := ask[[]string](ctx, p.control, "choose", args{"values": append([]string{}, p.Values...)})
	if err != nil {
		return err
	}
	p.verify = func(ctx context.Context) error {
		if now, err := ask[[]string](ctx, p.control, "chosen", nil); err == nil && !slices.Equal(now, picked) && len(now) > 0 {
			return fmt.Errorf("the page put %s back to %q", p.Ref, strings.Join(now, ", "))
		}
		return nil
	}
	return nil
}

// chooseCustom does what a person does: opens the list, narrows it if need be, presses the option, and looks.
func (p *performance) chooseCustom(ctx context.Context, value string, kind listKind) error {
	c := p.control
	if open, err := ask[bool](ctx, c, "isOpen", nil); err != nil {
		return err
	} else if !open {
		if err := p.pressAndSettle(ctx, c); err != nil {
			return err
		}
	}
	found, err := ask[option](ctx, c, "findOption", args{"value": value})
	if action.RefusalReason(err) == action.NoSuchOption {
		found, err = p.searchOption(ctx, value, err)
	}
	if action.RefusalReason(err) == action.NoSuchOption {
		_ = p.closeDropdown(ctx, kind == declaredList) // The refusal is what the agent needs to hear.
		if kind == supposedList {
			return fmt.Errorf("%s does not say that it is a dropdown, and was clicked; then %w", p.Ref, halfway(err))
		}
	}
	if err != nil || found.Chosen {
		return err
	}
	if err := p.pressAndSettle(ctx, control{document: c.document, id: found.ID, ref: fmt.Sprintf("the option %q", value)}); err != nil {
		return err
	}
	if shows, err := ask[bool](ctx, c, "showsChoice", args{"value": value}); err == nil && !shows {
		return fmt.Errorf("the option %q was pressed, but %s does not show it as chosen", value, p.Ref)
	}
	return nil
}

func (p *performance) pressAndSettle(ctx context.Context, c control) error {
	if err := c.press(ctx); err != nil {
		return err
	}
	return p.settle(ctx)
}

// searchOption types into the dropdown's own search field, if opening it has focused one.
func (p *performance) searchOption(ctx context.Context, value string, missing error) (option, error) {
	c := p.control
	if searchable, err := ask[bool](ctx, c, "prepareSearch", nil); err != nil || !searchable || value == "" || strings.ContainsAny(value, "\r\n\t") {
		return option{}, missing
	}
	if err := p.typeKeys(ctx, value, false); err != nil {
		return option{}, err
	}
	if err := p.settle(ctx); err != nil {
		return option{}, err
	}
	found, err := ask[option](ctx, c, "findOption", args{"value": value})
	if action.RefusalReason(err) == action.NoSuchOption {
		if searchable, _ := ask[bool](ctx, c, "prepareSearch", nil); searchable {
			_ = p.tab.press(ctx, "Backspace") // The refusal is what the agent needs to hear.
		}
		return found, missing
	}
	return found, err
}

// closeDropdown closes a list that has stayed open, since many apply their choices only then. Escape comes last,
// because it may also close a dialog around the list.
func (p *performance) closeDropdown(ctx context.Context, mayPress bool) error {
	c := p.control
	ways := []func() error{
		func() error { _, err := ask[any](ctx, c, "blur", nil); return err },
		func() error { return c.press(ctx) },
		func() error { return p.tab.press(ctx, "Escape") },
	}
	if !mayPress {
		ways = slices.Delete(ways, 1, 2)
	}
	for _, way := range ways {
		if open, err := ask[bool](ctx, c, "staysOpen", nil); err != nil || !open {
			return nil //nolint:nilerr // The list has gone with its page.
		}
		if err := way(); err != nil && action.RefusalReason(err) == "" {
			return err
		}
		if err := p.settle(ctx); err != nil {
			return err
		}
	}
	return nil
}
