package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// Filter stands between pages and the network.
type Filter interface {
	// Holds says which requests wait for Judge.
	Holds() Hold
	// Judge returns nil, ErrUnwanted or an *action.Refusal. Calls may overlap.
	Judge(ctx context.Context, r Request) error
	// Failure returns why the browser's proxy could not reach a URL, or nil. It must not wait.
	Failure(url string) error
}

// Hold is a set of requests.
type Hold int

// The sets, from least to most.
const (
	HoldNone Hold = iota
	HoldDocuments
	HoldAll
)

// Request is one that has not been sent yet. Each hop of a redirect is a request of its own.
type Request struct {
	URL, Method string
	Kind        network.ResourceType
	// Page is the address of the document that asks.
	Page string
	// Top is set for the document of a tab.
	Top bool
}

// ErrUnwanted blocks a request without telling the agent, unless the page's own work depends on it.
var ErrUnwanted = errors.New("blocked by an ad list (PILOTHOUSE_ADBLOCK_LISTS)")

const (
	maxVerdicts = 1000
	// maxRefusalNotes bounds what a page that tries many hosts adds to a reply.
	maxRefusalNotes = 3
	refusalNote     = "A request was blocked: "
)

// requestPaused is the few fields of the event that are needed.
type requestPaused struct {
	RequestID fetch.RequestID      `json:"requestId"`
	NetworkID network.RequestID    `json:"networkId"`
	FrameID   protocol.FrameID     `json:"frameId"`
	Kind      network.ResourceType `json:"resourceType"`
	Request   struct {
		URL     string `json:"url"`
		Method  string `json:"method"`
		Headers struct {
			Referer string `json:"Referer"`
		} `json:"headers"`
	} `json:"request"`
}

// filterRequests holds a session's requests for the filter. The browser's own session has those of every tab,
// frame and worker.
func (in *instance) filterRequests(session cdp.Session) {
	filter := in.browser.options.Filter
	if filter == nil || filter.Holds() == HoldNone {
		return
	}
	pattern := &fetch.RequestPattern{URLPattern: "http*"}
	if filter.Holds() == HoldDocuments {
		pattern.ResourceType = network.ResourceTypeDocument
	}
	cdp.On(session, protocol.Event[requestPaused](fetch.RequestPaused), func(e *requestPaused) {
		r := read(in, func() Request { return in.describe(e) })
		in.judging.Go(func() {
			verdict := filter.Judge(context.Background(), r)
			if verdict == nil {
				cdp.Send(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
				return
			}
			in.update(func() { in.block(e, r, verdict) })
			reason := network.ErrorReasonBlockedByClient
			if r.Top {
				reason = network.ErrorReasonAborted // The tab keeps its page, in place of an error page.
			}
			cdp.Send(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: reason})
		})
	})
	cdp.Send(session, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{pattern}})
}

func (in *instance) frameCalled(id protocol.FrameID) *frame {
	for _, t := range in.tabs {
		if f := t.frames[id]; f != nil {
			return f
		}
	}
	return nil
}

func (in *instance) describe(e *requestPaused) Request {
	r := Request{URL: e.Request.URL, Method: e.Request.Method, Kind: e.Kind, Page: e.Request.Headers.Referer}
	f := in.frameCalled(e.FrameID)
	if f != nil && r.Kind == network.ResourceTypeDocument {
		f.coming, r.Top, f = r.URL, f == f.tab.main, f.parent
	}
	for ; f != nil; f = f.parent {
		// A document's first requests can be held before its arrival is announced.
		if address := cmp.Or(f.coming, f.url); strings.HasPrefix(address, "http") {
			r.Page = address
			break
		}
	}
	return r
}

func (in *instance) block(e *requestPaused, r Request, verdict error) {
	if len(in.verdicts) >= maxVerdicts {
		clear(in.verdicts)
	}
	in.verdicts[e.NetworkID] = verdict
	f := in.frameCalled(e.FrameID)
	if f == nil || r.Kind != network.ResourceTypeDocument {
		return
	}
	f.coming = ""
	t := f.tab
	switch {
	case !r.Top:
		t.noteRefusal(verdict)
	case t.opener != nil && t.main.loader == "":
		t.opener.turnedAway = verdict
		t.close(errTabClosed)
	default:
		t.turnedAway = verdict
	}
}

// cause returns what lies behind an error that the filter or the proxy has brought about, or nil.
func (in *instance) cause(id network.RequestID, url, browserError string) error {
	if verdict := in.verdicts[id]; verdict != nil {
		return verdict
	}
	if filter := in.browser.options.Filter; filter != nil && mayBeProxys(browserError) {
		return filter.Failure(url)
	}
	return nil
}

// mayBeProxys reports the errors of a proxy, which can only refuse, hang up or give a faulty answer.
func mayBeProxys(browserError string) bool {
	return slices.Contains([]string{
		"net::ERR_SOCKS_CONNECTION_FAILED", "net::ERR_EMPTY_RESPONSE", "net::ERR_RESPONSE_HEADERS_MULTIPLE_CONTENT_LENGTH", "net::ERR_SSL_PROTOCOL_ERROR",
	}, browserError)
}

// causeOfFailedLoad is cause for a navigation, whose answer can come ahead of the event that says which hop failed.
func (t *tab) causeOfFailedLoad(ctx context.Context, loader protocol.LoaderID, browserError string) error {
	if browserError == "" {
		return nil
	}
	if browserError != "net::ERR_ABORTED" {
		// An error page comes last. Left to arrive during the next load, it would wipe what is known of that one.
		_ = t.until(ctx, answerLimit, func() bool { return t.main.loader == loader })
	}
	return read(t.in, func() error { return t.turnedAway })
}

// failFor ends a request that has a cause of ours.
func (t *tab) failFor(r *request, cause error) {
	r.Error = cause.Error()
	top := r.kind == network.ResourceTypeDocument && r.frame == t.main.id
	refused := action.RefusalReason(cause) != ""
	if refused {
		r.Error = "not allowed"
	}
	switch {
	case top:
		t.turnedAway = cause
	case refused && (r.carriesData() || r.isCode()):
		t.noteRefusal(cause)
	}
	unwanted := errors.Is(cause, ErrUnwanted)
	t.finishRequest(r, !refused && (!unwanted || r.carriesData() && sameHost(r.URL, t.main.url)))
}

func (t *tab) noteRefusal(verdict error) {
	refusal, refused := errors.AsType[*action.Refusal](verdict)
	if refused && len(t.outcome.Notes) < maxRefusalNotes && !slices.Contains(t.outcome.Notes, refusalNote+refusal.Detail) {
		t.outcome.Notes = append(t.outcome.Notes, refusalNote+refusal.Detail)
	}
}

// blockedNavigation is no refusal, since the action itself was performed.
func (p *performance) blockedNavigation() error {
	cause := read(p.tab.in, func() error {
		for _, t := range append([]*tab{p.tab}, p.tab.popups...) {
			if t.turnedAway != nil {
				return t.turnedAway
			}
		}
		return nil
	})
	if refusal, refused := errors.AsType[*action.Refusal](cause); refused {
		return errors.New("the page that this leads to was blocked: " + refusal.Detail)
	}
	return nil
}
