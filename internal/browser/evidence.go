package browser

import (
	"fmt"
	"slices"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// maxEvidence bounds each list of an outcome, against a page that throws or fails without end.
const maxEvidence = 30

// evidence is what has happened in a tab since the last outcome.
type evidence struct {
	// acting is the number of the action under way, or 0 between actions.
	acting, actions int
	// waiting is set while that action is a wait, which causes nothing.
	waiting bool
	outcome action.Outcome
	// loaded is set by a new document, and moved by a new address within one.
	loaded, moved bool
	popups        []*tab
	downloads     []*download
	downloadCount int
	// overTabLimit is set once a tab that the page opened has been closed for want of room.
	overTabLimit bool
	// expectsDownload is set from the page's request for a file until its download begins.
	expectsDownload bool
	// turnedAway is why the filter or the proxy stopped the load of a tab's document.
	turnedAway error
	// standing holds the messages that were on the page when it was last observed.
	standing []state.Message
}

func capped[T any](list []T, item T) []T {
	if len(list) >= maxEvidence {
		return list
	}
	return append(list, item)
}

func (t *tab) addMessage(message state.Message) {
	if !slices.ContainsFunc(t.outcome.Messages, func(other state.Message) bool { return other.Text == message.Text }) {
		t.outcome.Messages = capped(t.outcome.Messages, message)
	}
}

// startAction forgets what the page did by itself, unless the action is a wait for just that. New tabs and
// downloads are told in any case.
func (t *tab) startAction(waits bool) {
	t.actions++
	t.acting, t.asked, t.chooser, t.turnedAway = t.actions, nil, nil, nil
	if !waits {
		t.outcome, t.loaded, t.moved = action.Outcome{}, false, false
		t.downloaded, t.openedFile = nil, false
	}
}

// takeEvidence adds what has happened in the tab to an outcome, and ends the action.
func (t *tab) takeEvidence(into *action.Outcome) {
	if t.loaded {
		into.Navigation = t.main.navigation()
	} else if t.moved {
		into.Navigation = &action.Navigation{URL: t.main.url}
	}
	into.Messages = append(into.Messages, t.outcome.Messages...)
	into.Requests = slices.Concat(into.Requests, t.outcome.Requests, t.unansweredWrites())
	into.Exceptions = append(into.Exceptions, t.outcome.Exceptions...)
	into.Notes = append(into.Notes, t.outcome.Notes...)
	for _, popup := range t.popups {
		if popup.lost == nil && !popup.onlyDownloads {
			into.NewTabs = append(into.NewTabs, popup.describe())
		}
	}
	if t.overTabLimit {
		into.Notes = append(into.Notes, fmt.Sprintf("The page's new tab was closed: %v.", errTabLimit()))
	}
	for _, d := range t.downloads {
		into.Downloads = append(into.Downloads, d.Download)
	}
	if t.downloadCount > maxEvidence {
		into.Notes = append(into.Notes, fmt.Sprintf("The page began %d downloads in all, and %d were let through.", t.downloadCount, min(t.downloadCount, maxDownloads)))
	}
	t.evidence = evidence{actions: t.actions, standing: t.standing, downloads: slices.DeleteFunc(t.downloads, (*download).over)}
}

// noteMessages makes evidence of the messages that were not on the page before.
func (t *tab) noteMessages(now []state.Message) {
	for _, message := range now {
		if t.acting != 0 && !slices.Contains(t.standing, message) {
			t.addMessage(message)
		}
	}
	t.standing = now
}
