package person

import (
	"fmt"
	"testing"

	"github.com/pilothouse-dev/pilothouse/state"
)

func screenOfOrders() state.Page {
	page := state.Page{Title: "Orders", Headings: []string{"Orders"}}
	for i := range 30 {
		link := &state.Control{Role: "a", Name: "Sign in"}
		page.Lines = append(page.Lines, state.Line{Kind: state.Row, Parts: []state.Part{{Text: fmt.Sprint("Order ", i)}, {Text: "Ada Lovelace"}, {Text: "$40.50"}, {Control: link}}})
	}
	return page
}

func TestAnOrdinaryScreenIsNotObservedAgain(t *testing.T) {
	if mayBeWall(screenOfOrders()) {
		t.Error("it is taken for a possible wall")
	}
}

func TestSitesThatMustNotBeAutomated(t *testing.T) {
	for address, want := range map[string]bool{
		"https://www.linkedin.com/checkpoint": true, "https://X.com./": true,
		"https://netflix.com/": false, "https://linkedin.com.example/": false, "about:blank": false,
	} {
		if got := (Policy{}).mustStop(address); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}

func BenchmarkMayBeWall(b *testing.B) {
	page := screenOfOrders()
	for b.Loop() {
		mayBeWall(page)
	}
}
