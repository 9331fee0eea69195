// Package pdf reads the text of a PDF, with PDFium running as WebAssembly: it sees the file's bytes and nothing else.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/pilothouse-dev/pilothouse/state"
)

// The limits of one file.
const (
	MaxBytes = 200 << 20
	MaxPages = 10_000
)

// The reasons for which a PDF has no text to give.
var (
	ErrLocked   = errors.New("the PDF is locked with a password, so its text cannot be read")
	ErrDamaged  = errors.New("the PDF is damaged, so its text cannot be read")
	ErrScanned  = errors.New("the PDF is scanned: its pages are pictures with no text. Look at it with browser_screenshot, or run OCR on it")
	ErrTooLarge = fmt.Errorf("the PDF is larger than %d MB or %d pages", MaxBytes>>20, MaxPages)
)

// Is reports whether a file is a PDF, by its first kilobyte.
func Is(file []byte) bool { return bytes.Contains(file[:min(len(file), 1024)], []byte("%PDF-")) }

// Read returns a PDF as a document with a block for each page. The compiled engine is kept in cacheDir, which turns
// seconds of start-up into a tenth of one.
func Read(ctx context.Context, file []byte, cacheDir string) (doc state.Document, err error) {
	if len(file) > MaxBytes {
		return doc, ErrTooLarge
	}
	if !Is(file) {
		return doc, ErrDamaged
	}
	return withEngine(ctx, cacheDir, func(engine pdfium.Pdfium) (state.Document, error) {
		opened, err := engine.OpenDocument(&requests.OpenDocument{File: &file})
		if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
			return state.Document{}, ErrLocked
		} else if err != nil {
			return state.Document{}, ErrDamaged
		}
		return reader{engine, opened.Document}.read(ctx)
	})
}

type reader struct {
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
}

func (r reader) read(ctx context.Context) (state.Document, error) {
	count, err := r.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	if err != nil || count.PageCount == 0 {
		return state.Document{}, ErrDamaged
	}
	if count.PageCount > MaxPages {
		return state.Document{}, ErrTooLarge
	}
	pages := make([][]line, count.PageCount)
	var damaged, scanned []int
	hasText := false
	for i := range pages {
		if ctx.Err() != nil {
			return state.Document{}, context.Cause(ctx)
		}
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: r.document, Index: i}}
		if pages[i], err = r.lines(page); err != nil {
			damaged = append(damaged, i+1)
		} else if r.isPicture(page, pages[i]) {
			scanned = append(scanned, i+1)
		} else {
			hasText = hasText || len(pages[i]) > 0
		}
	}
	switch {
	case !hasText && len(scanned) > 0:
		return state.Document{}, ErrScanned
	case !hasText && len(damaged) > 0:
		return state.Document{}, ErrDamaged
	}
	doc := state.Document{Pages: len(pages), Title: r.info("Title"), Body: bodyOf(pages)}
	for _, name := range [][2]string{{"Title", "title"}, {"Author", "author"}, {"Subject", "description"}, {"Keywords", "keywords"}} {
		if content := r.info(name[0]); content != "" {
			doc.Meta = append(doc.Meta, state.Meta{Name: name[1], Content: content})
		}
	}
	doc.Gaps = append(gap("are scanned or are pictures, with no text to read", scanned), gap("are damaged and could not be read", damaged)...)
	if !anyText(pages) {
		doc.Gaps = append(doc.Gaps, "the PDF's pages are blank, or their content is damaged")
	}
	return doc, nil
}

func anyText(pages [][]line) bool {
	return slices.ContainsFunc(pages, func(lines []line) bool { return len(lines) > 0 })
}

func (r reader) info(tag string) string {
	text, err := r.engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.document, Tag: tag})
	if err != nil {
		return ""
	}
	return strings.TrimSpace(text.Value)
}

// isPicture reports whether a page draws something and has no text, or only a scanner's stamp over a large picture.
func (r reader) isPicture(page requests.Page, lines []line) bool {
	const stampLines = 2
	if len(lines) > stampLines {
		return false
	}
	objects, err := r.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil || len(lines) == 0 {
		return err == nil && objects.Count > 1 || err == nil && objects.Count == 1 && r.hasLargePicture(page, 1, 0)
	}
	return r.hasLargePicture(page, min(objects.Count, 10), 0.5)
}

// hasLargePicture looks among a page's first objects for a picture that covers more than a share of it.
func (r reader) hasLargePicture(page requests.Page, objects int, share float64) bool {
	size, err := r.engine.GetPageSize(&requests.GetPageSize{Page: page})
	for i := 0; err == nil && i < objects; i++ {
		object, err := r.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			return false
		}
		kind, err := r.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE && kind.Type != enums.FPDF_PAGEOBJ_FORM {
			continue
		}
		box, err := r.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if err == nil && float64((box.Right-box.Left)*(box.Top-box.Bottom)) > share*size.Width*size.Height {
			return true
		}
	}
	return false
}

func gap(fault string, pages []int) []string {
	const listed = 20
	if len(pages) == 0 {
		return nil
	}
	var numbers []string
	for _, page := range pages[:min(len(pages), listed)] {
		numbers = append(numbers, strconv.Itoa(page))
	}
	if len(pages) > listed {
		numbers = append(numbers, fmt.Sprintf("and %d more", len(pages)-listed))
	}
	return []string{fmt.Sprintf("these pages of the PDF %s: %s", fault, strings.Join(numbers, ", "))}
}
