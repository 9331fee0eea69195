// Package cookies rejects cookie banners. It looks for them in the observations that are made anyway, so a page
// without one costs nothing more.
package cookies

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/state"
)

//go:generate npx esbuild ../../../web/cookies/banner.ts --bundle --minify --log-level=warning --outfile=banner.bundle.js
//go:generate npx esbuild ../../../web/cookies/rules.ts --bundle --minify --log-level=warning --global-name=rules "--banner:js=/*! Holds @duckduckgo/autoconsent, under the MPL-2.0: https://github.com/duckduckgo/autoconsent */" --outfile=rules.bundle.js

var (
	//go:embed banner.bundle.js
	bannerSource string
	//go:embed rules.bundle.js
	rulesSource string
)

const (
	rulesLimit = 3 * time.Second
	// maxButtons bounds the work on a page that has "Reject" in every row. Banners come first or last.
	maxButtons = 8
	rejected   = "A cookie banner was rejected."
)

// Session is a browser session whose cookie banners are rejected before the agent sees them.
type Session struct {
	*browser.Session
	// tried is the latest document whose banner has had its one try.
	tried string
	// busy is the latest document that the agent has worked in. There it may have opened the cookie settings itself,
	// and a click of ours would close its menus and move its focus.
	busy string
}

// Perform also clears a banner that has come up since the last look and is in the action's way.
func (s *Session) Perform(ctx context.Context, a action.Action, view state.View) (action.Outcome, error) {
	outcome, err := s.Session.Perform(ctx, a, view)
	if action.RefusalReason(err) == action.Obscured {
		screen := state.View{Scope: state.Screen}
		if page, unseen := s.Session.Observe(ctx, screen); unseen == nil && s.reject(ctx, &page, screen) {
			outcome, err = s.Session.Perform(ctx, a, view)
			outcome.Notes = append(outcome.Notes, rejected)
		}
	}
	onlyLooks := slices.Contains([]action.Kind{action.Wait, action.Scroll, action.SwitchTab, action.CloseTab}, a.Kind)
	if !onlyLooks && (outcome.Navigation == nil || outcome.Navigation.Status == 0) && outcome.NewTabs == nil && outcome.Page.Document != "" {
		s.busy = outcome.Page.Document
	}
	if url := outcome.Page.URL; err == nil && outcome.Page.Document != s.busy && s.reject(ctx, &outcome.Page, view) {
		outcome.Notes, outcome.Changed = append(outcome.Notes, rejected), true
		if outcome.Page.URL != url {
			outcome.Navigation = &action.Navigation{URL: outcome.Page.URL, Status: outcome.Page.Status}
		}
	}
	return outcome, err
}

// Observe catches a banner that came up after its page had settled.
func (s *Session) Observe(ctx context.Context, view state.View) (state.Page, error) {
	page, err := s.Session.Observe(ctx, view)
	if err == nil && page.Document != s.busy {
		s.reject(ctx, &page, view)
	}
	return page, err
}

// reject reports whether the page had a banner that is now gone, and keeps the page current. A banner that cannot be
// rejected is left for the agent to see, so nothing here is an error.
func (s *Session) reject(ctx context.Context, page *state.Page, view state.View) bool {
	if page.Document == s.tried {
		return false
	}
	buttons := answerButtons(*page)
	button := s.firstInBanner(ctx, slices.Concat(buttons[rejects], buttons[accepts]))
	if button == nil {
		return false
	}
	s.tried = page.Document
	next := action.Action{Kind: action.Click, Ref: button.Ref}
	if answerOf(button.Name) != rejects {
		if known, _ := s.RunInPage(ctx, button.Ref, rulesScript(buttons[accepts])); string(known) == "false" {
			return false
		}
		next = action.Action{Kind: action.Wait}
	}
	outcome, _ := s.Session.Perform(ctx, next, view)
	if outcome.Page.URL == "" {
		return false
	}
	*page = outcome.Page
	return !slices.ContainsFunc(slices.Collect(page.Controls()), func(c *state.Control) bool { return c.Ref == button.Ref })
}

// answerButtons finds the controls that say yes or no, on a page that speaks of cookies.
func answerButtons(page state.Page) map[answer][]*state.Control {
	buttons := map[answer][]*state.Control{}
	for c := range page.Controls() {
		if a := answerOf(c.Name); a != neither && isButton(c) {
			buttons[a] = append(buttons[a], c)
		}
	}
	if len(buttons) == 0 || !slices.ContainsFunc(page.Lines, func(line state.Line) bool { return mentionsCookies().MatchString(line.Text()) }) {
		return nil
	}
	for a, all := range buttons {
		if len(all) > maxButtons {
			buttons[a] = slices.Concat(all[:maxButtons/2], all[len(all)-maxButtons/2:])
		}
	}
	return buttons
}

func isButton(c *state.Control) bool {
	return !c.Is("disabled") && slices.Contains([]string{"button", "a", "link", "submit", "div", "span", "p"}, c.Role)
}

func (s *Session) firstInBanner(ctx context.Context, buttons []*state.Control) *state.Control {
	for _, button := range buttons {
		var text string
		raw, err := s.CallOn(ctx, button.Ref, browser.Bundle{Name: "cookies", Source: bannerSource}, "bannerText")
		if err == nil && json.Unmarshal(raw, &text) == nil && announcesCookies(text) {
			return button
		}
	}
	return nil
}

func rulesScript(accepting []*state.Control) string {
	var labels []string
	for _, button := range accepting {
		labels = append(labels, strings.ToLower(button.Name))
	}
	options, _ := json.Marshal(map[string]any{"accepting": labels, "limitMs": rulesLimit.Milliseconds()})
	return fmt.Sprintf("(() => {%s\nreturn rules.optOut(%s)})()", rulesSource, options)
}
