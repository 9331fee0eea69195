package confirm

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

func TestLabels(t *testing.T) {
	table, err := os.ReadFile("testdata/labels.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		want, labels, found := strings.Cut(strings.TrimSpace(line), ": ")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		for label := range strings.SplitSeq(labels, "|") {
			button := &state.Control{Role: "button", Name: label}
			if got := judge(action.Action{Kind: action.Click}, action.Target{Activates: button}).deed; cmp.Or(got, "-") != deed(want) {
				t.Errorf("%q: got %q, want %q", label, got, want)
			}
		}
	}
}

func TestDialogs(t *testing.T) {
	for message, want := range map[string]deed{
		"Delete this project?":                        deletes,
		"Are you sure you want to remove Ada?":        deletes,
		"3 files will be permanently deleted.":        deletes,
		"Type DELETE to go on":                        deletes,
		"Wirklich löschen? Das geht nicht rückgängig": deletes,
		"Voulez-vous vraiment supprimer ce fichier ?": deletes,
		"¿Seguro que quieres eliminar la cuenta?":     deletes,
		"本当に削除しますか？":                                  deletes,
		"确定要删除吗？":                                     deletes,
		"정말 삭제하시겠습니까?":                                deletes,
		"Do you want to transfer the balance?":        pays,
		"Your card will be charged. Continue?":        pays,
		"That comes to 12,50 €. OK?":                  pays,
		"Send this to 300 people?":                    sends,
		"Really cancel your subscription?":            ends,
		"This cannot be undone. Continue?":            commits,
		"Discard the draft?":                          "",
		"Change the sort order?":                      "",
		"Show your order history?":                    "",
		"You will not be charged. Continue?":          "",
		"Remove all filters?":                         "",
		"Leave this page?":                            "",
	} {
		target := action.Target{Dialog: &state.Dialog{Kind: "confirm", Message: message}}
		if got := judge(action.Action{Kind: action.Answer, Accept: true}, target).deed; got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
		if judge(action.Action{Kind: action.Answer}, target).needsYes() {
			t.Errorf("%q: Cancel needs a yes", message)
		}
	}
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"Subtotal $36.00\nTax $4.00\nTotal\n$4,000.00\nYou save $2": "$4,000.00",
		"Gesamtsumme: 1.234,50 €":                                   "1.234,50 €",
		"Итого 12 990 ₽":                                            "12 990 ₽",
		"合計 3,200円":                                                 "3,200円",
		"2 seats at CHF 1'200 or R$ 59,90":                          "CHF 1'200; R$ 59,90",
		"Order 1042, 3 items":                                       "",
	} {
		if got := amountOf("Pay", text, ""); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
