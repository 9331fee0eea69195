package action

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/state"
)

// Outcome is the evidence of what an action caused, and the page once that had settled.
type Outcome struct {
	Navigation *Navigation `json:"navigation,omitempty"`
	// Messages are the notices that the page brought up, even briefly or off screen.
	Messages []state.Message `json:"messages,omitempty"`
	// Requests are the writes (any method but GET, HEAD and OPTIONS) and the failures among the requests made.
	Requests   []Request   `json:"requests,omitempty"`
	Exceptions []string    `json:"exceptions,omitempty"`
	NewTabs    []state.Tab `json:"newTabs,omitempty"`
	// ClosedTab is set when the tab that was acted on is gone.
	ClosedTab string     `json:"closedTab,omitempty"`
	Downloads []Download `json:"downloads,omitempty"`
	// Pending names what the action started and had not finished when the wait ran out.
	Pending []string `json:"pending,omitempty"`
	// Notes are further facts in the product's own words, such as the value that a mask made of typed text.
	Notes []string `json:"notes,omitempty"`
	// Notice is set when the page is one that the agent cannot pass.
	Notice *Notice `json:"notice,omitempty"`
	// Changed is false when the action left the document, its fields and its scroll position as they were.
	Changed bool       `json:"changed,omitempty"`
	Page    state.Page `json:"page"`
}

// Navigation is a change of address or a load of a document.
type Navigation struct {
	URL string `json:"url"`
	// Status is the HTTP status. It is 0 when the address changed within the same document.
	Status int `json:"status,omitempty"`
	// RetryAfter is the response's Retry-After header.
	RetryAfter string `json:"retryAfter,omitempty"`
}

// Pause returns how long the site has asked to be left alone, in seconds or by a date, and whether it has.
func (n Navigation) Pause() (time.Duration, bool) {
	const longest = 365 * 24 * time.Hour
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(n.RetryAfter), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second)), true
	}
	until, err := http.ParseTime(n.RetryAfter)
	return max(time.Until(until), 0), err == nil
}

// Request is one HTTP request and how it ended. With neither Status nor Error it is still under way.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Failed reports a network error or a status of 400 or more.
func (r Request) Failed() bool { return r.Error != "" || r.Status >= 400 }

// Writes reports whether the method is one that may change something on the server.
func (r Request) Writes() bool {
	return !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, r.Method)
}

// Download is a file that the page sent. Path is empty until it is complete.
type Download struct {
	Name  string `json:"name"`
	URL   string `json:"url,omitempty"`
	Path  string `json:"path,omitempty"`
	Bytes int64  `json:"bytes,omitempty"`
	Error string `json:"error,omitempty"`
}

// NoticeKind says who, if anybody, can get past a page.
type NoticeKind string

// The kinds of notice, spelled as replies show them.
const (
	NeedsPerson NoticeKind = "NEEDS A PERSON"
	Blocked     NoticeKind = "BLOCKED"
	Stop        NoticeKind = "STOP"
)

// Notice tells the agent that it cannot go on by itself.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	// Need is what the person must do, such as "sign-in".
	Need string `json:"need,omitempty"`
	Text string `json:"text"`
}

func (n Notice) String() string {
	if n.Need == "" {
		return string(n.Kind) + ": " + n.Text
	}
	return string(n.Kind) + " (" + n.Need + "): " + n.Text
}
