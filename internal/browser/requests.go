package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

const maxRoutines = 500

// Response is how the server answered the request for a document.
type Response struct {
	// Method is the request's.
	Method string
	Status int
	Header http.Header
}

// traffic is a tab's requests.
type traffic struct {
	requests map[network.RequestID]*request
	// routine holds the requests that the page has made between actions, and whether they failed.
	routine map[string]bool
	// arrivals counts the awaited requests that have finished.
	arrivals int
}

type request struct {
	action.Request
	kind   network.ResourceType
	frame  protocol.FrameID
	loader protocol.LoaderID
	// action is the number of the action during which it started, or 0.
	action int
	// unprompted is set when no action can have caused it.
	unprompted bool
}

func (r *request) routineKey() string {
	address, _, _ := strings.Cut(r.URL, "?")
	return r.Method + " " + address
}

// The few fields that are needed of the busiest events; decoding them whole takes several times as long.
type (
	responseHead struct {
		Status  int               `json:"status"`
		Headers map[string]string `json:"headers"`
	}
	requestSent struct {
		RequestID network.RequestID    `json:"requestId"`
		LoaderID  protocol.LoaderID    `json:"loaderId"`
		FrameID   protocol.FrameID     `json:"frameId"`
		Type      network.ResourceType `json:"type"`
		Request   action.Request       `json:"request"`
		Redirect  *responseHead        `json:"redirectResponse"`
	}
	responseReceived struct {
		RequestID network.RequestID `json:"requestId"`
		Response  responseHead      `json:"response"`
	}
)

func (t *tab) followRequests(session cdp.Session) {
	if t.requests == nil {
		t.requests, t.routine = map[network.RequestID]*request{}, map[string]bool{}
	}
	on(t.in, session, protocol.Event[requestSent](network.RequestWillBeSent), t.startRequest)
	on(t.in, session, protocol.Event[responseReceived](network.ResponseReceived), t.answerRequest)
	on(t.in, session, network.LoadingFinished, func(e *network.EventLoadingFinished) {
		if r := t.requests[e.RequestID]; r != nil && t.awaits(r) {
			t.arrivals++
		}
		delete(t.requests, e.RequestID)
	})
	t.followSockets(session)
	on(t.in, session, network.LoadingFailed, func(e *network.EventLoadingFailed) {
		r := t.requests[e.RequestID]
		delete(t.requests, e.RequestID)
		if r == nil || r.Status != 0 || e.Canceled {
			return
		}
		if cause := t.in.cause(e.RequestID, r.URL, e.ErrorText); cause != nil {
			t.failFor(r, cause)
			return
		}
		r.Error = e.ErrorText
		if e.BlockedReason != "" {
			r.Error = "blocked by " + string(e.BlockedReason)
		}
		t.finishRequest(r, e.BlockedReason == "" || r.kind == network.ResourceTypeFetch || r.kind == network.ResourceTypeXHR)
	})
}

func (t *tab) startRequest(e *requestSent) {
	if earlier := t.requests[e.RequestID]; earlier != nil && e.Redirect != nil {
		earlier.Status = e.Redirect.Status
		t.finishRequest(earlier, true)
	}
	// A request without a loader is for a worker's script, whose end is announced only to the worker.
	if strings.HasPrefix(e.Request.URL, "http") && e.LoaderID != "" {
		t.requests[e.RequestID] = &request{Request: e.Request, kind: e.Type, frame: e.FrameID, loader: e.LoaderID, action: t.acting, unprompted: t.acting == 0 || t.waiting}
	}
}

func (t *tab) answerRequest(e *responseReceived) {
	r := t.requests[e.RequestID]
	if r == nil {
		return
	}
	r.Status = e.Response.Status
	if f := t.frames[r.frame]; f != nil && r.kind == network.ResourceTypeDocument {
		response := &Response{Method: r.Method, Status: r.Status, Header: http.Header{}}
		for name, value := range e.Response.Headers {
			response.Header.Set(name, value)
		}
		f.responses[r.loader] = response
		t.expectsDownload = t.expectsDownload || len(t.downloads) == 0 && strings.HasPrefix(response.Header.Get("Content-Disposition"), "attachment")
	}
	t.finishRequest(r, true)
}

// finishRequest logs a request and, if it is news, makes it evidence.
func (t *tab) finishRequest(r *request, notable bool) {
	ending := r.Error
	if ending == "" {
		ending = fmt.Sprint(r.Status)
	}
	if r.Failed() || r.carriesData() {
		t.addLog(state.LogEntry{Kind: "request", Text: fmt.Sprintf("%s %s %s", r.Method, r.URL, ending), Problem: r.Failed()})
	}
	failedBefore, routine := t.routine[r.routineKey()]
	if r.unprompted && len(t.routine) < maxRoutines && r.kind != network.ResourceTypeDocument {
		t.routine[r.routineKey()] = r.Failed()
	}
	switch {
	case r.action == 0:
	case r.Failed():
		if notable && !failedBefore && t.matters(r) {
			t.outcome.Requests = capped(t.outcome.Requests, r.Request)
		}
	case r.Writes() && r.carriesData() && !routine:
		t.outcome.Requests = capped(t.outcome.Requests, r.Request)
	}
}

func (r *request) carriesData() bool {
	return r.kind == network.ResourceTypeDocument || r.kind == network.ResourceTypeFetch || r.kind == network.ResourceTypeXHR
}

func (r *request) isCode() bool {
	return r.kind == network.ResourceTypeScript || r.kind == network.ResourceTypeStylesheet
}

// matters leaves out pictures and, while a page loads, what it asks of other hosts: mostly ads and trackers.
func (t *tab) matters(r *request) bool {
	if t.loaded && r.frame != t.main.id || t.loaded && r.kind != network.ResourceTypeDocument {
		return (r.carriesData() || r.isCode()) && sameHost(r.URL, t.main.url)
	}
	return r.carriesData() || r.isCode() || r.kind == network.ResourceTypePing
}

func sameHost(a, b string) bool {
	first, err := url.Parse(a)
	if err != nil {
		return false
	}
	second, err := url.Parse(b)
	return err == nil && first.Hostname() == second.Hostname()
}

// awaits reports the code and the frames that the action has asked for. The probe sees neither.
func (t *tab) awaits(r *request) bool {
	framed := r.kind == network.ResourceTypeDocument && r.frame != t.main.id && r.Status == 0 && !t.loaded
	return r.action == t.acting && (framed || r.isCode() && t.matters(r))
}

func (t *tab) loading() (urls []string) {
	for _, r := range t.requests {
		if t.awaits(r) {
			urls = append(urls, r.Method+" "+r.URL)
		}
	}
	return urls
}

func (t *tab) unansweredWrites() (writes []action.Request) {
	for _, r := range t.requests {
		if _, routine := t.routine[r.routineKey()]; r.action == t.acting && r.Status == 0 && r.Writes() && r.carriesData() && !routine {
			writes = capped(writes, r.Request)
		}
	}
	return writes
}

// UnansweredWrites returns the URLs of the writes that any tab has sent and had no answer to.
func (b *Browser) UnansweredWrites() (urls []string) {
	b.mu.Lock()
	in := b.running
	b.mu.Unlock()
	if in == nil {
		return nil
	}
	return read(in, func() []string {
		for _, t := range in.tabs {
			for _, r := range t.requests {
				if r.Status == 0 && r.Writes() {
					urls = append(urls, r.URL)
				}
			}
		}
		return urls
	})
}

func (t *tab) loadsDocument(f *frame) bool {
	for _, r := range t.requests {
		if r.frame == f.id && r.kind == network.ResourceTypeDocument && r.loader != f.loader {
			return true
		}
	}
	return false
}

// forgetRequests drops the requests of a frame's earlier documents, whose ends are never announced.
func (t *tab) forgetRequests(f *frame) {
	for id, r := range t.requests {
		if r.frame != f.id || r.loader == f.loader && t.frames[f.id] == f {
			continue
		}
		delete(t.requests, id)
		if r.action != 0 && r.Status == 0 && r.Writes() && r.carriesData() {
			t.outcome.Requests = capped(t.outcome.Requests, r.Request)
		}
	}
	if f == t.main {
		clear(t.routine)
	}
}
