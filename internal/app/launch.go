package app

import (
	"context"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/network"
	"github.com/pilothouse-dev/pilothouse/internal/profile"
)

func beforeLaunch(settings config.Settings, web *network.Network) func(context.Context, *chrome.Options) error {
	return func(ctx context.Context, launch *chrome.Options) error {
		if err := web.BeforeLaunch(ctx, launch); err != nil || settings.Profile == "" {
			return err
		}
		return profile.Use(ctx, settings, launch)
	}
}
