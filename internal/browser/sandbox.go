package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// restingPath is an empty page that never reaches the site. From it, an origin's storage can be read and written
// while none of its scripts run.
const restingPath = "/.pilothouse-resting"

// Storage is what makes a browser signed in: its cookies, and one origin's local and session storage.
type Storage struct {
	cookies []*network.CookieParam
	origin  string
	// items is keyed by whether they are local.
	items map[bool][]domstorage.Item
}

// Sandbox is a session for one job after another, none of which sees what another has left. Wiping a tab costs a
// fraction of a new browser context, so that is done wherever it is certain to be as good.
type Sandbox struct {
	*Session
	// tab is the one that the job began in, and origin the only one that it is expected to visit.
	tab    *tab
	origin string
	// strayed is set once the job may have left something elsewhere. The instance's lock guards it.
	strayed bool
}

// sandboxKey marks the context of a call that may start the browser for sandboxes.
type sandboxKey struct{}

// NewSandbox returns a Sandbox that is ready once it has been Reset.
func (b *Browser) NewSandbox() *Sandbox {
	return &Sandbox{Session: b.NewSession(SessionOptions{Isolated: true})}
}

// ProfileStorage reads the storage of the browser's profile.
func (b *Browser) ProfileStorage(ctx context.Context, origin string) (Storage, error) {
	s := &Sandbox{Session: b.NewSession(SessionOptions{})}
	defer s.Close()
	if err := s.open(ctx, origin); err != nil {
		return Storage{}, err
	}
	if err := s.rest(ctx, origin); err != nil {
		return Storage{}, err
	}
	return s.Storage(ctx)
}

// Reset leaves one tab with no page, no history, and no storage but that given.
func (s *Sandbox) Reset(ctx context.Context, origin string, with Storage) error {
	if !s.canBeWiped(origin) || s.wipe(ctx) != nil {
		_ = s.Close() // It fails only to remove the profile of a browser that has ended.
		if err := s.open(ctx, origin); err != nil {
			return err
		}
	}
	if len(with.items[true])+len(with.items[false]) > 0 {
		if err := s.rest(ctx, with.origin); err != nil {
			return err
		}
	}
	var sent []cdp.Pending[cdp.None]
	for local, items := range with.items {
		for _, item := range items {
			sent = append(sent, cdp.Send(s.tab.session, domstorage.SetDOMStorageItem,
				domstorage.SetDOMStorageItemParams{StorageID: storageOf(with.origin, local), Key: item[0], Value: item[1]}))
		}
	}
	if len(with.cookies) > 0 {
		sent = append(sent, cdp.Send(s.in.root, storage.SetCookies, storage.SetCookiesParams{Cookies: with.cookies, BrowserContextID: s.context}))
	}
	return s.awaitAll(ctx, sent...)
}

// Lost reports whether the browser or the job's tab has died since Reset.
func (s *Sandbox) Lost() bool {
	return s.tab != nil && (s.tab.in.exited() || errors.Is(read(s.tab.in, func() error { return s.tab.lost }), errCrashed))
}

func (s *Sandbox) canBeWiped(origin string) bool {
	return s.in != nil && s.tab != nil && s.origin == origin && !s.in.exited() && read(s.in, func() bool {
		return !s.strayed && len(s.tabs) == 1 && s.tabs[0] == s.tab && s.tab.obstacle() == nil
	})
}

func (s *Sandbox) open(ctx context.Context, origin string) error {
	s.tab = nil
	t, err := s.currentTab(context.WithValue(ctx, sandboxKey{}, true))
	if err != nil {
		return err
	}
	t.in.update(func() { s.tab, s.origin, s.strayed = t, origin, false })
	stray := func() { s.strayed = s.strayed || s.tab == t }
	on(t.in, t.session, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		if !strings.HasPrefix(e.Frame.URL, origin+"/") && !strings.HasPrefix(e.Frame.URL, "about:") {
			stray()
		}
	})
	on(t.in, t.session, target.AttachedToTarget, func(*target.EventAttachedToTarget) { stray() })
	on(t.in, t.session, page.WindowOpen, func(*page.EventWindowOpen) { stray() })
	cdp.On(t.session, protocol.Event[requestPaused](fetch.RequestPaused), func(e *requestPaused) {
		if strings.HasSuffix(e.Request.URL, restingPath) {
			cdp.Send(t.session, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: e.RequestID, ResponseCode: 200, ResponseHeaders: []*fetch.HeaderEntry{
				{Name: "Content-Type", Value: "text/html"}, {Name: "Content-Security-Policy", Value: "default-src 'none'"},
			}, Body: []byte(" ")})
		}
	})
	sendWritesOnce(t)
	if filter := t.in.browser.options.Filter; !t.in.process.Attached() || filter == nil || filter.Holds() == HoldNone {
		// Otherwise the tab holds its documents already, for the filter.
		cdp.Send(t.session, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*" + restingPath, ResourceType: network.ResourceTypeDocument}}})
	}
	return nil
}

// SendWritesOnce does for the current tab what a Sandbox does for its own.
func (s *Session) SendWritesOnce(ctx context.Context) error {
	t, err := s.currentTab(ctx)
	if err == nil {
		sendWritesOnce(t)
	}
	return err
}

// sendWritesOnce uses no HTTP/1 connection twice. When one that has been used before ends without an answer, Chromium
// sends the request again, even a POST that the site has acted on.
func sendWritesOnce(t *tab) {
	cdp.Send(t.session, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: network.Headers{"Connection": "close"}})
}

// rest unloads the page, so that it has stored all that it ever will.
func (s *Sandbox) rest(ctx context.Context, origin string) error {
	t, address := s.tab, origin+restingPath
	if read(t.in, func() bool { return t.main.url == address }) {
		return nil
	}
	cdp.Send(t.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	defer cdp.Send(t.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{})
	result, err := await(ctx, t, cdp.Send(t.session, page.Navigate, page.NavigateParams{URL: address}), answerLimit)
	if err == nil && result.ErrorText != "" {
		err = errors.Join(errors.New(result.ErrorText), read(t.in, func() error { return t.turnedAway }))
	}
	if err == nil {
		err = t.until(ctx, answerLimit, func() bool { return t.main.loader == result.LoaderID })
	}
	if err != nil {
		return fmt.Errorf("preparing a tab for %s: %w", origin, err)
	}
	return nil
}

func (s *Sandbox) wipe(ctx context.Context) error {
	if err := s.rest(ctx, s.origin); err != nil {
		return err
	}
	tab := s.tab.session
	cdp.Send(tab, runtime.Evaluate, runtime.EvaluateParams{Expression: "window.name = ''"})
	cdp.Send(tab, page.ResetNavigationHistory, cdp.None{})
	return s.awaitAll(ctx,
		cdp.Send(tab, domstorage.Clear, domstorage.ClearParams{StorageID: storageOf(s.origin, false)}),
		cdp.Send(tab, domstorage.Clear, domstorage.ClearParams{StorageID: storageOf(s.origin, true)}),
		cdp.Send(tab, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{
			Origin: s.origin, StorageTypes: "indexeddb,cache_storage,service_workers,file_systems,storage_buckets",
		}),
		cdp.Send(s.in.root, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: s.context}))
}

func (s *Sandbox) awaitAll(ctx context.Context, sent ...cdp.Pending[cdp.None]) error {
	for _, pending := range sent {
		if _, err := await(ctx, s.tab, pending, answerLimit); err != nil {
			return err
		}
	}
	return nil
}

func storageOf(origin string, local bool) *domstorage.StorageID {
	return &domstorage.StorageID{StorageKey: domstorage.SerializedStorageKey(origin + "/"), IsLocalStorage: local}
}

// Storage reads the cookies, and the storage of the current page's origin.
func (s *Session) Storage(ctx context.Context) (Storage, error) {
	t, err := s.currentTab(ctx)
	if err != nil {
		return Storage{}, err
	}
	jar, err := command(ctx, t.in, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: s.context})
	if err != nil {
		return Storage{}, err
	}
	parts := strings.SplitN(read(t.in, func() string { return t.main.url }), "/", 4)
	held := Storage{origin: strings.Join(parts[:min(len(parts), 3)], "/"), items: map[bool][]domstorage.Item{}}
	for _, c := range jar.Cookies {
		held.cookies = append(held.cookies, settable(c))
	}
	for _, local := range []bool{true, false} {
		params := domstorage.GetDOMStorageItemsParams{StorageID: storageOf(held.origin, local)}
		items, err := await(ctx, t, cdp.Send(t.session, domstorage.GetDOMStorageItems, params), answerLimit)
		if err != nil {
			return Storage{}, fmt.Errorf("reading the storage of %s: %w", held.origin, err)
		}
		held.items[local] = items.Entries
	}
	return held, nil
}

// settable leaves out the expiry, which a site may be extending with each answer. The site still decides what is valid.
func settable(c *network.Cookie) *network.CookieParam {
	return &network.CookieParam{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
		SameSite: c.SameSite, Priority: c.Priority, PartitionKey: c.PartitionKey,
	}
}
