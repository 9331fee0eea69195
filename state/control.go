package state

import "slices"

// Control is something that a person can click, type into or choose from.
type Control struct {
	Ref string `json:"ref"`
	// Role is the tag ("a", "button", "input", "textarea", "select", "summary"), the input type where that says
	// more ("checkbox", "radio", "password", "file", "date", "range", …), the ARIA role, "editor" for rich text
	// and code, or the plain tag of an element that only listens.
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Value is a field's text or the chosen options. A password field never has one.
	Value string `json:"value,omitempty"`
	// Href is a link's absolute target.
	Href string `json:"href,omitempty"`
	// States holds words such as "checked", "selected", "expanded", "disabled", "readonly", "required",
	// "invalid", "current", "multiple" and, for a password field, "filled".
	States []string `json:"states,omitempty"`
	// Options are the first labels of a <select>, and MoreOptions counts the rest.
	Options     []string `json:"options,omitempty"`
	MoreOptions int      `json:"moreOptions,omitempty"`
	Traits      *Traits  `json:"traits,omitempty"`
}

// Is reports whether the control is in that state.
func (c *Control) Is(state string) bool { return slices.Contains(c.States, state) }

// KnownTraits returns the control's Traits, which are empty when it has none or is nil.
func (c *Control) KnownTraits() Traits {
	if c == nil || c.Traits == nil {
		return Traits{}
	}
	return *c.Traits
}

// Traits tell a control from its look-alikes, on this page or a later version of it.
type Traits struct {
	// Row holds the runs of text of the row, list item or card around the control, in order.
	Row []string `json:"row,omitempty"`
	// Section is the nearest heading or legend above the control, or its dialog's title.
	Section string `json:"section,omitempty"`
	// Form is the method and the absolute action of the control's form, such as "POST https://example.com/save".
	Form string `json:"form,omitempty"`
	// FormNumber tells apart the forms of a document that are sent to the same address.
	FormNumber int `json:"formNumber,omitempty"`
	// Submits is set on a button that submits its form.
	Submits bool `json:"submits,omitempty"`
	// Landmark is the nearest of "dialog", "nav", "header", "footer", "aside" and "main".
	Landmark string `json:"landmark,omitempty"`
	// Attributes holds those of id, name, type, class, placeholder, autocomplete, inputmode, title,
	// data-testid and a button's value that the element has.
	Attributes map[string]string `json:"attributes,omitempty"`
}
