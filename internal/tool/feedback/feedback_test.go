package feedback

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/store"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const shop = "http://localhost:5173"

type desk struct {
	*testing.T
	book  *notes.Book
	tools []tool.Definition
}

func newDesk(t *testing.T) *desk {
	s := store.New(t.TempDir())
	t.Cleanup(func() { _ = s.Close() })
	return (&desk{T: t, book: notes.NewBook(s)}).newClient()
}

func (d *desk) newClient() *desk {
	plain, replaying := Tools(Options{Verifier: verify.Verifier{Book: d.book}, Masker: mask.New(map[string][]string{"key": {"hunter2-hunter2"}})})
	return &desk{T: d.T, book: d.book, tools: append(plain, replaying...)}
}

func (d *desk) mark(origin, id, comment string, replies ...notes.Reply) {
	d.Helper()
	evidence, _ := json.Marshal(map[string]string{"comment": comment})
	answer, err := d.book.Sync(d.Context(), notes.Request{
		Version: 1, Origin: origin,
		Packet: json.RawMessage(`{"schema":"devpilot.task-packet/v2","agent":{"acceptanceCriteria":["Annotation 1 (a) is done.","Annotation 2 (b) is done."]}}`),
		Items: []notes.Item{{
			ID: id, Type: notes.Note, Status: "pending", StatusAt: 1, UpdatedAt: 1, Evidence: evidence, Replies: replies,
			RawTrace: fmt.Appendf(nil, `{"url":%q,"trail":{"url":%[1]q},"markup":{"tag":"h1","ownText":"Tea shop"}}`, origin),
		}},
	})
	if err != nil || len(answer.Refused) > 0 {
		d.Fatal(err, answer.Refused)
	}
}

// call checks that the reply, or the error, holds each part, and none of those that start with "!".
func (d *desk) call(name, arguments string, parts ...string) string {
	d.Helper()
	var text string
	for _, definition := range d.tools {
		if definition.Name == "feedback_"+name {
			reply, err := definition.Run(d.Context(), json.RawMessage(arguments))
			if text = reply.Text; err != nil {
				text = "error: " + err.Error()
			}
		}
	}
	for _, part := range parts {
		if part, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, part) == unwanted {
			d.Fatalf("%s %s: want %q to be there: %t, in\n%s", name, arguments, part, !unwanted, text)
		}
	}
	return text
}

func TestWatchReturnsOnlyWhatIsNew(t *testing.T) {
	const now = `{"timeoutSeconds":0}`
	d := newDesk(t)
	d.mark(shop, "old", "From before")
	d = d.newClient()
	d.call("watch", now, `"timedOut":true`)

	d.mark(shop, "a", "First")
	d.mark(shop, "b", "Second")
	d.call("get_session_task_packet", `{"id":"b"}`, "Second")
	d.call("watch", `{"timeoutSeconds":0,"type":"repair"}`, `"timedOut":true`)
	d.call("watch", now, "First", "!Second", "!From before")
	d.call("reply", `{"id":"a","claim":true,"message":"Which blue?"}`, "acknowledged")
	d.mark(shop, "a", "First")
	d.call("watch", now, `"timedOut":true`)

	woken := make(chan string)
	go func() { woken <- d.call("watch", `{"timeoutSeconds":1e9,"batchWindowSeconds":0}`) }()
	d.mark(shop, "a", "First", notes.Reply{ID: "r", Role: notes.Human, Text: "Navy"})
	if got := <-woken; !strings.Contains(got, `"reply":"Navy"`) {
		t.Fatal(got)
	}
}

func TestClosingAndClaiming(t *testing.T) {
	d := newDesk(t)
	d.call("get_session_task_packet", `{}`, "error: there is no feedback yet")
	d.mark(shop, "a", "First, with hunter2-hunter2")
	d.mark(shop, "b", "Second")
	d.call("list_sessions", `{}`, `"openCount":2`, "[secret:key]", "!hunter2")
	d.call("reply", `{"id":"a","message":" "}`, "error: give a message")
	d.call("reply", `{"id":"a","claim":true}`, "acknowledged", "!already")
	d.call("reply", `{"id":"a","claim":true}`, "already claimed")
	d.call("resolve", `{"id":"a","summary":"`+strings.Repeat("x", notes.MaxTextLength+1)+`"}`, "error: the text has")
	d.call("resolve", `{"id":"a","dismiss":true}`, "error: give the reason")
	d.call("complete_repair_request", `{"id":"a"}`, "error: a is no repair request")
	d.call("resolve", `{"id":"a","dismiss":true,"summary":"By design"}`, `"dismissed"`)
	d.call("resolve", `{"id":"a"}`, `"dismissed"`, "already closed")
	d.call("resolve", `{"id":"c"}`, `error: there is no item "c"`)
	d.call("get_session_task_packet", `{}`, `"annotationCount":1`, "(b) is done", "!(a) is done", "!First")
	d.call("get_session_task_packet", `{"includeClosed":true}`, `"annotationCount":2`, "By design")

	d.mark("http://localhost:3000", "c", "Another app")
	d.call("get_session_task_packet", `{}`, "error: several apps")
	d.call("get_session_task_packet", `{"sessionId":"http://localhost:3000/cart"}`, "Another app")
	d.call("get_agent_playbook", `{"mode":"watch","sessionId":"`+shop+`"}`, "open in session_", "!critique\"")
}

func TestARegisteredWorkspaceIsSearchedByLaterClients(t *testing.T) {
	d, dir := newDesk(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte("\n<h1>Tea shop</h1>"), 0o644); err != nil {
		t.Fatal(err)
	}
	d.mark(shop, "a", "Larger")
	d.call("get_session_task_packet", `{}`, `"critique"`, `"nextTools":["feedback_register_workspace"`)
	d.call("register_workspace", `{"rootPath":"shop"}`, "error:", "absolute")
	d.call("register_workspace", fmt.Sprintf(`{"rootPath":%q}`, dir), `"from":"registered"`)
	d.newClient().call("get_session_task_packet", `{}`, "resolved:page.html:2:1", "2><h1>Tea shop", `"self-driving"`)
	d.call("register_workspace", fmt.Sprintf(`{"rootPath":%q,"remove":true}`, dir), `"workspaces":[]`)
}

func TestManyNotesComeWholeOverSeveralPackets(t *testing.T) {
	const count = 60
	d := newDesk(t)
	for i := range count {
		d.mark(shop, fmt.Sprint("n", i), strings.Repeat("some words ", 80)+"end")
	}
	got := 0
	for remaining := count; remaining > 0; {
		var reply struct{ Remaining int }
		text := d.call("get_session_task_packet", fmt.Sprintf(`{"offset":%d}`, got), fmt.Sprintf(`"id":"n%d"`, got))
		if err := json.Unmarshal([]byte(text), &reply); err != nil || budget.Tokens(text) > budget.DefaultTokens {
			t.Fatal(err, budget.Tokens(text))
		}
		got, remaining = got+strings.Count(text, `end"`), reply.Remaining
	}
	if got != count {
		t.Fatalf("got %d whole notes", got)
	}
}
