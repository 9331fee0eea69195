package pilothousetest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

const maxRedirects = 20

// document is one load of a page. What is typed or chosen is kept in its elements' attributes.
type document struct {
	*goquery.Document
	id      string
	address *url.URL
	status  int
	refOf   map[*html.Node]string
	byRef   map[string]*goquery.Selection
	focus   *goquery.Selection
}

func blankAddress() *url.URL { return &url.URL{Scheme: "about", Opaque: "blank"} }

func (b *Browser) parse(address *url.URL, status int, body io.Reader) *document {
	parsed, _ := goquery.NewDocumentFromReader(body) // Only a failed read is an error, and this one is from memory.
	b.loads++
	d := &document{
		Document: parsed, id: fmt.Sprint(b.loads), address: address, status: status,
		refOf: map[*html.Node]string{}, byRef: map[string]*goquery.Selection{},
	}
	for _, element := range d.Find("a[href], button, input:not([type=hidden]), select, textarea, [role=button]").EachIter() {
		b.refs++
		ref := fmt.Sprint("e", b.refs)
		d.refOf[element.Get(0)], d.byRef[ref] = ref, element
	}
	return d
}

func (d *document) title() string { return squeeze(d.Find("title").First().Text()) }

func (d *document) resolve(reference string) *url.URL {
	resolved, err := d.address.Parse(reference)
	if err != nil {
		return d.address
	}
	return resolved
}

func (b *Browser) navigate(ctx context.Context, to string, outcome *action.Outcome) error {
	move, inHistory := map[string]int{action.Back: -1, action.Forward: 1, action.Reload: 0}[to]
	if !inHistory {
		return b.visit(ctx, http.MethodGet, to, nil, outcome)
	}
	position := b.position + move
	if position < 0 || position >= len(b.history) {
		return action.Refuse(action.NotAllowed, "there is no page to go %s to", to)
	}
	b.position = position
	return b.load(ctx, http.MethodGet, b.history[position], nil, outcome)
}

func (b *Browser) visit(ctx context.Context, method, address string, form url.Values, outcome *action.Outcome) error {
	if err := b.load(ctx, method, address, form, outcome); err != nil {
		return err
	}
	b.position++
	b.history = append(b.history[:b.position], b.document.address.String())
	return nil
}

func (b *Browser) load(ctx context.Context, method, address string, form url.Values, outcome *action.Outcome) error {
	for range maxRedirects {
		request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(form.Encode()))
		if err != nil {
			return err
		}
		if request.URL.Scheme != "http" && request.URL.Scheme != "https" {
			return action.Refuse(action.NotAllowed, "%q is not an http or https address", address)
		}
		response := b.send(request, outcome)
		location := response.Header().Get("Location")
		if response.Code/100 != 3 || location == "" {
			b.document = b.parse(request.URL, response.Code, response.Body)
			outcome.Navigation = &action.Navigation{URL: request.URL.String(), Status: response.Code, RetryAfter: response.Header().Get("Retry-After")}
			return nil
		}
		next, err := request.URL.Parse(location)
		if err != nil {
			return err
		}
		method, address, form = http.MethodGet, next.String(), nil
	}
	return fmt.Errorf("%s redirects without end", address)
}

func (b *Browser) send(request *http.Request, outcome *action.Outcome) *httptest.ResponseRecorder {
	if request.URL.Path == "" {
		request.URL.Path = "/"
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range b.cookies.Cookies(request.URL) {
		request.AddCookie(cookie)
	}
	response := httptest.NewRecorder()
	b.site.ServeHTTP(response, request)
	b.cookies.SetCookies(request.URL, response.Result().Cookies())

	made := action.Request{Method: request.Method, URL: request.URL.String(), Status: response.Code}
	if made.Writes() || made.Failed() {
		outcome.Requests = append(outcome.Requests, made)
	}
	text := fmt.Sprintf("%s %s %d", made.Method, made.URL, made.Status)
	b.log = append(b.log, state.LogEntry{Kind: "request", Text: text, Problem: made.Failed()})
	return response
}
