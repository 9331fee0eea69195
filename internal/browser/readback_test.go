package browser

import (
	"testing"

	"pgregory.net/rapid"
)

func TestCompare(t *testing.T) {
	for want, pairs := range map[fit][][2]string{
		formatted: {
			{"5550142", "555-0142"}, {"555-0142", "(555) 0142"}, {"2025550142", "+1 (202) 555-0142"}, {"1234.5", "$1,234.50"}, {"1234.5", "1.234,50 €"},
			{"1,234", "1234"}, {"12", "12 kg"}, {"12", "12.00"}, {"04032027", "04/03/2027"}, {"de89 3704", "DE89-3704"}, {" ada ", "ada"}, {"ada", "ADA"},
		},
		lost: {
			{"12.5", "125"}, {"125", "1.25"}, {"125", "1,25 €"}, {"-5", "5"}, {"5", "-5"}, {"5", "50"}, {"5", "15"}, {"abcdef", "abcd"}, {"a@b.c", "abc"}, {"my-name", "myname"},
			{"two words", "twowords"}, {"new", "oldnew"}, {"Zoë", "Zo"}, {"Zoë", "Zoe"}, {"ok 🙂", "ok"}, {"a\nb", "a b"}, {"", "old"}, {"", "0"}, {"x", ""}, {"12.55", "12.6"},
		},
	} {
		for _, pair := range pairs {
			if got := compare(pair[0], pair[1], "line", 0); got != want {
				t.Errorf("%q shown as %q is %v, want %v", pair[0], pair[1], got, want)
			}
		}
	}
}

func TestALostLetterOrDigitIsNeverFormatting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := []rune(rapid.StringMatching(`[a-c1-3é東 .,@-]{0,5}[a-c1-3é東][a-c1-3 .,-]{0,5}`).Draw(t, "typed"))
		at := rapid.IntRange(0, len(typed)-1).Filter(func(i int) bool { return isWordly(typed[i]) }).Draw(t, "at")
		if got := string(typed[:at]) + string(typed[at+1:]); compare(string(typed), got, "line", 0) != lost {
			t.Fatalf("%q passes for %q", got, string(typed))
		}
	})
}
