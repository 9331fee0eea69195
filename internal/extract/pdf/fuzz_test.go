package pdf

import (
	"strings"
	"testing"
)

// Wherever its lines stand, a page keeps all its letters in their order.
func FuzzLayout(f *testing.F) {
	f.Add("A heading\nA line that is long enough to go on in the well\nknown next one.\n• An item\n7", []byte{0, 90, 20, 0, 10, 60, 10, 1, 0, 50, 10, 0})
	f.Fuzz(func(t *testing.T, text string, measures []byte) {
		at := 0
		next := func() float64 {
			at++
			return float64(append(measures, 0)[at%(len(measures)+1)])
		}
		var lines []line
		for printed := range strings.Lines(text) {
			l := line{text: printable(printed), left: next(), y: next(), em: next(), broken: int(next())%2 == 1}
			l.right, l.firstY, l.lastY = l.left+next(), l.y, l.y
			lines = appendLine(lines, l)
		}
		body, letters := bodyOf([][]line{lines}), strings.NewReplacer(" ", "", "-", "").Replace
		var got strings.Builder
		for _, paragraph := range body.Children[0].Children {
			got.WriteString(paragraph.Children[0].Text)
		}
		if letters(got.String()) != letters(printable(text)) {
			t.Fatalf("%q became %q", text, got.String())
		}
	})
}
