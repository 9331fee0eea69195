package mask

import "unicode/utf8"

// base64Runs decodes whatever could be base64, in either alphabet. Nothing says where in a run the encoding
// starts, so it tries all four places, and writes the stretches of at least shortest bytes that could be text.
func base64Runs(shortest int) decoder {
	return func(text string, out *output) {
		var digits []int
		var plain []byte
		for i := 0; i <= len(text); i++ {
			switch {
			case i < len(text) && base64Value(text[i]) >= 0:
				digits = append(digits, i)
			case i < len(text) && len(digits) >= wrappedLine && (text[i] == '\n' || text[i] == '\r'):
			default:
				for skip := 0; skip < 4 && (len(digits)-skip)*3/4 >= shortest; skip++ {
					plain = decodeDigits(plain[:0], text, digits[skip:])
					writeStretches(out, string(plain), digits[skip:], shortest)
				}
				digits = digits[:0]
			}
		}
	}
}

// wrappedLine is the least width at which encoders break their lines.
const wrappedLine = 60

func base64Value(b byte) int {
	switch {
	case 'A' <= b && b <= 'Z':
		return int(b - 'A')
	case 'a' <= b && b <= 'z':
		return int(b-'a') + 26
	case '0' <= b && b <= '9':
		return int(b-'0') + 52
	case b == '+' || b == '-':
		return 62
	case b == '/' || b == '_':
		return 63
	}
	return -1
}

// decodeDigits decodes the characters of text at those offsets.
func decodeDigits(plain []byte, text string, digits []int) []byte {
	bits, count := 0, 0
	for _, at := range digits {
		bits, count = bits<<6|base64Value(text[at]), count+6
		if count >= 8 {
			count -= 8
			plain = append(plain, byte(bits>>count))
		}
	}
	return plain
}

func writeStretches(out *output, plain string, digits []int, shortest int) {
	source := func(i int) span { return span{digits[i*8/6], digits[(i*8+7)/6] + 1} }
	for start := 0; start < len(plain); {
		end := start + textLength(plain[start:])
		if end-start >= shortest {
			for i := start; i < end; i++ {
				out.writeByte(plain[i], source(i))
			}
			out.writeByte(0, source(end-1))
		}
		start = end + 1
	}
}

// textLength counts the leading bytes that are printable as UTF-8 or as Latin-1.
func textLength(plain string) int {
	for i, r := range plain {
		if r < ' ' && r != '\n' && r != '\r' && r != '\t' || r == utf8.RuneError && plain[i] < 0xA0 {
			return i
		}
	}
	return len(plain)
}
