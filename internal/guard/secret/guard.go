package secret

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

// Guard puts secrets in place of their names. It must be the last guard that may ask the user, so that a code is
// fresh when it is typed.
func (v *Vault) Guard(ctx context.Context, browser adapter.Adapter, s *step.Step, next step.Perform) error {
	if err := v.check(ctx, browser, s.Action); err != nil {
		return err
	}
	if s.Action.Kind != action.Type && s.Action.Kind != action.Answer {
		return next(ctx, s)
	}
	placeholders, err := v.placeholders(s.Action, s.Target.Control)
	if err != nil {
		return err
	}
	if len(placeholders) == 0 {
		return next(ctx, s)
	}
	return v.typeSecrets(ctx, browser, s, placeholders, next)
}

// check refuses the ways in which a secret that is on a page could be lost or carried off.
func (v *Vault) check(ctx context.Context, browser adapter.Adapter, a action.Action) error {
	switch {
	case a.Kind != action.Wait && v.masker.Marked(a.Text+" "+a.URL):
		return action.Refuse(action.NotAllowed, "[secret:name] only marks where a secret was hidden from you. "+
			"To type one, write {{name}}; to open an address that holds one, click its link.")
	case v.masker != nil && a.Kind == action.Press && copies(a.Key):
		reach, err := step.Reach(ctx, browser, true)
		if err == nil && (reach.Password || slices.ContainsFunc(reach.Texts, v.masker.Holds)) {
			return action.Refuse(action.NotAllowed, "this page holds a secret, which must not reach the clipboard")
		}
		return err
	case v.masker != nil && a.Kind == action.Wait && a.Text != "":
		text, err := browser.Text(ctx, "")
		if err == nil && v.masker.Holds(text) {
			return action.Refuse(action.NotAllowed, "this page shows a secret, which waits for text could spell out. Wait for some seconds instead.")
		}
		return err
	}
	return nil
}

func copies(key string) bool {
	key = strings.ToLower(key)
	last := strings.TrimPrefix(strings.TrimSpace(key[strings.LastIndexByte(key, '+')+1:]), "key")
	withCommand := slices.ContainsFunc([]string{"control", "ctrl", "meta", "cmd", "command"}, func(m string) bool { return strings.Contains(key, m) })
	return withCommand && (last == "c" || last == "x" || last == "insert") || strings.Contains(key, "shift") && strings.HasPrefix(last, "del")
}

func (v *Vault) typeSecrets(ctx context.Context, browser adapter.Adapter, s *step.Step, placeholders []placeholder, next step.Perform) (err error) {
	host, err := hosts.FromURL(s.Target.FrameURL)
	if err != nil {
		return action.Refuse(action.NotAllowed, "a secret is typed only on a site, and this field's frame (%.80s) is on none", s.Target.FrameURL)
	}
	performed := false
	for _, p := range placeholders {
		if err := v.admit(ctx, browser, s, p.secret, host); err != nil {
			return err
		}
		defer func() {
			if !performed {
				v.unbind(p.secret, host)
			}
		}()
	}
	asked := s.Action
	defer func() { s.Action = asked }()
	if s.Action.Text, err = v.expand(asked.Text, placeholders); err != nil {
		return err
	}
	s.Action.Sensitive, s.Action.Literal = true, nil
	err = next(ctx, s)
	performed = action.RefusalReason(err) == ""
	return err
}

func (v *Vault) admit(ctx context.Context, browser adapter.Adapter, s *step.Step, typed *secret, host hosts.Host) error {
	if v.bind(typed, host, false) {
		return nil
	}
	if len(typed.allowed) > 0 {
		return action.Refuse(action.NotAllowed, "{{%s}} may be typed only on %s, and this field is on %s. "+
			"Only the user can add a host to its allowedHosts in PILOTHOUSE_SECRETS.", typed.name, typed.allowed, host)
	}
	sites := strings.Join(v.sitesOf(typed), ", ")
	origin := host.String()
	if strings.HasPrefix(s.Target.FrameURL, "http:") {
		origin += " (not encrypted)"
	}
	yes, err := ask.User(ctx, ask.Question{
		Kind: ask.Secret, URL: s.Target.FrameURL, Subject: typed.name, Label: "Allow it on this site",
		Message: fmt.Sprintf("The agent wants to type your secret %q on %s. So far it was typed only on %s.", typed.name, origin, sites),
	})
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case err != nil:
		return action.Refuse(action.NeedsConfirmation, "{{%s}} belongs to %s. Typing it on %s needs the user to confirm, and %v. "+
			"The user can type it in the browser's window, or list its allowedHosts in PILOTHOUSE_SECRETS.", typed.name, sites, host, err)
	case !yes:
		return action.Refuse(action.Declined, "the user declined to have {{%s}} typed on %s", typed.name, host)
	}
	now, err := browser.Inspect(ctx, s.Action)
	if err != nil {
		return err
	}
	if now.FrameURL != s.Target.FrameURL {
		return action.Refuse(action.Stale, "the page moved on while the user was asked; look at it again")
	}
	v.bind(typed, host, true)
	return nil
}
