package budget

import "unicode"

// Tokens estimates what a text costs a model, on the high side, without the memory of a real tokenizer's table.
func Tokens(text string) int {
	const whole = 20 // Costs are in twentieths of a token.
	cost := 0
	var previous rune
	for _, r := range text {
		switch {
		case r > 0xFFFF:
			cost += 2 * whole
		case r >= 0x0900:
			cost += whole
		case r > unicode.MaxASCII:
			cost += whole / 2
		case r == ' ':
			cost += whole / 5
		case unicode.IsLower(r) && !unicode.IsDigit(previous):
			cost += whole / 4
		case unicode.IsDigit(r) && unicode.IsDigit(previous):
			cost += whole * 2 / 5
		case unicode.IsDigit(r) && previous == ' ':
			cost += whole * 9 / 5 // A number shares no token with the space or the sign before it.
		case unicode.IsDigit(r) && !unicode.IsLetter(previous), unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)):
			cost += whole * 7 / 5
		case unicode.IsDigit(r) || unicode.IsLower(r):
			cost += whole
		case r == '|' || r == '\\': // These stand between a table's cells.
			cost += whole * 4 / 5
		default:
			cost += whole * 3 / 5
		}
		previous = r
	}
	return cost / whole
}
