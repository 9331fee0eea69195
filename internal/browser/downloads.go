package browser

import (
	"cmp"
	"path/filepath"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const (
	maxDownloadBytes = 4 << 30
	// maxDownloads stops a page that saves files without end. It counts from the tab's last outcome.
	maxDownloads = 100
)

type download struct{ action.Download }

func (d *download) over() bool { return d.Path != "" || d.Error != "" }

// allowDownloads has the browser write each download under a name of its own making, where it harms nothing.
func (in *instance) allowDownloads(context protocol.BrowserContextID) {
	cdp.Send(in.root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: context, DownloadPath: in.browser.options.Downloads.Folder, EventsEnabled: new(true),
	})
}

func (in *instance) followDownloads() {
	on(in, in.root, cdpbrowser.DownloadWillBegin, func(e *cdpbrowser.EventDownloadWillBegin) {
		if in.process.Attached() && in.frameCalled(e.FrameID) == nil {
			return // It is the user's own.
		}
		d := &download{action.Download{Name: e.SuggestedFilename}}
		if strings.HasPrefix(e.URL, "http") {
			d.URL = e.URL
		}
		in.downloads[e.GUID] = d
		if t := in.tabToTell(e.FrameID); t != nil {
			t.downloads, t.expectsDownload = capped(t.downloads, d), false
			if !t.loaded {
				t.downloaded = d
			}
			if t.downloadCount++; t.downloadCount > maxDownloads {
				in.cancel(d, e.GUID, "there are too many")
			}
		}
	})
	on(in, in.root, cdpbrowser.DownloadProgress, func(e *cdpbrowser.EventDownloadProgress) {
		d := in.downloads[e.GUID]
		if d == nil {
			return
		}
		d.Bytes = int64(e.ReceivedBytes)
		switch {
		case e.State == cdpbrowser.DownloadProgressStateCompleted && in.process.Attached():
			d.Path = cmp.Or(e.FilePath, "the browser's own download folder")
		case e.State == cdpbrowser.DownloadProgressStateCompleted && d.Error == "":
			in.saving.Go(func() { in.keep(d, filepath.Join(in.browser.options.Downloads.Folder, e.GUID)) })
		case e.State != cdpbrowser.DownloadProgressStateInProgress:
			in.saving.Go(func() { in.discard(d, e.GUID) })
		case max(e.TotalBytes, e.ReceivedBytes) > maxDownloadBytes:
			in.cancel(d, e.GUID, "it is larger than 4 GiB")
			return
		default:
			return
		}
		delete(in.downloads, e.GUID)
	})
}

func (in *instance) cancel(d *download, guid, why string) {
	cdp.Send(in.root, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: guid})
	d.Error = why
}

// tabToTell finds the tab whose action a frame's download belongs to. A tab opened only for it closes by itself.
func (in *instance) tabToTell(id protocol.FrameID) *tab {
	if f := in.frameCalled(id); f != nil {
		f.arrive()
		if t := f.tab; t.opener != nil && t.main.loader == "" {
			t.onlyDownloads = true
			return t.opener
		}
		return f.tab
	}
	if in.lastActive == nil {
		return nil
	}
	return in.lastActive.current
}

func (in *instance) keep(d *download, received string) {
	path, err := in.browser.options.Downloads.Keep(received, d.Name)
	in.update(func() {
		if d.Path = path; err != nil {
			d.Path, d.Error = "", err.Error()
		}
	})
}

// discard removes what has come of a download that failed. The browser does not say why it did.
func (in *instance) discard(d *download, guid string) {
	why := "it was cut off"
	if !in.process.Attached() {
		if err := in.browser.options.Downloads.Discard(guid); err != nil {
			why = err.Error()
		}
	}
	in.update(func() { d.Error = cmp.Or(d.Error, why) })
}

// endDownloads is for a browser that has gone. One that was killed has left its unfinished files.
func (in *instance) endDownloads() {
	in.saving.Wait()
	for guid, d := range in.downloads {
		in.discard(d, guid)
	}
}
