package confirm

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	// longestLabel is the most words that something other than a button can have and still be a command.
	longestLabel = 8
	// Surroundings of more lines than these are a whole page, whose warnings may be about anything on it.
	// "Continue" is the more common word, so it needs the closer context.
	linesAroundYes, linesAroundOnward = 60, 16
)

// verdict is what a step seems to do.
type verdict struct {
	deed deed
	// subject is the name of the control or the option, or the dialog's text.
	subject string
	// plainLink is set when the control only goes to an address, which is for the next page to judge.
	plainLink bool
}

func (v verdict) needsYes() bool { return v.deed != "" && !v.plainLink }

func judge(a action.Action, t action.Target) verdict {
	switch {
	case a.Kind == action.Answer:
		return judgeDialog(a, t.Dialog)
	case a.Kind == action.Select:
		if v := judgeOpener(t); v.needsYes() {
			return v
		}
		return judgeChoice(a, t)
	case a.Gesture == action.Hover || a.Gesture == action.RightClick:
		return verdict{}
	case t.Activates == nil && slices.Contains([]string{"delete", "del"}, strings.ToLower(a.Key[strings.LastIndexByte(a.Key, '+')+1:])):
		return judgeDeleteKey(t.Control)
	case t.Activates != nil && (t.Control == nil || t.Control.Ref == t.Activates.Ref || t.Activates.KnownTraits().Submits):
		return judgeControl(t)
	}
	return judgeEnter(t)
}

// judgeEnter judges Enter in a field that has no submit button, where only the page's script knows what it does.
func judgeEnter(t action.Target) verdict {
	if t.Control == nil || said("trifle").In(phrase.Split(t.Control.Name)) || t.Control.KnownTraits().Attributes["type"] == "search" {
		return verdict{}
	}
	traits := t.Control.KnownTraits()
	if t.Activates != nil && slices.Equal(t.Activates.KnownTraits().Row, traits.Row) {
		return judgeControl(t)
	}
	for _, label := range t.Beside {
		// The field above a list has a button to delete each entry beside it.
		if d := commandedBy(label); d != "" && (d != deletes || traits.Landmark == "dialog") {
			return verdict{deed: d, subject: label}
		}
	}
	if traits.Form == "" || t.Surroundings == "" || len(t.Beside) > 0 {
		return verdict{}
	}
	// Enter submits a form that has no button at all.
	traits.Submits = true
	t.Activates = &state.Control{Role: "button", Name: "Submit", Traits: &traits}
	return verdict{deed: byContext(t), subject: "Enter"}
}

func firstCommand(labels []string) verdict {
	for _, label := range labels {
		if d := commandedBy(label); d != "" {
			return verdict{deed: d, subject: label}
		}
	}
	return verdict{}
}

func judgeDialog(a action.Action, dialog *state.Dialog) verdict {
	if !a.Accept || dialog == nil || dialog.Kind != "confirm" && dialog.Kind != "prompt" {
		return verdict{}
	}
	d := announcedBy(dialog.Message, true)
	if d == "" && len(amountsIn(dialog.Message)) > 0 {
		d = pays
	}
	return verdict{deed: d, subject: dialog.Message}
}

// judgeOpener judges the press that opens a custom dropdown, since the control may be a plain button after all.
func judgeOpener(t action.Target) verdict {
	if t.Activates == nil || t.Control == nil {
		return verdict{}
	}
	t.Activates = t.Control
	return judgeControl(t)
}

// judgeChoice leaves a select in a form to the button that submits it.
func judgeChoice(a action.Action, t action.Target) verdict {
	if t.Control == nil {
		return verdict{}
	}
	if t.Control.Role == "select" && t.Control.KnownTraits().Form != "" && !t.Scripted {
		return verdict{}
	}
	v := firstCommand(slices.Concat(t.Chosen, a.Values))
	// "Pay by card" and "Send by post" are ways to do it, unless the list is one of actions.
	if (v.deed == pays || v.deed == sends) && !said("menu").In(phrase.Split(t.Control.Name)) {
		return verdict{}
	}
	return v
}

func judgeControl(t action.Target) verdict {
	c := t.Activates
	if !isCommand(c) || t.HeadsColumn && said("also noun").Starts(phrase.Split(c.Name)) {
		return verdict{}
	}
	v := verdict{subject: c.Name, plainLink: c.Href != "" && !t.Scripted && !IsSigned(c.Href)}
	v.deed = cmp.Or(byName(c, t.Surroundings), byContext(t))
	v.plainLink = v.plainLink && (v.deed != deletes || !deletesAtOnce(c.Href, t.Listens))
	return v
}

// deletesAtOnce judges a link called Delete. An address that ends in "/delete/" is the usual place for a question.
// "?action=delete&id=7" and "/delete/7" are commands, and with any other it is the link's script that deletes.
func deletesAtOnce(address string, listens bool) bool {
	path, query, _ := strings.Cut(address, "?")
	words := phrase.Split(path)
	switch {
	case said("delete").In(phrase.Split(query)):
		return true
	case said("delete").In(words):
		return isSerial(words[len(words)-1:]) || strings.Contains(query, "id=")
	}
	return listens
}

// judgeDeleteKey judges the Delete key on an entry of a list, where it has no text to edit.
func judgeDeleteKey(c *state.Control) verdict {
	if c == nil || !slices.Contains([]string{"option", "treeitem", "tr", "li"}, c.Role) {
		return verdict{}
	}
	return verdict{deed: deletes, subject: "Delete key on " + c.Name}
}

// isCommand is false for what holds a value or only shows something, whatever it is called.
func isCommand(c *state.Control) bool {
	switch c.Role {
	case "button", "menuitem":
		return true
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio", "tab", "treeitem", "summary", "th",
		"input", "textarea", "select", "editor", "combobox", "textbox", "searchbox", "password", "file", "number":
		return false
	}
	return len(strings.Fields(c.Name)) <= longestLabel
}

// IsSigned reports an address with a token against forgery, which only a request that changes something needs.
func IsSigned(address string) bool {
	_, query, _ := strings.Cut(strings.ToLower(address), "?")
	return slices.ContainsFunc([]string{"nonce", "csrf", "xsrf", "sectok=", "sesskey=", "authenticity_token="}, func(name string) bool {
		return strings.Contains(query, name)
	})
}

func byName(c *state.Control, surroundings string) deed {
	name, traits := said("filler").Trim(phrase.Split(c.Name)), c.KnownTraits()
	if said("light").Starts(name) && isDraft(name, traits, surroundings) {
		return ""
	}
	if d := commandedBy(c.Name); d != "" {
		return d
	}
	priced := len(amountsIn(c.Name)) > 0
	switch {
	// An icon's name is in lower case, and the folder's is not.
	case len(name) > 0 && len(name) <= 2 && name[0] == "trash" && c.Name == strings.ToLower(c.Name):
		return deletes
	case said("sure").Starts(phrase.Split(c.Name)):
		return cmp.Or(announcedBy(traits.Section+"\n"+surroundings, false), commits)
	case said("priced").Starts(name) && (priced || isNear(surroundings, linesAroundOnward) && len(amountsIn(surroundings)) > 0):
		return pays
	case priced && c.Role == "button" && (said("yes").Starts(phrase.Split(c.Name)) && !slices.Contains(name, "checkout") || said("onward").Starts(name) && traits.Submits && !slices.Contains(name, "checkout")):
		return pays
	// One of several such buttons only picks an amount.
	case priced && c.Role == "button" && slices.Equal(amountsIn(surroundings), []string{c.Name}):
		return pays
	}
	return ""
}

// isDraft reports a list that is still being put together, such as a cart.
func isDraft(name phrase.Words, traits state.Traits, surroundings string) bool {
	return said("draft").In(slices.Concat(name, phrase.Split(traits.Section), phrase.Split(traits.Attributes["class"]))) ||
		len(name) == 1 && isNear(surroundings, linesAroundOnward) && said("draft").In(phrase.Split(surroundings))
}

// byContext judges a control whose own name says little, such as "OK".
func byContext(t action.Target) deed {
	c, traits := t.Activates, t.Activates.KnownTraits()
	name := phrase.Split(c.Name)
	if said("negation").Starts(name) || said("negation anywhere").In(name) {
		return ""
	}
	// "Proceed to checkout" and "Confirm address" have said what they do. "Yes, please" has not.
	agrees := said("yes").Starts(name) && len(said("filler").Without(said("onward").Without(said("yes").Without(name)))) == 0
	inDialog := traits.Landmark == "dialog"
	alarming := slices.ContainsFunc(phrase.Split(traits.Attributes["class"]), func(word string) bool { return word == "danger" || word == "destructive" })
	answers := agrees || said("onward").Is(name) || len(name) == 0 && c.Role == "button"
	alarming = alarming || said("drastic").Starts(name)
	if !answers && (!inDialog || !alarming) && !said("yes").Starts(name) {
		return ""
	}
	var d deed
	if answers {
		d = cmp.Or(commandedBy(traits.Attributes["title"]), firstCommand(t.Chosen).deed, byDestination(traits))
	}
	if agrees || inDialog {
		d = cmp.Or(d, byHeading(traits.Section))
	}
	if d != "" || !isNear(t.Surroundings, linesAroundOnward) && (!agrees || !isNear(t.Surroundings, linesAroundYes)) {
		return d
	}
	return cmp.Or(announcedBy(t.Surroundings, false), byBill(t, answers, agrees && !said("acknowledgement").Is(name)))
}

// byBill finds a form that takes a card, or a total that is agreed to.
func byBill(t action.Target, answers, agrees bool) deed {
	takesCard := t.Activates.KnownTraits().Submits && said("card").In(phrase.Split(t.Surroundings)) && len(amountsIn(t.Surroundings)) > 0
	if answers && takesCard || agrees && totalIn(t.Surroundings) != "" {
		return pays
	}
	return ""
}

func byHeading(heading string) deed {
	return cmp.Or(commandedBy(heading), announcedBy(heading, false))
}

// byDestination reads the end of the address that a form posts to, such as /users/7/delete.
func byDestination(traits state.Traits) deed {
	address, posts := strings.CutPrefix(traits.Form, "POST ")
	destination, err := url.Parse(address)
	if !posts || !traits.Submits || err != nil {
		return ""
	}
	path := strings.TrimSuffix(strings.TrimRight(destination.Path, "/"), ".php")
	last := phrase.Split(path[strings.LastIndexByte(path, '/')+1:])
	if said("also noun").Is(last) && !said("destination").Is(last) {
		return ""
	}
	return deedOf(last, false)
}

func isNear(surroundings string, lines int) bool { return strings.Count(surroundings, "\n") < lines }
