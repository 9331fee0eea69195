package feedback_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

const (
	released       = "../../testdata/released"
	releasedOrigin = "http://127.0.0.1:37505"
	releasedNote   = "note_9fb0caa138"
	releasedFault  = "incident_42e061b8"
)

func TestReleasedToolbarStorageIsShownSyncedAndReplayed(t *testing.T) {
	t.Parallel()
	saved, err := os.ReadFile(released + "/toolbar-storage.json")
	if err != nil {
		t.Fatal(err)
	}
	app := newProject(t, map[string]string{
		"index.html": brokenCart["index.html"] + `<p><button class="cta" style="color: green">Chekout</button></p><h2>Offers</h2>`,
		"cart.js":    brokenCart["cart.js"],
	})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.eval(fmt.Sprintf("localStorage.setItem('pilothouse:v1', %q)", strings.ReplaceAll(string(saved), releasedOrigin, app.URL)))
	p.reload()
	p.pinIsOn(".cta")
	holds(t, agent.notes(1)[0].Comment, "make it grün")
	holds(t, agent.verify(releasedNote, verify.Changed).Changes.Style["color"].Before, "rgb(255, 0, 0)")
	agent.verify(releasedFault, verify.Failed)
}

// The program's own tests read the items. This is what no packet shows.
func TestReleasedBookKeepsItsRecords(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(released)); err != nil {
		t.Fatal(err)
	}
	db := store.New(home)
	defer db.Close()
	old := notes.NewBook(db)
	if history, err := old.History(t.Context(), releasedNote); len(history.Picture) == 0 {
		t.Errorf("the note has lost its picture: %v", err)
	}
	if history, err := old.History(t.Context(), releasedFault); history.Steps != 3 || !strings.Contains(history.Faults, "percent") {
		t.Errorf("the incident's history is %+v: %v", history, err)
	}
	if incident, err := old.Item(t.Context(), releasedFault); len(incident.Trace().Trail.Steps) != 3 {
		t.Errorf("the incident's trace is %s: %v", incident.RawTrace, err)
	}
	if folders, err := old.Folders(t.Context()); fmt.Sprint(folders) != "[{/srv/shop shop}]" {
		t.Errorf("the workspaces are %v: %v", folders, err)
	}
}
