package feedback_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/bridge"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/source"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/toolbar"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
	"github.com/pilothouse-dev/pilothouse/internal/mcpserver"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

var (
	// theirBrowser is the person's. The agent's is in agentApp, which has the default rules on hosts.
	theirBrowser *chrome.Process
	agentApp     *app.App
	// book has a connection of its own to the agent's store, as a bridge in another process does.
	book *notes.Book
)

func startBrowser(ctx context.Context) (*chrome.Process, error) {
	path, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), agentApp.Settings.Home, true)
	if err != nil {
		return nil, err
	}
	// plain.test is this machine under a name that is no secure context.
	return chrome.Start(ctx, chrome.Options{Path: path, Headless: true, Flags: []string{
		"--no-proxy-server", "--host-resolver-rules=MAP plain.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
	}})
}

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	home, err := os.MkdirTemp("", "pilothouse-feedback-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	settings := browsertest.Settings(home)
	settings.AllowPrivate = false
	if agentApp, err = app.New(settings); err != nil {
		return err
	}
	defer agentApp.Close()
	defer agentApp.Browser.Hold()()
	db := store.New(home)
	defer db.Close()
	book = notes.NewBook(db)
	if theirBrowser, err = startBrowser(context.Background()); err != nil {
		return err
	}
	defer theirBrowser.Close()
	m.Run()
	return nil
}

// project is an app's folder, served as it is on disk, with a bridge beside it.
type project struct {
	*testing.T
	Dir, URL, Bridge string
	// Header goes with every response.
	Header     http.Header
	Routes     *http.ServeMux
	stopBridge func()
}

const head = `<!doctype html><meta charset="utf-8"><title>Shop</title><link rel="icon" href="data:,">`

// newProject writes the files. In a page, {{toolbar}} is the toolbar with no options, and {{sync}} the toolbar
// from the bridge, with sync and stability on.
func newProject(t *testing.T, files map[string]string) *project {
	p := &project{T: t, Dir: t.TempDir(), Header: http.Header{}, Routes: http.NewServeMux()}
	p.startBridge()
	p.Routes.Handle("/", http.FileServer(http.Dir(p.Dir)))
	p.Routes.HandleFunc("/toolbar.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		fmt.Fprint(w, toolbar.Script)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		maps.Copy(w.Header(), p.Header)
		p.Routes.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { server.CloseClientConnections(); go server.Close() })
	p.URL = server.URL
	// A later test may get the same port, and with it the same session.
	t.Cleanup(func() { p.forget() })
	for name, text := range files {
		if strings.HasSuffix(name, ".html") {
			text = head + strings.NewReplacer(
				"{{toolbar}}", `<script src="/toolbar.js"></script>`,
				"{{sync}}", `<script src="/toolbar.js" data-endpoint="`+p.Bridge+`" data-mcp data-stability></script>`,
				"{{cross}}", strings.Replace(p.URL, "127.0.0.1", "localhost", 1),
			).Replace(text)
		}
		p.write(name, text)
	}
	return p
}

func (p *project) forget() {
	if db, err := agentApp.Store.Connect(); err == nil {
		_, _ = db.Exec(`DELETE FROM feedback_sessions WHERE origin = ?`, p.URL)
		db.Close()
	}
}

// startBridge starts the bridge, on the port that it had before if any.
func (p *project) startBridge() {
	address := "127.0.0.1:0"
	if p.Bridge != "" {
		address = strings.TrimPrefix(p.Bridge, "http://")
	}
	var listener net.Listener
	eventually(p, func() (bool, string) {
		var err error
		listener, err = net.Listen("tcp", address)
		return err == nil, fmt.Sprint(err)
	})
	server, _ := bridge.New(book, nil)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() { _ = server.Serve(ctx, listener); close(done) }()
	p.Bridge, p.stopBridge = "http://"+listener.Addr().String(), func() { cancel(); <-done }
	p.Cleanup(p.stopBridge)
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.Dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		p.Fatal(err)
	}
}

// editAt changes the line that a source names, which must hold the old text.
func editAt(t *testing.T, s source.Source, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(s.FilePath)
	lines := strings.Split(string(text), "\n")
	if err != nil || s.Line == 0 || !strings.Contains(lines[s.Line-1], old) {
		t.Fatalf("%s does not hold %q (%v)", s.Place(), old, err)
	}
	lines[s.Line-1] = strings.Replace(lines[s.Line-1], old, replacement, 1)
	if err := os.WriteFile(s.FilePath, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
}

type args = map[string]any

// agent is an MCP client whose root is the app's folder.
type agent struct {
	*testing.T
	session *mcp.ClientSession
	origin  string
}

func (p *project) agent() *agent { return newAgent(p.T, p.Dir, p.URL) }

func newAgent(t *testing.T, root, origin string) *agent {
	client := agentApp.NewClient()
	t.Cleanup(func() { _ = client.Close() })
	tools, err := client.Tools(app.Groups...)
	if err != nil {
		t.Fatal(err)
	}
	near, far := mcp.NewInMemoryTransports()
	if _, err := mcpserver.New(tools).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	caller := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	caller.AddRoots(&mcp.Root{URI: "file://" + filepath.ToSlash(root)}) //nolint:staticcheck // Clients still offer roots.
	session, err := caller.Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &agent{T: t, session: session, origin: origin}
}

func (a *agent) try(name string, arguments args) (text string, result *mcp.CallToolResult) {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		a.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result
}

func call[Reply any](a *agent, name string, arguments args) (reply Reply) {
	a.Helper()
	text, result := a.try("feedback_"+name, arguments)
	if err := json.Unmarshal([]byte(text), &reply); result.IsError || err != nil {
		a.Fatalf("%s: %s", name, text)
	}
	return reply
}

type entry struct {
	ID, Status, Kind, Comment, SelectedText, Symptom, ReproSteps string
	Count, MatchCount                                            int
	Replies                                                      []notes.Reply
	ResolvedSources                                              []source.Source
	SourceHits                                                   []string
}

type taskPacket struct {
	Packet struct {
		Schema   string
		Agent    struct{ PrimaryTargets, AcceptanceCriteria []string }
		Evidence struct{ Annotations, StabilityItems []entry }
	}
	RepairRequests []entry
	Workflow       struct{ RecommendedMode, SessionPrompt string }
	text           string
}

// awaitPacket returns the first packet that passes.
func (a *agent) awaitPacket(passes func(taskPacket) bool) (p taskPacket) {
	a.Helper()
	eventually(a, func() (bool, string) {
		p = taskPacket{}
		p.text, _ = a.try("feedback_get_session_task_packet", args{"sessionId": a.origin})
		return json.Unmarshal([]byte(p.text), &p) == nil && passes(p), "the packet is " + p.text
	})
	return p
}

func (a *agent) notes(count int) []entry {
	a.Helper()
	return a.awaitPacket(func(p taskPacket) bool { return len(p.Packet.Evidence.Annotations) == count }).Packet.Evidence.Annotations
}

func (a *agent) incidents(count int) []entry {
	a.Helper()
	return a.awaitPacket(func(p taskPacket) bool { return len(p.Packet.Evidence.StabilityItems) == count }).Packet.Evidence.StabilityItems
}

func (a *agent) verify(id string, want verify.Verdict) (report verify.Report) {
	a.Helper()
	text, result := a.try("feedback_verify", args{"id": id})
	if err := json.Unmarshal([]byte(text), &report); err != nil || report.Verdict != want {
		a.Fatalf("want the verdict %s: %s", want, text)
	}
	for _, content := range result.Content[1:] {
		report.JPEG = append(report.JPEG, content.(*mcp.ImageContent).Data)
	}
	return report
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, part) == unwanted {
			t.Fatalf("want %q to be there: %t, in\n%s", part, !unwanted, text)
		}
	}
}
