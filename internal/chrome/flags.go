package chrome

import (
	"os"
	"slices"
	"strings"
)

var disabledFeatures = []string{
	// A page that comes back from the cache, or was loaded ahead, would run without its probe.
	"BackForwardCache", "Prerender2",
	// These build a new frame host, or a new process, for each navigation.
	"RenderDocument", "ProactivelySwapBrowsingInstance",
	// Holding the old picture back also holds input back.
	"PaintHolding",
	// This holds every task after a click or a key until the next paint.
	"DeferRendererTasksAfterInput",
	// The browser's own pages and services, which cost start-up time or contact its maker.
	"Translate", "OptimizationHints", "MediaRouter", "DialMediaRouteProvider", "GlobalMediaControls", "LensOverlay",
	"AutofillServerCommunication", "CertificateTransparencyComponentUpdater", "PreloadTopChromeWebUI",
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "WebUIReloadButton",
	// An http address is opened as it was asked for.
	"HttpsUpgrades",
}

func flags(options Options, profile string) []string {
	args := []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + profile,
		"--no-startup-window", "--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--disable-features=" + strings.Join(slices.Concat(disabledFeatures, options.DisabledFeatures), ","),
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
		"--disable-extensions", "--disable-client-side-phishing-detection", "--disable-breakpad", "--disable-field-trial-config",
		// Unless it is told, the browser starts one more process after three minutes, to rate the machine for its language model.
		"--optimization-guide-performance-class=2",
		// A tab that is not in front must run as if it were.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		// Without this, its screenshot can wait for a frame that never comes (https://github.com/microsoft/playwright/issues/33330).
		"--enable-features=CDPScreenshotNewSurface",
		// Input may follow a load before its first paint, and a scroll must be over when it returns.
		"--allow-pre-commit-input", "--disable-smooth-scrolling", "--disable-ipc-flooding-protection",
		// V8 would optimise the probe anew in each document, and at once if it has been hot before. That costs a first
		// click up to 10 ms. Code that stays hot is still optimised.
		"--js-flags=--no-profile-guided-optimization,--invocation-count-for-maglev=2000,--invocation-count-for-turbofan=10000",
		// These would put up a prompt that no agent can answer.
		"--disable-hang-monitor", "--password-store=basic", "--use-mock-keychain",
	}
	if options.Headless {
		args = append(args, "--headless", "--hide-scrollbars", "--mute-audio", "--deny-permission-prompts",
			// Without a mouse of its own the browser would show pages as on a touch screen.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root without it.
	}
	return append(args, options.Flags...)
}
