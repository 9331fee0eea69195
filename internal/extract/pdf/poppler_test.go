//go:build poppler

package pdf_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/pilothouse-dev/pilothouse/internal/extract/pdf"
	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

func TestFindsTheWordsThatPdftotextFinds(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDF_DIR"), "*.pdf"))
	if len(paths) == 0 {
		t.Fatal("PDF_DIR holds no PDF")
	}
	for _, path := range paths {
		theirs, err := exec.CommandContext(t.Context(), "pdftotext", path, "-").Output()
		if err != nil {
			t.Fatal(err)
		}
		file, _ := os.ReadFile(path)
		doc, err := pdf.Read(t.Context(), file, cacheDir)
		if err != nil {
			t.Fatal(err)
		}
		ours := map[string]int{}
		for _, word := range prose.Words(norm.NFKC.String(strings.Join(doc.Body.Runs(), " "))) {
			ours[word]++
		}
		found, wanted := 0, prose.Words(norm.NFKC.String(string(theirs)))
		for _, word := range wanted {
			if ours[word]--; ours[word] >= 0 {
				found++
			}
		}
		share := float64(found) / float64(len(wanted))
		if t.Logf("%s: %d pages, %.2f%% of %d words", filepath.Base(path), doc.Pages, 100*share, len(wanted)); share < 0.98 {
			t.Fail()
		}
	}
}
