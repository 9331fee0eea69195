package browser

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	maxLogEntries = 500
	maxLogBytes   = 8000
)

func (t *tab) followConsole(session cdp.Session) {
	on(t.in, session, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = printed(arg)
		}
		kind := string(e.Type)
		t.addLog(state.LogEntry{Kind: kind, Text: strings.Join(words, " "), Problem: kind == "error" || kind == "warning" || kind == "assert"})
	})
	on(t.in, session, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		text := thrown(e.ExceptionDetails)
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
	if len(entry.Text) > maxLogBytes {
		entry.Text = strings.ToValidUTF8(entry.Text[:maxLogBytes], "") + "…"
	}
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
