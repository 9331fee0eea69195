package flow_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

// taskBoard is a single-page app. Its rows come late, and archiving one asks first.
func taskBoard(question, answered string) page {
	return static(`<h1>Tasks</h1><div id=list></div><div id=note></div><script>
	setTimeout(() => ['Paint', 'Sand', 'Varnish'].forEach(name => {
		const card = list.appendChild(document.createElement('div'));
		card.className = 'card';
		card.innerHTML = '<span>' + name + '</span> <button>Archive</button>';
		card.lastChild.onclick = async () => {
			if (!confirm('` + question + `'.replace('%', name))) return;
			const response = await fetch('/api', {method: 'POST', body: new URLSearchParams({name})});
			` + answered + `
		};
	}), 150)</script>`)
}

func TestASinglePageApp(t *testing.T) {
	t.Parallel()
	a := inChromium(t, map[string]page{"/": taskBoard("Archive %?", "card.remove()"), "/api": static("{}")})
	a.open("/")
	a.click("Archive", "Sand")
	a.do(action.Action{Kind: action.Answer, Accept: true})
	a.save(flow.Lesson{Inputs: values{"task": "Sand"}})
	varnish := job(values{"task": "Varnish"})
	a.ends(varnish, flow.Done, "/api name=Varnish")

	for _, answered := range []string{"note.textContent = 'Could not archive it'", ""} {
		a.set("/", taskBoard("Archive %?", answered))
		a.ends(varnish, flow.Diverged, "/api name=Varnish")
	}
	a.set("/", taskBoard("Archive % and all the others?", "card.remove()"))
	a.says(a.ends(varnish, flow.Diverged).Reason, "asks something else")
}

func TestOverlaysInChromium(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices()).draftInvoice()
	a.save(invoiceLesson)
	under := func(overlay string) {
		a.set("/new", func(w http.ResponseWriter, r *http.Request) string {
			return invoiceForm(amountField, saveButton)(w, r) + overlay
		})
	}
	cover := func(text string, buttons ...string) string {
		for _, name := range buttons {
			text += fmt.Sprintf(` <button onclick="%sthis.parentNode.remove()">%s</button>`, map[bool]string{true: "navigator.sendBeacon('/agreed'); "}[name != "No thanks"], name)
		}
		return `<div style="position:fixed;inset:0;background:#fff">` + text + `</div>`
	}
	under(cover("Join our newsletter", "Subscribe", "No thanks"))
	a.ends(forCy, flow.Done, cySaved)
	under(`<dialog id=tip><p>Did you know?</p></dialog><script>tip.showModal()</script>`)
	a.ends(forCy, flow.Done, cySaved)

	impatient := forCy
	impatient.RetryLimit = 1
	under(cover("By closing this you accept the new prices.", "Close", "Accept"))
	a.ends(impatient, flow.Diverged)
}

func TestStepsThatOnlyClearTheWay(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices())
	a.set("/", func(w http.ResponseWriter, r *http.Request) string {
		return fmt.Sprintf(announcement, "Got it") + customers("Bob")(w, r)
	})
	a.set("/new", invoiceForm(`<details><summary>Sums</summary>`+amountField+`</details>`+noteField, saveButton))
	a.open("/")
	a.click("Got it")
	a.click("New invoice")
	a.click("Sums")
	a.fill("Amount", "120")
	a.fill("Note", "x")
	a.click("Save draft")
	a.save(invoiceLesson)

	a.set("/", customers("Cy"))
	for _, fields := range []string{
		`<details open><summary>Sums</summary>` + amountField + `</details>` + noteField,
		amountField + `<details><summary>More</summary>` + noteField + `</details>`,
	} {
		a.set("/new", invoiceForm(fields, saveButton))
		a.ends(forCy, flow.Done, cySaved+"&note=x")
	}
}

// BenchmarkPickingARow replays the invoice job in Chromium on lists of two lengths.
func BenchmarkPickingARow(b *testing.B) {
	a := inChromium(b, invoices()).draftInvoice()
	a.save(invoiceLesson)
	for _, rows := range []int{5, 500, 5000} {
		names := make([]string, rows)
		for i := range names {
			names[i] = fmt.Sprint("Customer ", i)
		}
		a.set("/", customers(append(names, "Cy")...))
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				a.ends(forCy, flow.Done, cySaved)
			}
		})
	}
}

func TestAFieldThatChangesWhatWasTyped(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices())
	form := func(amount, note string) {
		a.set("/new", invoiceForm(`<p><label>Amount <input name=amount `+amount+`></label><p><label>Note <input name=note `+note+`></label>`, saveButton))
	}
	form("", "")
	a.open("/new?customer=Bob")
	a.fill("Amount", "120")
	a.fill("Note", "x")
	a.click("Save draft")
	a.save(flow.Lesson{Inputs: invoiceLesson.Inputs})

	form(`onblur="value = (+value).toFixed(2)"`, "")
	a.ends(forCy, flow.Done, "/save amount=75.00&customer=Cy&note=x")
	form(`onblur="value = value / 100"`, "")
	a.says(a.ends(forCy, flow.Diverged).Seen, `"0.75"`)
	form("", `oninput="form.amount.value = ''"`)
	a.says(a.ends(forCy, flow.Diverged).Reason, "lost what was entered")
}

func TestAJobAcrossTabs(t *testing.T) {
	t.Parallel()
	pages := invoices()
	list := pages["/"]
	pages["/"] = func(w http.ResponseWriter, r *http.Request) string {
		return strings.ReplaceAll(list(w, r), "<a ", "<a target=_blank ")
	}
	a := inChromium(t, pages)
	first := a.open("/").Page.Tab
	a.click("New invoice", "Bob")
	a.fill("Amount", "120")
	a.click("Save draft")
	a.do(action.Action{Kind: action.CloseTab, Tab: a.page.Tab})
	a.save(flow.Lesson{Inputs: invoiceLesson.Inputs})
	for range 2 {
		if result := a.ends(forCy, flow.Done, cySaved); result.Page.Tab != first {
			t.Errorf("it ended in tab %s, not %s", result.Page.Tab, first)
		}
	}
}

func TestAServerThatDoesNotAnswerInTime(t *testing.T) {
	t.Parallel()
	a := inChromium(t, invoices()).draftInvoice()
	a.save(invoiceLesson)
	ctx, giveUp := context.WithCancel(t.Context())
	answer := make(chan struct{})
	defer close(answer)
	a.set("/save", func(http.ResponseWriter, *http.Request) string {
		giveUp()
		<-answer
		return ""
	})
	if result := a.engine.Run(ctx, forCy); result.Status != flow.Failed || !result.Wrote || len(a.takePosts()) != 1 {
		t.Errorf("ended %s, having written: %t", result.Status, result.Wrote)
	}
	late := forCy
	late.Timeout = time.Nanosecond
	a.says(a.ends(late, flow.Failed).Reason, "time limit")
}
