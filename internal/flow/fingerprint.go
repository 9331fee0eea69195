package flow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	maxSimilarNames = 8
	// mostRowTexts is where the browser stops reading a row.
	mostRowTexts   = 16
	maxStoredChars = 200
)

// frame is what templates and patterns are relative to: the values of one lesson or run, and the flow's origin.
type frame struct {
	values template.Values
	origin string
}

// shown generalises a text of the page. Only its start is kept when it is long.
func (f frame) shown(text string) string {
	general := f.values.GeneraliseShown(wording.Squeeze(text))
	if len(template.Names(general)) == 0 {
		return template.Escape(clip.Text(wording.Squeeze(text), maxStoredChars))
	}
	return general
}

func (f frame) pattern(address string) string { return f.values.Pattern(address, f.origin) }

func (f frame) compare(pattern, address string) template.Fit {
	return f.values.Compare(pattern, address, f.origin)
}

// fingerprint describes a control, given the views that there were of its page. An input that is in settled has
// already chosen the page, so a heading that repeats it chooses nothing.
func (f frame) fingerprint(c *state.Control, settled []string, views ...state.Page) *Target {
	traits := c.KnownTraits()
	t := &Target{Role: c.Role, Name: f.shown(c.Name), Section: f.shown(traits.Section), Landmark: traits.Landmark, Sensitive: isSensitive(c)}
	if c.Href != "" {
		t.Href = f.pattern(c.Href)
	}
	if address := formAddress(c); address != "" {
		t.Form = f.pattern(address)
	}
	t.Attributes = f.stableAttributes(c)
	t.Among, t.Not = f.company(c, views)
	if t.Among == Namesakes && len(t.Attributes) == 0 && hasOwnClass(c, views) {
		t.Attributes = map[string]string{"class": attributeOf(c, "class")}
	}

	row := make([]string, len(traits.Row))
	for i, text := range traits.Row {
		row[i] = f.shown(text)
	}
	if isField(c.Role) && t.Among == Alone && !slices.ContainsFunc(row, isOnePlace) {
		row = nil // It is the field's label and help, not a record.
	}
	if isOnePlace(t.Name) && !slices.ContainsFunc(traits.Row, func(text string) bool { return !isShortNumber(text) }) {
		row = nil // It is a week of a calendar.
	}
	if isOnePlace(t.Name) && t.Among != Namesakes && len(row) >= mostRowTexts {
		row = nil // It is a part of the page, in which other inputs stand by chance.
	}
	t.Picks = template.Names(append(row, t.Name)...)
	if len(template.Names(row...)) > 0 {
		t.Row, t.Columns = rowShapes(row, traits.Row), f.columns(c, template.Names(row...), views)
	} else if len(row) > 0 && len(t.Picks) == 0 {
		t.Row = anchors(c, views)
	}
	for _, name := range template.Names(t.Section, t.Href) {
		if !slices.Contains(t.Picks, name) && (!slices.Contains(settled, name) || t.Among == Namesakes && len(t.Picks) == 0) {
			t.Picks = append(t.Picks, name)
		}
	}
	if t.Among == Namesakes && len(t.Picks)+len(t.Row) == 0 {
		if lead := leadOf(c, views); lead != traits.Section {
			t.After = f.shown(lead)
		}
	}
	return t
}

func isOnePlace(text string) bool {
	pieces := template.Parse(text)
	return len(pieces) == 1 && pieces[0].Name != ""
}

// rowShapes keeps the texts with inputs, and only the shapes of those before them, which are one record's data.
func rowShapes(general, row []string) []string {
	var shapes []string
	end := 0
	for i, text := range general {
		if len(template.Names(text)) == 0 {
			shapes = append(shapes, shapeOf(row[i]))
		} else {
			shapes, end = append(shapes, text), i+1
		}
	}
	return shapes[:end]
}

// anchors picks the texts that name a row which no input picks: a leading id, and the first text that is its own.
func anchors(c *state.Control, views []state.Page) []string {
	row := c.KnownTraits().Row
	isName := func(text string) bool { return sameName(text, c.Name) }
	if isName(row[0]) && !slices.ContainsFunc(views, func(page state.Page) bool { return linesWith(page, c.Name) > 1 }) {
		return nil
	}
	lasting := slices.DeleteFunc(slices.Clone(row), func(text string) bool { return isName(text) || isMoment(text) })
	var found []string
	for i, text := range lasting {
		own := !slices.ContainsFunc(views, func(page state.Page) bool { return linesWith(page, text) > 1 })
		if lettered := strings.ContainsFunc(text, unicode.IsLetter); own && lettered {
			return append(found, template.Escape(wording.Squeeze(text)))
		} else if own && i == 0 && len(text) >= 3 {
			found = append(found, template.Escape(text))
		}
	}
	if len(found) == 0 {
		for _, text := range lasting {
			found = append(found, template.Escape(wording.Squeeze(text)))
		}
	}
	return found
}

func linesWith(page state.Page, text string) (count int) {
	for _, line := range page.Lines {
		if slices.ContainsFunc(line.Parts, func(p state.Part) bool { return p.Text == text || p.Control != nil && p.Control.Name == text }) {
			count++
		}
	}
	return count
}

// stableAttributes leaves out what is generated, counts a position or holds a record's data.
func (f frame) stableAttributes(c *state.Control) map[string]string {
	stable := map[string]string{}
	for _, name := range []string{"id", "name", "data-testid", "placeholder", "title", "value"} {
		value := c.KnownTraits().Attributes[name]
		if name == "value" && value == c.Name && c.Role == "button" {
			continue // It is the label.
		}
		generated := name != "name" && wording.HasDigit(value) || strings.ContainsAny(value, ":«")
		if value != "" && !generated && len(value) <= maxStoredChars && len(template.Names(f.values.GeneraliseShown(value))) == 0 {
			stable[name] = value
		}
	}
	if len(stable) == 0 {
		return nil
	}
	return stable
}

// attributeOf gives only the first of the classes, since the others come and go with a control's state.
func attributeOf(c *state.Control, name string) string {
	value := c.KnownTraits().Attributes[name]
	if name == "class" {
		value, _, _ = strings.Cut(strings.TrimSpace(value), " ")
	}
	return value
}

// hasOwnClass reports a control that only its class tells from a namesake, such as an entry from its group's heading.
func hasOwnClass(c *state.Control, views []state.Page) bool {
	class := attributeOf(c, "class")
	return class != "" && !wording.HasDigit(class) && c.Role != "button" && c.Role != "a" && !slices.ContainsFunc(views, func(page state.Page) bool {
		return firstControl(page, func(other *state.Control) bool {
			return other.Ref != c.Ref && other.Name == c.Name && attributeOf(other, "class") == class
		}) != nil
	})
}

// company looks for the control's namesakes, and for the names that could later be taken for a rewording of its own.
func (f frame) company(c *state.Control, views []state.Page) (among Company, similar []string) {
	words := wordsOf(f.shown(c.Name))
	for _, page := range views {
		if among == "" && seenWhole(page) && controlByRef(page, c.Ref) != nil {
			among = Alone
		}
		for other := range page.Controls() {
			switch {
			case other.Ref == c.Ref || !interchangeable(other.Role, c.Role):
			case other.Name == c.Name:
				among = Namesakes
			case len(similar) < maxSimilarNames:
				name := f.shown(other.Name)
				if len(wordsOf(name).Shared(words)) > 0 && !slices.Contains(similar, name) && !sameName(other.Name, c.Name) {
					similar = append(similar, name)
				}
			}
		}
	}
	if len(template.Names(f.shown(c.Name))) > 0 {
		return among, nil // They would be other records' names.
	}
	return among, similar
}
