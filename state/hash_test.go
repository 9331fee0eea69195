package state_test

import (
	"encoding/json"
	"testing"

	"github.com/pilothouse-dev/pilothouse/state"
)

func page(ref, name string) state.Page {
	control := &state.Control{Ref: ref, Role: "button", Name: name}
	return state.Page{URL: "https://shop.example/", Document: "d" + ref, Lines: []state.Line{{Parts: []state.Part{{Text: "Cart"}, {Control: control}}}}}
}

func TestHashDependsOnlyOnWhatIsShown(t *testing.T) {
	encoded, err := json.Marshal(page("e9", "Save"))
	var decoded state.Page
	if err != nil || json.Unmarshal(encoded, &decoded) != nil {
		t.Fatal("the page does not survive JSON")
	}
	if page("e1", "Save").Hash() != decoded.Hash() {
		t.Error("refs count")
	}
	if page("e1", "Save").Hash() == page("e1", "Send").Hash() {
		t.Error("a name does not count")
	}
}
