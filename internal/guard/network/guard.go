package network

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/proxy"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Guard refuses to visit or act on a host that is not allowed. The proxy and the filter stop what pages do by
// themselves; this refuses before the tab has left its page.
func (n *Network) Guard(ctx context.Context, browser adapter.Adapter, s *step.Step, next step.Perform) error {
	if err := n.admit(ctx, s); err != nil {
		return err
	}
	err := next(ctx, s)
	page := s.Outcome.Page
	refusal, refused := errors.AsType[*action.Refusal](n.stay(page.URL))
	if !refused || len(page.Lines) == 0 {
		return err
	}
	// A service worker or a prefetch can answer a navigation with no request to judge.
	_, closing := browser.Perform(ctx, action.Action{Kind: action.CloseTab, Tab: page.Tab}, state.View{Scope: state.Screen})
	s.Outcome = action.Outcome{ClosedTab: page.Tab, Changed: true}
	return errors.Join(fmt.Errorf("the tab reached a page that is not allowed, and was closed: %s", refusal.Detail), closing)
}

// ListGuard applies the lists of allowed hosts to an adapter that makes its own connections, and looks nothing up.
func ListGuard(settings config.Settings) step.Guard {
	settings.AllowPrivate = true
	return NewOn(settings, func(policy *hosts.Policy) *proxy.Dialer {
		return &proxy.Dialer{Policy: policy, Resolve: func(context.Context, string) ([]netip.Addr, error) { return nil, nil }}
	}).Guard
}

func (n *Network) admit(ctx context.Context, s *step.Step) error {
	switch a := s.Action; a.Kind {
	case action.SwitchTab, action.CloseTab:
		return nil
	case action.Navigate, action.OpenTab:
		if a.URL == action.Back || a.URL == action.Forward || a.URL == action.Reload {
			return nil
		}
		if err := n.Policy.Visit(a.URL); err != nil {
			return err
		}
		return n.refusal(ctx, a.URL)
	}
	// A person at the window can open a file, or the browser's own settings.
	if scheme, _, _ := strings.Cut(s.Target.PageURL, ":"); !slices.Contains([]string{"", "http", "https", "about", "blob"}, scheme) {
		return action.Refuse(action.NotAllowed, "this tab shows a %s: page. Only http and https pages can be acted on.", scheme)
	}
	if err := n.stay(s.Target.PageURL); err != nil {
		return err
	}
	return n.stay(s.Target.FrameURL)
}

// stay judges a document that is open. One with no host, such as about:srcdoc, was made by the page around it.
func (n *Network) stay(url string) error {
	if _, err := hosts.FromURL(url); err == nil {
		return n.Policy.Visit(url)
	}
	return nil
}
