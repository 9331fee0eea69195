package feedback_test

// Each test here is a fault that users have reported against other toolbars.

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

func onPage(t *testing.T, body string) *person {
	return newPerson(t).open(newProject(t, map[string]string{"index.html": body + "{{toolbar}}"}).URL)
}

func (p *person) typeKeys(text string) {
	for _, key := range text {
		p.press(string(key), 0)
	}
}

func TestFault01FocusTrapLeavesTheCommentBoxAlone(t *testing.T) {
	for name, body := range map[string]string{
		"modal dialog": `<button id="open" onclick="box.showModal()">Open</button><dialog id="box" style="transform: scale(1); overflow: hidden"><input id="field"><p>Terms</p></dialog>`,
		"script": `<button id="open" onclick="box.hidden = false; field.focus(); document.body.style.pointerEvents = 'none'">Open</button>
			<div id="box" hidden style="position: fixed; inset: 0; z-index: 2147483647; background: white; pointer-events: auto"><input id="field"><p style="width: 200px">Terms</p></div>
			<script>for (const type of ['focusin', 'focusout']) document.addEventListener(type, () => box.hidden || field.focus(), true)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := onPage(t, body)
			p.click("#open")
			p.tap("annotate")
			p.click("#box p")
			p.typeKeys("short")
			p.is(el(bar+"textarea")+".value + '|' + field.value", "short|")
			p.press("Enter", 0)
			p.pinIsOn("#box p")
			p.press("Escape", 0)
			p.sees("#box", "Terms")

			// The toolbar outlives a dialog that is taken away while open.
			p.eval("box.remove()")
			p.tap("Notes")
			p.sees(bar+".panel", "short")
		})
	}
}

func TestFault02TypingSetsOffNoShortcuts(t *testing.T) {
	p := onPage(t, `<h1>Inbox</h1><script>
		var heard = [];
		for (const type of ['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'click']) for (const early of [true, false]) {
			document.addEventListener(type, event => (heard.push(type), event.preventDefault()), early);
		}
		onkeydown = () => heard.push('window');
	</script>`)
	p.tap("annotate")
	p.click("h1")
	p.typeKeys("jke")
	p.press("Enter", 0)
	p.tap("Notes")
	p.sees(bar+".panel", "jke")
	p.is("heard", "[]")
}

func TestFault03TurningItOnKeepsPopoversOpen(t *testing.T) {
	for name, body := range map[string]string{
		"popover attribute": `<button id="open" popovertarget="menu">Menu</button><div id="menu" popover><p>Rename</p></div>`,
		"click away and blur": `<button id="open" onclick="menu.hidden = false" onblur="menu.hidden = true">Menu</button><div id="menu" hidden><p style="width: 200px">Rename</p></div>
			<script>for (const type of ['pointerdown', 'mousedown', 'click']) document.addEventListener(type, e => e.target.id === 'open' || (menu.hidden = true), true)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := onPage(t, body)
			p.click("#open")
			p.sees("#menu", "Rename")
			p.eval("new Promise(done => setTimeout(done))")
			p.annotate("#menu p", "Call it Edit")
			p.pinIsOn("#menu p")
		})
	}
}

func TestFault04ElementsInFramesCanBePicked(t *testing.T) {
	app := newProject(t, map[string]string{
		"index.html": `<iframe id="near" src="inner.html" style="margin: 50px"></iframe><iframe id="far" src="{{cross}}/inner.html"></iframe>{{toolbar}}`,
		"inner.html": `<button style="margin: 40px" onclick="this.remove()">Inside</button>`,
	})
	p := newPerson(t).open(app.URL)
	p.annotate("#near >>> button", "Too small")
	p.pinIsOn("#near >>> button")
	p.reload()
	p.pinIsOn("#near >>> button")

	// No script can enter another origin's frame, so that is picked as a whole.
	p.tap("annotate")
	p.sees(bar+".shield", "")
	// The browser sends clicks to the frame until it has drawn the shield.
	eventually(t, func() (bool, string) {
		p.click("#far")
		return p.eval(el(bar+".card")+".checkVisibility()") == "true", "the frame was not picked"
	})
	p.comment("Too wide")
	holds(t, p.copied(), `button "Inside"`, "iframe#near > body > button", "`iframe#far`")
}

func TestFault05ResolvedNotesStayResolved(t *testing.T) {
	app := newProject(t, map[string]string{"index.html": `<h1>Shop</h1>{{sync}}`})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.annotate("h1", "Larger")
	id := agent.notes(1)[0].ID

	// The worst case: the page is away when the agent resolves, and never learned that its note had arrived.
	p.eval(fmt.Sprintf(`addEventListener('pagehide', () => {
		const saved = JSON.parse(localStorage['pilothouse:v1']);
		localStorage['pilothouse:v1'] = JSON.stringify({...saved, unsent: {%q: 'again'}});
	}); location = 'about:blank'`, id))
	p.awaits("location.href", "about:blank")
	call[any](agent, "resolve", args{"id": id})
	for range 2 {
		p.open(app.URL)
		p.sees(bar+".pin[data-status=resolved]", "")
		agent.notes(0)
	}
}

func TestFault06CopyOnPlainHTTPTellsTheTruth(t *testing.T) {
	app := newProject(t, map[string]string{"index.html": `<h1>Shop</h1><textarea id="paste"></textarea>{{toolbar}}`})
	p := newPerson(t).open(strings.Replace(app.URL, "127.0.0.1", "plain.test", 1))
	p.is("typeof navigator.clipboard", "undefined")
	p.annotate("h1", "Said over plain HTTP")
	p.tap("copy")
	p.sees(bar+".toast", "Copied")
	p.click("#paste")
	p.paste()
	holds(t, p.eval("paste.value"), "> Said over plain HTTP")

	p.eval("document.execCommand = () => false")
	p.tap("copy")
	p.sees(bar+".toast", "Not copied")
}

func TestFault07LocationsAreNeverInGeneratedCode(t *testing.T) {
	const original = "export const Card = () => (\n  <p className=\"price\">{price}</p>\n);\n"
	// The second line of the bundle, from its column 8, comes from the second line of the source, column 2.
	sourceMap := fmt.Sprintf(`{"version":3,"sources":["../src/Card.jsx"],"sourcesContent":[%q],"mappings":"AAAA;QACE"}`, original)
	render := "function jsxDEV(id) { document.getElementById(id).__reactFiber$x = {_debugStack: new Error('react-stack-top-frame')} }\n        jsxDEV(%q);\n//# sourceMappingURL=%s"
	app := newProject(t, map[string]string{
		"index.html":     `<script>document.write('<' + 'p class=price id=mapped>9</' + 'p><' + 'b id=lost>8</' + 'b>')</script><script src="dist/mapped.js"></script><script src="dist/lost.js"></script>{{sync}}`,
		"src/Card.jsx":   original,
		"dist/mapped.js": fmt.Sprintf(render, "mapped", "data:application/json;base64,"+base64.StdEncoding.EncodeToString([]byte(sourceMap))),
		"dist/lost.js":   fmt.Sprintf(render, "lost", "missing.js.map"),
	})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.annotate("#mapped", "Add the currency")
	p.annotate("#lost", "This one has no map")
	holds(t, p.copied(), "file:/src/Card.jsx:2:3", "!dist/")
	got := agent.awaitPacket(func(p taskPacket) bool {
		return len(p.Packet.Evidence.Annotations) == 2 && strings.Contains(p.text, "file:")
	})
	holds(t, got.text, "resolved:src/Card.jsx:2:3", "!dist/")
}

func TestFault08HotkeyLeavesTheBrowsersShortcutsAlone(t *testing.T) {
	p := onPage(t, `<h1>Shop</h1><script>var taken = []; document.addEventListener('keydown', event => taken.push(event.defaultPrevented))</script>`)
	const meta = 4
	for _, modifiers := range []int64{control | shift, meta | shift, meta | alt, control, control | alt, alt | shift} {
		for _, key := range []string{"c", "i", "j", "a", "n"} {
			p.press(key, modifiers)
		}
	}
	p.is("taken.length + ' ' + taken.includes(true)", "30 false")
	p.misses(bar + "[aria-pressed=true]")
	p.press("a", alt)
	p.sees(bar+"[aria-pressed=true]", "Annotate")
}

func TestFault09AppFieldsKeepTheirKeysAndFocus(t *testing.T) {
	app := newProject(t, map[string]string{"index.html": `<h1>Shop</h1><input id="field"><div id="editor" contenteditable>x</div>{{sync}}`})
	agent, p := app.agent(), newPerson(t).open(app.URL)
	p.annotate("h1", "Larger")
	id := agent.notes(1)[0].ID
	for _, field := range []string{"editor", "field"} {
		p.click("#" + field)
		p.press("a", alt)
		p.press("n", alt)
		p.press("Escape", 0)
		call[any](agent, "reply", args{"id": id, "message": "News for " + field})
		p.tap("Notes")
		p.sees(bar+".panel", "News for "+field)
		p.tap("Notes")
		p.typeKeys("an")
		p.is("document.activeElement.id", field)
		p.misses(bar + "[aria-pressed=true]")
	}
	p.is("field.value + editor.textContent", "anxan")
}

func TestFault10StylesStayOnTheirOwnSide(t *testing.T) {
	const measure = `JSON.stringify([document.styleSheets.length, document.adoptedStyleSheets.length, document.documentElement.scrollHeight, document.body.outerHTML,
		...[document.documentElement, document.body, ...document.body.querySelectorAll('*')].map(e => [e.getBoundingClientRect(), [...getComputedStyle(e)].map(n => getComputedStyle(e).getPropertyValue(n))])])`
	p := onPage(t, `<style>html { display: grid; gap: 40px; font: 40px serif } * { margin: 9px !important; letter-spacing: 5px !important; color: red !important } button { display: block }</style>
		<div class="bar card panel"><p class="pin label">Hello</p><button class="primary">Go</button></div>
		<script>var measure = () => `+measure+`, before</script>`)
	p.tap("annotate")
	p.click("p")
	p.comment("Larger")
	p.tap("Settings")
	p.is("(s => s.fontSize + s.letterSpacing + s.margin + (s.color === 'rgb(255, 0, 0)'))(getComputedStyle("+el(bar+".panel strong")+"))", "13pxnormal0pxfalse")
	p.eval("before = measure(); __pilothouse.unmount()")
	p.misses("pilothouse-toolbar")
	p.is("before === measure()", "true")
}

func TestFault11WorksUnderAStrictCSP(t *testing.T) {
	app := newProject(t, map[string]string{
		"index.html": `<script src="watch.js"></script><h1 id="title">Shop</h1>{{sync}}`,
		"watch.js":   `var violations = []; addEventListener('securitypolicyviolation', e => violations.push(e.violatedDirective))`,
	})
	app.Header.Set("Content-Security-Policy", "default-src 'none'; img-src data:; script-src 'self'; connect-src "+app.Bridge+"; require-trusted-types-for 'script'; trusted-types 'none'")
	p := newPerson(t).open(app.URL)
	p.annotate("h1", "Larger")
	app.agent().notes(1)
	p.tap("Settings")
	p.is("getComputedStyle("+el(bar+".bar")+").borderRadius", "22px")
	p.is("violations", "[]")
}

func TestFault12DevNeedsNoFrameAndNoLeaveFromTheApp(t *testing.T) {
	app := newProject(t, map[string]string{"index.html": `<h1>Bank</h1>`})
	app.Header.Set("X-Frame-Options", "DENY")
	app.Header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'")
	agent := app.agent()
	p, _ := openInDev(t, app.URL)
	p.is("top === self && !frames.length && location.origin", app.URL)
	p.annotate("h1", "Larger")
	call[any](agent, "reply", args{"id": agent.notes(1)[0].ID, "message": "By how much?"})
	p.tap("Notes")
	p.sees(bar+".panel", "By how much?")
}
