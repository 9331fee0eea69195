package browser_test

import "testing"

const target = `<button onclick="hit('ok')">Target</button>`

const picture = `data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7`

func TestClickReaches(t *testing.T) {
	each(t, map[string][]string{
		"a closed root from markup":      {`<div><template shadowrootmode=closed>` + target + `</template></div>`},
		"a closed root with a slot":      {`<div><template shadowrootmode=closed><slot></slot>` + target + `</template>Light</div>`},
		"closed roots in each other":     {`<div id=h></div><script>const r = h.attachShadow({mode:'closed'}); r.innerHTML = '<x-in></x-in>'; r.firstChild.attachShadow({mode:'closed'}).innerHTML = '<span>Target</span>'; r.firstChild.addEventListener('click', () => hit('ok'))</script>`},
		"a button named by its slot":     {`<x-b><template shadowrootmode=open><button onclick="hit('ok')"><slot></slot></button></template><b>Target</b></x-b>`},
		"a frame in a frame in a frame":  {`<iframe src="{{cross}}/a" width=600 height=400 style="margin:40px;border:9px solid;padding:7px"></iframe>`, "/a", `<p>A</p><iframe src="/b" width=500 height=250></iframe>`, "/b", `<iframe srcdoc="<button onclick=parent.postMessage(1)>Target</button>"></iframe><script>onmessage = () => hit('ok')</script>`},
		"a frame far below":              {`<div style="height:4000px"></div><iframe src="{{cross}}/a"></iframe><div style="height:900px"></div>`, "/a", `<div style="height:900px"></div>` + target},
		"a scaled frame":                 {`<iframe src="{{cross}}/a" width=800 height=600 style="transform:scale(.5);transform-origin:0 0"></iframe>`, "/a", `<p style="margin:400px 0 0 500px">` + target},
		"a frame in a shadow root":       {`<div><template shadowrootmode=closed><iframe src="{{cross}}/a"></iframe></template></div>`, "/a", target},
		"a handler set as a property":    {`<span id=s>Target</span><script>s.onmousedown = () => hit('ok')</script>`},
		"an item of a delegating list":   {`<ul id=l><li>One<li>Target<li>Three</ul><script>l.addEventListener('click', e => hit(e.target.textContent === 'Target' ? 'ok' : 'wrong'))</script>`},
		"a row with only a cursor":       {`<table><tr style="cursor:pointer"><td>Target<td style="width:300px"><button onclick="hit('inner')" style="width:100%">Other</button></table><script>document.addEventListener('click', e => e.target.matches('td') && hit('ok'))</script>`},
		"a card with a button in it":     {`<div id=c style="width:200px">Target <button onclick="event.stopPropagation(); hit('inner')">Remove</button></div><script>c.onclick = () => hit('ok')</script>`},
		"marked for a delegate":          {`<span data-action=go>Target</span><script>document.onclick = e => e.target.dataset.action && hit('ok')</script>`},
		"in lazily laid out content":     {`<div style="height:3000px"></div><section style="content-visibility:auto;contain-intrinsic-size:9px"><p style="height:900px"></p>` + target + `</section>`},
		"taller than the window":         {`<button onclick="hit('ok')" style="height:3000px;margin-top:900px">Target</button>`},
		"a link without an address":      {`<a onclick="hit('ok')">Target</a>`},
		"a link around a float":          {`<a href="#x" onclick="hit('ok')"><span style="float:left">Target</span></a>`},
		"a link with display: contents":  {`<a href="#x" onclick="hit('ok')" style="display:contents"><span>Target</span></a>`},
		"a shape of a drawing":           {`<svg width=200 height=99><g onclick="hit('ok')"><circle cx=40 cy=40 r=30 /><text x=80 y=40>Target</text></g></svg>`},
		"a hidden radio in its label":    {`<label><input type=radio hidden onchange="hit('ok')"><span>Target</span></label>`},
		"a transparent checkbox":         {`<span style="position:relative;display:inline-block;width:20px;height:20px"><input type=checkbox onchange="hit('ok')" style="position:absolute;inset:0;opacity:0"></span> Target`},
		"a label with a link in it":      {`<input id=c type=checkbox onchange="hit('ok')" hidden><label for=c>Target <a href="#t" onclick="hit('link')">terms and conditions apply</a> now</label>`},
		"a half-covered button":          {`<button onclick="hit('ok')" style="width:200px">Target</button><div onclick="hit('cover')" style="position:absolute;left:60px;top:0;width:300px;height:50px"></div>`},
		"under a veil that lets through": {target + `<div style="position:fixed;inset:0;pointer-events:none"></div>`},
		"between two fixed bars":         {`<div style="position:fixed;inset:0 0 auto;height:130px"></div><div style="position:fixed;inset:auto 0 0;height:480px"></div><div style="height:2000px"></div>` + target + `<div style="height:2000px"></div>`},
		"far right in a pane":            {`<div style="width:300px;overflow:auto"><div style="width:3000px;text-align:right">` + target + `</div></div>`},
		"in panes within panes":          {`<div style="height:200px;overflow:auto"><div style="height:900px"></div><div style="height:99px;overflow:auto"><div style="height:900px"></div>` + target + `</div></div>`},
		"on a page that scrolls softly":  {`<style>html{scroll-behavior:smooth}</style><div style="height:5000px"></div>` + target},
		"in a modal dialog":              {`<dialog id=d>` + target + `</dialog><script>d.showModal()</script>`},
		"on a zoomed page":               {`<div style="zoom:1.7;margin:99px">` + target + `</div>`},
		"turned on its side":             {`<div style="rotate:50deg;margin:200px;width:99px">` + target + `</div>`},
		"on a right-to-left page":        {`<script>document.dir = 'rtl'</script><div style="width:3000px;text-align:left">` + target + `</div>`},
		"a button that pulses for ever":  {`<style>@keyframes p{to{scale:1.1}}button{animation:p .4s infinite alternate}</style>` + target},
		"after document.open":            {`<script>onload = () => { document.open(); document.write('<button onclick="hit(\'ok\')">Target</button>'); document.close() }</script>`},
		"on a page that stops events":    {target + `<script>addEventListener('pointerdown', e => e.stopImmediatePropagation(), true)</script>`},
		"a form with clobbering names":   {`<form onsubmit="hit('ok'); return false"><input name=action><input name=children><input name=id><input name=role><input name=style><input name=title><input name=length><button>Target</button></form>`},
		"an area of an image map":        {`<img src="` + picture + `" width=300 height=2000 usemap=#m><map name=m><area coords="0,0,200,2000" href=#a onclick="hit('other')"><area shape=poly coords="0,1900,230,1900,230,2000" href=#b alt=Target onclick="hit('ok')"></map>`},
		"an object's page":               {`<object data=/a></object>`, "/a", target},
		"an object's fallback":           {`<object type=application/x-none>` + target + `</object>`},
		"an embedded page":               {`<embed src="{{cross}}/a" type=text/html>`, "/a", target},
		"a sandboxed frame's own markup": {`<iframe sandbox=allow-scripts srcdoc="<button onclick=parent.postMessage(1,'*')>Target</button>"></iframe><script>onmessage = () => hit('ok')</script>`},
		"a link stretched over a card":   {`<style>a::after{content:'';position:absolute;inset:0}</style><div style="position:relative;height:99px"><a href=#x aria-label=Target onclick="hit('ok')"></a></div>`},
		"words from a style sheet":       {`<style>button::before{content:'Target'}</style><button onclick="hit('ok')"></button>`},
		"a ring":                         {`<svg width=200 height=200><circle role=button aria-label=Target cx=100 cy=100 r=80 fill=none stroke=red stroke-width=8 onclick="hit('ok')" /></svg>`},
		"a slide that snaps":             {`<div style="width:300px;overflow:auto;scroll-snap-type:x mandatory;display:flex"><style>p{flex:0 0 300px;scroll-snap-align:start}</style><p>A<p>B<p>` + target + `</div>`},
		"beside a column that sticks":    {`<div style="width:400px;overflow:auto"><table style="width:1500px"><tr><td style="width:700px"><td style="width:90px">` + target + `<td><td style="position:sticky;right:0;width:250px">Name</table></div>`},
		"a checkbox under its picture":   {`<div style="position:relative"><input id=c type=checkbox aria-label=Target onchange="hit('ok')"><ins onclick="c.click()" style="position:absolute;left:0;width:24px;height:24px"></ins></div>`},
		"a cell of a grid":               {`<table role=grid><tr><td role=gridcell tabindex=-1>Target</table><script>document.onclick = e => e.target.role && hit('ok')</script>`},
		"an icon that loses its title":   {`<button title=Target onmouseover="this.removeAttribute('title')" onclick="hit('ok')" style="margin:99px;width:20px;height:20px"></button>`},
		"beside a worker that must run":  {`<script>new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))).onmessage = () => document.body.innerHTML = '<button onclick="hit(\'ok\')">Target</button>'</script><p>Loading…`},
	}, func(t *testing.T, pages []string) {
		agent, site := open(t, pages[0], pages[1:]...)
		agent.Click("Target")
		site.Saw(t, "ok")
	})
}

func TestClickFollowsAButtonThatAScriptMoves(t *testing.T) {
	agent, site := open(t, `<div onclick="event.target === this && hit('missed')" style="height:200px"><button id=b style="position:relative" onclick="hit('ok')">Target</button></div>
		<script>onSignal(() => { let x = 0; const step = () => { b.style.left = (x += 40) + 'px'; x < 1000 && requestAnimationFrame(step) }; step() })</script>`)
	ref := agent.Ref("Target")
	site.Signal()
	agent.Call("click", args{"ref": ref})
	site.Saw(t, "ok")
}

func TestGestures(t *testing.T) {
	agent, site := open(t, `<style>.menu ul{display:none}.menu:hover ul{display:block}</style>
		<div class=menu><span>Products</span><ul><li><a href="#x" onclick="hit('item')">Pumps</a></ul></div>
		<p ondblclick="hit('double')" oncontextmenu="hit('right'); return false">Cell</p>`)
	agent.Call("click", args{"ref": agent.Ref("Cell"), "gesture": "double"})
	agent.Call("click", args{"ref": agent.Ref("Cell"), "gesture": "right"})
	agent.Call("click", args{"ref": agent.Ref("Products"), "gesture": "hover"})
	agent.Sees("Pumps")
	agent.Click("Pumps")
	site.Saw(t, "double", "right", "item")
}

func TestAPageWithoutScriptsCanBeUsed(t *testing.T) {
	agent, _ := open(t, `<iframe sandbox src=/a></iframe>`, "/a", `<input aria-label=Field><a href=/b>Onward</a>`, "/b", `Arrived`)
	agent.Type("Field", "text")
	agent.Sees(`= "text"`)
	agent.Click("Onward")
	agent.Sees("Arrived")
}

func TestDrag(t *testing.T) {
	each(t, map[string]string{
		"of the system's kind": `<div draggable=true ondragstart="event.dataTransfer.setData('text', 'ok')">Card</div>
			<div style="margin-top:99px;height:99px" ondragover="event.preventDefault()" ondrop="hit(event.dataTransfer.getData('text'))">Bin</div>`,
		"by pointer events": `<div style="cursor:grab" onpointerdown="held = 1">Card</div>
			<div style="margin-top:1500px;height:99px" onpointerup="window.held && hit('ok')" onclick="0">Bin</div>`,
	}, func(t *testing.T, page string) {
		agent, site := open(t, page)
		agent.Call("drag", args{"ref": agent.Ref("Card"), "to": agent.Ref("Bin")})
		site.Saw(t, "ok")
	})
}

func TestDragAimsAtAPointOfACanvas(t *testing.T) {
	agent, site := open(t, `<div style="cursor:move">Card</div><canvas id=board width=600 height=400 onmouseup="hit(event.offsetX + ',' + event.offsetY)"></canvas>`)
	agent.Call("drag", args{"ref": agent.Ref("Card"), "to": agent.Ref("board"), "x": 120, "y": 80})
	site.Saw(t, "120,80")
}

func TestAWireThatADragDrawsIsAChange(t *testing.T) {
	agent, _ := open(t, `<svg id=board width=600 height=400 onmouseup="this.insertAdjacentHTML('beforeend', '<path d=M0,0L99,99 />')"><path /></svg>`)
	agent.Call("drag", args{"ref": agent.Ref("board"), "x": 50, "y": 50})
	agent.Sees(`board = "2 paths"`)
}

func TestScroll(t *testing.T) {
	const rows = `<script>for (let i = 0; i < 200; i++) box.insertAdjacentHTML('beforeend', '<p>Row ' + i)</script>`
	each(t, map[string][]string{
		"the page":            {`<div id=box></div>` + rows},
		"the pane of an app":  {`<style>html,body{height:100%;margin:0;overflow:hidden}</style><div id=box style="height:100%;overflow:auto"></div>` + rows},
		"a dialog's pane":     {`<div style="height:5000px"></div><dialog id=box style="height:680px"></dialog><script>box.showModal()</script>` + rows},
		"a frame that fills":  {`<iframe src="{{cross}}/a" style="position:fixed;inset:0;width:100%;height:100%"></iframe>`, "/a", `<div id=box></div>` + rows},
		"a list drawn lazily": {`<div id=box style="height:700px;overflow:auto" onscroll="draw()"><div id=in style="height:9000px;position:relative"></div></div><script>const draw = () => document.getElementById('in').innerHTML = Array.from({length: 21}, (_, i) => (i += box.scrollTop / 34 | 0, '<div style="position:absolute;top:' + i * 34 + 'px">Row ' + i + '</div>')).join(''); draw()</script>`},
	}, func(t *testing.T, pages []string) {
		agent, _ := open(t, pages[0], pages[1:]...)
		agent.Lacks(`Row 30\b`)
		agent.Call("scroll", args{"direction": "down"})
		agent.Sees(`Row 30\b`)
		agent.Lacks(`Row 3\b`)
	})
}
