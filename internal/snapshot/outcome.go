package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
)

const (
	maxOfAKind      = 5
	maxMessageChars = 300
	maxNoteChars    = 800
)

// Evidence says what an action caused, a line for each fact.
func Evidence(o action.Outcome) []string {
	var lines []string
	if o.Notice != nil {
		lines = append(lines, o.Notice.String())
	}
	if o.ClosedTab != "" {
		lines = append(lines, "Tab "+o.ClosedTab+" has closed.")
	}
	for _, tab := range limited(&lines, o.NewTabs, "new tabs") {
		lines = append(lines, fmt.Sprintf("New tab %s: %s", tab.ID, Inline(tab.URL, maxURLChars)))
	}
	if o.Page.Tab != "" && (o.ClosedTab != "" || len(o.NewTabs) > 0) {
		lines = append(lines, "Tab "+o.Page.Tab+" is current.")
	}
	switch n := o.Navigation; {
	case n == nil, o.ClosedTab != "" && n.URL != o.Page.URL && n.Status < 400:
	case n.Status > 0:
		lines = append(lines, fmt.Sprintf("Opened %s (HTTP %d)", Inline(n.URL, maxURLChars), n.Status))
	default:
		lines = append(lines, "Address now "+Inline(n.URL, maxURLChars))
	}
	for _, message := range limited(&lines, o.Messages, "messages") {
		lines = append(lines, map[bool]string{true: "Message (problem): ", false: "Message: "}[message.Problem]+Quote(message.Text, maxMessageChars))
	}
	for _, r := range limited(&lines, failures(o), "failed requests") {
		lines = append(lines, "Failed: "+request(r, o.Page.URL))
	}
	for _, exception := range limited(&lines, o.Exceptions, "exceptions") {
		lines = append(lines, "Exception: "+Inline(exception, maxMessageChars))
	}
	for _, d := range limited(&lines, o.Downloads, "downloads") {
		lines = append(lines, "Download: "+download(d))
	}
	for _, note := range o.Notes {
		lines = append(lines, Inline(note, maxNoteChars))
	}
	for _, pending := range limited(&lines, o.Pending, "pending") {
		lines = append(lines, "Pending: "+Inline(strings.Replace(pending, " "+origin(o.Page.URL)+"/", " /", 1), maxTitleChars)+" has not finished; browser_wait for it.")
	}
	return lines
}

// limited returns the first few items, and says in the lines how many there were.
func limited[T any](lines *[]string, items []T, what string) []T {
	if len(items) <= maxOfAKind {
		return items
	}
	*lines = append(*lines, fmt.Sprintf("%d %s; the first:", len(items), what))
	return items[:maxOfAKind]
}

// failures leaves out repeats, and the page's own status, which its navigation tells.
func failures(o action.Outcome) (failed []action.Request) {
	for _, r := range o.Requests {
		told := o.Navigation != nil && r.Status != 0 && r.Status == o.Navigation.Status && strings.HasPrefix(o.Navigation.URL, r.URL)
		if r.Failed() && !told && !slices.Contains(failed, r) {
			failed = append(failed, r)
		}
	}
	return failed
}

// writes tells of the requests that may have changed something, for when the page does not.
func writes(o action.Outcome) (lines []string) {
	for _, r := range o.Requests {
		if !r.Failed() && r.Status != 0 && len(lines) < 2 {
			lines = append(lines, "Sent: "+request(r, o.Page.URL))
		}
	}
	return lines
}

func request(r action.Request, pageURL string) string {
	ending := Inline(r.Error, maxTitleChars)
	if r.Status != 0 {
		ending = fmt.Sprint("HTTP ", r.Status)
	}
	return fmt.Sprintf("%s %s (%s)", Inline(r.Method, 10), Address(r.URL, pageURL), ending)
}

func download(d action.Download) string {
	name := Quote(d.Name, maxTitleChars)
	switch {
	case d.Error != "":
		return name + " failed: " + Inline(d.Error, maxMessageChars)
	case d.Path == "":
		return fmt.Sprintf("%s is under way, %d bytes so far", name, d.Bytes)
	}
	return fmt.Sprintf("%s (%d bytes)", Inline(d.Path, maxURLChars), d.Bytes)
}

// Brief is the evidence of an outcome and the page's title, without the screen.
func Brief(o action.Outcome) string {
	if o.Page.Dialog != nil {
		return withPage(Evidence(o), o.Page, 0)
	}
	lines := Evidence(o)
	return strings.Join(append(lines, heading(o.Page, lines)), "\n")
}
