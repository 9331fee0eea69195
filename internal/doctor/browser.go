package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/schollz/progressbar/v3"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/getchrome"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	launchLimit = time.Minute
	// Chrome for Testing does not update itself, and so misses security fixes.
	downloadLife = 60 * 24 * time.Hour
)

// Browser starts the browser and reads a blank page in it.
func (d Doctor) Browser(ctx context.Context) Check {
	return d.checkBrowser(ctx, d.launch, getchrome.InstallPackage)
}

func (d Doctor) checkBrowser(ctx context.Context, launch func(context.Context) (string, error), installPackage func(context.Context, io.Writer) error) Check {
	detail, err := launch(ctx)
	old := err == nil && d.downloadIsOld()
	remedy, fixable := d.browserRemedy(err)
	switch {
	case err == nil && !old:
		return Check{"browser", OK, detail, ""}
	case old && !d.Fix:
		return Check{"browser", Warning, detail + ", downloaded over two months ago", "Run `pilothouse doctor --fix` to get the current one."}
	case old:
		if detail, err = d.download(ctx, launch); err != nil {
			return Check{"browser", Failed, "could not be updated: " + err.Error(), "Try again, or install Chrome, Edge or Chromium."}
		}
		return Check{"browser", Fixed, detail, ""}
	case !d.Fix || !fixable:
		return Check{"browser", Failed, err.Error(), remedy}
	}

	if detail, err = d.download(ctx, launch); err != nil && ctx.Err() == nil {
		fmt.Fprintf(d.Log, "Chrome for Testing did not work out: %v\nTrying the system's package manager.\n", err)
		if packageErr := installPackage(ctx, d.Log); packageErr != nil {
			err = errors.Join(err, packageErr)
		} else {
			detail, err = launch(ctx)
		}
	}
	if err != nil {
		return Check{"browser", Failed, err.Error(), "Install Chrome, Edge or Chromium yourself. If it is in an unusual place, set PILOTHOUSE_CHROME to its path."}
	}
	return Check{"browser", Fixed, detail, ""}
}

// browserRemedy also says whether another browser would help.
func (d Doctor) browserRemedy(err error) (remedy string, fixable bool) {
	switch said := fmt.Sprint(err); {
	case d.Settings.Attach != "":
		return "Start Chrome with remote debugging at " + d.Settings.Attach + ", or unset PILOTHOUSE_ATTACH.", false
	case strings.Contains(said, "$DISPLAY") || strings.Contains(said, "Wayland display"):
		return "There is no screen for a window. Set PILOTHOUSE_HEADLESS=1, or correct DISPLAY.", false
	case strings.Contains(said, "No usable sandbox") || strings.Contains(said, "Failed to move to new namespace"):
		return "The browser's sandbox needs user namespaces. In a container, use a seccomp profile that allows them. On Ubuntu, install Google Chrome's .deb.", false
	case d.Settings.Chrome != "":
		return "Set PILOTHOUSE_CHROME to the path of a working Chrome, Edge or Chromium, or unset it.", false
	}
	return "Run `pilothouse doctor --fix` to download Chrome for Testing, or install Chrome, Edge or Chromium.", true
}

func (d Doctor) build() getchrome.Build {
	return getchrome.Build{Shell: d.Settings.Headless, Platform: getchrome.ThisPlatform()}
}

func (d Doctor) downloadIsOld() bool {
	path, _ := chrome.Find(d.Settings.Chrome, d.Settings.Home, d.Settings.Headless)
	info, err := os.Stat(path)
	return err == nil && d.Settings.Chrome == "" && d.Settings.Attach == "" &&
		strings.HasPrefix(path, filepath.Dir(d.build().Dir(d.Settings.Home))) && time.Since(info.ModTime()) > downloadLife
}

// download keeps only a browser that starts. On Linux it may lack libraries, which a package would bring along.
func (d Doctor) download(ctx context.Context, launch func(context.Context) (string, error)) (string, error) {
	fmt.Fprintln(d.Log, "Downloading Chrome for Testing")
	var bar *progressbar.ProgressBar
	_, err := d.build().Download(ctx, d.ChromeIndex, d.Settings.Home, func(done, total int64) {
		if bar == nil {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(d.Log), progressbar.OptionSetVisibility(terminal.Is(d.Log)),
				progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond))
		}
		_ = bar.Set64(done) // Drawing cannot fail the download.
	})
	if bar != nil && terminal.Is(d.Log) {
		fmt.Fprintln(d.Log)
	}
	if err != nil {
		return "", err
	}
	detail, err := launch(ctx)
	if err != nil {
		err = errors.Join(err, os.RemoveAll(d.build().Dir(d.Settings.Home)))
	}
	return detail, err
}

// launch describes the browser, once it has worked.
func (d Doctor) launch(ctx context.Context) (detail string, err error) {
	settings := d.Settings
	settings.Profile, settings.AdblockLists = "", nil // A running server may hold the profile, and no list is needed.
	where := settings.Attach
	if where == "" {
		if where, err = chrome.Find(settings.Chrome, settings.Home, settings.Headless); errors.Is(err, chrome.ErrNotFound) {
			return "", errors.New("no Chrome, Edge or Chromium was found")
		} else if err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, launchLimit)
	defer cancel()
	err = withApp(settings, func(a *app.App) error {
		runner, session := a.NewRunner(browser.SessionOptions{})
		defer runner.Close()
		if _, err := runner.Observe(ctx, state.View{}); err != nil {
			return err
		}
		tab, _, err := session.DevTools(ctx)
		if err != nil {
			return err
		}
		version, err := cdp.Call(ctx, tab, cdpbrowser.GetVersion, cdp.None{})
		if err == nil {
			detail = fmt.Sprintf("%s at %s, %s", version.Product, where, map[bool]string{true: "hidden", false: "with a window"}[settings.Headless])
		}
		return err
	})
	return detail, err
}
