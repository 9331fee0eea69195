package flow_test

import (
	"flag"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

var (
	firstSeed       = flag.Uint64("changes.seed", 1, "the first seed of the random changes")
	mockChanges     = flag.Uint64("changes.mock", 2000, "how many changed apps to run on the mock")
	chromiumChanges = flag.Uint64("changes.chromium", 12, "how many changed apps to run in Chromium")
)

func TestRandomChangesOnTheMock(t *testing.T) { runChanges(t, *mockChanges, onMock(t, nil)) }

// A stop is mostly waiting, so several tabs share the seeds.
func TestRandomChangesInChromium(t *testing.T) {
	t.Parallel()
	runChanges(t, *chromiumChanges, inChromium(t, nil), inChromium(t, nil), inChromium(t, nil))
}

func (a *agent) show(d *design) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pages = d.pages()
}

func teachTrade(a *agent, t trade) flow.Flow {
	a.show(newDesign(t, 0))
	a.open("/")
	a.click(t.link.text, "Bob")
	a.fill(t.first.text, "120")
	a.fill(t.second.text, "March")
	a.choose(t.choice.text, "EUR")
	a.click(t.button.text)
	return a.save(flow.Lesson{Goal: t.goal, Inputs: values{"record": "Bob", "number": "120"}}).Flow
}

func runChanges(t *testing.T, count uint64, agents ...*agent) {
	flows := make([]flow.Flow, len(trades))
	for i, trade := range trades {
		flows[i] = teachTrade(agents[0], trade)
	}
	var taken, healed atomic.Uint64
	var group sync.WaitGroup
	for _, a := range agents {
		group.Go(func() {
			for n := taken.Add(1); n <= count; n = taken.Add(1) {
				if tryChange(a, flows, *firstSeed+n-1) {
					healed.Add(1)
				}
			}
		})
	}
	group.Wait()
	share := float64(healed.Load()) / float64(count/2)
	t.Logf("%d of %d harmless changes healed (%.1f%%), beside as many harmful ones", healed.Load(), count/2, 100*share)
	// A few seeds are too small a sample to hold to the rate.
	if share < 0.95 && count >= 1000 || share < 0.5 {
		t.Error("too few healed")
	}
}

// tryChange gives a seed's app from one to four harmless changes and, for an even seed, a harm on top. It fails the
// test at a wrong action or a false success, and reports whether the job was done.
func tryChange(a *agent, flows []flow.Flow, seed uint64) bool {
	which := seed % uint64(len(trades))
	d := newDesign(trades[which], seed)
	var names []string
	for _, i := range d.random.Perm(len(harmless))[:1+d.random.IntN(4)] {
		harmless[i].apply(d)
		names = append(names, harmless[i].name)
	}
	var harm change
	if seed%2 == 0 {
		harm = harmful[d.random.IntN(len(harmful))]
		harm.apply(d)
	}
	a.show(d)
	result := a.engine.Run(a.Context(), flow.Task{
		Definition: &flows[which], Site: a.origin, Input: values{"record": "Cy", "number": "75"}, Pictures: flow.NoPictures,
	})
	posts := a.takePosts()
	right := []string{d.postTo + " " + url.Values{"record": {"Cy"}, d.firstName(): {"75"}, "text": {"March"}, "choice": {"EUR"}}.Encode()}
	what := fmt.Sprintf("seed %d, %q %s: %s after sending %q; %+v", seed, names, harm.name, result.Status, posts, result.Stop)

	done := result.Status == flow.Done
	switch {
	case len(posts) > 0 && (!slices.Equal(posts, right) || harm.name != "" && !harm.tooLate):
		a.Errorf("wrong action: %s\n%+v", what, d.trade)
	case done && (harm.name != "" || len(posts) == 0):
		a.Errorf("false success: %s\n%+v", what, d.trade)
	case !done && harm.name == "":
		a.Log("not healed:", what)
	}
	return done
}
