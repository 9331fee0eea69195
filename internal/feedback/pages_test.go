package feedback_test

import (
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
)

func TestBarSlidesAndFolds(t *testing.T) {
	p := onPage(t, `<h1>Shop</h1>`)
	p.annotate("h1", "Larger")
	from := p.box(bar + "[data-key=copy]")
	p.drag([2]float64{from.Left + 9, from.Top + 9}, [2]float64{from.Left - 291, from.Top}, 0)
	p.is(el(bar+".toast")+".textContent", "") // The drag pressed no button.
	p.reload()
	if to := p.box(bar + "[data-key=copy]"); to.Left-from.Left+300 > 1 || to.Left-from.Left+300 < -1 {
		t.Fatalf("from %v to %v", from, to)
	}
	p.tap("Pilothouse")
	p.misses(bar + "button.pin")
	p.sees(bar+".logo[data-count='1']", "")
	p.tap("Pilothouse")
	p.pinIsOn("h1")
}

func TestWorksInShadowRootsAndTheirDialogs(t *testing.T) {
	p := onPage(t, `<x-shop style="display: block; margin: 60px"><template shadowrootmode="open"><button onclick="this.nextElementSibling.showModal()">Open</button><dialog><p>Terms</p><input></dialog></template></x-shop>`)
	p.annotate("x-shop >>> button", "Wider")
	p.reload()
	p.pinIsOn("x-shop >>> button")
	p.click("x-shop >>> button")
	const inside = "x-shop >>> " + bar
	p.click(inside + "[data-key=annotate]")
	p.click("x-shop >>> p")
	p.write("Shorter")
	p.press("Enter", 0)
	p.press("Escape", 0)
	p.press("Escape", 0)
	p.misses("x-shop >>> dialog")
	p.tap("Notes")
	p.sees(bar+".panel", "Shorter")
}

func TestOutlivesHostileStorageAndARedrawnDocument(t *testing.T) {
	p := onPage(t, `<h1>Shop</h1><script>
		localStorage['pilothouse:v1'] = '{"items":';
		Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError') };
	</script>`)
	p.tap("annotate")
	p.click("h1")
	p.comment("Larger")
	p.sees(bar+".toast", "Storage is full")
	p.tap("annotate")
	p.eval("document.documentElement.innerHTML = '<body><h1>Shop</h1>'")
	p.pinIsOn("h1")
	holds(t, p.copied(), "> Larger")
}

func TestATrailStartsAfterTheSignIn(t *testing.T) {
	t.Parallel()
	const page = `{{sync}}<input type="password"><button id="in" onclick="history.pushState(0, '', '/admin/')">Enter</button> <button id="stats" onclick="boom()">Figures</button>`
	app := newProject(t, map[string]string{"index.html": page, "admin/index.html": strings.Replace(page, `<input type="password">`, "", 1)})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.click("input")
	p.write("admin")
	p.click("#in")
	p.click("#stats")
	incident := agent.incidents(1)[0]
	if want := "1. Open " + app.URL + "/admin/\n2. Click button \"Figures\""; incident.ReproSteps != want {
		t.Fatal(incident.ReproSteps)
	}
	agent.verify(incident.ID, verify.Failed)
}

func TestAnErrorInALoopIsOneIncident(t *testing.T) {
	t.Parallel()
	app := newProject(t, map[string]string{"index.html": `{{sync}}<script>
		var thrown = 0, loop = setInterval(() => { throw new Error('Frame ' + ++thrown + ' is late') }, 5);
	</script>`})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.tap("Issues")
	p.sees(bar+".panel", "is late")
	// The panel is drawn anew several times while the button is held.
	at := p.box(bar + "[data-key^=repair]")
	p.mouse("mousePressed", at.Left+40, at.Top+9, true, 0)
	p.eval("new Promise(done => setTimeout(done, 600))")
	p.mouse("mouseReleased", at.Left+40, at.Top+9, false, 0)
	thrown := p.eval("clearInterval(loop), thrown")
	agent.awaitPacket(func(got taskPacket) bool {
		return len(got.RepairRequests) == 1 && len(got.Packet.Evidence.StabilityItems) == 1 && strings.Contains(got.text, `"count":`+thrown+",")
	})
}
