package state

// LogEntry is one console message or one request.
type LogEntry struct {
	// Kind is "request", "exception" or the console method, such as "error" or "log".
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Problem is set for exceptions, console errors and warnings, and failed requests.
	Problem bool `json:"problem,omitempty"`
}
