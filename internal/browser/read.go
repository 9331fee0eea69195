package browser

import (
	"context"
	_ "embed"
	"errors"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/state"
)

//go:generate npx esbuild reader.bundle=../../web/reader/main.ts --bundle --minify --log-level=warning --outdir=.

//go:embed reader.bundle.js
var readerSource string

var _ adapter.Reader = (*Session)(nil)

// Read captures the current tab as it is rendered, or the PDF that it shows or has just downloaded.
func (s *Session) Read(ctx context.Context) (state.Document, error) {
	return onCurrentTab(ctx, s, func(t *tab) (state.Document, error) {
		if doc, err := t.readPDF(ctx); doc.Pages > 0 || err != nil {
			return doc, err
		}
		if read(t.in, func() bool { return t.openedFile }) {
			return state.Document{}, errors.New("the address sent a file that is neither a web page nor a PDF, and it has been downloaded")
		}
		return onDocument(ctx, t, func(d *document) (state.Document, error) {
			if read(t.in, func() bool { return t.main.unreachable }) {
				return state.Document{}, errors.New("the page did not load, so there is nothing to read")
			}
			return callReader[state.Document](ctx, d, "capture", nil)
		})
	})
}

func callReader[Result any](ctx context.Context, d *document, method string, arguments any) (Result, error) {
	d.load(Bundle{Name: "reader", Source: readerSource})
	return callAtLength[Result](ctx, d, method, arguments, answerLimit)
}
