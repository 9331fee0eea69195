// Package app wires the parts of one process together.
package app

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/guard/acts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/cookies"
	"github.com/pilothouse-dev/pilothouse/internal/guard/network"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/profile"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/tool/tasks"
)

// App is what the clients of one process share.
type App struct {
	Settings config.Settings
	Browser  *browser.Browser
	Acts     *acts.Guards
	Network  *network.Network
	Store    *store.Store
}

// New checks the settings. It starts no browser and opens no file.
func New(settings config.Settings) (*App, error) { return NewOn(settings, network.New(settings)) }

// NewOn is New on a network of the caller's, which the App then owns.
func NewOn(settings config.Settings, web *network.Network) (*App, error) {
	guards, err := acts.New(settings)
	if err != nil {
		return nil, err
	}
	a := &App{
		Settings: settings,
		Browser: browser.New(browser.Options{
			Chrome: settings.Chrome, Home: settings.Home, Headless: settings.Headless, Downloads: guards.Downloads, CacheDir: filepath.Join(settings.Home, "cache", "pdf"),
			Attach: settings.Attach, Filter: web, BeforeLaunch: beforeLaunch(settings, web),
		}),
		Network: web,
		Acts:    guards,
		Store:   store.New(settings.Home),
	}
	web.Policy.Vouches, web.Writes = a.openedByDev, a.Browser.UnansweredWrites
	return a, nil
}

// NewRunner returns the guarded path to a new session of the browser, and that session.
func (a *App) NewRunner(options browser.SessionOptions) (*step.Runner, *browser.Session) {
	session := a.Browser.NewSession(options)
	return a.Guard(session), session
}

// Guard returns a new guarded path to a session.
func (a *App) Guard(session *browser.Session) *step.Runner {
	if a.Settings.RejectCookies {
		return a.Acts.Runner(&cookies.Session{Session: session}, a.Network.Guard)
	}
	return a.Acts.Runner(session, a.Network.Guard)
}

// Close ends the browser and closes the store.
func (a *App) Close() error {
	defer a.Network.Close()
	return errors.Join(a.Browser.Close(), a.Store.Close())
}

// OpenTab returns the guarded path to a tab of its own, which shares the profile's sign-ins.
func (a *App) OpenTab() *step.Runner {
	runner, _ := a.NewRunner(browser.SessionOptions{})
	return runner
}

// ReadingTab is OpenTab for one that only reads, and so stays behind the agents' tabs.
func (a *App) ReadingTab() *step.Runner {
	runner, _ := a.NewRunner(browser.SessionOptions{OnlyReads: true})
	return runner
}

// Memory returns the flows and runs of the home folder.
func (a *App) Memory() flow.Memory { return memory.NewSQLite(a.Store) }

// NewTasks returns the task tools for a Runner, with the Engine that learns and runs flows through it.
func (a *App) NewTasks(runner *step.Runner) *tasks.Agent {
	engine := flow.NewEngine(runner, a.Memory(), flow.Options{Secrets: a.Acts.Vault.For})
	return &tasks.Agent{Engine: engine, Runner: runner, Memory: a.Memory(), Settings: a.Settings, Browser: a.Browser}
}

func beforeLaunch(settings config.Settings, web *network.Network) func(context.Context, *chrome.Options) error {
	return func(ctx context.Context, launch *chrome.Options) error {
		if err := web.BeforeLaunch(ctx, launch); err != nil || settings.Profile == "" {
			return err
		}
		return profile.Use(ctx, settings, launch)
	}
}
