package pdf

import (
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// characters finds where the UTF-16 units of a page's text are printed. Asking costs time, so only a few are.
type characters struct {
	engine pdfium.Pdfium
	page   references.FPDF_TEXTPAGE
}

func (c characters) box(index int) (structs.FPDF_FS_RECTF, bool) {
	char, err := c.engine.FPDFText_GetCharIndexFromTextIndex(&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: c.page, NTextIndex: index})
	if err != nil {
		return structs.FPDF_FS_RECTF{}, false
	}
	box, err := c.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: c.page, Index: char.CharIndex})
	if err != nil {
		return structs.FPDF_FS_RECTF{}, false
	}
	return box.Rect, true
}

// turnReversedWords mends the Arabic and Hebrew words that PDFium gives from left to right, as it does Chromium's.
func (c characters) turnReversedWords(units []uint16) {
	fromRight := func(unit uint16) bool { return unit >= 0x0590 && unit < 0x0900 && !unicode.IsDigit(rune(unit)) }
	for start, end := 0, 0; start < len(units); start = end + 1 {
		for end = start; end < len(units) && fromRight(units[end]); {
			end++
		}
		if end-start < 2 {
			continue
		}
		first, known := c.box(start)
		if last, alsoKnown := c.box(end - 1); known && alsoKnown && first.Right < last.Right && first.Left < last.Left {
			slices.Reverse(units[start:end])
		}
	}
}

// raiseExponents writes a raised number after "10" in raised digits, since 10⁶ must not read as 106.
func (c characters) raiseExponents(units []uint16) {
	const level, raised = "0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"
	for ten := 0; ten+2 < len(units); ten++ {
		if units[ten] != '1' || units[ten+1] != '0' {
			continue
		}
		for i := ten + 2; i < len(units); i++ {
			if units[i] == '\r' || units[i] == '\n' {
				continue // PDFium often breaks the line here.
			}
			at := strings.IndexRune(level, rune(units[i]))
			if at < 0 || !c.isRaised(i, ten+1) {
				break
			}
			units[i] = uint16([]rune(raised)[at])
		}
	}
}

func (c characters) isRaised(index, beside int) bool {
	char, known := c.box(index)
	base, alsoKnown := c.box(beside)
	em := base.Top - base.Bottom
	return known && alsoKnown && char.Bottom > base.Bottom+em*0.2 && char.Bottom < base.Top && char.Left > base.Left && char.Left < base.Right+2*em
}
