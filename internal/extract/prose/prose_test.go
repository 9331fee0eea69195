package prose_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
)

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Dr. J. Smith of the U.S. Navy paid $3.50 on Nov. 4.", "It was late."},
		{"“It works. We tried it,” she said.", "Nobody agreed."},
		{`"Why not?" he asked.`, "Silence."},
		{"「できた。使える」と述べた。", "価格は300円だ。"},
	} {
		if got := prose.Sentences(strings.Join(want, " ")); strings.Join(got, "|") != strings.Join(want, "|") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSentencesLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(`aB1. "“”?。語`)))).Draw(t, "text")
		rest := text
		for _, sentence := range prose.Sentences(text) {
			var ok bool
			if rest, ok = strings.CutPrefix(strings.TrimSpace(rest), sentence); !ok {
				t.Fatalf("%q is not next", sentence)
			}
		}
		if strings.TrimSpace(rest) != "" {
			t.Fatalf("%q is lost", rest)
		}
	})
}
