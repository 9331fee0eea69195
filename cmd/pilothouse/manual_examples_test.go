//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research/samplesite"
	"github.com/pilothouse-dev/pilothouse/internal/queue/postgrestest"
)

// TestTheManualsExamples follows each page from the top, in an empty home. docs/architecture.md lists the kinds of block.
func TestTheManualsExamples(t *testing.T) {
	for path, text := range read("README.md", "docs/*.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			reader := sync.OnceValue(func() *reader { return newReader(t, text) })
			for _, block := range fence.FindAllStringSubmatch(text, -1) {
				excuse, body := block[1], block[3]
				switch kind, name, _ := strings.Cut(block[2], " "); {
				case excuse != "":
				case kind == "sh":
					for line := range strings.Lines(body) {
						reader().run(line)
					}
				case kind == "console":
					reader().converse(body, "$ ", reader().run)
				case name == "calls":
					reader().converse(body, "→ ", reader().call)
				case kind == "json" && name != "":
					reader().keep(name, body)
				case kind == "go":
					checkIsExample(t, body)
				default:
					t.Errorf("no test runs this block; give it a kind that is run, or put `<!-- not run: WHY -->` above it:\n%s", block[0])
				}
			}
		})
	}
}

func checkIsExample(t *testing.T, code string) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, source := range read("example*_test.go", "*/example*_test.go") {
		for _, example := range matches(`(?ms)^(func Example.*?^\})`, source) {
			if strings.Contains(squeeze(example), squeeze(code)) && strings.Contains(example, "// Output:") {
				return
			}
		}
	}
	t.Errorf("no Example with an output has this code:\n%s", code)
}

// reader is someone who follows one page, in a world where the manual's made-up addresses are on loopback.
type reader struct {
	t       *testing.T
	dir     string
	env     []string
	local   *strings.Replacer
	session *mcp.ClientSession
}

func newReader(t *testing.T, page string) *reader {
	home, files := t.TempDir(), must(txtar.ParseFile("testdata/manual/shop.txtar")).Files
	shop, news := httptest.NewServer(shopOf(files)), httptest.NewServer(samplesite.Handler())
	t.Cleanup(shop.Close)
	t.Cleanup(news.Close)
	host := shop.Listener.Addr().String()
	addresses := []string{
		"https://news.example", news.URL, "https://shop.example", shop.URL, "https://staging.shop.example", shop.URL,
		`"shop.example"`, `"127.0.0.1"`, "localhost:3000", host, "localhost:5173", host, "--port 8931", "--port 0", "--port 5213", "--port 0",
	}
	if strings.Contains(page, "news.example") {
		host += "," + news.Listener.Addr().String()
	}
	if database := "postgres://pilothouse@db.internal/jobs"; strings.Contains(page, "worker --database "+database) {
		addresses = append(addresses, database, postgrestest.Start(t).NewDatabase(t))
	}
	r := &reader{t: t, dir: filepath.Join(home, "project"), local: strings.NewReplacer(addresses...), env: []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "PILOTHOUSE_CHROME=" + must(chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), "", true)),
		"PILOTHOUSE_HEADLESS=1", "PILOTHOUSE_ADBLOCK_LISTS=none", "PILOTHOUSE_ALLOWED_HOSTS=" + host,
	}}
	r.write("../.claude/settings.json", "{}")
	for _, file := range files {
		if !strings.HasPrefix(file.Name, "site/") {
			r.write(file.Name, string(file.Data))
		}
	}
	if strings.Contains(page, "pilothouse batch invoice") {
		r.run("pilothouse flow import invoice.json")
	}
	t.Cleanup(func() { _ = r.command(context.Background(), "pilothouse browse close").Run() })
	return r
}

func shopOf(files []txtar.File) http.Handler {
	var invoices atomic.Int64
	mux, functions := http.NewServeMux(), template.FuncMap{"next": func() int64 { return 1000 + invoices.Add(1) }}
	for _, file := range files {
		if path, isPage := strings.CutPrefix(file.Name, "site"); isPage {
			page := must(template.New("").Funcs(functions).Parse("<!doctype html><meta charset=utf-8>" + string(file.Data)))
			mux.HandleFunc(regexp.MustCompile(`/$`).ReplaceAllString(path, "/{$$}"), func(w http.ResponseWriter, r *http.Request) { _ = page.Execute(w, r) })
		}
	}
	mux.HandleFunc("PUT /stock", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	return mux
}

func (r *reader) write(name, text string) {
	path := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(r.local.Replace(text)), 0o644) != nil {
		r.t.Fatal("cannot write", path)
	}
}

// keep makes a block a variable or a file, and has the product read it.
func (r *reader) keep(name, text string) {
	if variable, ok := strings.CutPrefix(name, "$"); ok {
		r.env = append(r.env, variable+"="+r.local.Replace(text))
	} else {
		r.write(name, text)
	}
	if strings.Contains(text, "pilothouse.flow/") {
		r.run("pilothouse flow import " + name)
	} else {
		r.run("pilothouse flow list") // Every command reads the settings.
	}
}

func (r *reader) command(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", "exec env "+r.local.Replace(line))
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// run requires that a line succeeds. One that serves must say that it has started, and end well at Ctrl-C after the page.
func (r *reader) run(line string) string {
	cmd := r.command(context.Background(), line)
	if !regexp.MustCompile(`pilothouse (serve --http|dev|bridge|worker)\b`).MatchString(line) {
		said, err := cmd.CombinedOutput()
		if err != nil {
			r.t.Fatalf("%s\n%s%v", line, said, err)
		}
		return regexp.MustCompile(`(?m)^\[.*\] \d+/\d+.*\n`).ReplaceAllString(string(said), "") // A slow batch logs its progress.
	}
	output := bufio.NewReader(must(cmd.StdoutPipe()))
	if cmd.Stderr = cmd.Stdout; cmd.Start() != nil {
		r.t.Fatal("cannot start", line)
	}
	first, _ := output.ReadString('\n')
	r.t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		rest, _ := io.ReadAll(output)
		if err := cmd.Wait(); err != nil {
			r.t.Errorf("%s\n%s%s%v", line, first, rest, err)
		}
	})
	return first
}

// call makes a call such as `browser_click {"ref": "e1"}` over MCP.
func (r *reader) call(line string) string {
	if r.session == nil {
		transport := &mcp.CommandTransport{Command: r.command(context.Background(), "pilothouse serve")}
		r.session = must(mcp.NewClient(&mcp.Implementation{Name: "reader"}, nil).Connect(r.t.Context(), transport, nil))
		r.t.Cleanup(func() { _ = r.session.Close() })
	}
	name, arguments, _ := strings.Cut(r.local.Replace(line), " ")
	result := must(r.session.CallTool(r.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}))
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError && !strings.HasPrefix(text, "REFUSED") {
		r.t.Fatalf("%s\n%s", line, text)
	}
	return text
}

// converse asks each line that follows a prompt, with its indented continuation, and compares the answer with the
// lines below. There `…` stands for any text, and spacing does not count.
func (r *reader) converse(block, prompt string, ask func(string) string) {
	for _, turn := range slices.Delete(strings.Split("\n"+block, "\n"+prompt), 0, 1) {
		question, shown, _ := strings.Cut(regexp.MustCompile(`,\n {4,}`).ReplaceAllString(turn, ", "), "\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(strings.Fields(r.local.Replace(shown)), "")), "…", ".*")
		if answer := ask(question); !regexp.MustCompile(fmt.Sprintf("^%s$", pattern)).MatchString(strings.Join(strings.Fields(answer), "")) {
			r.t.Errorf("%s%s\nThe manual shows:\n%s\nThe product says:\n%s", prompt, question, shown, answer)
		}
	}
}
