package browser_test

import (
	"net/http"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

func goButton(script string) string {
	return `<button id=go>Go</button><p id=out></p><script>const sleep = ms => new Promise(done => setTimeout(done, ms)); go.onclick = async () => { ` + script + ` }</script>`
}

func TestAReplyTellsWhatTheClickCaused(t *testing.T) {
	each(t, map[string][2]string{
		"an XMLHttpRequest":        {`const r = new XMLHttpRequest(); r.open('GET', '/slow?ms=200&text=Done'); r.onload = () => setTimeout(() => out.textContent = r.responseText, 50); r.send()`, "Done"},
		"a module":                 {`await sleep(0); out.textContent = (await import('/module.js')).text`, "Done"},
		"a script tag":             {`document.head.append(Object.assign(document.createElement('script'), {src: '/slow?ms=200&text=' + encodeURIComponent('out.textContent = "Done"')}))`, "Done"},
		"timers in a row":          {`for (let i = 0; i < 3; i++) await sleep(100); out.textContent = 'Done'`, "Done"},
		"a poll until it is done":  {`let n = 0; const id = setInterval(() => ++n == 3 && (clearInterval(id), out.textContent = 'Done'), 100)`, "Done"},
		"animation frames":         {`requestAnimationFrame(() => requestAnimationFrame(() => out.textContent = 'Done'))`, "Done"},
		"a scheduler":              {`const c = new MessageChannel(); c.port1.onmessage = async () => out.textContent = await (await fetch('/slow?ms=100&text=Done')).text(); c.port2.postMessage(0)`, "Done"},
		"a worker":                 {`const w = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(() => postMessage("Done"), 100)']))); w.onmessage = e => out.textContent = e.data; w.postMessage(0)`, "Done"},
		"a shared worker":          {`out.textContent = 'Loading…'; new SharedWorker('/shared.js').port.onmessage = e => out.textContent = e.data`, "Done"},
		"a service worker":         {`navigator.serviceWorker.register('/shared.js').then(() => out.textContent = 'Done')`, "Done"},
		"a database":               {`indexedDB.open('d' + Math.random()).onsuccess = () => out.textContent = 'Done'`, "Done"},
		"a fade":                   {`out.style.opacity = 0; out.textContent = 'Done'; out.animate({opacity: [0, 0, 1]}, {duration: 300, fill: 'forwards'})`, "Done"},
		"the end of a transition":  {`go.ontransitionend = () => out.textContent = 'Done'; go.style.transition = 'margin-left .2s'; go.style.marginLeft = '50px'`, "Done"},
		"a long timer's spinner":   {`out.textContent = 'Loading…'; await sleep(1300); out.textContent = 'Done'`, "Done"},
		"a frame that it adds":     {`out.innerHTML = '<iframe src="{{cross}}/late"></iframe>'`, "Done"},
		"a route":                  {`history.pushState(0, '', '/two'); out.textContent = 'Two'`, `Address now \S+/two`},
		"a refresh":                {`location = '/refresh'`, "Done"},
		"an error page":            {`location = '/slow?status=500'`, `HTTP 500`},
		"a page with no content":   {`location = '/slow?status=204'`, `Nothing changed|No visible change`},
		"a broken connection":      {`fetch('/broken').catch(() => {})`, `Failed: GET /broken \(net::ERR_`},
		"a rejection":              {`await sleep(20); throw new RangeError('no such cart')`, `Exception: RangeError: no such cart`},
		"a write with no sign":     {`fetch('/slow', {method: 'PUT'})`, `Sent: PUT /slow \(HTTP 200\)`},
		"a plain word, briefly":    {`out.textContent = 'Copied'; await sleep(100); out.textContent = ''`, `Message: "Copied"`},
		"a styled toast, briefly":  {`out.innerHTML = '<div class="toast-error">No room</div>'; await sleep(100); out.innerHTML = ''`, `Message \(problem\): "No room"`},
		"a toast before leaving":   {`out.innerHTML = '<div role=status>Kept</div>'; await sleep(50); location = '/late'`, `Message: "Kept"`},
		"a notice off screen":      {`document.body.insertAdjacentHTML('beforeend', '<ul class=errorlist style="margin-top:3000px"><li>Too long</ul>')`, `Message \(problem\): "Too long"`},
		"a word off screen":        {`out.style.marginTop = '3000px'; out.textContent = 'Total 42'`, `Total 42`},
		"a form's own check":       {`out.innerHTML = '<form><input required aria-label=Name></form>'; out.firstChild.requestSubmit()`, `Message \(problem\): "Name: `},
		"a script's quiet check":   {`out.innerHTML = '<input required aria-label=Name>'; out.firstChild.checkValidity()`, `^CHANGES|^Page`},
		"a file made by script":    {`Object.assign(document.createElement('a'), {download: 'made.txt', href: URL.createObjectURL(new Blob(['abc']))}).click()`, `Download: \S+made.*txt \(3 bytes\)`},
		"a file in a new tab":      {`open('/file')`, `Download: \S+sent.*csv`},
		"a tab without an opener":  {`open('/late', '', 'noopener')`, `New tab t\d+: \S+/late[^\x00]*Done`},
		"a form sent to a new tab": {`out.innerHTML = '<form action=/late target=_blank></form>'; out.firstChild.submit()`, `New tab[^\x00]*Done`},
		"a step back":              {`history.pushState(0, '', '/two'); out.textContent = 'Two'; onpopstate = () => out.textContent = 'Done'; history.back()`, "Done"},
		"a lock":                   {`navigator.locks.request('a', async () => { await sleep(50); out.textContent = 'Done' })`, "Done"},
		"a cache":                  {`await (await caches.open('a')).match('/x'); out.textContent = 'Done'`, "Done"},
		"an awaited animation":     {`await go.animate({color: 'red'}, 100).finished; out.textContent = 'Done'`, "Done"},
		"a stream of events":       {`new EventSource('/slow?ms=100').onerror = () => out.textContent = 'Done'`, "Done"},
		"a button's word, briefly": {`go.textContent = 'Copied'; await sleep(50); go.textContent = 'Go'`, `Message: "Copied"`},
		"a toast in a shadow root": {`const h = out.appendChild(document.createElement('div')); h.attachShadow({mode: 'open'}).innerHTML = '<p role=alert>Full'; await sleep(50); h.remove()`, `Message \(problem\): "Full"`},
		"another program":          {`location = 'mailto:ada@example.test'`, `another program to open mailto:ada@`},
		"a tab that it writes":     {`open().document.write('Done')`, `is current.\n.*\nPage:.*\nDone`},
		"a file chooser":           {`Object.assign(document.createElement('input'), {type: 'file'}).click()`, `browser_upload`},
	}, func(t *testing.T, c [2]string) {
		agent, site := open(t, goButton(c[0]),
			"/late", `<p id=out></p><script>fetch('/slow?ms=150&text=Done').then(r => r.text()).then(text => out.textContent = text)</script>`,
			"/refresh", `<meta http-equiv=refresh content="0;url=/late">`)
		site.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=sent.csv")
		})
		for path, source := range map[string]string{
			"/module.js": `export const text = await (await fetch('/slow?ms=100&text=Done')).text()`,
			"/shared.js": `onconnect = e => e.ports[0].postMessage('Done')`,
		} {
			site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/javascript")
				_, _ = w.Write([]byte(source))
			})
		}
		agent.Click("Go")
		agent.Sees(c[1])
	})
}

// Each of these, once under way, would hold a reply up until its request is told as pending.
func TestAReplyDoesNotWaitForWhatWasGoingOn(t *testing.T) {
	const hang = `fetch('/slow?ms=60000&n=' + Math.random(), {signal: (window.stop?.abort?.(), window.stop = new AbortController()).signal}).catch(() => {})`
	each(t, map[string]string{
		"an interval":         `setInterval(() => ` + hang + `, 30)`,
		"a timer that rearms": `(function poll() { ` + hang + `; setTimeout(poll, 30) })()`,
		"an async loop":       `(async () => { for (;;) { await fetch('/slow?ms=10&status=500'); await sleep(10); ` + hang + ` } })()`,
		"a thrower":           `setInterval(() => { throw new Error('old news') }, 30)`,
	}, func(t *testing.T, background string) {
		agent, site := open(t, goButton(`await sleep(150); out.textContent = 'Done'`)+`<script>onSignal(() => { `+background+` })</script>`)
		site.Signal()
		agent.Call("wait", args{"seconds": 0.5})
		agent.Click("Go")
		agent.Sees("Done")
		agent.Lacks("Pending|Failed|Exception")
	})
}

func TestAPageIsNotReturnedHalfLoaded(t *testing.T) {
	each(t, map[string]string{
		"an empty shell":      `<div id=app></div><script>setTimeout(() => app.textContent = 'Done', 1200)</script>`,
		"a module":            `<script type=module>document.body.append(await (await fetch('/slow?ms=200&text=Done')).text())</script>`,
		"a load handler":      `<h1>Shop</h1><img src="/slow?ms=300"><script>onload = () => document.body.append('Done')</script>`,
		"a picture it awaits": `<h1>Shop</h1><script>onload = () => Object.assign(new Image(), {onload() {}, onerror: () => document.body.append('Done'), src: '/slow?ms=200'})</script>`,
		"a script's redirect": `<script>location.replace('/slow?ms=100&text=Done')</script>`,
	}, func(t *testing.T, page string) {
		agent, _ := open(t, page)
		agent.Sees("Done")
	})
}

func TestWhatNeverEndsIsToldAsPending(t *testing.T) {
	agent, _ := open(t, `<h1>Shop</h1><p>`+longText+`<script>fetch('/slow?ms=60000')</script>`)
	agent.Sees(`Pending: GET /slow`)
}

const longText = `Pumps, valves and fittings for every sort of boat, in bronze and in steel, from makers on three continents. We keep nine thousand
parts in stock, and we send them on the day on which they are ordered, to any harbour that has a post office.`

func TestWait(t *testing.T) {
	agent, site := open(t, `<p id=out>Old words</p><script>onSignal(() => setTimeout(() => out.textContent = 'New words', 200))</script>`)
	agent.Fails("wait", args{"seconds": 0.5, "text": "New words"}, "is not on the page")
	site.Signal()
	agent.Call("wait", args{"text": "old words", "gone": true})
	agent.Sees("New words")
}

func TestDialogs(t *testing.T) {
	agent, site := open(t, goButton(`hit(prompt('Name?', 'Ada')); out.textContent = await (await fetch('/slow?ms=100&text=Done')).text()`), "/alert", `<script>alert('Hello')</script>Loaded`)
	ref := agent.Ref("Go")
	agent.Call("click", args{"ref": ref})
	agent.Sees(`DIALOG \(prompt\): "Name\?" = "Ada"`)
	agent.Fails("click", args{"ref": ref}, `^REFUSED \(dialog open\)`)
	agent.Call("snapshot", nil)
	agent.Sees("DIALOG")
	agent.Call("dialog", args{"accept": true, "text": "Bob"})
	agent.Sees("Done")
	site.Saw(t, "Bob")
	agent.Fails("dialog", args{"accept": true}, "^REFUSED")

	agent.Open(site.URL + "/alert")
	agent.Sees(`DIALOG \(alert\): "Hello"`)
	agent.Call("dialog", args{"accept": true})
	agent.Sees("Loaded")
}

func TestLeavingAPageThatObjects(t *testing.T) {
	agent, site := open(t, `<button onclick="onbeforeunload = e => e.preventDefault()">Edit</button>`, "/next", "Next page")
	agent.Click("Edit")
	for _, leave := range []bool{false, true} {
		agent.Open(site.URL + "/next")
		agent.Sees(`DIALOG \(beforeunload\)`)
		agent.Call("dialog", args{"accept": leave})
	}
	agent.Sees("Next page")
}

func TestTabs(t *testing.T) {
	agent, site := open(t, `<a href=/popup target=_blank rel=opener>Pick</a><p id=out></p><button onclick="hit('first')">Here</button>`,
		"/popup", `<button onclick="opener.out.textContent = 'Picked'; window.close()">Choose</button>`)
	here := agent.Ref("Here")
	choose := browsertest.RefIn(agent.Click("Pick"), "Choose")
	agent.Call("tabs", nil)
	agent.Sees(`^t\d+: "Fixture" \S+\nt\d+ \(current\): .*/popup$`)
	agent.Call("click", args{"ref": here})
	site.Saw(t, "first")
	agent.Call("click", args{"ref": choose})
	agent.Sees(`Tab t\d+ has closed[^\x00]*Picked`)
	agent.Fails("click", args{"ref": choose}, `^REFUSED \(stale\)`)
	agent.Fails("tabs", args{"switch_to": "t0"}, "no tab")
}

func TestHistory(t *testing.T) {
	agent, site := open(t, `First page`, "/two", `Second page`)
	agent.Fails("navigate", args{"url": "back"}, "no page to go back")
	agent.Open(site.URL + "/two")
	for _, step := range [][2]string{{"back", "First"}, {"forward", "Second"}, {"reload", `HTTP 200[^\x00]*Second`}, {site.URL + "/two#part", "Second"}, {"back", "Second"}} {
		agent.Open(step[0])
		agent.Sees(step[1])
	}
}
