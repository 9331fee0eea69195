package snapshot

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

var (
	marker = lazy.Regexp(`[\[［](\s*[eEｅ]\s*\p{Nd}+\s*)[\]］]`)
	// ownWords matches how the lines that the product writes begin.
	ownWords = lazy.Regexp(`^(?:[~!]\s|<(?:dialog|modal|frame|pane)|\W*(?:(?i:needs a person|refused\s*\(|changes only)|BLOCKED|STOP\b|REFUSED|CUT\b|` +
		`(?i:blocked|stop):|(?:Page|Message|Failed|Exception|Download|Pending|Gone|Sent|Above|Below|Flows?|Steps?)(?: [^:]{0,20})?:|` +
		`Opened http|Address now|New tab t\d|Tab t\d|Nothing changed|No visible change|DIALOG))`)
)

// pageText makes text from a page safe inside a line: it cannot break the line, hide words, or read as a ref.
func pageText(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\u200c' || r == '\u200d': // The joiners shape scripts and emoji.
			return r
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			return ' '
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Co):
			return -1
		}
		return r
	}, text)
	return withoutMarkers(strings.TrimSpace(text))
}

func withoutMarkers(text string) string {
	if !strings.ContainsAny(text, "[［") {
		return text
	}
	return marker().ReplaceAllString(text, "($1)")
}

// startOfLine quotes page text that would read as one of the product's own lines.
func startOfLine(text string) string {
	start := strings.NewReplacer("\u200c", "", "\u200d", "").Replace(clip.Prefix(text, 80))
	if ownWords().MatchString(strings.Join(strings.Fields(norm.NFKC.String(start)), " ")) {
		return `> "` + text + `"`
	}
	return text
}

// Plain makes a page's running text safe, and keeps its lines.
func Plain(text string) string {
	lines := strings.Split(withoutMarkers(text), "\n")
	for i, each := range lines {
		// Only the notices that an agent acts on are quoted, since a field's text must come back as it is.
		if start := strings.TrimLeftFunc(each, isUnseen); start != "" && strings.ContainsRune("NRBSCD", rune(start[0])) && strings.ToUpper(clip.Prefix(start, 4)) == clip.Prefix(start, 4) {
			lines[i] = startOfLine(each)
		}
	}
	return strings.Join(lines, "\n")
}

func isUnseen(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) }

// Quote puts text from a page in quotation marks, on one line, with at most `limit` characters of it.
func Quote(text string, limit int) string {
	quoted := `"` + pageText(strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(clip.Text(text, limit))) + `"`
	if n := utf8.RuneCountInString(text); n > limit {
		quoted += fmt.Sprintf(" (%d characters)", n)
	}
	return quoted
}

// Inline makes text from a page safe for the middle of a line, with at most `limit` characters of it.
func Inline(text string, limit int) string { return pageText(clip.Text(text, limit)) }

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

// hasMeaning is false for a line of separators alone.
func hasMeaning(text string) bool { return strings.Trim(text, " |·•/›»-–—") != "" }
