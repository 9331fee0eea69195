package browser

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	maxLogEntries = 500
	maxLogChars   = 8000
	// maxHeldMessages is how many messages may keep the page's objects alive.
	maxHeldMessages = 20
)

func (t *tab) followConsole(session cdp.Session) {
	messages := 0
	release := func() {
		switch messages++; {
		case messages%maxHeldMessages != 0:
		case t.in.headless:
			cdp.Send(session, runtime.DiscardConsoleEntries, cdp.None{})
		default: // A person may yet open the console.
			cdp.Send(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
		}
	}
	on(t.in, session, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		release()
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = printed(arg)
		}
		kind := string(e.Type)
		t.addLog(state.LogEntry{Kind: kind, Text: strings.Join(words, " "), Problem: kind == "error" || kind == "warning" || kind == "assert"})
	})
	on(t.in, session, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		release()
		text := clip.Text(thrown(e.ExceptionDetails), maxLogChars)
		headline, _, _ := strings.Cut(text, "\n    at ")
		t.addLog(state.LogEntry{Kind: "exception", Text: text, Problem: true})
		_, routine := t.routine[headline]
		if (t.acting == 0 || t.waiting) && len(t.routine) < maxRoutines {
			t.routine[headline] = true
		}
		if t.acting != 0 && !routine && !slices.Contains(t.outcome.Exceptions, headline) {
			t.outcome.Exceptions = capped(t.outcome.Exceptions, headline)
		}
	})
	on(t.in, session, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		var report struct {
			Message  *state.Message `json:"message"`
			Download bool           `json:"download"`
		}
		if e.Name != reportBinding || json.Unmarshal([]byte(e.Payload), &report) != nil {
			return
		}
		if report.Message != nil {
			t.addMessage(*report.Message)
		}
		t.expectsDownload = t.expectsDownload || report.Download && len(t.downloads) == 0
	})
}

func (t *tab) addLog(entry state.LogEntry) {
	entry.Text = clip.Text(entry.Text, maxLogChars)
	t.log = append(t.log[max(len(t.log)-maxLogEntries+1, 0):], entry)
}

func thrown(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return printed(details.Exception)
}

// printed shows a value much as a console does.
func printed(value *runtime.RemoteObject) string {
	var text string
	switch {
	case value.Type == "string" && json.Unmarshal(value.Value, &text) == nil:
		return text
	case value.Preview != nil && (value.Subtype == "" || value.Subtype == "array"):
		parts := make([]string, len(value.Preview.Properties))
		for i, property := range value.Preview.Properties {
			parts[i] = property.Name + ": " + property.Value
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case value.Description != "":
		return value.Description
	case len(value.Value) > 0:
		return string(value.Value)
	}
	return string(value.Type)
}
