// Package dev puts the toolbar into an app that knows nothing of it. The toolbar comes through the browser's
// debugging pipe and answers through a binding, so the app is not changed and no port is opened.
package dev

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/toolbar"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
)

// Options say which app gets the toolbar.
type Options struct {
	// URL is where the first tab goes. The toolbar appears on that origin alone.
	URL       string
	Stability bool
	// Pictures keeps a screenshot of each note's element, for feedback_verify.
	Pictures bool
	// Opened is called with the first tab, once the app has answered, and the origin that it has led to.
	Opened func(tab cdp.Session, origin string)
}

// window is the toolbar's server for one browser.
type window struct {
	Options
	book    *notes.Book
	origin  string
	binding string
	// ctx is the window's lifetime, which event handlers have no other way to get.
	ctx      context.Context
	close    context.CancelFunc
	requests sync.WaitGroup
	first    chan cdp.Session

	mu sync.Mutex
	// tabs holds each tab's documents of the app's origin, by their contexts, with each context's unique id.
	tabs map[cdp.Session]map[runtime.ExecutionContextID]string
}

// Run opens the app in a browser that has no tab yet, and serves its toolbars until the last tab closes or the
// context ends. Meanwhile the agents that share the book may visit the app's origin.
func Run(ctx context.Context, conn *cdp.Conn, book *notes.Book, options Options) error {
	w := &window{
		Options: options, book: book, origin: notes.OriginOf(options.URL), binding: "pilothouse" + rand.Text(),
		first: make(chan cdp.Session, 1), tabs: map[cdp.Session]map[runtime.ExecutionContextID]string{},
	}
	w.ctx, w.close = context.WithCancel(ctx)
	defer w.wait()
	tab, err := w.open(conn)
	if err != nil {
		return err
	}
	frames, err := cdp.Call(w.ctx, tab, page.GetFrameTree, cdp.None{})
	landed := w.origin
	if err == nil {
		landed = cmp.Or(notes.OriginOf(frames.FrameTree.Frame.URL), landed)
	}
	failures := make(chan error, 2)
	w.spawn(func() { failures <- book.Lease(w.ctx, w.origin, func() { options.Opened(tab, landed) }) })
	w.spawn(func() { failures <- book.Follow(w.ctx, w.origin, w.announce) })
	select {
	case <-conn.Done():
	case <-w.ctx.Done():
	case err := <-failures:
		if w.ctx.Err() == nil {
			return err
		}
	}
	return nil
}

func (w *window) spawn(work func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ctx.Err() == nil {
		w.requests.Go(work)
	}
}

func (w *window) wait() {
	w.mu.Lock()
	w.close()
	w.mu.Unlock()
	w.requests.Wait()
}

func (w *window) open(conn *cdp.Conn) (tab cdp.Session, err error) {
	root := conn.Session("")
	cdp.On(root, target.AttachedToTarget, func(e *target.EventAttachedToTarget) { w.attach(conn.Session(e.SessionID)) })
	cdp.On(root, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) { w.detach(conn.Session(e.SessionID)) })
	cdp.Send(root, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}}})
	if _, err := cdp.Call(w.ctx, root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"}); err != nil {
		return tab, fmt.Errorf("opening a window: %w", err)
	}
	select {
	case tab = <-w.first:
	case <-conn.Done():
		return tab, cdp.ErrClosed
	case <-w.ctx.Done():
		return tab, w.ctx.Err()
	}
	loaded, err := cdp.Call(w.ctx, tab, page.Navigate, page.NavigateParams{URL: w.URL})
	if err == nil && loaded.ErrorText != "" && loaded.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		err = errors.New(loaded.ErrorText)
	}
	if err != nil {
		return tab, fmt.Errorf("cannot open %s (%w); is its dev server running?", w.URL, err)
	}
	return tab, nil
}

func (w *window) attach(tab cdp.Session) {
	documents := map[runtime.ExecutionContextID]string{}
	locked := func(change func()) {
		w.mu.Lock()
		defer w.mu.Unlock()
		change()
	}
	locked(func() { w.tabs[tab] = documents })
	cdp.On(tab, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) {
		locked(func() {
			if delete(documents, e.Context.ID); e.Context.Origin == w.origin && e.Context.Name == "" {
				documents[e.Context.ID] = e.Context.UniqueID
			}
		})
	})
	cdp.On(tab, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) { locked(func() { clear(documents) }) })
	cdp.On(tab, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		var document string
		// The browser, not the page, says which origin is calling.
		if locked(func() { document = documents[e.ExecutionContextID] }); e.Name == w.binding && document != "" {
			w.spawn(func() { w.serve(tab, document, e.Payload) })
		}
	})
	options, _ := json.Marshal(map[string]any{"origin": w.origin, "binding": w.binding, "stability": w.Stability})
	cdp.Send(tab, page.Enable, page.EnableParams{})
	cdp.Send(tab, runtime.Enable, cdp.None{})
	cdp.Send(tab, runtime.AddBinding, runtime.AddBindingParams{Name: w.binding})
	cdp.Send(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: fmt.Sprintf("{const pilothouseDev=%s;%s}", options, toolbar.Dev),
	})
	cdp.Send(tab, runtime.RunIfWaitingForDebugger, cdp.None{})
	select {
	case w.first <- tab:
	default:
	}
}

func (w *window) detach(tab cdp.Session) {
	tab.Release()
	w.mu.Lock()
	defer w.mu.Unlock()
	if delete(w.tabs, tab); len(w.tabs) == 0 {
		w.close()
	}
}

// tell hands a toolbar the answer to a call, or with no call's number tells it of news.
func tell(tab cdp.Session, document string, id int, answer any) {
	detail, _ := json.Marshal(map[string]any{"id": id, "answer": answer})
	cdp.Send(tab, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf(`dispatchEvent(new CustomEvent("pilothouse:answer",{detail:%s}))`, detail), UniqueContextID: document,
	})
}

func (w *window) announce() error {
	type address struct {
		tab      cdp.Session
		document string
	}
	var all []address
	w.mu.Lock()
	for tab, documents := range w.tabs {
		for _, document := range documents {
			all = append(all, address{tab, document})
		}
	}
	w.mu.Unlock()
	for _, each := range all {
		tell(each.tab, each.document, 0, nil)
	}
	return nil
}

func (w *window) serve(tab cdp.Session, document, payload string) {
	var call struct {
		ID      int
		Request notes.Request
	}
	err := json.Unmarshal([]byte(payload), &call)
	if len(payload) > notes.MaxRequestBytes {
		err = errors.New("the request is too large")
	}
	var answer notes.Answer
	if call.Request.Origin = w.origin; err == nil {
		answer, err = w.book.Sync(w.ctx, call.Request)
	}
	if err != nil {
		tell(tab, document, call.ID, map[string]string{"error": err.Error()})
		return
	}
	tell(tab, document, call.ID, answer)
	for _, it := range call.Request.Items {
		// Only a note that was made a moment ago is still where it says.
		if w.Pictures && it.Type == notes.Note && it.Status == "pending" && it.UpdatedAt == it.CreatedAt && time.Since(time.UnixMilli(it.StatusAt)) < 2*time.Second {
			_ = w.photograph(tab, it) // A note is whole without its picture.
		}
	}
}

func (w *window) photograph(tab cdp.Session, it notes.Item) error {
	history, err := w.book.History(w.ctx, it.ID)
	if err != nil || history.Picture != nil {
		return err
	}
	metrics, err := cdp.Call(w.ctx, tab, page.GetLayoutMetrics, cdp.None{})
	if err != nil {
		return err
	}
	screenshot, err := cdp.Call(w.ctx, tab, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(90))})
	if err != nil {
		return err
	}
	trace := it.Trace()
	if trace.Look == nil {
		return nil
	}
	box := trace.Look.Box
	box.Left, box.Top = box.Left-int(metrics.CSSVisualViewport.PageX), box.Top-int(metrics.CSSVisualViewport.PageY)
	if history.Picture, err = verify.Crop(screenshot.Data, trace.Viewport.Width, box); err != nil {
		return err
	}
	return w.book.SetHistory(w.ctx, it.ID, history)
}
