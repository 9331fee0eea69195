package pilothousetest

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/pilothouse-dev/pilothouse/action"
)

const (
	submitButtons = "button:not([type=button]):not([type=reset]), input[type=submit]"
	buttons       = "button, input[type=submit], input[type=button], input[type=reset], [role=button]"
	toggles       = "input[type=checkbox], input[type=radio]"
)

func takesText(element *goquery.Selection) bool {
	return element.Is("input, textarea") && !element.Is(buttons) && !element.Is(toggles)
}

// elementFor returns the element that an action names, or for a key the one with the focus. It may be nil.
func (d *document) elementFor(a action.Action) (*goquery.Selection, error) {
	if a.Kind == action.Press {
		return d.focus, nil
	}
	element := d.byRef[a.Ref]
	if element == nil && (a.Ref != "" || a.Kind == action.Click || a.Kind == action.Type || a.Kind == action.Select) {
		return nil, action.Refuse(action.Stale, "%q is not on this page; take a new snapshot", a.Ref)
	}
	return element, nil
}

func activatedBy(a action.Action, element *goquery.Selection) *goquery.Selection {
	enter := a.Submit || a.Kind == action.Press && a.Key == "Enter"
	switch {
	case enter && element.Is("input") && takesText(element):
		if button := element.Closest("form").Find(submitButtons).First(); button.Length() > 0 {
			return button
		}
	case takesText(element):
	case a.Kind == action.Click && a.Gesture == "", enter, a.Kind == action.Press && a.Key == "Space":
		return element
	}
	return nil
}

func (b *Browser) act(ctx context.Context, a action.Action, outcome *action.Outcome) error {
	switch a.Kind {
	case action.Navigate:
		return b.navigate(ctx, a.URL, outcome)
	case action.Wait, action.Scroll:
		return nil
	case action.Click, action.Type, action.Select, action.Press:
		return b.actOnElement(ctx, a, outcome)
	default:
		return action.Refuse(action.NotAllowed, "the mock browser cannot %s", a.Kind)
	}
}

func (b *Browser) actOnElement(ctx context.Context, a action.Action, outcome *action.Outcome) error {
	d := b.document
	if a.Kind == action.Press && a.Key == "Escape" {
		d.Find("dialog").RemoveAttr("open")
		return nil
	}
	element, err := d.elementFor(a)
	if err != nil || element == nil {
		return err
	}
	if err := d.reach(element); err != nil {
		return err
	}
	d.focus = element
	switch a.Kind {
	case action.Type:
		err = enterText(element, a.Text)
	case action.Select:
		err = choose(element, a.Values)
	}
	if err != nil {
		return err
	}
	if activated := activatedBy(a, element); activated != nil {
		return b.activate(ctx, activated, outcome)
	}
	if element.Is("input") && (a.Submit || a.Key == "Enter") {
		return b.submit(ctx, element, outcome)
	}
	return nil
}

func (d *document) reach(element *goquery.Selection) error {
	modal := d.Find("dialog[open]").Last()
	switch {
	case !shown(element):
		return action.Refuse(action.NotVisible, "it is hidden")
	case modal.Length() > 0 && !modal.Contains(element.Get(0)):
		return action.Refuse(action.Obscured, "a dialog covers it: %s", d.text(modal))
	case element.Is("[disabled]"):
		return action.Refuse(action.Disabled, "it is disabled")
	}
	return nil
}

func enterText(field *goquery.Selection, text string) error {
	switch {
	case !takesText(field):
		return action.Refuse(action.WrongKind, "it takes no text")
	case field.Is("[readonly]"):
		return action.Refuse(action.ReadOnly, "it is read-only")
	}
	field.SetAttr("value", text)
	return nil
}

func choose(list *goquery.Selection, values []string) error {
	if !list.Is("select") {
		return action.Refuse(action.WrongKind, "it is no list")
	}
	options := list.Find("option")
	var chosen []*goquery.Selection
	for _, value := range values {
		option := options.FilterFunction(func(_ int, o *goquery.Selection) bool {
			return squeeze(o.Text()) == value || optionValue(o) == value
		})
		if option.Length() == 0 {
			return action.Refuse(action.NoSuchOption, "there is no option %q", value)
		}
		chosen = append(chosen, option.First())
	}
	options.RemoveAttr("selected")
	for _, option := range chosen {
		option.SetAttr("selected", "")
	}
	return nil
}

func optionValue(option *goquery.Selection) string {
	return option.AttrOr("value", squeeze(option.Text()))
}

func chosenOptions(list *goquery.Selection) *goquery.Selection {
	chosen := list.Find("option[selected]")
	if chosen.Length() == 0 && !list.Is("[multiple]") {
		return list.Find("option").First()
	}
	return chosen
}

func (b *Browser) activate(ctx context.Context, element *goquery.Selection, outcome *action.Outcome) error {
	d := b.document
	switch {
	case element.Is("a[href]"):
		return b.visit(ctx, http.MethodGet, d.resolve(element.AttrOr("href", "")).String(), nil, outcome)
	case element.Is("input[type=checkbox][checked]"):
		element.RemoveAttr("checked")
	case element.Is(toggles):
		for _, radio := range d.Find("input[type=radio]").EachIter() {
			if radio.AttrOr("name", "") == element.AttrOr("name", "") {
				radio.RemoveAttr("checked")
			}
		}
		element.SetAttr("checked", "")
	case element.Is(submitButtons):
		return b.submit(ctx, element, outcome)
	}
	return nil
}

// destination returns the method and the address with which an element's form is sent.
func (d *document) destination(element *goquery.Selection) (string, *url.URL) {
	form := element.Closest("form")
	method := element.AttrOr("formmethod", form.AttrOr("method", http.MethodGet))
	return strings.ToUpper(method), d.resolve(element.AttrOr("formaction", form.AttrOr("action", "")))
}

func (b *Browser) submit(ctx context.Context, submitter *goquery.Selection, outcome *action.Outcome) error {
	form := submitter.Closest("form")
	if form.Length() == 0 {
		return nil
	}
	values := url.Values{}
	for _, field := range form.Find("input, select, textarea, button").Not("[disabled]").EachIter() {
		sent := sentBy(field, submitter)
		if field.Is("[required]:not([type=radio])") && !slices.ContainsFunc(sent, func(v string) bool { return v != "" }) {
			return nil
		}
		if name := field.AttrOr("name", ""); name != "" {
			values[name] = append(values[name], sent...)
		}
	}
	switch method, address := b.document.destination(submitter); method {
	case "DIALOG":
		form.Closest("dialog").RemoveAttr("open")
		return nil
	case http.MethodPost:
		return b.visit(ctx, method, address.String(), values, outcome)
	default:
		withQuery := *address
		withQuery.RawQuery = values.Encode()
		return b.visit(ctx, http.MethodGet, withQuery.String(), nil, outcome)
	}
}

func sentBy(field, submitter *goquery.Selection) []string {
	switch {
	case field.Is("select"):
		return chosenOptions(field).Map(func(_ int, option *goquery.Selection) string { return optionValue(option) })
	case field.Is(buttons) && !field.IsSelection(submitter), field.Is(toggles) && !field.Is("[checked]"):
		return nil
	case field.Is(toggles):
		return []string{field.AttrOr("value", "on")}
	}
	return []string{fieldValue(field)}
}

func fieldValue(field *goquery.Selection) string {
	if field.Is("textarea") {
		return field.AttrOr("value", field.Text())
	}
	return field.AttrOr("value", "")
}
