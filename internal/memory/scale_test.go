package memory_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

const (
	manyFlows    = 10_000
	runLength    = 100
	ordinaryFlow = 17 // Steps.
)

func goalOf(i int, who string) string {
	return fmt.Sprintf("Draft an invoice for %s in team%d under ledger%d", who, i%100, i/100)
}

// BenchmarkFindingAFlow works on 10,000 flows, whose goals all start alike, and a million transitions.
func BenchmarkFindingAFlow(b *testing.B) {
	ctx, home := b.Context(), b.TempDir()
	m := inSQLite(b, home)
	transitions := slices.Repeat([]flow.Transition{{
		Step: 1, Action: `click button "Save draft"`, Expected: `POST /save; at /invoices/*; headed "Invoice saved"`,
		Seen: `POST /save answered 302; at /invoices/1041; headed "Invoice saved"`, DurationMs: 80,
	}}, runLength)
	click := flow.Step{
		Kind: action.Click, Target: &flow.Target{Role: "button", Name: "Save draft", Section: "New invoice", Form: "/save"},
		Expect: flow.Expectation{Address: "/invoices/*", Writes: []string{"POST /save"}, Headings: []string{"Invoice saved"}},
	}
	for i := range manyFlows {
		f := sample(fmt.Sprint("flow", i), fmt.Sprintf("https://site%d.test", i%3), goalOf(i, "${who}"))
		f.Steps = append(f.Steps, slices.Repeat([]flow.Step{click}, ordinaryFlow-1)...)
		must(m.SaveFlow(ctx, f, "taught", 0))
		must(m.SaveRun(ctx, flow.Run{Flow: f.Name, Version: 1, Status: flow.Done, Transitions: transitions}))
	}
	if kept := len(must(m.Runs(ctx, "", manyFlows))); kept*runLength != 1_000_000 {
		b.Fatalf("only %d runs were kept", kept)
	}
	byGoal := func(m flow.Memory, i int) {
		must(m.Flow(ctx, must(m.Flows(ctx, flow.Filter{Goal: goalOf(i, "Ada")}))[0].Name, 0))
	}
	for _, c := range []struct {
		name string
		find func(i int)
	}{
		{"by name", func(i int) { must(m.Flow(ctx, fmt.Sprint("flow", i), 0)) }},
		{"by goal", func(i int) { byGoal(m, i) }},
		{"by site", func(int) { must(m.Flows(ctx, flow.Filter{Origin: "https://site1.test", Limit: 7})) }},
		{"by goal, opening the file first", func(i int) {
			s := store.New(home)
			byGoal(memory.NewSQLite(s), i)
			s.Close()
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for i := 0; b.Loop(); i += 7919 {
				c.find(i % manyFlows)
			}
		})
	}
	b.Run("starting the server", func(b *testing.B) { timeStarts(b, map[string]string{"empty": nearlyEmpty(b), "full": home}) })
}

// nearlyEmpty returns a home with one flow, so that there is a file to open.
func nearlyEmpty(b *testing.B) string {
	home := b.TempDir()
	must(inSQLite(b, home).SaveFlow(b.Context(), sample("flow0", "https://site0.test", goalOf(0, "${who}")), "taught", 0))
	return home
}

// timeStarts reports the median time to the handshake, and to the answer of a first call that reads the store.
// The homes take turns.
func timeStarts(b *testing.B, homes map[string]string) {
	program := os.Getenv("PILOTHOUSE_BIN")
	if program == "" {
		b.Skip("PILOTHOUSE_BIN must name the program")
	}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, home := range homes {
			server := exec.Command(program, "serve", "--home", home, "--adblock-lists", "none")
			start := time.Now()
			session := must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: server}, nil))
			times[name+"-handshake-ms"] = append(times[name+"-handshake-ms"], time.Since(start))
			reply := must(session.CallTool(b.Context(), &mcp.CallToolParams{Name: "status"})).Content[0].(*mcp.TextContent).Text
			times[name+"-status-ms"] = append(times[name+"-status-ms"], time.Since(start))
			if err := session.Close(); err != nil || !strings.Contains(reply, `"flow0"`) {
				b.Fatal(reply, err)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, all := range times {
		b.ReportMetric(slices.Sorted(slices.Values(all))[len(all)/2].Seconds()*1000, unit)
	}
}
