package flow

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

var (
	// The whole label must say so: "Password hint" and "Name of the API key" are ordinary fields.
	secretLabel = lazy.Regexp(`^(?:(?:enter|your|the|new|current|credit|debit|card|\d digit) )*(?:cvc|cvv|csc|otp|totp|pin|passcode|passphrase|password|card number|` +
		`(?:security|verification|authentication|authenticator|one time|2fa|sms|recovery|backup) (?:code|password)|(?:api|access|secret|private) (?:key|token)|client secret)$`)
	cardDigits = lazy.Regexp(`^(?:4\d{15}|5[1-5]\d{14}|2[2-7]\d{14}|3[47]\d{13}|6(?:011|5\d\d)\d{12})$`)
)

// isSensitive reports a field whose value must never be stored.
func isSensitive(c *state.Control) bool {
	purpose := c.KnownTraits().Attributes["autocomplete"]
	return c.Role == "password" || familyOf(c.Role) == typedInto && secretLabel().MatchString(strings.Join(wording.Tokens(c.Name), " ")) ||
		slices.ContainsFunc([]string{"one-time-code", "cc-number", "cc-csc"}, func(word string) bool { return strings.Contains(purpose, word) })
}

// isCardNumber knows one by its issuer's prefix and its check digit.
func isCardNumber(text string) bool {
	digits := strings.NewReplacer(" ", "", "-", "").Replace(text)
	var sum int
	for i, digit := range []byte(digits) {
		value := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			value = value*2%10 + value/5
		}
		sum += value
	}
	return sum%10 == 0 && cardDigits().MatchString(digits)
}
