package pdf_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/extract/article"
	"github.com/pilothouse-dev/pilothouse/internal/extract/pdf"
)

var cacheDir string

func TestMain(m *testing.M) {
	cacheDir, _ = os.MkdirTemp("", "pdf-test")
	defer os.RemoveAll(cacheDir)
	m.Run()
}

// file writes a PDF with one page for each content stream. Readers rebuild the table of offsets that it lacks.
func file(trailer string, pages ...string) []byte {
	var kids, objects strings.Builder
	for i, content := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", 10+2*i)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R/Resources<</Font<</F 3 0 R>>>>>> endobj\n", 10+2*i, 11+2*i)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 11+2*i, len(content), content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n"+
		"3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Courier>> endobj\n%strailer <</Root 1 0 R%s>>\n%%%%EOF", &kids, len(pages), &objects, trailer)
}

func text(size, y int, lines ...string) string {
	return fmt.Sprintf("BT /F %d Tf 50 %d Td %d TL (%s) Tj ET\n", size, y, size*6/5, strings.Join(lines, ") Tj T* ("))
}

const scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q\n"

func TestJoinsLinesIntoParagraphs(t *testing.T) {
	first := text(24, 740, "Harbour report") + text(10, 700, "By Port Office") + text(10, 680, "4 March 2024") +
		text(10, 640, "The harbour handled more ships than in any", "earlier year, and the office credits dredg-", "ing for it.") +
		text(10, 580, "The deep-water berth is now the only deep-", "water berth.") + text(10, 30, "1")
	second := text(10, 700, "The office said that 1,204 ships called in", "the year, of which most were ferries.")
	doc, err := pdf.Read(t.Context(), file("/Info<</Title(Microsoft Word - final.doc)>>", first, second, scan), cacheDir)
	if err != nil {
		t.Fatal(err)
	}
	if want := "The harbour handled more ships than in any earlier year, and the office credits dredging for it."; !slices.Contains(doc.Body.Runs(), want) {
		t.Errorf("runs = %q", doc.Body.Runs())
	}
	if !slices.Contains(doc.Body.Runs(), "The deep-water berth is now the only deep-water berth.") {
		t.Errorf("a hyphen is lost: %q", doc.Body.Runs())
	}
	if len(doc.Gaps) != 1 || !strings.Contains(doc.Gaps[0], "scanned") || !strings.HasSuffix(doc.Gaps[0], ": 3") {
		t.Errorf("gaps = %q", doc.Gaps)
	}
	doc.URL = "https://port.example/report.pdf"
	a := article.From(&doc, article.Options{Evidence: true})
	if *a.Title != "Harbour report" || *a.Author != "Port Office" || *a.PublishedAt != "2024-03-04" || a.Claims[0].URL != doc.URL+"#page=2" || strings.Contains(a.Body, "\n1\n") {
		t.Errorf("article = %+v", a)
	}
}

func TestKeepsAnExponentApart(t *testing.T) {
	doc, err := pdf.Read(t.Context(), file("", "BT /F 10 Tf 50 700 Td (It took 105 or 10) Tj /F 7 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( steps.) Tj ET"), cacheDir)
	if got := strings.Join(doc.Body.Runs(), "|"); err != nil || got != "It took 105 or 10⁶ steps." {
		t.Errorf("%q, %v", got, err)
	}
}

func TestSaysWhyThereIsNoText(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"scanned":         {file("", scan, scan), pdf.ErrScanned},
		"scanned, tagged": {file("", scan+text(8, 10, "Scanned with a phone")), pdf.ErrScanned},
		"locked":          {file("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>", text(10, 700, "Hidden")), pdf.ErrLocked},
		"cut short":       {file("", text(10, 700, "Lost"))[:60], pdf.ErrDamaged},
		"a web page":      {[]byte("<html>Sign in"), pdf.ErrDamaged},
		"empty":           {nil, pdf.ErrDamaged},
	} {
		if _, err := pdf.Read(t.Context(), c.file, cacheDir); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestACancelledReadIsNoDamagedFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pdf.Read(ctx, file("", text(10, 700, "Fine")), cacheDir); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func BenchmarkPages(b *testing.B) {
	page := text(10, 760, slices.Repeat([]string{"A line of ordinary length, as a report or a manual would have it on a page"}, 55)...)
	for _, count := range []int{10, 100, 1000} {
		whole := file("", slices.Repeat([]string{page}, count)...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := pdf.Read(b.Context(), whole, cacheDir); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
