package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/state"
)

// tooLarge heads a text that lacks a part of its page.
const tooLarge = "[Incomplete: the page is too large or too deep to read whole. Pass a selector for a part of it.]"

type textSource struct {
	ID   int    `json:"id"`
	Kind string `json:"kind"`
}

// Text returns the readable text of a ref, of a selector's first visible match in any frame, or of the page.
func (s *Session) Text(ctx context.Context, selector string) (string, error) {
	if _, isRef := refNumber(selector); isRef {
		c, err := s.control(selector)
		if err != nil {
			return "", err
		}
		source, err := ask[textSource](ctx, c, "locateText", nil)
		if err != nil {
			return "", s.explain(ctx, c.frame.tab, err)
		}
		text, err := c.textOf(ctx, source)
		return text, s.explain(ctx, c.frame.tab, err)
	}
	return onCurrentTab(ctx, s, func(t *tab) (string, error) {
		if selector == "" {
			read, err := t.text(ctx)
			return read.String(), err
		}
		return onDocument(ctx, t, func(top *document) (string, error) {
			for _, d := range append([]*document{top}, t.documents()...) {
				source, err := call[*textSource](ctx, d, "locateText", args{"selector": selector})
				if err != nil && d == top {
					return "", fmt.Errorf(`argument "selector": %w`, err)
				} else if source != nil {
					return d.textOf(ctx, *source)
				}
			}
			return "", fmt.Errorf(`argument "selector": nothing that can be seen matches %q`, selector)
		})
	})
}

func (d *document) textOf(ctx context.Context, source textSource) (string, error) {
	if source.Kind == "text" {
		seen, err := d.observe(ctx, textLook(source.ID))
		return plainText(seen.Page).String(), err
	}
	seen, err := control{document: d, id: source.ID, ref: "the field"}.read(ctx, source.Kind == "code")
	if seen.Password || seen.Concealed {
		return "", action.Refuse(action.NotAllowed, "a field that holds a password or a part of a secret is never read.")
	}
	return seen.Value, err
}

func textLook(under int) look {
	return look{View: state.View{Scope: state.Whole}, TextOnly: true, Under: under}
}

// notedText keeps what Pilothouse says of a text apart from it, so that a search cannot find that.
type notedText struct {
	notes []string
	text  string
}

func (n notedText) String() string { return strings.Join(append(n.notes, n.text), "\n") }

func (t *tab) text(ctx context.Context) (notedText, error) {
	if doc, err := t.readPDF(ctx); doc.Pages > 0 || err != nil {
		return t.pdfText(doc), err
	}
	seen, err := t.observe(ctx, textLook(0))
	if seen.Dialog != nil {
		err = errDialog
	}
	return plainText(seen.Page), err
}

func plainText(page state.Page) notedText {
	var notes []string
	var text strings.Builder
	if page.Truncated {
		notes = []string{tooLarge}
	}
	for _, line := range page.Lines {
		if strings.HasPrefix(line.Note, "frame that ") {
			if gap := "[Incomplete: the page has a " + line.Note + ".]"; !slices.Contains(notes, gap) {
				notes = append(notes, gap)
			}
		}
		for i, part := range line.Parts {
			if i > 0 && part.Cell {
				text.WriteString(" | ")
			}
			text.WriteString(prose.WithoutTags(part.Text))
		}
		if len(line.Parts) > 0 {
			text.WriteByte('\n')
		}
	}
	return notedText{notes, strings.TrimSuffix(text.String(), "\n")}
}
