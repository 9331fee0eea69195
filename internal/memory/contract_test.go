package memory_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

const historyBytes = 50_000

func inSQLite(t testing.TB, home string) *memory.SQLite {
	s := store.New(home)
	t.Cleanup(func() { s.Close() })
	return memory.NewSQLite(s)
}

func TestContract(t *testing.T) {
	for name, check := range map[string]func(*testing.T, flow.Memory){
		"is empty at first": isEmpty, "keeps versions": keepsVersions, "finds flows": findsFlows, "keeps runs": keepsRuns,
		"bounds its history": boundsHistory, "lets one of many heals win": oneHealWins,
	} {
		t.Run("in process/"+name, func(t *testing.T) {
			m := memory.NewInProcess()
			m.HistoryBytes = historyBytes
			check(t, m)
		})
		t.Run("in SQLite/"+name, func(t *testing.T) {
			m := inSQLite(t, t.TempDir())
			m.HistoryBytes = historyBytes
			check(t, m)
		})
	}
}

func sample(name, origin, goal string) flow.Flow {
	return flow.Flow{
		Format: flow.Format, Name: name, Origin: origin, Goal: goal, Inputs: map[string]flow.InputKind{"who": flow.Word},
		Steps: []flow.Step{{Kind: action.Navigate, URL: "/people/${who}"}},
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func failsWith[T any](want error) func(T, error) bool {
	return func(_ T, err error) bool { return errors.Is(err, want) }
}

func isEmpty(t *testing.T, m flow.Memory) {
	ctx := t.Context()
	equal(t, []bool{
		failsWith[flow.Saved](flow.ErrNotFound)(m.Flow(ctx, "a", 0)), failsWith[[]flow.Version](flow.ErrNotFound)(m.Versions(ctx, "a")),
		failsWith[flow.Run](flow.ErrNotFound)(m.Run(ctx, 1)), errors.Is(m.RemoveFlow(ctx, "a"), flow.ErrNotFound),
		failsWith[int](flow.ErrConflict)(m.SaveFlow(ctx, sample("a", "https://a.test", ""), "healed", 1)),
	}, []bool{true, true, true, true, true})
	if _, err := m.SaveFlow(ctx, flow.Flow{Name: "a"}, "", 0); err == nil {
		t.Error("a flow that cannot run was saved")
	}
	equal(t, len(must(m.Flows(ctx, flow.Filter{})))+len(must(m.Runs(ctx, "", 10))), 0)
}

func keepsVersions(t *testing.T, m flow.Memory) {
	ctx, first := t.Context(), sample("a", "https://a.test", "Greet ${who} at “Zoë's”")
	equal(t, must(m.SaveFlow(ctx, first, "taught", 0)), 1)
	for i := range memory.KeptVersions + 5 {
		equal(t, must(m.SaveFlow(ctx, sample("a", "https://b.test", fmt.Sprint(i)), "healed", i+1)), i+2)
	}
	must(m.Flow(ctx, "a", 1)).Flow.Steps[0].URL = "changed by a caller"
	equal(t, must(m.Flow(ctx, "a", 1)).Flow, first)
	versions, latest := must(m.Versions(ctx, "a")), must(m.Flow(ctx, "a", 0))
	equal(t, []any{len(versions), versions[0], versions[0].Number, latest.Flow.Origin}, []any{memory.KeptVersions + 1, latest.Version, memory.KeptVersions + 6, "https://b.test"})
	equal(t, failsWith[flow.Saved](flow.ErrNotFound)(m.Flow(ctx, "a", 2)), true)

	equal(t, m.RemoveFlow(ctx, "a"), nil)
	equal(t, must(m.SaveFlow(ctx, first, "taught", 0)), 1)
	equal(t, len(must(m.Versions(ctx, "a"))), 1)
}

func findsFlows(t *testing.T, m flow.Memory) {
	for _, f := range []flow.Flow{
		sample("greet", "https://a.test", "Greet ${who} warmly"), sample("call", "https://a.test", "Call ${who}"),
		sample("call back", "https://b.test", "Call ${who} back"), sample("nameless", "https://b.test", ""),
	} {
		must(m.SaveFlow(t.Context(), f, "", 0))
	}
	for filter, want := range map[flow.Filter]string{
		{}: "call,call back,greet,nameless", {Limit: 1}: "call", {Origin: "https://b.test"}: "call back,nameless",
		{Goal: "CALL Ada back"}: "call,call back", {Goal: "Call Ada back", Origin: "https://b.test"}: "call back",
		{Goal: "Greet Ada"}: "", {Goal: `"'; --`}: "",
	} {
		var names []string
		for _, summary := range must(m.Flows(t.Context(), filter)) {
			names = append(names, summary.Name)
			equal(t, summary.Inputs, []string{"who"})
		}
		equal(t, strings.Join(names, ","), want)
	}
}

func keepsRuns(t *testing.T, m flow.Memory) {
	ctx := t.Context()
	must(m.SaveFlow(ctx, sample("a", "https://a.test", ""), "", 0))
	run := flow.Run{
		Flow: "a", Version: 1, Status: flow.Done, StartedAt: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Input: map[string]string{"who": "Ada"},
		Transitions: []flow.Transition{{Step: 1, Action: "navigate", Energy: 0.5, Picture: []byte{0xff, 0xd8}}},
	}
	run.ID = must(m.SaveRun(ctx, run))
	for _, status := range []flow.Status{flow.Done, flow.Diverged, flow.Failed} {
		must(m.SaveRun(ctx, flow.Run{Flow: "a", Version: 1, Status: status}))
	}
	last := must(m.SaveRun(ctx, flow.Run{Goal: "Open it", Status: flow.Done}))
	equal(t, must(m.Run(ctx, run.ID)), run)
	equal(t, must(m.Flow(ctx, "a", 0)).Tally, flow.Tally{Done: 2, Diverged: 1})
	ofFlow := must(m.Runs(ctx, "a", 10))
	equal(t, []any{must(m.Runs(ctx, "", 1))[0].ID, len(ofFlow), ofFlow[3].ID, len(ofFlow[3].Transitions)}, []any{last, 4, run.ID, 0})
}

func boundsHistory(t *testing.T, m flow.Memory) {
	run := flow.Run{Transitions: []flow.Transition{{Seen: strings.Repeat("x", historyBytes/10)}}}
	for range 25 {
		must(m.SaveRun(t.Context(), run))
	}
	runs := must(m.Runs(t.Context(), "", 100))
	equal(t, []any{len(runs), runs[0].ID}, []any{10, int64(25)})
}

func oneHealWins(t *testing.T, m flow.Memory) {
	f := sample("a", "https://a.test", "")
	must(m.SaveFlow(t.Context(), f, "taught", 0))
	var heals sync.WaitGroup
	for range 8 {
		heals.Go(func() {
			if _, err := m.SaveFlow(t.Context(), f, "healed", 1); err != nil && !errors.Is(err, flow.ErrConflict) {
				t.Error(err)
			}
		})
	}
	heals.Wait()
	equal(t, len(must(m.Versions(t.Context(), "a"))), 2)
}
