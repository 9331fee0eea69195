package source

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// fit is how well a tag in the source agrees with an element on the page.
type fit struct {
	file *file
	tag  *tag
	// own comes from the tag's attributes, text from its text, and place from its parents and children.
	own, text, place float64
	// luck is what makes a tag likelier without showing anything: its position, its file's name.
	luck float64
	// conflicts counts what the tag says and the element does not bear out.
	conflicts int
	// misplaced is set when a tag around it has another id or class than the element's ancestor.
	misplaced bool
}

func (f fit) identity() float64 { return f.own + f.text }
func (f fit) evidence() float64 { return f.identity() + f.place }
func (f fit) score() float64    { return f.evidence() + f.luck - 6*float64(f.conflicts) }

func measure(t *tag, element *notes.Markup) fit {
	f := fit{tag: t}
	f.own, f.conflicts = compareAttributes(t, element)
	f.compareText(element)
	f.compareAncestors(element)
	if !t.isElement() && !strings.EqualFold(t.name, element.Tag) {
		f.own -= 2
		return f
	}
	f.compareChildren(element)
	f.comparePosition(element)
	return f
}

func (f *fit) comparePosition(element *notes.Markup) {
	parent := f.tag.parent
	if parent == nil || len(parent.children) > 200 {
		return
	}
	siblings := slices.DeleteFunc(slices.Clone(parent.children), func(other *tag) bool { return other.name != f.tag.name })
	if len(siblings) != element.Of || slices.Index(siblings, f.tag) != element.Nth {
		return
	}
	// With no loop, condition or component among the siblings, their order on the page is that in the file.
	rigid := parent.isElement() && len(parent.code) == 0 && !slices.ContainsFunc(parent.children, func(child *tag) bool {
		return !child.isElement() && child.offset < f.tag.offset
	})
	if rigid && len(siblings) > 1 {
		f.place += leadAnywhere
	} else {
		f.luck += 0.75
	}
}

// weightOf says how much an equal attribute shows. It is 0 for those that the toolbar does not report.
func weightOf(attribute string) float64 {
	switch attribute {
	case "id", "data-testid":
		return 6
	case "name", "href", "for", "action", "placeholder", "title", "alt", "aria-label":
		return 3
	case "type", "role":
		return 1
	}
	return 0
}

// isWhole reports whether the toolbar sent a text as it was.
func isWhole(text string) bool {
	return !strings.HasSuffix(text, "…") && !strings.Contains(text, "[redacted]")
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func compareAttributes(t *tag, element *notes.Markup) (score float64, conflicts int) {
	for _, written := range t.attributes {
		got, has := element.Attributes[written.name]
		switch weight := weightOf(written.name); {
		case weight == 0:
		case has && squeeze(html.UnescapeString(written.text)) == squeeze(got):
			score += weight
		case written.computed && has:
			score += 0.5
		case !written.computed && t.isElement() && isWhole(got):
			conflicts++
		}
	}
	for name := range element.Attributes {
		if t.attribute(name) == nil && !t.spreads && t.isElement() {
			score -= min(weightOf(name), 1.5)
		}
	}
	classScore, conflict := compareClasses(t, element)
	return score + classScore, conflicts + conflict
}

var moduleClass = lazy.Regexp(`(?i)(?:styles?|classes|css)\.(\w+)`)

func compareClasses(t *tag, element *notes.Markup) (score float64, conflicts int) {
	all := element.Attributes["class"]
	classes := slices.DeleteFunc(strings.Fields(all), func(class string) bool { return strings.HasPrefix(class, "svelte-") })
	written := cmp.Or(t.attribute("class"), &value{})
	words := strings.FieldsFunc(written.text, func(r rune) bool { return r <= ' ' || (written.computed && strings.ContainsRune("\"'`{}(),", r)) })
	shared := 0
	for _, class := range classes {
		if slices.Contains(words, class) {
			shared++
		}
	}
	if slices.ContainsFunc(strings.Fields(written.fixed), func(word string) bool { return !slices.Contains(classes, word) }) && isWhole(all) {
		conflicts = 1
	}
	if !written.computed {
		if shared < len(classes) && !t.spreads {
			score-- // A script or a parent component may have added the others.
		}
	} else {
		for _, match := range moduleClass().FindAllStringSubmatch(written.text, -1) {
			if strings.Contains(all, match[1]) {
				shared++
			}
		}
	}
	if shared > 0 {
		score += 2 + min(float64(shared), 8)/2
	}
	return score, conflicts
}

var branching = lazy.Regexp(`\b(if|unless|for|each|range|with|block|else)\b`)

var translated = lazy.Regexp(`^[{%=\s]*(?:trans|translate|\$?t|_+|gettext)[ (]+["']([^"']*)["'][)%}\s]*$`)

// quotedIn returns the text of a call that translates it, if that is all the code there is.
func quotedIn(code []byte) []string {
	if match := translated().FindSubmatch(code); match != nil {
		return []string{string(match[1])}
	}
	return nil
}

func (f *fit) compareText(element *notes.Markup) {
	t, shown := f.tag, squeeze(element.OwnText)
	if !t.isElement() {
		shown = squeeze(element.Text)
	}
	matched, optional := 0, t.name == "textarea" || branching().Match(t.code)
	for _, run := range t.words {
		run = squeeze(html.UnescapeString(run))
		switch {
		case strings.Contains(shown, run):
			matched += len(run)
		case !isWhole(shown) && len(shown) > 40 && strings.Contains(run, shown[:40]):
			matched += len(shown)
		case isWhole(shown) && !optional:
			f.conflicts++
		}
	}
	quoted := func(quote string) bool { return strings.Contains(squeeze(string(t.code)), quote+shown+quote) }
	// A component inside, or children among spread properties, may bring text of their own.
	open := len(t.code) > 0 || t.spreads || slices.ContainsFunc(t.children, func(child *tag) bool { return !child.isElement() })
	switch {
	case shown == "":
	case matched >= len(shown):
		f.text = 5
	case quoted(`"`) || quoted(`'`):
		f.text = 4.5
	case !open && t.isElement():
		f.conflicts++
	case len(t.words) == 0 && translated().Match(t.code):
		f.text = -2 // Unless the page is in another language, it would say what is quoted.
	case matched > 0:
		f.text = 1 + min(float64(matched)/3, 3)
	}
}

// compareAncestors walks up from the tag and from the element together.
func (f *fit) compareAncestors(element *notes.Markup) {
	// Each step counts for less, or a layout's deep tags would beat the right one at the top of an included file.
	ancestors, direct, weight := element.Ancestors, f.tag.isElement(), 1.0
	for parent := f.tag.parent; parent != nil && len(ancestors) > 0; parent = parent.parent {
		if !parent.isElement() {
			direct = direct && parent.name == "template" // A component may wrap its children in anything.
			continue
		}
		at := slices.IndexFunc(ancestors, func(ancestor notes.Markup) bool { return ancestor.Tag == parent.name })
		if at < 0 || (direct && at > 0 && ancestors[0].Tag != "tbody") {
			if direct {
				f.conflicts++
			}
			return
		}
		ancestor := &ancestors[at]
		classScore, conflicts := compareClasses(parent, ancestor)
		if id := parent.attribute("id"); id != nil && id.text != "" && !id.computed {
			if id.text == ancestor.Attributes["id"] {
				classScore += 2
			} else {
				conflicts++
			}
		}
		if conflicts > 0 {
			f.place, f.misplaced = f.place-3, true
			return
		}
		f.place += weight * (0.5 + min(classScore, 2))
		ancestors, weight = ancestors[at+1:], weight/3
	}
}

func (f *fit) compareChildren(element *notes.Markup) {
	shared := 0
	for _, name := range element.Children {
		if slices.ContainsFunc(f.tag.children, func(child *tag) bool { return child.name == name }) {
			shared++
		}
	}
	f.place += min(float64(shared), 3) / 2
	// The words of the children tell apart wrappers that have none of their own.
	shown, found, missed := squeeze(element.Text), 0, 0
	var visit func(*tag, int)
	visit = func(t *tag, depth int) {
		for _, child := range t.children[:min(len(t.children), 8)] {
			for _, run := range append(quotedIn(child.code), child.words...) {
				if run = squeeze(html.UnescapeString(run)); len(run) > 2 && strings.Contains(shown, run) {
					found++
				} else if len(run) > 2 && isWhole(shown) {
					missed++
				}
			}
			if depth < 2 {
				visit(child, depth+1)
			}
		}
	}
	visit(f.tag, 0)
	if found > 0 {
		f.text += 3 * float64(found) / float64(found+missed)
	}
}
