package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/extract/pdf"
	"github.com/pilothouse-dev/pilothouse/state"
)

// pdfLimit bounds the fetching and the reading of one PDF.
const pdfLimit = 2 * time.Minute

var errSlowPDF = fmt.Errorf("the PDF could not be fetched and read in %v", pdfLimit)

// parsedPDF keeps the text of a tab's PDF, which is read in parts, for as long as its source stays the same.
type parsedPDF struct {
	source any
	state.Document
}

func (t *tab) showsPDF() bool {
	response := t.main.responses[t.main.loader]
	return response != nil && strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "application/pdf")
}

// length is 0 when the server has not said.
func (r *Response) length() int64 {
	length, _ := strconv.ParseInt(r.Header.Get("Content-Length"), 10, 64)
	return length
}

// readPDF returns a document without pages when the tab neither shows a PDF nor has just downloaded one.
func (t *tab) readPDF(ctx context.Context) (state.Document, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, pdfLimit, errSlowPDF)
	defer cancel()
	if d := read(t.in, func() *download { return t.downloaded }); d != nil {
		if doc, err := t.parsePDF(ctx, d, d.URL, func() ([]byte, error) { return t.downloadedPDF(ctx, d) }); doc.Pages > 0 || err != nil {
			return doc, err
		}
	}
	var shown *document
	var address string
	var response *Response
	t.in.update(func() {
		if shown, address = t.main.document, t.main.url; t.showsPDF() {
			response = t.main.responses[t.main.loader]
		}
	})
	switch {
	case shown != nil && strings.HasPrefix(address, "blob:"):
		return t.parsePDF(ctx, shown, address, func() ([]byte, error) { return shown.blobPDF(ctx) })
	case response == nil:
		return state.Document{}, nil
	case response.length() > pdf.MaxBytes:
		return state.Document{}, pdf.ErrTooLarge
	case response.Method != http.MethodGet:
		return state.Document{}, errors.New("this PDF is the answer to a form, which would have to be sent again to read it. Look at it with browser_screenshot")
	}
	return t.parsePDF(ctx, response, address, func() ([]byte, error) { return t.fetchPDF(ctx, address) })
}

// parsePDF takes a nil file from load to mean that the source is no PDF.
func (t *tab) parsePDF(ctx context.Context, source any, address string, load func() ([]byte, error)) (state.Document, error) {
	if parsed := read(t.in, func() parsedPDF { return t.pdf }); parsed.source == source {
		return parsed.Document, nil
	}
	file, err := load()
	if file == nil || err != nil {
		return state.Document{}, err
	}
	doc, err := pdf.Read(ctx, file, t.in.browser.options.CacheDir)
	if err != nil {
		return state.Document{}, err
	}
	t.in.update(func() {
		doc.URL = cmp.Or(address, t.main.url)
		t.pdf = parsedPDF{source, doc}
	})
	return doc, nil
}

func (t *tab) downloadedPDF(ctx context.Context, d *download) ([]byte, error) {
	named := strings.HasSuffix(strings.ToLower(d.Name), ".pdf")
	if named {
		if err := t.in.wait(ctx, pdfLimit+time.Second, nil, func() (bool, error) { return d.over(), nil }); err != nil {
			return nil, err
		}
	}
	saved := read(t.in, func() download { return *d })
	if saved.Error != "" && named {
		return nil, fmt.Errorf("the download of the PDF failed: %s", saved.Error)
	}
	file, err := os.Open(saved.Path)
	if err != nil {
		return nil, nil // What is not there, or not yet, leaves the page to be read.
	}
	defer file.Close()
	head := make([]byte, 1024)
	if n, _ := file.ReadAt(head, 0); !named && !pdf.Is(head[:n]) {
		return nil, nil
	}
	return io.ReadAll(io.LimitReader(file, pdf.MaxBytes+1))
}

func (d *document) blobPDF(ctx context.Context) ([]byte, error) {
	file, err := callReader[[]byte](ctx, d, "blobPDF", nil)
	if err != nil && strings.Contains(err.Error(), "Failed to fetch") {
		err = errors.New("the page that made this PDF has let go of it, so its text cannot be read. Look at it with browser_screenshot")
	}
	return file, err
}

// fetchPDF has the browser load the file again, from its cache or with the tab's cookies: its viewer hands out no bytes.
func (t *tab) fetchPDF(ctx context.Context, address string) ([]byte, error) {
	loaded, err := cdp.Call(ctx, t.session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: t.main.id, URL: address, Options: &network.LoadNetworkResourceOptions{IncludeCredentials: true},
	})
	if errors.Is(err, errSlowPDF) {
		// Nothing else stops a load that has no end, and the browser keeps all of it in memory.
		t.in.update(func() { t.close(errTabClosed) })
		return nil, fmt.Errorf("%w, so its tab was closed", err)
	} else if err != nil {
		return nil, fmt.Errorf("could not fetch the PDF: %w", err)
	}
	resource := loaded.Resource
	if !resource.Success {
		return nil, fmt.Errorf("the server would not send the PDF a second time, which reading it takes (%s, HTTP %.0f). Look at it with browser_screenshot", resource.NetErrorName, resource.HTTPStatusCode)
	}
	defer cdp.Send(t.session, cdpio.Close, cdpio.CloseParams{Handle: resource.Stream})
	file := []byte{}
	for len(file) <= pdf.MaxBytes {
		chunk, err := cdp.Call(ctx, t.session, cdpio.Read, cdpio.ReadParams{Handle: resource.Stream, Size: 4 << 20})
		if err != nil {
			return nil, fmt.Errorf("could not fetch the PDF: %w", err)
		}
		if file = append(file, chunk.Data...); chunk.EOF {
			break
		}
	}
	return file, nil
}

// pdfText puts first what a reader must know: that this is a file and not the page, and what it lacks.
func (t *tab) pdfText(doc state.Document) notedText {
	var lines []string
	if d, ok := read(t.in, func() any { return t.pdf.source }).(*download); ok {
		lines = append(lines, fmt.Sprintf("[The downloaded PDF %q. For the page itself, pass the selector body.]", d.Name))
	}
	for _, gap := range doc.Gaps {
		lines = append(lines, "[Incomplete: "+gap+".]")
	}
	return notedText{lines, extract.Text(&doc.Body)}
}
