// Package acts puts together the guards on what an agent does: secrets, files, confirmations and pages that need a
// person.
package acts

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/confirm"
	"github.com/pilothouse-dev/pilothouse/internal/guard/files"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/guard/person"
	"github.com/pilothouse-dev/pilothouse/internal/guard/secret"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// Guards holds what all the Runners of a process share.
type Guards struct {
	// Masker is nil when no secret is set.
	Masker    *mask.Masker
	Vault     *secret.Vault
	Downloads files.Downloads

	settings config.Settings
}

// New checks the settings, and touches nothing.
func New(settings config.Settings) (*Guards, error) {
	vault, err := secret.Parse(settings.Secrets)
	if err != nil {
		return nil, fmt.Errorf("PILOTHOUSE_SECRETS: %w", err)
	}
	return &Guards{
		Masker:    vault.Masker(),
		Downloads: files.Downloads{Folder: cmp.Or(settings.DownloadDir, filepath.Join(settings.Home, "downloads")), Masker: vault.Masker()},
		settings:  settings,
		Vault:     vault,
	}, nil
}

// Runner returns the guarded path to a browser. The further guards come first, so that nobody is asked about a step
// that one of them would refuse.
func (g *Guards) Runner(browser adapter.Adapter, further ...step.Guard) *step.Runner {
	database := filepath.Join(g.settings.Home, store.FileName)
	closed := []string{filepath.Join(g.settings.Home, "profiles"), database, database + "-wal"}
	uploads := files.Uploads{Project: g.settings.ProjectDir, Named: g.settings.UploadDirs, Closed: closed}
	own := []step.Guard{g.limitQuestions, g.People(browser).Guard(), uploads.Guard, confirm.Guard(g.settings.PreapprovedHosts), g.Vault.Guard}
	return step.NewRunner(browser, slices.Concat(further, own)...).WithPrivacy(step.Privacy{Masker: g.Masker, NoScreenshots: !g.settings.AllowScreenshots})
}

// People returns the policy for the pages in a browser that only a person can pass.
func (g *Guards) People(browser adapter.Adapter) person.Policy {
	window, _ := browser.(adapter.Window)
	return person.Policy{Window: window, StopHosts: g.settings.StopHosts, Secrets: g.Vault.For}
}

func (g *Guards) limitQuestions(ctx context.Context, _ adapter.Adapter, s *step.Step, next step.Perform) error {
	asker := ask.From(ctx)
	if asker == nil {
		return next(ctx, s)
	}
	return next(ask.With(ctx, func(ctx context.Context, q ask.Question) (bool, error) {
		open, cancel := context.WithTimeout(ask.With(ctx, asker), g.settings.InterventionTimeout)
		defer cancel()
		return ask.User(open, q)
	}), s)
}
