package wording_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
)

func TestOnlyANegationTakesAnAnswerBack(t *testing.T) {
	vocabulary := strings.Fields("Rechnung gespeichert facture enregistrée invoice saved placed Счёт сохранён 保存しました für Ulm 5 0 skipped.")
	rapid.Check(t, func(t *rapid.T) {
		words := append([]string{"Entwurf"}, rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 6).Draw(t, "words")...)
		answer := strings.Join(words, " ")
		if !wording.Affirms(answer, answer+" !") {
			t.Errorf("%q does not affirm itself", answer)
		}
		negation := rapid.SampledFrom(strings.Fields("not never nicht non не niet")).Draw(t, "negation")
		if negated := strings.Join(slices.Insert(words, 1, negation), " "); wording.Affirms(answer, negated) {
			t.Errorf("%q affirms %q", negated, answer)
		}
	})
}
