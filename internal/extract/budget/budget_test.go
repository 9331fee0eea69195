package budget_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
)

type item struct {
	Body  string   `json:"body"`
	Links []string `json:"links,omitempty"`
}

type reply struct {
	Status string        `json:"status"`
	Items  []item        `json:"items"`
	Note   string        `json:"note,omitempty"`
	Budget budget.Report `json:"budget"`
}

var cuts = []budget.Cut{budget.Drop("note"), budget.Shorten("items.*.links", 1), budget.Shorten("items.*.body", 0)}

func fit(t rapid.TB, given reply, limit int) (got reply, encoded []byte) {
	encoded, err := budget.Fit(given, limit, cuts...)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(encoded, &got); err != nil || !utf8.Valid(encoded) {
		t.Fatalf("not JSON: %q", encoded)
	}
	return got, encoded
}

func TestAnyReplyFitsAnyLimit(t *testing.T) {
	anyText := rapid.OneOf(rapid.String(), rapid.StringN(200, 900, -1), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	anyItem := rapid.Custom(func(t *rapid.T) item {
		return item{Body: anyText.Draw(t, "body"), Links: rapid.SliceOfN(anyText, 0, 4).Draw(t, "links")}
	})
	rapid.Check(t, func(t *rapid.T) {
		given := reply{Status: anyText.Draw(t, "status"), Items: rapid.SliceOfN(anyItem, 0, 5).Draw(t, "items"), Note: anyText.Draw(t, "note")}
		whole, _ := fit(t, given, 1<<30)
		for _, limit := range rapid.SliceOfN(rapid.IntRange(2, 12_000), 5, 5).Draw(t, "limits") {
			got, encoded := fit(t, given, limit)
			if len(encoded) > limit {
				t.Fatalf("%d bytes for a limit of %d", len(encoded), limit)
			}
			intact := got.Note == whole.Note && len(got.Items) == len(whole.Items)
			for i, kept := range got.Items {
				if !strings.HasPrefix(whole.Items[i].Body, kept.Body) {
					t.Fatalf("%q is no prefix of its text", kept.Body)
				}
				intact = intact && kept.Body == whole.Items[i].Body && slices.Equal(kept.Links, whole.Items[i].Links)
			}
			if !intact && len(got.Budget.Reductions) == 0 && string(encoded) != "{}" {
				t.Fatalf("a cut is not listed: %s", encoded)
			}
		}
	})
}

func TestCutsAsLittleAsItMustInOrder(t *testing.T) {
	given := reply{Status: "done", Note: "minor", Items: []item{{Body: strings.Repeat("<word> ", 100), Links: []string{"a", "b", "c"}}}}
	got, encoded := fit(t, given, 500)
	if len(encoded) < 490 || !strings.HasPrefix(string(encoded), `{"status":"done","items":[{"body":"<word> `) {
		t.Errorf("got %d bytes: %s", len(encoded), encoded)
	}
	if r := got.Budget.Reductions; len(r) != 3 || r[0] != "note: dropped" || r[1] != "items.*.links: cut from 3 to 1 items" {
		t.Errorf("reductions = %q", r)
	}
	if got, _ := fit(t, given, 130); got.Status != "done" {
		t.Errorf("the first member went before the others: %+v", got)
	}
}

func TestTheDefaultLimitCountsTokens(t *testing.T) {
	got, _ := fit(t, reply{Items: []item{{Body: strings.Repeat("語", 15_000)}}}, 0)
	if n := utf8.RuneCountInString(got.Items[0].Body); n < 9000 || n > budget.DefaultTokens {
		t.Errorf("kept %d characters", n)
	}
}

// The counts are o200k's.
func TestFiguresAreNotCountedTooLow(t *testing.T) {
	for text, tokens := range map[string]int{" 7": 2, ",7": 2, " | 7": 3, `\t7`: 2, " 1234": 3} {
		if got := budget.Tokens(strings.Repeat(text, 100)); got < 100*tokens {
			t.Errorf("%q a hundred times counts as %d tokens, and is %d", text, got, 100*tokens)
		}
	}
}

func TestRefusesALimitThatNothingFits(t *testing.T) {
	if _, err := budget.Fit(reply{}, -5); err == nil || !strings.Contains(err.Error(), "maxResponseBytes") {
		t.Errorf("err = %v", err)
	}
}
