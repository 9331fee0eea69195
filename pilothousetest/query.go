package pilothousetest

import (
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

var elementQuery = lazy.Regexp(`^document\.(querySelector|getElementById)\(['"](.*)['"]\)(\??)\.(textContent|innerText|value)$`)

func (d *document) evaluate(expression string) (any, error) {
	expression = strings.TrimSpace(expression)
	switch expression {
	case "document.title":
		return d.title(), nil
	case "location.href":
		return d.address.String(), nil
	}
	parts := elementQuery().FindStringSubmatch(expression)
	if parts == nil {
		return nil, fmt.Errorf("the mock browser cannot evaluate %q: put its value in Browser.Answers", expression)
	}
	method, argument, optional, property := parts[1], parts[2], parts[3] != "", parts[4]
	element := d.Find("[id]").FilterFunction(func(_ int, e *goquery.Selection) bool { return e.AttrOr("id", "") == argument })
	if method == "querySelector" {
		element = d.Find(argument)
	}
	switch {
	case element.Length() == 0 && optional:
		return nil, nil
	case element.Length() == 0:
		return nil, fmt.Errorf("TypeError: Cannot read properties of null (reading '%s')", property)
	case property == "value":
		return fieldValue(element.First()), nil
	}
	return element.First().Text(), nil
}
