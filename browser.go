package pilothouse

import (
	"context"
	"errors"
	"os"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/acts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/network"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

type (
	// Settings holds the value of every setting in docs/settings.md.
	Settings = config.Settings
	// Hosts is a list of host globs, as in Settings.AllowedHosts.
	Hosts = hosts.List
	// Question is one that a guard puts to the user, such as whether an order may be placed.
	Question = ask.Question
)

// DefaultSettings returns the settings of a user who has set nothing. It reads no variable and no file.
func DefaultSettings() Settings {
	dir, _ := os.Getwd()
	return config.Defaults(dir)
}

// LoadSettings reads the environment and the project's file, as the pilothouse program does.
func LoadSettings() (Settings, error) { return config.Load(nil) }

// ParseHosts reads globs such as "example.com" and "*.example.com".
func ParseHosts(globs ...string) (Hosts, error) { return hosts.ParseList(globs...) }

// WithAsker returns a context in which the guards put their questions to asker. Without one, a step that needs a
// yes is refused.
func WithAsker(ctx context.Context, asker func(context.Context, Question) (yes bool, err error)) context.Context {
	return ask.With(ctx, asker)
}

// OpenBrowser returns the real browser, behind all the guards. Chromium starts at the first call, and ends at Close.
func OpenBrowser(settings Settings) (Adapter, error) {
	a, err := app.New(settings)
	if err != nil {
		return nil, err
	}
	return &guardedAdapter{Runner: a.OpenTab(), secrets: a.Acts.Vault.For, app: a}, nil
}

// Guard puts another adapter, such as a mock, behind the guards for secrets, files, confirmations and pages that
// need a person. The allowed hosts hold for what is opened and acted on; the adapter's own requests are not seen.
func Guard(browser Adapter, settings Settings) (Adapter, error) {
	guarded, err := guard(browser, settings)
	if err != nil {
		return nil, err
	}
	return guarded, nil
}

func guard(browser Adapter, settings Settings) (*guardedAdapter, error) {
	guards, err := acts.New(settings)
	if err != nil {
		return nil, err
	}
	return &guardedAdapter{Runner: guards.Runner(browser, network.ListGuard(settings)), secrets: guards.Vault.For}, nil
}

// guardedAdapter is a Runner in the shape of an Adapter.
type guardedAdapter struct {
	*step.Runner
	secrets func(address string) (values, codes []string)
	// app is set when the adapter owns its browser.
	app *app.App
}

func (g *guardedAdapter) Perform(ctx context.Context, a action.Action, view state.View) (action.Outcome, error) {
	done, err := g.Do(ctx, a, view)
	return done.Outcome, err
}

var errOnlyInspecting = errors.New("only inspecting")

func (g *guardedAdapter) Inspect(ctx context.Context, a action.Action) (action.Target, error) {
	stop := func(context.Context, Adapter, *step.Step, step.Perform) error { return errOnlyInspecting }
	inspected, err := g.Behind(stop).Do(ctx, a, state.View{})
	if errors.Is(err, errOnlyInspecting) {
		err = nil
	}
	return inspected.Target, err
}

func (g *guardedAdapter) Close() error {
	err := g.Runner.Close()
	if g.app != nil {
		g.app.Network.Close()
		err = errors.Join(err, g.app.Store.Close())
	}
	return err
}
