package browser

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
)

// fit is how a field's value relates to the text that was typed.
type fit int

const (
	lost fit = iota
	// formatted is the same text as a mask, a unit or a suggestion presents it.
	formatted
	exact
)

// compare judges a field's value. `suggested` counts the UTF-16 units that the page added and left selected.
func compare(typed, got, kind string, suggested int) fit {
	switch {
	case typed == got:
		return exact
	case kind == "code":
		return lost
	case kind == "rich" && strings.Join(strings.Fields(typed), " ") == strings.Join(strings.Fields(got), " ") && lineCount(typed) == lineCount(got):
		return exact // Markup has no way to keep every space.
	case lineCount(typed) != lineCount(got):
		return lost
	}
	if units := utf16.Encode([]rune(got)); suggested > 0 && suggested < len(units) && strings.EqualFold(string(utf16.Decode(units[:len(units)-suggested])), typed) {
		return formatted
	}
	typed, got = norm.NFC.String(strings.ToLower(typed)), norm.NFC.String(strings.ToLower(got))
	if sameText(typed, got) && !gainsDecimals(typed, got) || !strings.ContainsFunc(typed, unicode.IsLetter) && sameFigures(typed, got) {
		return formatted
	}
	return lost
}

func lineCount(text string) (n int) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			n++
		}
	}
	return n
}

func only(text string, keep func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if keep(r) {
			return r
		}
		return -1
	}, text)
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// sameText holds when the field has every character in order, and has added only separators. A code such as an
// IBAN may be grouped anew; words must stay apart.
func sameText(typed, got string) bool {
	if only(typed, isWordly) != only(got, isWordly) || isSigned(typed) != isSigned(got) {
		return false
	}
	if typed = strings.Join(strings.Fields(typed), " "); strings.ContainsFunc(typed, unicode.IsDigit) {
		typed = strings.ReplaceAll(typed, " ", "")
	}
	for _, r := range typed {
		_, rest, found := strings.Cut(got, string(r))
		if !found {
			return false
		}
		got = rest
	}
	return true
}

func isSigned(text string) bool {
	lead, _, _ := strings.Cut(text, string(firstDigit(text)))
	return strings.ContainsAny(lead, "-−") && !strings.ContainsFunc(lead, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsDigit)
}

func firstDigit(text string) rune {
	r, _ := utf8.DecodeRuneInString(only(text, unicode.IsDigit))
	return r
}

// sameFigures holds for a phone number, a date or an amount in the field's own notation.
func sameFigures(typed, got string) bool {
	const maxUnitLetters = 4
	digits, shown := only(typed, unicode.IsDigit), only(got, unicode.IsDigit)
	if digits == "" || isSigned(typed) != isSigned(got) || utf8.RuneCountInString(only(got, unicode.IsLetter)) > maxUnitLetters {
		return false
	}
	whole, fraction := splitAmount(typed)
	if shownWhole, shownFraction := splitAmount(got); whole == shownWhole && strings.TrimRight(fraction, "0") == strings.TrimRight(shownFraction, "0") {
		return true
	}
	countryCode, found := strings.CutSuffix(shown, digits)
	return fraction == "" && found && !gainsDecimals(typed, got) && (countryCode == "" || strings.HasPrefix(got, "+") && len(countryCode) <= 3)
}

// gainsDecimals reports a whole number of which the field has made cents: 125 as 1.25.
func gainsDecimals(typed, got string) bool {
	_, fraction := splitAmount(got)
	return typed == only(typed, unicode.IsDigit) && len(fraction) > 0 && len(fraction) <= 2
}

// splitAmount returns the digits before and after a decimal mark. A mark that comes several times, or a comma
// before exactly three digits, only groups.
func splitAmount(text string) (whole, fraction string) {
	at := strings.LastIndexAny(text, ".,")
	if at >= 0 && strings.Count(text, text[at:at+1]) == 1 {
		if fraction = only(text[at:], unicode.IsDigit); len(fraction) != 3 || text[at] == '.' {
			return only(text[:at], unicode.IsDigit), fraction
		}
	}
	return only(text, unicode.IsDigit), ""
}

// sameSetting compares a picker's value with the text that it was set from.
func sameSetting(typed, got string) bool {
	a, notNumber := strconv.ParseFloat(strings.TrimSpace(typed), 64)
	b, err := strconv.ParseFloat(got, 64)
	return notNumber == nil && err == nil && a == b || strings.EqualFold(strings.Replace(typed, " ", "T", 1), got)
}

// lostText is the error of a field that does not hold what was typed.
type lostText struct {
	message string
	// scrambled is set when the field has some of the text, but not simply its start.
	scrambled bool
}

func (e *lostText) Error() string { return e.message }

func newLostText(ref, typed, got string, hidden bool) error {
	e := &lostText{scrambled: !strings.HasPrefix(typed, got)}
	if hidden {
		e.message = ref + " did not keep the text as it was typed. Check what the field accepts."
	} else {
		e.message = fmt.Sprintf("%s did not keep the text: of the %d characters typed, it holds %s (%d). Check what the field accepts.",
			ref, utf8.RuneCountInString(typed), quoted(got), utf8.RuneCountInString(got))
	}
	return e
}

func quoted(text string) string {
	const maxQuoted = 300
	return strconv.Quote(clip.Text(text, maxQuoted))
}
