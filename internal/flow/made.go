package flow

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
)

// The places in which a site shows a value that it made.
const (
	inAddress = "address"
	inNotice  = "notice"
)

// madeValue is an id that an outcome shows.
type madeValue struct {
	Source
	value string
}

// idsIn lists the ids of an outcome, each with the word before it.
func idsIn(o action.Outcome) []madeValue {
	var found []madeValue
	scan := func(in, text string) {
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' })
		for i, word := range words {
			if source := (Source{In: in}); wording.HasDigit(word) {
				if i > 0 && !wording.HasDigit(words[i-1]) {
					source.After = strings.ToLower(words[i-1])
				}
				found = append(found, madeValue{source, word})
			}
		}
	}
	scan(inAddress, strings.TrimPrefix(o.Page.URL, template.Origin(o.Page.URL)))
	for _, message := range o.Messages {
		scan(inNotice, message.Text)
	}
	for _, heading := range o.Page.Headings {
		scan(inNotice, heading)
	}
	return found
}

// read returns the value at a source, when there is just one.
func (s Source) read(o action.Outcome) (string, bool) {
	var values []string
	for _, id := range idsIn(o) {
		if id.Source == s && !slices.Contains(values, id.value) {
			values = append(values, id.value)
		}
	}
	if len(values) != 1 {
		return "", false
	}
	return values[0], true
}

// findMade looks for ids that this event brought up and later ones use, such as the number of a record just created.
// They become values of the lesson, since a run that used the lesson's would act on the lesson's record.
func (t *teacher) findMade(e event, later []event) map[string]Source {
	if !e.wrote() && len(t.settled) == 0 {
		return nil
	}
	var makes map[string]Source
	for _, id := range idsIn(e.outcome) {
		known := len(template.Names(t.values.Generalise(id.value))) > 0 || t.isBound(id.value) || mentions(e.action.URL, id.value)
		if known || !e.wrote() && id.In != inAddress || !slices.ContainsFunc(later, id.isUsedBy) {
			continue
		}
		if makes == nil {
			makes = map[string]Source{}
		}
		name := t.freeName("made")
		makes[name], t.values[name] = id.Source, id.value
	}
	return makes
}

func (t *teacher) isBound(value string) bool {
	for _, input := range t.bound {
		if input.value == value {
			return true
		}
	}
	return false
}

func (t *teacher) freeName(stem string) string {
	for i := 1; ; i++ {
		name := fmt.Sprint(stem, i)
		if _, taken := t.values[name]; !taken {
			return name
		}
	}
}

func (m madeValue) isUsedBy(e event) bool {
	texts := []string{strings.TrimPrefix(e.action.URL, template.Origin(e.action.URL))}
	if !isShortNumber(m.value) {
		texts = append(append(texts, e.action.Text), e.action.Values...)
	}
	if c := e.target.Control; c != nil && !isField(c.Role) {
		inHref := mentions(strings.TrimPrefix(c.Href, template.Origin(c.Href)), m.value)
		if !isShortNumber(m.value) || inHref {
			texts = append(append(texts, c.Name), c.KnownTraits().Row...)
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool { return mentions(text, m.value) })
}
