package research

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// Markdown returns the report for a person to read. It has no budget.
func (r Report) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", literal(cmp.Or(r.request.Topic, "Articles")))
	for i, s := range r.Summaries() {
		fmt.Fprintf(&out, "\n## [%s](%s)\n", literal(cmp.Or(orEmpty(s.Title), s.URL)), destination(s.URL))
		credits := slices.DeleteFunc([]string{orEmpty(s.Author), orEmpty(s.PublishedAt)}, func(part string) bool { return part == "" })
		paragraphs := []string{strings.Join(credits, ", "), orEmpty(s.Description)}
		if r.request.ResponseMode == Full {
			paragraphs = append(paragraphs, strings.Split(r.Findings[i].Body, "\n\n")...)
		}
		for _, paragraph := range append(paragraphs, s.Gaps...) {
			if paragraph != "" {
				fmt.Fprintf(&out, "\n%s\n", literal(paragraph))
			}
		}
		writeClaims(&out, s)
	}
	if len(r.Failures) > 0 {
		out.WriteString("\n## Not read\n\n")
	}
	for _, failure := range r.Failures {
		fmt.Fprintf(&out, "- <%s>: %s\n", destination(failure.URL), literal(failure.Detail))
	}
	return out.String()
}

func writeClaims(out *strings.Builder, s Summary) {
	for i := range max(len(s.Claims), len(s.Citations)) {
		if i == 0 {
			out.WriteString("\n")
		}
		if i < len(s.Citations) {
			fmt.Fprintf(out, "- %s ([source](%s))\n", literal(s.Citations[i].Quote), destination(s.Citations[i].URL))
		} else {
			fmt.Fprintf(out, "- %s\n", literal(s.Claims[i]))
		}
	}
}

var (
	markup      = lazy.Regexp("[\\\\`*_\\[\\]<>#|~]|&(?:#?\\w+;)|^[-+=]")
	listNumber  = lazy.Regexp(`^(\d+)([.)] )`)
	unprintable = lazy.Regexp(`\p{Cc}`)
	unsafeInURL = lazy.Regexp(`[\s\p{Cc}()<>\\]`)
)

// literal keeps a page's text from being read as Markdown or HTML, or by a terminal as a command.
func literal(text string) string {
	text = prose.Squeeze(unprintable().ReplaceAllString(text, " "))
	return listNumber().ReplaceAllString(markup().ReplaceAllString(text, `\$0`), `$1\$2`)
}

func destination(address string) string {
	return unsafeInURL().ReplaceAllStringFunc(address, url.PathEscape)
}
