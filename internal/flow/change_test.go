package flow_test

import (
	"flag"
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

var (
	firstSeed       = flag.Uint64("changes.seed", 1, "the first seed of the random changes")
	mockChanges     = flag.Uint64("changes.mock", 2000, "how many changed apps to run on the mock")
	chromiumChanges = flag.Uint64("changes.chromium", 8, "how many changed apps to run in Chromium")
)

func TestRandomChangesOnTheMock(t *testing.T) {
	if healed := runChanges(t, onMock(t, nil), *mockChanges); healed < 0.95 {
		t.Errorf("only %.1f%% of the harmless changes healed", 100*healed)
	}
}

func TestRandomChangesInChromium(t *testing.T) {
	t.Parallel()
	if healed := runChanges(t, inChromium(t, nil), *chromiumChanges); healed < 0.95 && *chromiumChanges >= 1000 || healed < 0.5 {
		t.Errorf("only %.1f%% of the harmless changes healed", 100*healed)
	}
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

// runChanges gives each seed's app from one to four harmless changes, and every second one a harm on top. It fails
// the test at a wrong action or a false success, and returns the share of the harmless apps on which the job was done.
func runChanges(t *testing.T, a *agent, count uint64) float64 {
	flows := make([]flow.Flow, len(trades))
	for i, trade := range trades {
		flows[i] = teachTrade(a, trade)
	}
	var tried, healed, harms int
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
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
		result := a.engine.Run(t.Context(), flow.Task{Definition: &flows[which], Input: values{"record": "Cy", "number": "75"}, Pictures: flow.NoPictures})
		posts := a.takePosts()
		right := []string{d.postTo + " " + url.Values{"record": {"Cy"}, d.firstName(): {"75"}, "text": {"March"}, "choice": {"EUR"}}.Encode()}
		what := fmt.Sprintf("seed %d, %q %s: %s after sending %q; %+v", seed, names, harm.name, result.Status, posts, result.Stop)

		done := result.Status == flow.Done
		switch {
		case len(posts) > 0 && (!slices.Equal(posts, right) || harm.name != "" && !harm.tooLate):
			t.Errorf("wrong action: %s\n%+v", what, d.trade)
		case done && (harm.name != "" || len(posts) == 0):
			t.Errorf("false success: %s\n%+v", what, d.trade)
		case harm.name != "":
			harms++
		case done:
			tried, healed = tried+1, healed+1
		default:
			tried++
			t.Log("not healed:", what)
		}
	}
	t.Logf("%d of %d harmless changes healed (%.1f%%), and %d harms were stopped at", healed, tried, 100*float64(healed)/float64(tried), harms)
	return float64(healed) / float64(tried)
}
