package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"

	"github.com/pilothouse-dev/pilothouse/state"
)

func numbered(count int, format string) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

// A synchronous request holds the page's thread outside any script, as the layout of a huge page does.
func TestTheBrowsersOwnLongWorkIsNoFrozenPage(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t, map[string]string{
		"/": `<button onclick="const r = new XMLHttpRequest(); r.open('GET', '/slow?ms=8000', false); r.send(); this.after('Ready')">Go</button>`,
	})
	agent := browsertest.NewAgent(t, browsertest.NewApp(t))
	agent.Open(site.URL)
	agent.Click("Go")
	agent.Sees("Ready")
}

func TestAScreenHoldsItsOwnPartOfALongText(t *testing.T) {
	each(t, map[string]string{
		"prose":         "<p>" + numbered(20_000, "word%d\n  "),
		"a listing":     "<pre>" + numbered(20_000, "  word%d\n"),
		"one long line": `<pre style="white-space: pre-wrap; word-break: break-all">` + numbered(20_000, "word%d,"),
	}, func(t *testing.T, page string) {
		agent, _ := open(t, page)
		agent.Sees(`word0\b`)
		agent.Lacks(`word9000|CUT`)
		agent.Call("press", args{"key": "End"})
		agent.Call("snapshot", nil)
		agent.Sees(`word19999`)
		agent.Lacks(`word9000`)
		agent.Call("get_text", args{"max_chars": 500_000})
		agent.Sees(`(?s)^\s*word0\b[^…]*word19999,?\s*$`)
	})
}

func TestThousandsOfLinesAreTyped(t *testing.T) {
	text := numbered(5000, "  <b>Line %d</b>\n") + "\n7"
	each(t, map[string]string{
		"a text area": `<textarea aria-label=Field>old</textarea>`,
		"an editor":   `<div contenteditable aria-label=Field style="height: 99px; overflow: auto">old</div>`,
	}, func(t *testing.T, page string) {
		agent, _ := open(t, page)
		ref := agent.Ref("Field")
		agent.Call("type", args{"ref": ref, "text": text})
		agent.Call("get_text", args{"selector": ref, "max_chars": len(text) + 10})
		if got := strings.ReplaceAll(agent.Last, "\n\n\n", "\n\n"); got != text {
			t.Errorf("the field holds %d characters of %d, and ends in %q", len(got), len(text), got[max(len(got)-30, 0):])
		}
	})
	agent, _ := open(t, `<textarea aria-label=Field maxlength=20></textarea>`)
	agent.Fails("type", args{"ref": agent.Ref("Field"), "text": numbered(300, "Line %d\n")}, `did not keep.*\(20\)`)
}

func TestClosedRootsWithinClosedRootsAreRead(t *testing.T) {
	agent, site := open(t, `<div id=host></div><script>let inner = host;
		for (let i = 0; i < 30; i++) inner = inner.attachShadow({mode: 'closed'}).appendChild(document.createElement('div'));
		inner.innerHTML = '<button onclick="hit(1)">Deep</button>'</script>`)
	agent.Sees("Deep")
	agent.Click("Deep")
	site.Saw(t, "1")
}

func TestWhatWasNotReadIsNotSaidToBeAbsent(t *testing.T) {
	const deep = `<div id=inner>Top</div><script>let el = inner;
		for (let i = 0; i < 650; i++) el = el.appendChild(document.createElement('div'));
		el.append('Buried')</script>`
	each(t, map[string]string{"the page": deep, "a frame": `<iframe src=/frame></iframe>`}, func(t *testing.T, page string) {
		agent, _ := open(t, page, "/frame", deep)
		agent.Call("find", args{"query": "Buried"})
		agent.Sees("CUT: the page is too large")
		agent.Call("get_text", nil)
		agent.Sees(`^\[Incomplete.*\nTop`)
		agent.Fails("wait", args{"text": "Buried", "gone": true}, "too large")
	})
}

func TestAFrameThatHasNotLoadedIsNamed(t *testing.T) {
	agent, _ := open(t, `<p style="height:20000px">Top</p><iframe loading=lazy src=/far></iframe>`, "/far", "Prices")
	agent.Call("snapshot", args{"whole_page": true})
	agent.Sees("<frame that loads once it is scrolled to>")
	agent.Call("get_text", nil)
	agent.Sees(`Incomplete: the page has a frame that loads once`)
	agent.Fails("wait", args{"text": "Incomplete", "seconds": 0.5}, "is not on the page")
}

func TestThousandsOfOptionsAreSelected(t *testing.T) {
	agent, site := open(t, `<select multiple aria-label=Port onchange="hit(this.selectedOptions.length)">`+numbered(6000, "<option>Quay %d")+`</select>`)
	agent.Call("select", args{"ref": agent.Ref("Port"), "values": strings.Split(numbered(3000, "quay %d,")+"Quay 5999", ",")})
	site.Saw(t, "3001")
}

func TestEachOfManyControlsKnowsItsHeading(t *testing.T) {
	agent, _ := open(t, numbered(600, "<h2>Part %d</h2><button>Open</button>"))
	agent.Call("find", args{"query": "open part 590"})
	agent.Sees(`^\[e\d+\]<button>Open · in "Part 590"$`)
}

func TestATabPastTheLimitIsToldOf(t *testing.T) {
	agent, site := open(t, `<a href=/help target=_blank>Help</a>`, "/help", "Answers")
	link := args{"ref": agent.Ref("Help")}
	makeRoom := agent.Client.Session.FillTabs()
	agent.Fails("tabs", args{"open": site.URL}, "100 tabs are open, which is the limit")
	agent.Call("click", link)
	agent.Sees("new tab was closed: 100 tabs are open, which is the limit")
	makeRoom()
	agent.Call("click", link)
	agent.Sees("Answers")
	agent.Lacks("limit")
}

func TestAHugeConsoleMessageIsLoggedByItsStart(t *testing.T) {
	// One of the two is cut between the halves of a character.
	agent, _ := open(t, `<script>
		for (const start of ['Go', 'Onward!!']) console.log(start + '\u{1F600}'.repeat(400000))
		console.log('Last')
	</script>`)
	agent.Call("log", args{"only": "console"})
	agent.Sees(`log: Go😀+…\nlog: Onward!!😀+…\nlog: Last`)
}

func TestAHugeTitleIsCutInThePage(t *testing.T) {
	agent, _ := open(t, `<script>document.title = 'Orders ' + 'x'.repeat(1e6)</script>`)
	page, err := agent.Client.Session.Observe(t.Context(), state.View{})
	if err != nil || len(page.Title) > 21_000 || !strings.HasSuffix(page.Title, "x…") {
		t.Errorf("the title has %d bytes: %v", len(page.Title), err)
	}
}
