package mask

import (
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A decoder takes one disguise off a text. It may write nothing when there is none.
type decoder func(text string, out *output)

// output is a decoder's text. Only once a secret was found does it trace where each byte came from.
type output struct {
	text    []byte
	tracing bool
	sources []span
}

func (o *output) writeByte(b byte, source span) {
	o.text = append(o.text, b)
	if o.tracing {
		o.sources = append(o.sources, source)
	}
}

func (o *output) write(text string, source span) {
	for i := range len(text) {
		o.writeByte(text[i], source)
	}
}

func (o *output) keep(text string, start, end int) {
	o.text = append(o.text, text[start:end]...)
	for i := start; o.tracing && i < end; i++ {
		o.sources = append(o.sources, span{i, i + 1})
	}
}

func decoded(decode decoder, text string) string {
	out := output{text: make([]byte, 0, len(text))}
	decode(text, &out)
	return string(out.text)
}

// traced moves hits in the decoded text to their places in the text.
func traced(decode decoder, text string, hits []hit) []hit {
	if len(hits) == 0 {
		return nil
	}
	out := output{tracing: true}
	decode(text, &out)
	for i, h := range hits {
		first, last := out.sources[h.start], out.sources[h.end-1]
		hits[i].span = span{min(first.start, last.start), max(first.end, last.end)}
	}
	return hits
}

// runeAt reads a byte that is not UTF-8 as Latin-1, which is what btoa and escape write.
func runeAt(text string, i int) (rune, span) {
	r, size := utf8.DecodeRuneInString(text[i:])
	if size == 1 {
		r = rune(text[i])
	}
	return r, span{i, i + size}
}

// foldCase writes lower case, with one space for each run of white space or of "+", which is a form's space.
func foldCase(text string, out *output) {
	afterSpace := false
	for i := 0; i < len(text); {
		r, source := runeAt(text, i)
		i = source.end
		isSpace := r == '+' || unicode.IsSpace(r)
		switch {
		case isSpace && afterSpace:
		case isSpace:
			out.writeByte(' ', source)
		case r < utf8.RuneSelf:
			out.writeByte(byte(unicode.ToLower(r)), source)
		default:
			out.write(string(lower(r)), source)
		}
		afterSpace = isSpace
	}
}

// lower also joins letters that share an upper case, such as the two Greek sigmas.
func lower(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// lettersAndDigits writes only those, in lower case and without accents.
func lettersAndDigits(text string, out *output) {
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case 'a' <= b && b <= 'z' || '0' <= b && b <= '9':
			out.writeByte(b, span{i, i + 1})
		case 'A' <= b && b <= 'Z':
			out.writeByte(b+'a'-'A', span{i, i + 1})
		case b >= utf8.RuneSelf:
			r, source := runeAt(text, i)
			i = source.end - 1
			for _, base := range norm.NFKD.String(string(r)) {
				if base = lower(base); base == 'ß' {
					out.write("ss", source)
				} else if unicode.IsLetter(base) || unicode.IsDigit(base) {
					out.write(string(base), source)
				}
			}
		}
	}
}

// replacing returns the text with each token that read finds at one of the starts replaced by its meaning.
func replacing(text string, out *output, starts string, read func(rest string) (meaning string, length int)) {
	done := 0
	for i := 0; i < len(text); {
		next := strings.IndexAny(text[i:], starts)
		if next < 0 {
			break
		}
		i += next
		meaning, length := read(text[i:])
		if length == 0 {
			i++
			continue
		}
		out.keep(text, done, i)
		out.write(meaning, span{i, i + length})
		i += length
		done = i
	}
	out.keep(text, done, len(text))
}

func withoutTags(text string, out *output) {
	replacing(text, out, "<", func(rest string) (string, int) {
		if end := strings.IndexAny(rest[1:], "<>") + 1; rest[end] == '>' {
			return "", end + 1
		}
		return "", 0
	})
}

// unescape undoes the escapes of URLs, HTML, JSON and JavaScript.
func unescape(text string, out *output) {
	replacing(text, out, `%&\`, func(rest string) (string, int) {
		const longestEntity = 32
		switch {
		case len(rest) < 2:
		case rest[0] == '&':
			entity := rest[:strings.IndexByte(rest[:min(len(rest), longestEntity)], ';')+1]
			if entity != "" && !strings.ContainsAny(entity[1:], `& %\`) {
				return html.UnescapeString(entity), len(entity)
			}
		case rest[1] == 'u':
			return codeUnits(rest)
		case rest[0] == '%':
			return hexByte(rest, 1)
		case rest[1] == 'x':
			return hexByte(rest, 2)
		default:
			if i := strings.IndexByte(`nrtbf"'\/`, rest[1]); i >= 0 {
				return "\n\r\t\b\f\"'\\/"[i : i+1], 2
			}
		}
		return "", 0
	})
}

func hexAt(text string, start, digits int) (rune, bool) {
	if start+digits > len(text) {
		return 0, false
	}
	number, err := strconv.ParseUint(text[start:start+digits], 16, 16)
	return rune(number), err == nil
}

func hexByte(text string, start int) (string, int) {
	if b, ok := hexAt(text, start, 2); ok {
		return string([]byte{byte(b)}), start + 2
	}
	return "", 0
}

// codeUnits reads \uXXXX or %uXXXX, or a surrogate pair of them.
func codeUnits(text string) (string, int) {
	first, ok := hexAt(text, 2, 4)
	if !ok {
		return "", 0
	}
	if second, ok := hexAt(text, 8, 4); ok && utf16.IsSurrogate(first) {
		return string(utf16.DecodeRune(first, second)), 12
	}
	return string(first), 6
}
