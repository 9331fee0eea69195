package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

const blank = "about:blank"

// Tabs lists the session's tabs. It starts no browser.
func (s *Session) Tabs(ctx context.Context) ([]state.Tab, error) {
	if s.in == nil || s.in.exited() {
		return nil, nil
	}
	all, err := command(ctx, s.in, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return nil, err
	}
	var tabs []state.Tab
	s.in.update(func() {
		_ = s.dropLostTabs() // The list shows what is gone.
		for _, t := range s.tabs {
			described := t.describe()
			if i := slices.IndexFunc(all.TargetInfos, func(info *target.Info) bool { return info.TargetID == t.target }); i >= 0 {
				described.Title = all.TargetInfos[i].Title
			}
			tabs = append(tabs, described)
		}
	})
	return tabs, nil
}

func errTabLimit() error {
	return fmt.Errorf("%d tabs are open, which is the limit. Close some with browser_tabs", maxTabs)
}

func (s *Session) openTab(ctx context.Context) (t *tab, err error) {
	in := s.in
	if read(in, func() int { return len(s.tabs) }) >= maxTabs {
		return nil, errTabLimit()
	}
	in.update(func() { in.creating++ })
	defer in.update(func() { in.creating-- })
	// Once it is asked for, the tab must find its owner even if the call is cancelled.
	ctx = context.WithoutCancel(ctx)
	created, err := command(ctx, in, target.CreateTarget, read(in, s.newTarget))
	if err != nil {
		return nil, fmt.Errorf("opening a tab: %w", err)
	}
	err = in.wait(ctx, answerLimit, nil, func() (bool, error) {
		if t = in.tabs[created.TargetID]; t != nil {
			s.adopt(t, nil)
			s.current = t
		}
		return t != nil, nil
	})
	if err == nil {
		// A navigation could otherwise commit before the tab has been prepared, unseen.
		_, err = await(ctx, t, t.prepared, navigationLimit)
	}
	return t, err
}

// newTarget keeps one session's tab from going behind another's. A tab that is behind is not drawn, so its
// animations get one frame a second, and a press may miss its cross-site frames.
func (s *Session) newTarget() target.CreateTargetParams {
	params := target.CreateTargetParams{URL: blank, BrowserContextID: s.context}
	for _, t := range s.in.tabs {
		if other := t.owner; other != nil && other != s && other.context == s.context && !other.options.OnlyReads {
			params.Background, params.NewWindow = new(s.options.OnlyReads), new(!s.options.OnlyReads)
		}
	}
	return params
}

// adopt makes a tab the session's. `from` is the tab whose next outcome tells of it.
func (s *Session) adopt(t, from *tab) {
	if len(s.tabs) >= maxTabs {
		t.close(errTabClosed)
		if from != nil {
			from.overTabLimit = true
		}
		return
	}
	t.owner, t.id = s, "t"+strconv.FormatInt(s.browser.lastTab.Add(1), 10)
	s.tabs = append(s.tabs, t)
	if from != nil {
		from.popups = append(from.popups, t)
		t.startAction(false)
	}
}

// expectPopup may come before or after the tab appears, and twice for one tab.
func (t *tab) expectPopup(url string) {
	if !slices.Contains(t.asked, url) {
		t.asked = capped(t.asked, url)
	}
}

// awaitsPage reports a new tab that is still blank. Its first navigation began before we could listen.
func (t *tab) awaitsPage() bool {
	return t.obstacle() == nil && (t.main.loader == "" || t.main.url == blank) && !t.onlyDownloads
}

// dropLostTabs returns why the current tab is gone, if it is. Its opener, or else the latest tab, takes its place.
func (s *Session) dropLostTabs() error {
	s.tabs = slices.DeleteFunc(slices.Clone(s.tabs), func(t *tab) bool { return t.lost != nil })
	was := s.current
	if was == nil || was.lost == nil {
		return nil
	}
	s.current = nil
	if slices.Contains(s.tabs, was.opener) {
		s.current = was.opener
	} else if len(s.tabs) > 0 {
		s.current = s.tabs[len(s.tabs)-1]
	}
	return was.lost
}

func (s *Session) tabCalled(id string) (*tab, error) {
	var found *tab
	if s.in != nil {
		s.in.update(func() {
			_ = s.dropLostTabs() // A tab that is named need not be the current one.
			if i := slices.IndexFunc(s.tabs, func(t *tab) bool { return strings.EqualFold(t.id, id) }); i >= 0 {
				found = s.tabs[i]
			}
		})
	}
	if found == nil {
		return nil, action.Refuse(action.Stale, "there is no tab %q. List the open ones with browser_tabs.", id)
	}
	return found, nil
}

// show makes a tab the current one, and the one that a person watching the window sees.
func (s *Session) show(t *tab) {
	if s.current != t {
		s.current = t
		cdp.Send(t.in.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.target})
	}
}

func refuseUnderDialog(t *tab) error {
	dialog := read(t.in, func() state.Dialog { return *cmp.Or(t.dialog, &state.Dialog{Kind: "dialog"}) })
	return action.Refuse(action.DialogOpen, "the page waits on its %s %q. Answer it with browser_dialog, or close the tab.", dialog.Kind, dialog.Message)
}
