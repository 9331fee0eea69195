package feedback_test

import (
	"bytes"
	"strings"
	"testing"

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
