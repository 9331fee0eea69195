package action

import "github.com/pilothouse-dev/pilothouse/state"

// Target is what an action would land on, read before it is performed.
type Target struct {
	// Control is the one named by the action's ref or, for Press, the one with the focus. It has its Traits.
	Control *state.Control `json:"control,omitempty"`
	// Activates is the control that the action sets off: Control itself for a click, Enter or Space on it,
	// and the form's default button for Enter in a field. It is nil when nothing is set off.
	Activates *state.Control `json:"activates,omitempty"`
	// Surroundings is the visible text of the form, dialog or section around Activates.
	Surroundings string `json:"surroundings,omitempty"`
	// Scripted is set when Activates is a link that does more than go to its address, or a select that acts on
	// a change.
	Scripted bool `json:"scripted,omitempty"`
	// Listens is set when Activates has a script of its own for a press, which may or may not take a link over.
	Listens bool `json:"listens,omitempty"`
	// Chosen are the options that are picked in the form that Activates submits, or those that a Select
	// names by their values.
	Chosen []string `json:"chosen,omitempty"`
	// Choices are the ticked boxes, and each list as "name: option", of a form that Activates submits and that
	// is not all on the screen.
	Choices []string `json:"choices,omitempty"`
	// Beside names the buttons around a field in which a script may make Enter press one of them.
	Beside []string `json:"beside,omitempty"`
	// HeadsColumn is set when Activates stands in the heading of a table's column.
	HeadsColumn bool `json:"headsColumn,omitempty"`
	// Dialog is the one that an Answer action would answer.
	Dialog *state.Dialog `json:"dialog,omitempty"`
	// PageURL is the tab's address. FrameURL is that of the frame that holds Control, as the browser reports it.
	PageURL  string `json:"pageUrl,omitempty"`
	FrameURL string `json:"frameUrl,omitempty"`
}
