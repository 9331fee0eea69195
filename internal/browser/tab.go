package browser

import (
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	viewportWidth, viewportHeight = 1280, 720
	// maxTabs stops a page that opens tabs without end.
	maxTabs = 100
)

// What can come between a command and its answer.
var (
	errDialog    = errors.New("a dialog is open")
	errTabClosed = errors.New("the tab has closed. List the others with browser_tabs")
	errCrashed   = errors.New("the tab has crashed, and is closed. Open the page again with browser_navigate")
	errFrozen    = errors.New("the page is frozen")
)

type tab struct {
	in       *instance
	id       string
	target   target.ID
	session  cdp.Session
	main     *frame
	prepared cdp.Pending[cdp.None]

	owner    *Session
	opener   *tab
	frames   map[protocol.FrameID]*frame
	children []target.SessionID
	dialog   *state.Dialog
	// dialogURL is the address of the frame that opened the dialog.
	dialogURL string
	// lost says why the tab can no longer be used.
	lost error
	// asked holds the addresses of the tabs that the page has asked for during this action.
	asked []string
	// onlyDownloads is set on a new tab whose address has turned out to be a file.
	onlyDownloads bool
	chooser       *fileChooser
	dragged       *input.DragData
	// downloaded is the file that the latest action brought in place of a page.
	downloaded *download
	// openedFile is set when that action was to open an address, which leaves the page before in the tab.
	openedFile bool
	pdf        parsedPDF

	evidence
	traffic
	log []state.LogEntry
}

func (in *instance) attachTab(session cdp.Session, info *target.Info) (detach func()) {
	t := &tab{in: in, target: info.TargetID, session: session, opener: in.tabs[info.OpenerID], frames: map[protocol.FrameID]*frame{}}
	t.main = t.frame(protocol.FrameID(info.TargetID), "", session)
	t.main.url = info.URL
	in.tabs[t.target] = t
	switch {
	case t.opener != nil && t.opener.owner != nil:
		t.opener.owner.adopt(t, t.opener)
	case in.creating == 0 && in.lastActive != nil:
		in.lastActive.adopt(t, in.lastActive.current)
	}

	if in.headless {
		cdp.Send(session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: viewportWidth, Height: viewportHeight, ScreenWidth: viewportWidth, ScreenHeight: viewportHeight, DeviceScaleFactor: 1,
		})
	}
	// Without it, input to a tab in the background takes seconds.
	cdp.Send(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	on(in, session, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) { t.close(errCrashed) })
	on(in, session, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) {
		t.dialog = &state.Dialog{Kind: string(e.Type), Message: e.Message, Default: e.DefaultPrompt}
		if t.dialogURL = e.URL; t.dialog.Kind == "beforeunload" {
			t.dialog.Message = "Leave this page? Changes may not be saved." // The browser words it, and does not tell us how.
		}
	})
	on(in, session, page.JavascriptDialogClosed, func(*page.EventJavascriptDialogClosed) { t.dialog = nil })
	t.followDrags()
	t.prepared = t.prepare(session)
	return func() {
		t.retire(errTabClosed)
		delete(in.tabs, t.target)
		for _, child := range t.children {
			in.release(child)
		}
	}
}

// prepare readies the session of a tab or of a cross-site frame, and lets it run.
func (t *tab) prepare(session cdp.Session) cdp.Pending[cdp.None] {
	t.followFrames(session)
	t.followRequests(session)
	t.followConsole(session)
	t.followChoosers(session)
	on(t.in, session, page.WindowOpen, func(e *page.EventWindowOpen) { t.expectPopup(e.URL) })
	cdp.Send(session, page.Enable, page.EnableParams{})
	cdp.Send(session, runtime.Enable, cdp.None{})
	// Bodies are not read back, so the browser need not keep them.
	cdp.Send(session, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0)), MaxPostDataSize: new(int64(1))})
	installProbe(session)
	if t.in.process.Attached() {
		t.in.filterRequests(session) // The browser's session would hold up the user's own tabs too.
	}
	t.in.followTargets(session, "iframe", t.attachFrame)
	return cdp.Send(session, runtime.RunIfWaitingForDebugger, cdp.None{})
}

func (t *tab) retire(why error) {
	if t.lost == nil {
		t.lost = why
		t.dropFrame(t.main)
	}
}

func (t *tab) close(why error) {
	t.retire(why)
	if t.dialog != nil {
		// The whole browser exits when a tab is closed under a cross-site frame's dialog.
		cdp.Send(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
	}
	cdp.Send(t.in.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
}

func (t *tab) describe() state.Tab {
	return state.Tab{ID: t.id, URL: t.main.url, Current: t.owner != nil && t.owner.current == t}
}

func (t *tab) obstacle() error {
	if t.lost == nil && t.dialog != nil {
		return errDialog
	}
	return t.lost
}

// until waits for a condition, which is checked with the lock held, unless the tab is lost or a dialog opens.
func (t *tab) until(ctx context.Context, limit time.Duration, holds func() bool) error {
	return t.in.wait(ctx, limit, nil, func() (bool, error) { return holds(), t.obstacle() })
}
