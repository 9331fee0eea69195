package pilothousetest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/pilothouse-dev/pilothouse/state"
)

func (d *document) control(element *goquery.Selection, traits bool) *state.Control {
	node := element.Get(0)
	c := &state.Control{Ref: d.refOf[node], Role: roleOf(node)}
	c.Name = d.nameOf(element, c.Role)
	switch {
	case node.Data == "a":
		c.Href = d.resolve(element.AttrOr("href", "")).String()
	case node.Data == "select":
		label := func(_ int, option *goquery.Selection) string { return squeeze(option.Text()) }
		c.Options = element.Find("option").Map(label)
		c.Value = strings.Join(chosenOptions(element).Map(label), ", ")
	case c.Role == "password":
		if fieldValue(element) != "" {
			c.States = append(c.States, "filled")
		}
	case !slices.Contains([]string{"button", "checkbox", "radio"}, c.Role):
		c.Value = fieldValue(element)
	}
	for _, name := range []string{"checked", "disabled", "readonly", "required", "multiple"} {
		if _, set := element.Attr(name); set {
			c.States = append(c.States, name)
		}
	}
	if element.AttrOr("aria-invalid", "") == "true" {
		c.States = append(c.States, "invalid")
	}
	if traits {
		c.Traits = d.traits(element)
	}
	return c
}

func roleOf(node *html.Node) string {
	if role, ok := attribute(node, "role"); ok {
		return role
	}
	if node.Data != "input" {
		return node.Data
	}
	switch kind, _ := attribute(node, "type"); kind {
	case "submit", "button", "reset":
		return "button"
	case "checkbox", "radio", "password", "file", "date", "range":
		return kind
	}
	return "input"
}

func (d *document) nameOf(element *goquery.Selection, role string) string {
	var own string
	switch tag := goquery.NodeName(element); {
	case tag == "input" && role == "button":
		own = element.AttrOr("value", "Submit")
	case tag == "input" || tag == "select" || tag == "textarea":
		id := element.AttrOr("id", "")
		label := d.Find("label[for]").FilterFunction(func(_ int, l *goquery.Selection) bool { return l.AttrOr("for", "") == id })
		own = label.AddSelection(element.Closest("label")).Clone().Find("select, textarea").Remove().End().Text()
	default:
		own = element.Text()
	}
	return squeeze(cmp.Or(element.AttrOr("aria-label", ""), squeeze(own), element.AttrOr("title", ""), element.AttrOr("placeholder", "")))
}

func (d *document) traits(element *goquery.Selection) *state.Traits {
	t := &state.Traits{Section: d.sectionOf(element.Get(0)), Attributes: map[string]string{}}
	for _, line := range d.read(element.Closest("tr, li, article"), false) {
		for _, part := range line.Parts {
			if text := (state.Line{Parts: []state.Part{part}}).Text(); text != "" {
				t.Row = append(t.Row, text)
			}
		}
	}
	if element.Closest("form").Length() > 0 && !element.Is("a") {
		method, address := d.destination(element)
		t.Form, t.Submits = method+" "+address.String(), element.Is(submitButtons)
	}
	t.Landmark = goquery.NodeName(element.Closest("dialog, nav, header, footer, aside, main"))
	names := []string{"id", "name", "type", "class", "placeholder", "autocomplete", "inputmode", "title", "data-testid"}
	if element.Is(buttons) {
		names = append(names, "value")
	}
	for _, name := range names {
		if value, ok := element.Attr(name); ok {
			t.Attributes[name] = value
		}
	}
	return t
}

// sectionOf finds the nearest heading above a node, or the legend of a fieldset around it.
func (d *document) sectionOf(node *html.Node) string {
	for ; node != nil; node = node.Parent {
		for before := node.PrevSibling; before != nil; before = before.PrevSibling {
			if before.Type != html.ElementNode || before.Data == "dialog" || hidden(before) {
				continue
			}
			sibling := goquery.NewDocumentFromNode(before)
			if before.Data == "legend" || sibling.Is(headings) {
				return squeeze(sibling.Text())
			}
			if inside := sibling.Find(headings).Last(); inside.Length() > 0 && shown(inside) {
				return squeeze(inside.Text())
			}
		}
	}
	return ""
}

const headings = "h1, h2, h3, h4, h5, h6"
