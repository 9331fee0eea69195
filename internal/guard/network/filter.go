package network

import (
	"context"
	"slices"

	protocol "github.com/chromedp/cdproto/network"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/guard/ads"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

var _ browser.Filter = (*Network)(nil)

// Holds asks for no more than a rule needs, since each request that is held waits for a round trip.
func (n *Network) Holds() browser.Hold {
	switch {
	case len(n.settings.AdblockLists) > 0 || n.settings.Attach != "":
		return browser.HoldAll
	case n.Policy.LimitsVisits():
		return browser.HoldDocuments
	}
	return browser.HoldNone
}

// Judge applies the rules that need a request's URL or kind, which the proxy cannot see.
func (n *Network) Judge(ctx context.Context, r browser.Request) error {
	if r.Kind == protocol.ResourceTypeDocument {
		if err := n.Policy.Visit(r.URL); err != nil {
			return err
		}
	}
	server, lists := n.started()
	if lists != nil && !r.Top && isAd(lists, r) {
		return browser.ErrUnwanted
	}
	// The proxy would refuse a tab's document too, but leave the tab on an error page. One that is never used
	// may have been overruled by a company's policy for the browser.
	if server == nil || r.Top || !server.Used() {
		return n.refusal(ctx, r.URL)
	}
	return nil
}

// refusal looks the URL's host up, and returns the policy's refusal of it. The browser reports any other failure.
func (n *Network) refusal(ctx context.Context, url string) error {
	h, err := hosts.FromURL(url)
	if err != nil {
		return action.Refuse(action.NotAllowed, "%v.", err)
	}
	if err := n.dialer().Judge(ctx, h); action.RefusalReason(err) != "" {
		return err
	}
	return nil
}

// Failure says why the proxy could not connect to the URL's host.
func (n *Network) Failure(url string) error {
	server, _ := n.started()
	if h, err := hosts.FromURL(url); server != nil && err == nil {
		return server.Failure(h)
	}
	return nil
}

func (n *Network) writing(h hosts.Host) bool {
	return slices.ContainsFunc(n.Writes(), func(url string) bool {
		to, err := hosts.FromURL(url)
		return err == nil && to == h
	})
}

func isAd(lists *ads.Lists, r browser.Request) bool {
	request := ads.Request{URL: r.URL, Page: r.Page, Kind: adKind(r.Kind), Method: r.Method}
	if !lists.Blocks(request) {
		return false
	}
	// An agent that opens a listed company's own site gets a site that works.
	to, _ := hosts.FromURL(r.URL)
	page, _ := hosts.FromURL(r.Page)
	request.URL = "https://" + to.Name + "/"
	return to.Name != page.Name || !lists.Blocks(request)
}

func adKind(kind protocol.ResourceType) ads.Kind {
	switch kind {
	case protocol.ResourceTypeDocument:
		return ads.Frame
	case protocol.ResourceTypeScript:
		return ads.Script
	case protocol.ResourceTypeImage:
		return ads.Image
	case protocol.ResourceTypeStylesheet:
		return ads.Stylesheet
	case protocol.ResourceTypeFont:
		return ads.Font
	case protocol.ResourceTypeMedia:
		return ads.Media
	case protocol.ResourceTypeXHR, protocol.ResourceTypeFetch, protocol.ResourceTypeEventSource:
		return ads.XHR
	case protocol.ResourceTypePing:
		return ads.Ping
	}
	return ads.Other
}
