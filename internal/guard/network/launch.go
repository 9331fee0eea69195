package network

import (
	"context"
	"crypto/x509"
	"fmt"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
)

const attachedCaveat = "This is the user's own Chrome, with their sign-ins; only tabs opened here are seen. " +
	"The rules on hosts cannot hold for its WebSockets, WebRTC or workers, nor for a name that changes its address. " +
	"Downloads go to its own folder."

// BeforeLaunch sends all the traffic of a browser that is about to start through the proxy.
func (n *Network) BeforeLaunch(_ context.Context, launch *chrome.Options) error {
	if err := n.start(); err != nil {
		return fmt.Errorf("starting the proxy that guards the browser: %w", err)
	}
	server, _ := n.started()
	if server == nil {
		launch.Caveat = attachedCaveat
		return nil
	}
	launch.Flags = append(launch.Flags,
		// Unless told otherwise, Chromium goes around a proxy to loopback and link-local addresses.
		"--proxy-server="+server.Rules(), "--proxy-bypass-list=<-loopback>",
		// UDP does not pass through the proxy. A headless shell reads the last flag, and Chrome the one before.
		"--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	)
	// An error page would otherwise ask again by itself, at a time that no action accounts for.
	launch.Flags = append(launch.Flags, "--disable-auto-reload")
	Trust(launch, n.settings.Authorities)
	if len(n.settings.Authorities) > 0 {
		// A headless shell reads no preferences. With no full browser, the usual search goes on.
		launch.Path, _ = chrome.Find(n.settings.Chrome, n.settings.Home, false)
	}
	return nil
}

// Trust has the browser trust more certificate authorities, by the preference behind the policy CACertificates.
func Trust(launch *chrome.Options, authorities []*x509.Certificate) {
	encoded := [][]byte{}
	for _, authority := range authorities {
		encoded = append(encoded, authority.Raw)
	}
	launch.Prefer("certificates.ca_certificates", encoded)
}
