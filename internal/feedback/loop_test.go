package feedback_test

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/dev"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
)

const checkout = `{{sync}}
<main>
  <button id="more" onclick="terms.hidden = false">Show details</button>
  <section id="terms" hidden>
    <button class="cta" style="color: red">Chekout</button>
  </section>
</main>`

func TestLoopFromNoteToResolved(t *testing.T) {
	t.Parallel()
	app := newProject(t, map[string]string{"index.html": checkout})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.click("#more")
	p.annotate(".cta", "Fix the spelling, and make it green")

	news := call[struct{ Items []entry }](agent, "watch", args{"sessionId": app.URL, "batchWindowSeconds": 0})
	got := agent.awaitPacket(func(p taskPacket) bool { return len(p.Packet.Evidence.Annotations) == 1 })
	note := got.Packet.Evidence.Annotations[0]
	if len(news.Items) != 1 || news.Items[0].ID != note.ID || note.Comment != "Fix the spelling, and make it green" {
		t.Fatalf("watch gave %v, and the packet %s", news, got.text)
	}
	holds(t, got.text, `"schema":"devpilot.task-packet/v2"`, `"primaryTargets":["resolved:index.html:5:5"`, `"verified":true`, `"recommendedMode":"self-driving"`)

	call[any](agent, "reply", args{"id": note.ID, "claim": true, "message": "On it"})
	p.sees(bar+".pin[data-status=acknowledged]", "1")
	editAt(t, note.ResolvedSources[0], `red">Chekout`, `green">Checkout`)

	report := agent.verify(note.ID, verify.Changed)
	changes := report.Changes
	if *changes.Text != (verify.Change[string]{Before: "Chekout", After: "Checkout"}) || changes.Style["color"].After != "rgb(0, 128, 0)" || changes.Box == nil {
		t.Fatalf("the changes are %+v", changes)
	}
	if report.StepsReplayed != 1 || len(report.JPEG) != 2 || bytes.Equal(report.JPEG[0], report.JPEG[1]) {
		t.Fatalf("want one step and two different pictures: %d, %q", report.StepsReplayed, report.Pictures)
	}
	text, _ := agent.try("browser_navigate", args{"url": app.URL})
	holds(t, text, "REFUSED") // The origin was open for that call alone.

	call[any](agent, "resolve", args{"id": note.ID, "summary": "Spelled right, and green"})
	p.click(bar + ".pin[data-status=resolved]")
	p.sees(bar+".card", "Spelled right, and green")
	agent.notes(0)
}

var brokenCart = map[string]string{
	"index.html": `{{sync}}<label>Coupon <input id="coupon"></label><select aria-label="Size"><option>S<option>L</select>
		<ul><li>Tea <button class="add">Add</button><li>Cake <button class="add" id="cake">Add</button></ul><output></output><script src="cart.js"></script>`,
	"cart.js": `const coupons = {};
document.querySelector('#cake').addEventListener('click', function add() {
  if (coupon.value !== '{{WINTER}}' || document.querySelector('select').value !== 'L') return;
  document.querySelector('output').value = coupons[coupon.value].percent;
});`,
}

func breakCart(p *person) {
	p.click("#coupon")
	p.write("{{WINTER}}")
	p.press("Tab", 0)
	p.press("ArrowDown", 0)
	p.click("#cake")
}

func TestLoopFromThrownErrorToRepair(t *testing.T) {
	t.Parallel()
	app := newProject(t, brokenCart)
	agent, p := app.agent(), newPerson(t).open(app.URL)
	breakCart(p)
	p.tap("Issues")
	p.sees(bar+".panel", "reading 'percent'")
	p.tap("repair")

	got := agent.awaitPacket(func(p taskPacket) bool {
		return len(p.RepairRequests) == 1 && strings.Contains(p.text, `"verified":true`)
	})
	incident, repair := got.Packet.Evidence.StabilityItems[0], got.RepairRequests[0]
	holds(t, incident.ReproSteps, `Type "{{WINTER}}" into input "Coupon"`, `Choose "L"`, `Click button "Add"`)
	agent.verify(incident.ID, verify.Failed)

	text, _ := agent.try("feedback_complete_repair_request", args{"id": repair.ID, "summary": "Done"})
	holds(t, text, "was not resolved", "still occurs")

	editAt(t, incident.ResolvedSources[0], ".percent", "?.percent.nope()??missing")
	holds(t, agent.verify(incident.ID, verify.Failed).Summary, "another")
	editAt(t, incident.ResolvedSources[0], ".nope()??missing", "")
	if report := agent.verify(incident.ID, verify.Passed); *report.ErrorStillOccurs || report.StepsReplayed != 3 {
		t.Fatalf("%+v", report)
	}
	text, _ = agent.try("feedback_complete_repair_request", args{"id": repair.ID, "summary": "Unknown coupons give nothing"})
	holds(t, text, `"status":"completed"`, `"verified":true`)
	p.sees(bar+".panel .closed", "Unknown coupons give nothing")
	agent.incidents(0)

	// This tab still runs the old code, so the error comes back and opens the incident again.
	p.click("#cake")
	if again := agent.incidents(1)[0]; again.ID != incident.ID || again.Count != 2 {
		t.Fatalf("%+v", again)
	}
}

func TestVerifyNeverPassesWithoutProof(t *testing.T) {
	t.Parallel()
	app := newProject(t, brokenCart)
	agent := app.agent()
	breakCart(newPerson(t).open(app.URL))
	id := agent.incidents(1)[0].ID

	app.write("cart.js", "")
	agent.verify(id, verify.NotReproduced)
	app.write("index.html", head+`<label>Coupon <input id="coupon"></label><select aria-label="Size"><option>S<option>L</select><ul><li>Tea <button class="add">Add</button></ul>`)
	holds(t, agent.verify(id, verify.Inconclusive).Summary, "step 3 of 3")
	text, _ := agent.try("feedback_resolve", args{"id": id})
	holds(t, text, `"verified":false`, "on your word")
}

func TestVerifyAsksBeforeAnIrreversibleStep(t *testing.T) {
	t.Parallel()
	app := newProject(t, map[string]string{"index.html": `{{sync}}<button id="pay" onclick="fetch('/pay', {method: 'POST'})">Pay $40 now</button>`})
	var payments atomic.Int32
	app.Routes.HandleFunc("/pay", func(w http.ResponseWriter, _ *http.Request) { payments.Add(1); w.WriteHeader(http.StatusBadGateway) })
	agent := app.agent()
	newPerson(t).open(app.URL).click("#pay")
	holds(t, agent.verify(agent.incidents(1)[0].ID, verify.Inconclusive).Summary, "needs confirmation")
	if payments.Load() != 1 {
		t.Fatal("the replay paid again")
	}
}

func TestVerifyReplaysIconsKeysAndLateErrors(t *testing.T) {
	t.Parallel()
	app := newProject(t, map[string]string{"index.html": `{{sync}}<p id="idle">Some words</p>
		<form onsubmit="event.preventDefault(); window.searched = (window.searched ?? 0) + 1"><input placeholder="Find"><button>Go</button></form>
		<table><tr><td>Open<td>Ada<td><input type="checkbox"><td><button class="icon-star"><svg width="9" height="9"></svg></button>
		<tr><td>Open<td>Bob<td><input type="checkbox" class="x"><td><button class="icon-star" onclick="star()"><svg width="9" height="9"></svg></button></table>
		<script>const star = () => searched === 1 && document.querySelector('.x').checked && setTimeout(() => Promise.reject(new Error('Star 17 failed')), 1200)</script>`})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.click("#idle")
	p.click("input")
	p.write("tea")
	p.press("Enter", 0)
	p.click(".x")
	p.click("tr+tr button")
	agent.verify(agent.incidents(1)[0].ID, verify.Failed)
}

func TestVerifyOfANote(t *testing.T) {
	t.Parallel()
	const page = `<style>html { overflow-y: scroll }</style><button id="help">Help</button><ul><li>Tea <b>9</b><li>Cake <b>4</b></ul><input type="password"><h1>Shop</h1>`
	app := newProject(t, map[string]string{"index.html": page + "{{sync}}"})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.annotate("li b", "Add the currency")
	p.click("#help")
	p.click("input")
	p.write("letmein")
	p.annotate("h1", "Larger")
	all := agent.notes(2)

	holds(t, agent.verify(all[1].ID, verify.Unchanged).Summary, "newly opened", "was not recorded")
	app.write("index.html", head+strings.Replace(page, "<li>Tea <b>9</b>", "", 1))
	agent.verify(all[0].ID, verify.Missing)
	holds(t, agent.verify(all[1].ID, verify.Changed).Pictures[0], "as first seen")
}

func TestVerifyDoesNotPassAPageThatIsGone(t *testing.T) {
	t.Parallel()
	app := newProject(t, map[string]string{"cart.html": `{{sync}}<script>boom()</script>`})
	agent := app.agent()
	newPerson(t).open(app.URL + "/cart.html")
	id := agent.incidents(1)[0].ID
	agent.verify(id, verify.Failed)
	if err := os.Remove(filepath.Join(app.Dir, "cart.html")); err != nil {
		t.Fatal(err)
	}
	holds(t, agent.verify(id, verify.Inconclusive).Summary, "404")
}

// openInDev runs `pilothouse dev` on a hidden browser, and returns the person at it and what ends it.
func openInDev(t *testing.T, url string) (*person, func()) {
	process, err := startBrowser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	tabs, ended := make(chan cdp.Session, 1), make(chan struct{})
	go func() {
		defer close(ended)
		err = dev.Run(ctx, process.Conn, book, dev.Options{URL: url, Pictures: true, Stability: true, Opened: func(tab cdp.Session) { tabs <- tab }})
	}()
	t.Cleanup(func() { cancel(); <-ended; _ = process.Close() })
	select {
	case <-ended:
		t.Fatal(err)
		return nil, nil
	case tab := <-tabs:
		p := &person{T: t, tab: tab}
		p.sitDown()
		p.sees(bar+".bar", "")
		return p, func() { cancel(); <-ended }
	}
}

func TestDevOpensOneOriginToTheAgent(t *testing.T) {
	t.Parallel()
	app := newProject(t, map[string]string{"index.html": `<h1 style="margin: 60px">Helo</h1>{{toolbar}}`, "bare.html": "<p>Elsewhere"})
	other := newProject(t, nil)
	agent := app.agent()
	p, stop := openInDev(t, app.URL)
	p.awaits("document.readyState + document.querySelectorAll('pilothouse-toolbar').length", "complete1")
	p.is("Object.keys(window).filter(name => name.startsWith('pilothouse')).length", "0")
	p.annotate("h1", "Spelling")
	note := agent.notes(1)[0]
	eventually(t, func() (bool, string) {
		history, _ := book.History(t.Context(), note.ID)
		return history.Picture != nil, "no picture was kept"
	})
	editAt(t, note.ResolvedSources[0], "Helo", "Hello")
	holds(t, agent.verify(note.ID, verify.Changed).Pictures[0], "as first seen")
	call[any](agent, "resolve", args{"id": note.ID})
	p.sees(bar+".pin[data-status=resolved]", "")

	text, _ := agent.try("browser_navigate", args{"url": app.URL})
	holds(t, text, "Hello", "!REFUSED")
	text, _ = agent.try("browser_navigate", args{"url": other.URL})
	holds(t, text, "REFUSED")

	p.eval("location = '" + strings.Replace(app.URL, "127.0.0.1", "localhost", 1) + "/bare.html'")
	p.awaits("document.readyState + document.body.innerText", "completeElsewhere")
	p.misses(bar + ".bar")
	stop()
	text, _ = agent.try("browser_navigate", args{"url": app.URL})
	holds(t, text, "REFUSED")
}
