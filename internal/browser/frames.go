package browser

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

type frame struct {
	tab     *tab
	id      protocol.FrameID
	parent  *frame
	session cdp.Session
	url     string
	// coming is the address of the latest document that the filter was asked about.
	coming string
	loader protocol.LoaderID
	// unreachable is set when the frame shows the browser's error page in place of url.
	unreachable bool
	document    *document
	// responses holds the answers to the frame's current and coming loads.
	responses map[protocol.LoaderID]*Response
	// requested is when the page asked for a navigation that the browser has not taken up yet.
	requested  time.Time
	navigating bool
	// owner is the number of the frame's element in its parent's document, or 0 while that is not known.
	owner int
}

// document is one load of a frame, with the probe's world in it.
type document struct {
	frame    *frame
	session  cdp.Session
	name     string
	context  runtime.ExecutionContextID
	uniqueID string
	gone     bool
	// refs maps the probe's numbers to refs.
	refs    map[int]int64
	bundles map[string]bool
	// queries is the world in which queries run, or 0 before the first.
	queries runtime.ExecutionContextID
	// settling is a wait that the action under way has sent ahead. Only that action touches it.
	settling *settling
}

// frame returns the frame with that id, which is made if it is new.
func (t *tab) frame(id, parent protocol.FrameID, session cdp.Session) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{tab: t, id: id, session: session, responses: map[protocol.LoaderID]*Response{}}
		t.frames[id] = f
	}
	if f.parent == nil && parent != "" {
		f.parent = t.frames[parent]
	}
	return f
}

func (t *tab) attachFrame(session cdp.Session, info *target.Info) (detach func()) {
	f := t.frame(protocol.FrameID(info.TargetID), info.ParentFrameID, session)
	f.session = session
	if info.URL == "about:srcdoc" {
		f.arrive() // A sandboxed one moves to its own process without waiting for us.
	}
	t.children = append(t.children, session.ID)
	t.prepare(session)
	return func() {
		t.children = slices.DeleteFunc(slices.Clone(t.children), func(id target.SessionID) bool { return id == session.ID })
		if f.document != nil && f.document.session == session {
			t.dropDocument(f)
		}
	}
}

func (t *tab) followFrames(session cdp.Session) {
	in := t.in
	known := func(id protocol.FrameID, change func(*frame)) {
		if f := t.frames[id]; f != nil {
			change(f)
		}
	}
	on(in, session, page.FrameAttached, func(e *page.EventFrameAttached) { t.frame(e.FrameID, e.ParentFrameID, session) })
	on(in, session, page.FrameDetached, func(e *page.EventFrameDetached) {
		if e.Reason != page.FrameDetachedReasonSwap { // A swapped frame lives on in another process.
			known(e.FrameID, t.dropFrame)
		}
	})
	on(in, session, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		switch {
		case isForAnotherProgram(e.URL):
			t.outcome.Notes = capped(t.outcome.Notes, "The page asked for another program to open "+e.URL+".")
		case e.Disposition == page.ClientNavigationDispositionCurrentTab:
			known(e.FrameID, func(f *frame) { f.requested = time.Now() })
		case e.Disposition != page.ClientNavigationDispositionDownload:
			t.expectPopup(e.URL)
		}
	})
	on(in, session, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		known(e.FrameID, func(f *frame) { f.navigating, f.requested = true, time.Time{} })
	})
	on(in, session, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) { known(e.FrameID, (*frame).arrive) })
	on(in, session, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		known(e.FrameID, func(f *frame) { f.moveWithin(e) })
	})
	on(in, session, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		t.frame(e.Frame.ID, e.Frame.ParentID, session).commit(e.Frame, session)
	})
	on(in, session, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) { t.addDocument(e.Context, session) })
	on(in, session, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		t.dropDocuments(func(d *document) bool { return d.uniqueID == e.ExecutionContextUniqueID })
	})
	on(in, session, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) {
		t.dropDocuments(func(d *document) bool { return d.session == session })
	})
}

// isForAnotherProgram reports an address such as mailto:ada@example.com.
func isForAnotherProgram(address string) bool {
	scheme, _, _ := strings.Cut(address, ":")
	return !slices.Contains([]string{"http", "https", "about", "blob", "data", "javascript", "file", "chrome", "view-source", ""}, scheme)
}

func (f *frame) arrive() { f.navigating, f.requested = false, time.Time{} }

func (f *frame) moveWithin(e *page.EventNavigatedWithinDocument) {
	if f == f.tab.main && f.url != e.URL {
		f.tab.moved = true
	}
	f.url, f.requested = e.URL, time.Time{}
	if !f.tab.loadsDocument(f) {
		f.navigating = false
	}
}

func (f *frame) commit(committed *protocol.Frame, session cdp.Session) {
	f.arrive()
	f.session, f.loader, f.url = session, committed.LoaderID, committed.URL+committed.URLFragment
	if f.unreachable = committed.UnreachableURL != ""; f.unreachable {
		f.url = committed.UnreachableURL
	}
	for loader := range f.responses {
		if loader != f.loader {
			delete(f.responses, loader)
		}
	}
	t := f.tab
	for _, child := range t.frames {
		if child.parent == f {
			t.dropFrame(child)
		}
	}
	t.forgetRequests(f)
	if f == t.main {
		t.loaded, t.standing, t.downloaded, t.pdf = true, nil, nil, parsedPDF{}
	}
}

func (f *frame) navigation() *action.Navigation {
	navigation := &action.Navigation{URL: f.url}
	if response := f.responses[f.loader]; response != nil {
		navigation.Status, navigation.RetryAfter = response.Status, response.Header.Get("Retry-After")
	}
	return navigation
}

func (t *tab) addDocument(context *runtime.ExecutionContextDescription, session cdp.Session) {
	var about struct {
		FrameID protocol.FrameID `json:"frameId"`
	}
	if context.Name != probeWorld || json.Unmarshal(context.AuxData, &about) != nil || t.lost != nil {
		return
	}
	f := t.frame(about.FrameID, "", session)
	t.dropDocument(f)
	f.document = &document{
		frame: f, session: session, context: context.ID, uniqueID: context.UniqueID, refs: map[int]int64{}, bundles: map[string]bool{},
		name: "d" + strconv.FormatInt(t.in.browser.lastDocument.Add(1), 10),
	}
}

func (t *tab) dropDocuments(which func(*document) bool) {
	for _, f := range t.frames {
		if f.document != nil && which(f.document) {
			t.dropDocument(f)
		}
	}
}

func (t *tab) dropDocument(f *frame) {
	if f.document == nil {
		return
	}
	for _, ref := range f.document.refs {
		delete(t.in.refs, ref)
	}
	f.document.gone, f.document = true, nil
}

func (t *tab) dropFrame(f *frame) {
	t.dropDocument(f)
	f.arrive()
	delete(t.frames, f.id)
	t.forgetRequests(f)
	for _, child := range t.frames {
		if child.parent == f {
			t.dropFrame(child)
		}
	}
}
