// Package demo shows the product at work: a scripted agent uses the real server on a small built-in app.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// Run tells the story on out. Of the user's settings it takes only the browser, and it keeps nothing.
func Run(ctx context.Context, out io.Writer, user config.Settings, window bool) (err error) {
	home, err := os.MkdirTemp("", "pilothouse-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	rooms := newSite()
	server := &http.Server{Handler: rooms, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	settings := config.Defaults(home)
	settings.Home, settings.Headless, settings.AdblockLists = home, !window, nil
	if settings.Chrome, err = chrome.Find(user.Chrome, user.Home, !window); err != nil {
		return err
	}
	if settings.AllowedHosts, err = hosts.ParseList(listener.Addr().String()); err != nil {
		return err
	}
	process, err := app.New(settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, process.Close()) }()
	a, err := connect(ctx, process, out)
	if err != nil {
		return err
	}
	if window {
		a.pause = 1500 * time.Millisecond
	}
	tell(a, rooms, "http://"+listener.Addr().String()+"/")
	return errors.Join(a.err, a.close())
}

type args = map[string]any

func tell(a *agent, rooms *site, address string) {
	saw := func(want ...string) {
		got := rooms.booked()
		if a.err == nil && !slices.Equal(got, want) {
			a.err = fmt.Errorf("the app holds %q, not %q", got, want)
		}
		a.say("The app now holds %d: %q", len(got), got)
	}
	const first, second, third = "Galley for Ada Byron on Wednesday", "Bridge for Grace Hopper on Friday", "Chart room for Alan Turing on Monday"

	a.chapter("1. An agent does a job once, and saves it")
	a.call("browser_navigate", args{"url": address})
	a.call("browser_click", args{"ref": a.ref("Galley", "New booking")})
	a.call("browser_actions", args{"actions": []args{
		{"action": "type", "ref": a.ref("", "Guest"), "text": "Ada Byron"},
		{"action": "select", "ref": a.ref("", "Day"), "values": []string{"Wednesday"}},
		{"action": "click", "ref": a.ref("", "Save booking")},
	}})
	a.call("save_flow", args{
		"name": "book", "goal": "Book the Galley for Ada Byron on Wednesday",
		"inputs":  args{"room": "Galley", "guest": "Ada Byron", "day": "Wednesday"},
		"outputs": args{"number": "document.getElementById('number').textContent"},
	})
	saw(first)

	a.chapter("2. The next time, it is one call and no model")
	a.run(flow.Done, args{"goal": "Book the Bridge for Grace Hopper on Friday"})
	saw(first, second)

	a.chapter("3. The app is redesigned, with new markup, order and labels. The flow heals")
	rooms.change(design{Redesigned: true, Button: "Save this booking"})
	a.run(flow.Done, args{"flow": "book", "input": args{"room": "Chart room", "guest": "Alan Turing", "day": "Monday"}})
	saw(first, second, third)

	a.chapter("4. The button is gone, and another has its place and its id. The flow stops")
	rooms.change(design{Redesigned: true, Button: "Book and charge the card"})
	a.run(flow.Diverged, args{"flow": "book", "input": args{"room": "Galley", "guest": "Joan Clarke", "day": "Friday"}})
	saw(first, second, third)

	a.chapter("To give your own agent this browser, run: pilothouse setup")
}
