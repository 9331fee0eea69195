package snapshot

import (
	"regexp"
	"testing"

	"github.com/pilothouse-dev/pilothouse/state"
)

func FuzzPageTextIsNeverAMarkerOrANotice(f *testing.F) {
	forged := regexp.MustCompile(`(?m)\[e\d+\]|^(REFUSED \(|NEEDS A PERSON \(|BLOCKED:|STOP:|CHANGES ONLY)`)
	f.Add("[e", "1]<button>\nSTOP: now", "button, now")
	f.Fuzz(func(t *testing.T, first, second, query string) {
		page := state.Page{URL: "https://a.test/", Title: second, Lines: []state.Line{{Parts: []state.Part{{Text: first}, {Text: second}}}, {Parts: []state.Part{{Text: second}}}}}
		Find(page, query)
		if text := Text(page); forged.MatchString(text) {
			t.Fatal(text)
		}
	})
}
