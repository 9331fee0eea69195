package cookies_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

var shared *app.App

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

const (
	notice  = "We use cookies to improve your visit."
	article = `<h1>Recipes</h1><button onclick="hit('saved')">Save</button>`
)

// buttons record their label and take the banner away.
func buttons(labels ...string) (html string) {
	for _, label := range labels {
		html += fmt.Sprintf(`<button onclick="hit(this.innerText); this.closest('div').remove()">%s</button>`, label)
	}
	return html
}

func bar(content string) string {
	return `<div style="position:fixed;inset:auto 0 0;background:#eee">` + content + `</div>`
}

func TestBanners(t *testing.T) {
	banner := bar(notice + buttons("Accept all", "Reject all"))
	for name, c := range map[string]struct{ html, pressed string }{
		"in German":           {bar("Wir verwenden Cookies." + buttons("Alle akzeptieren", "Nur notwendige Cookies")), "Nur notwendige Cookies"},
		"in Japanese":         {bar("当サイトはクッキーを使用します。" + buttons("同意する", "すべて拒否")), "すべて拒否"},
		"in the flow":         {`<div class=cookie-notice>` + notice + buttons("OK", "No thanks") + `</div>`, "No thanks"},
		"a plain strip":       {`<div>This site needs cookies.` + buttons("Allow", "Deny") + `</div>`, "Deny"},
		"under a backdrop":    {`<div style="position:fixed;inset:0"><h2>Your privacy</h2><p>Cookies keep us going.</p><div>` + buttons("Agree", "Disagree") + `</div></div>`, "Disagree"},
		"the page's own form": {`<main><h1>Settings</h1><div>` + notice + buttons("Accept", "Reject") + `</div></main>`, ""},
		"in a frame":          {`<iframe src="{{cross}}/frame" style="position:fixed;bottom:0;width:90%"></iframe>`, "Decline"},
		"in a shadow":         {`<x-bar><template shadowrootmode=open>` + banner + `</template></x-bar>`, "Reject all"},
		"modal":               {`<dialog id=d><div>` + notice + buttons("Agree", "Continue without agreeing") + `</div></dialog><script>d.showModal()</script>`, "Continue without agreeing"},
		"only accepts":        {bar(notice + buttons("Accept", "Reject and subscribe")), ""},
		"an article":          {`<article><p>` + notice + buttons("Reject all") + `</article>`, ""},
		"an order":            {`<div role=dialog>Ada ordered 12 chocolate cookies.` + buttons("Accept", "Decline") + `</div>`, ""},
		"a row":               {bar(`<table><tr><td>Use cookies for sessions<td>` + buttons("Reject") + `</table>`), ""},
		"beside a request":    {`<div role=dialog>Bob invites you.` + buttons("Decline") + `</div>` + banner, "Reject all"},
	} {
		t.Run(name, func(t *testing.T) {
			site := browsertest.NewSite(t, map[string]string{"/": article + c.html, "/frame": `<div>` + notice + buttons("Accept", "Decline") + `</div>`})
			agent := browsertest.NewAgent(t, shared)
			reply := agent.Open(site.URL)
			if site.Saw(t, strings.FieldsFunc(c.pressed, func(rune) bool { return false })...); strings.Contains(reply, "banner was rejected") != (c.pressed != "") {
				t.Error("the reply tells another story")
			}
			agent.Sees(`200[\s\S]*Recipes`)
		})
	}
}

func TestALateBannerInTheWayIsCleared(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": article + `<template id=late><div style="position:fixed;inset:0;background:#eee">` +
		notice + buttons("Accept", "Reject") + `</div></template><script>onSignal(() => document.body.append(late.content))</script>`})
	agent := browsertest.NewAgent(t, shared)
	ref := browsertest.RefIn(agent.Open(site.URL), "Save")
	site.Signal()
	agent.Call("click", browsertest.Args{"ref": ref})
	site.Saw(t, "Reject", "saved")
}

func TestSettingsThatTheAgentOpensAreLeftToIt(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": `<button onclick="document.body.append(panel.content)">Preferences</button>
		<template id=panel>` + bar(notice+buttons("Accept", "Reject")) + `</template>`})
	agent := browsertest.NewAgent(t, shared)
	agent.Open(site.URL)
	agent.Click("Preferences")
	agent.Click("Accept")
	site.Saw(t, "Accept")
}

// The markup is that which autoconsent's rules know each platform by.
func TestRulesGoThroughSettingsAndNeverAccept(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{
		"/settings": article + `<div id=onetrust-banner-sdk style="position:fixed;bottom:0">` + notice + buttons("Accept all") +
			`<button id=onetrust-pc-btn-handler onclick="this.parentNode.remove(); centre.hidden = false">Cookie settings</button></div>
			<div id=onetrust-consent-sdk><div id=centre hidden><input type=checkbox class=category-switch-handler id=ads checked>
			<button class=save-preference-btn-handler onclick="hit('ads ' + ads.checked); centre.remove()">Confirm my choices</button></div></div>`,
		"/single": article + `<div id=hu class=hu-visible style="position:fixed;bottom:0"><div class="hu-wrapper">` + notice +
			`<button id=hu-cookies-save onclick="hit('accepted')">Accept</button></div></div>`,
	})
	agent := browsertest.NewAgent(t, shared)
	agent.Open(site.URL + "/settings")
	agent.Sees("banner was rejected")
	agent.Open(site.URL + "/single")
	agent.Lacks("banner was rejected")
	site.Saw(t, "ads false")
}
