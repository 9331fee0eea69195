package browser

import (
	"strings"
	"testing"
)

func FuzzKeys(f *testing.F) {
	for _, seed := range []string{"Enter", "Control+Shift+a", "ctrl + +", " ", "é", "", "Alt+", "F5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseChord(text)
		if down, _ := c.events(); err == nil && down.Key == "" {
			t.Fatalf("%q was taken for no key", text)
		}
	})
}

func FuzzReadBack(f *testing.F) {
	f.Add("1234.5", "1,234.50 €", uint8(0))
	f.Add("Ber", "Berlin", uint8(3))
	f.Add("a\nb", "a b", uint8(200))
	f.Fuzz(func(t *testing.T, typed, got string, suggested uint8) {
		for _, kind := range []string{"line", "lines", "rich", "code"} {
			compare(typed, got, kind, int(suggested))
			if compare(typed, typed, kind, 0) == lost {
				t.Fatalf("%q differs from itself", typed)
			}
		}
		sameSetting(typed, got)
		if !strings.Contains(newLostText("e1", typed, got, false).Error(), "e1") {
			t.Fatal("the error lacks the ref")
		}
	})
}
