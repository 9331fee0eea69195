package snapshot_test

import (
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/state"
)

func TestABannerOnEveryPageIsAMessageOnce(t *testing.T) {
	var history snapshot.History
	banner := []state.Message{{Text: "Read-only tonight", Problem: true}}
	times := func(path string, requests ...action.Request) int {
		lines := []state.Line{{Kind: state.Alert, Parts: []state.Part{{Text: banner[0].Text}}}}
		page := state.Page{URL: "https://app.test" + path, Document: path, Lines: lines, Messages: banner}
		history.Next()
		opened := action.Outcome{Navigation: &action.Navigation{URL: page.URL, Status: 200}, Messages: banner, Requests: requests, Page: page}
		return strings.Count(history.Reply(nil, opened), banner[0].Text)
	}
	if first, second, afterWrite := times("/a"), times("/b"), times("/c", action.Request{Method: "POST", Status: 200}); first != 2 || second != 1 || afterWrite != 2 {
		t.Errorf("it was told %d times, then %d, and %d after a write", first, second, afterWrite)
	}
}
