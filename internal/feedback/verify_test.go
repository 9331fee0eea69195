package feedback_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/verify"
)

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

func TestVerifyDoesNotPassWhenAClickHasLostItsTarget(t *testing.T) {
	t.Parallel()
	const page = `{{sync}}<div onclick="window.armed = true">Gift wrap</div><button onclick="window.armed && boom()">Next</button>`
	app := newProject(t, map[string]string{"index.html": page})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.click("div")
	p.click("button")
	id := agent.incidents(1)[0].ID
	agent.verify(id, verify.Failed)
	app.write("index.html", head+strings.Replace(page, "Gift wrap", "Express", 1))
	agent.verify(id, verify.Inconclusive)
}
