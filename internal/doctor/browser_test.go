package doctor

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/getchrome/getchrometest"
)

func newDoctor(t *testing.T) Doctor {
	index := getchrometest.Serve(t, func(folder string) []byte {
		return getchrometest.Zip(getchrometest.File{Name: folder + "/chrome-headless-shell", Mode: 0o755})
	})
	return Doctor{Settings: config.Settings{Home: t.TempDir(), Headless: true}, Fix: true, Log: io.Discard, ChromeIndex: index}
}

func TestADownloadThatCannotStartGivesWayToAPackage(t *testing.T) {
	for want, packageErr := range map[Status]error{Fixed: nil, Failed: errors.New("no such package")} {
		d, startErr := newDoctor(t), errors.New("a library is missing")
		check := d.checkBrowser(t.Context(),
			func(context.Context) (string, error) { return "", startErr },
			func(context.Context, io.Writer) error { startErr = packageErr; return packageErr })
		if check.Status != want || want == Failed && !strings.Contains(check.Detail, "a library is missing\nno such package") {
			t.Errorf("got %+v, want %s", check, want)
		}
		if _, err := os.Stat(d.build().Dir(d.Settings.Home)); err == nil {
			t.Error("the download is still there, where it would hide the package")
		}
	}
}

func TestAnOldDownloadIsRenewed(t *testing.T) {
	d := newDoctor(t)
	works := func(context.Context) (string, error) { return "", nil }
	if _, err := d.download(t.Context(), works); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(d.build().Executable(d.Settings.Home), time.Time{}, time.Now().Add(-2*downloadLife)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []Status{Warning, Fixed, OK} {
		d.Fix = want != Warning
		if check := d.checkBrowser(t.Context(), works, nil); check.Status != want {
			t.Errorf("got %+v, want %s", check, want)
		}
	}
}
