package browser

import (
	"context"
	"slices"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// followOwnTabs is the set-up of the user's own Chrome. Their tabs are let go of unasked, so they are never read,
// and a frozen one holds nothing up.
func (in *instance) followOwnTabs(ctx context.Context) error {
	cdp.Send(in.root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDefault, EventsEnabled: new(true),
	})
	in.followTargets(in.root, "page", func(session cdp.Session, info *target.Info) func() {
		if opening := in.creating > 0 && slices.Contains([]string{"", blank}, info.URL); opening || in.tabs[info.OpenerID] != nil {
			return in.attachTab(session, info)
		}
		cdp.Send(session, runtime.RunIfWaitingForDebugger, cdp.None{})
		cdp.Send(in.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: session.ID})
		return func() {}
	})
	// The tabs that were there already have all been announced when this is answered.
	_, err := command(ctx, in, cdpbrowser.GetVersion, cdp.None{})
	return err
}

// leaveAttached closes our tabs in a browser that goes on running.
func (in *instance) leaveAttached() {
	if !in.process.Attached() {
		return
	}
	in.update(func() {
		for _, t := range in.tabs {
			if t.id != "" {
				t.close(errTabClosed)
			}
		}
	})
	_, _ = command(context.Background(), in, cdpbrowser.GetVersion, cdp.None{}) // Once answered, the commands before have arrived.
}

func (p *performance) noteCaveat() {
	if in := p.tab.in; in.caveat != "" && p.session.warned != in {
		p.session.warned = in
		p.note("%s", in.caveat)
	}
}
