package bridge

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/source"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// Whatever a page sends is taken or refused, and what is taken can be traced to its source.
func FuzzSync(f *testing.F) {
	f.Add(strings.TrimSuffix(syncOf(app), "}") + `,"items":[{"id":"note_1","type":"annotation","status":"pending","evidence":{"comment":"x"},
		"trace":{"url":"` + app + `/a","trail":{"url":"` + app + `/"},"hints":[{"file":"src/A.html","line":1,"column":2}],"markup":{"tag":"p","text":"a","nth":1,"of":2,"ancestors":[{"tag":"div"}]},
		"fault":{"kind":"request","url":"/a/1"}},"replies":[{"id":"r","role":"human","text":"y"}]}]}`)
	s := store.New(f.TempDir())
	f.Cleanup(func() { _ = s.Close() })
	b, _ := New(notes.NewBook(s), nil)
	folder, _ := filepath.Abs("testdata/app")
	workspace, err := source.NewWorkspace(folder, "", "test")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, body string) {
		response := ask(b, "POST", "/sync", body, "Origin", app)
		if response.Code >= http.StatusInternalServerError {
			t.Fatalf("got %d %s", response.Code, response.Body)
		}
		var sent notes.Request
		if response.Code != http.StatusOK || json.Unmarshal([]byte(body), &sent) != nil {
			return
		}
		finder := source.NewFinder([]source.Workspace{workspace})
		defer finder.Close()
		for _, item := range sent.Items {
			item.Gist()
			finder.Find(t.Context(), item.Trace(), time.Now())
		}
	})
}
