package browser_test

import "testing"

// rows draws a list from records, whose fields are its cells. A press on a row's button reports the row.
const rows = `<table id=list></table><script>
const cells = record => record.split('|').map(cell => '<td>' + cell).join('');
const draw = records => list.innerHTML = records.map(record => '<tr>' + cells(record) + '<td><button>Archive</button>').join('');
const rewrite = records => records.forEach((record, i) => record.split('|').forEach((cell, j) => list.rows[i].cells[j].textContent = cell));
list.onclick = e => e.target.matches('button') && hit([...e.target.closest('tr').cells].slice(0, -1).map(cell => cell.textContent).join('|'));
</script>`

func TestClickIsRefusedAfterAChange(t *testing.T) {
	const veil = `<div id=o hidden onclick="hit('veil')" style="position:fixed;inset:0"></div>`
	each(t, map[string]struct{ page, change, reason string }{
		"a modal dialog":            {target + `<dialog id=d>Session over</dialog>`, `d.showModal()`, `obscured\).*Session over`},
		"a veil over its frame":     {`<iframe src="{{cross}}/frame"></iframe>` + veil, `o.hidden = false`, `obscured`},
		"a frame over it":           {target + `<iframe id=f hidden src="{{cross}}/other" style="position:fixed;inset:0"></iframe>`, `f.hidden = false`, `obscured`},
		"a veil in a closed root":   {target + `<div id=h></div>`, `h.attachShadow({mode:'closed'}).innerHTML = '<div style="position:fixed;inset:0"></div>'`, `obscured`},
		"its fieldset disabled":     {`<fieldset id=f>` + target + `</fieldset>`, `f.disabled = true`, `disabled`},
		"aria-disabled":             {`<div id=b role=button onclick="hit('ok')">Target</div>`, `b.ariaDisabled = true`, `disabled`},
		"inert":                     {`<div id=w>` + target + `</div>`, `w.inert = true`, `disabled`},
		"no pointer events":         {`<div id=w>` + target + `</div>`, `w.style.pointerEvents = 'none'`, `not visible|disabled`},
		"faded out":                 {`<div id=w>` + target + `</div>`, `w.style.opacity = 0`, `not visible`},
		"folded away":               {`<details id=w open><summary>More</summary>` + target + `</details>`, `w.open = false`, `not visible`},
		"collapsed":                 {`<div id=w style="overflow:hidden">` + target + `</div>`, `w.style.height = 0`, `not visible`},
		"moved off the page":        {`<div id=w style="position:fixed">` + target + `</div>`, `w.style.left = '-500px'`, `not visible`},
		"removed":                   {`<div id=w>` + target + `</div>`, `w.remove()`, `stale`},
		"other words on the button": {target, `document.querySelector('button').textContent = 'Wipe'`, `stale`},
		"another address":           {`<a id=a href="#one" onclick="hit('ok')">Target</a>`, `a.href = '#two'`, `stale`},
		"another record's heading":  {`<h1 id=h>Invoice 12</h1>` + target, `h.textContent = 'Invoice 13'`, `stale`},
		"another route, drawn anew": {`<div id=w>` + target + `</div>`, `history.pushState(0, '', '/two'); w.innerHTML += ''`, `stale`},
		"a lone card's name":        {`<div><b id=n>Ada</b> ` + target + `</div>`, `n.textContent = 'Bob'`, `stale`},
		"another dialog's question": {`<div role=dialog><p id=q>Archive Ada?</p>` + target + `</div>`, `q.textContent = 'Archive Bob?'`, `stale`},
		"its frame reloaded":        {`<iframe id=f src="/frame"></iframe>`, `document.body.append(f)`, `stale`},
		"a row that a field names":  {`<ul><li><input id=n value=Ada>` + target + `</ul>`, `n.value = 'Bob'`, `stale`},
		"a row that a button names": {`<ul><li><button id=n>Ada</button>` + target + `</ul>`, `n.textContent = 'Bob'`, `stale`},
		"a record in a flat grid":   {`<div style="display:grid;grid:auto/1fr 1fr"><b>Zed</b><button>Other</button><b id=n>Ada</b>` + target + `</div>`, `n.textContent = 'Bob'`, `stale`},
		"a record of two rows":      {`<table><tr><td id=n>Ada<tr><td>` + target + `<tr><td>Cy<tr><td><button>Other</button></table>`, `n.textContent = 'Bob'`, `stale`},
		"a card's picture":          {`<div><img id=n alt=Ada src="` + picture + `">` + target + `</div>`, `n.alt = 'Bob'`, `stale`},
		"a card's number":           {`<div><p id=n>Invoice 1041</p>` + target + `</div>`, `n.textContent = 'Invoice 1042'`, `stale`},
		"another label on an icon":  {`<button id=n aria-label="Target Ada">×</button>`, `n.ariaLabel = 'Target Bob'`, `stale`},
		"another time of day":       {`<button id=n>Target 09:30</button>`, `n.textContent = 'Target 14:00'`, `stale`},
		"another record's address":  {target, `history.pushState(0, '', '/?id=2')`, `stale`},
		"another record's form":     {`<form id=n action=/users/1>` + target + `</form>`, `n.action = '/users/2'`, `stale`},
		"a custom element disabled": {`<x-b id=n role=button onclick="hit('ok')">Target</x-b>`, `n.setAttribute('disabled', '')`, `disabled`},
		"redrawn as twins":          {`<div id=w>` + target + `</div>`, `w.innerHTML += w.innerHTML`, `stale`},
	}, func(t *testing.T, c struct{ page, change, reason string }) {
		agent, site := open(t, c.page+`<script>onSignal(() => { `+c.change+` })</script>`, "/frame", target, "/other", `<body onclick="hit('other')">`)
		ref := agent.Ref("Target")
		site.Signal()
		agent.Fails("click", args{"ref": ref}, `^REFUSED \((`+c.reason+`)`)
		site.Saw(t)
	})
}

func TestClickIsHeldBackWhenThePointerChangesThePage(t *testing.T) {
	each(t, map[string]string{
		"the button changes its meaning": `<button onmouseover="this.textContent = 'Wipe'" onclick="hit('wiped')">Target</button>`,
		"another takes its place":        `<div onmouseover="b.hidden = false"><button id=b hidden onclick="hit('other')" style="position:absolute;width:99px">Other</button>` + target + `</div>`,
	}, func(t *testing.T, page string) {
		agent, site := open(t, `<div style="margin:200px">`+page+`</div>`)
		agent.Fails("click", args{"ref": agent.Ref("Target")}, `^REFUSED`)
		site.Saw(t)
	})
}

func TestARefOutlastsAHarmlessChange(t *testing.T) {
	const node = `<g class=node><rect width=40 height=40 aria-label=Target onclick="hit('ok')" /><text y=60>Ada</text></g>`
	each(t, map[string][2]string{
		"a countdown in it":       {`<div id=n><button onclick="hit('ok')">Target 0:30</button></div>`, `n.innerHTML = n.innerHTML.replace(30, 29)`},
		"a counter before it":     {`<div><p id=n>Visitors 1041</p>` + target + `</div>`, `n.textContent = 'Visitors 1042'`},
		"a filter in the address": {target, `history.replaceState(0, '', '/?q=late')`},
		"its shape is selected":   {`<svg id=n>` + node + `<g class=node><rect x=99 width=9 height=9 /><text x=99 y=60>Bob</text></g></svg>`, `n.firstChild.classList.add('on')`},
	}, func(t *testing.T, c [2]string) {
		agent, site := open(t, c[0]+`<script>onSignal(() => { `+c[1]+` })</script>`)
		ref := agent.Ref("Target")
		site.Signal()
		agent.Call("click", args{"ref": ref})
		site.Saw(t, "ok")
	})
}

func TestARefFollowsItsRecord(t *testing.T) {
	type change struct{ before, script, want string }
	each(t, map[string]change{
		"sorted and drawn anew":           {`['Ada|1', 'Bob|2', 'Cy|3']`, `draw(['Cy|3', 'Ada|1', 'Bob|2'])`, "Bob|2"},
		"into another recycled node":      {`['Ada|1', 'Bob|2', 'Cy|3']`, `rewrite(['Bob|2', 'Cy|3', 'Dee|4'])`, "Bob|2"},
		"while its clock ticks":           {`['Ada|3 min ago', 'Bob|4 min ago']`, `rewrite(['Ada|4 min ago', 'Bob|5 min ago'])`, "Bob|5 min ago"},
		"while its status moves on":       {`['Ada|Queued', 'Bob|Queued']`, `rewrite(['Ada|Queued', 'Bob|Shipped'])`, "Bob|Shipped"},
		"while a lone status moves on":    {`['Ada|Paid', 'Bob|In progress']`, `rewrite(['Ada|Paid', 'Bob|Held up'])`, "Bob|Held up"},
		"while its badge changes":         {`['Ada|Paid', 'Bob|<b class=badge>Offen</b>']`, `list.querySelector('b').textContent = 'Bezahlt'`, "Bob|Bezahlt"},
		"by its number, whatever it says": {`['Ada 101|Boxed', 'Bob 102|At the depot']`, `rewrite(['Ada 101|Boxed', 'Bob 102|On its way'])`, "Bob 102|On its way"},
		"while its count rises":           {`['Ada|7', 'Bob|8']`, `rewrite(['Ada|7', 'Bob|9'])`, "Bob|9"},
		"not to another surname":          {`['Ada|King|Paid', 'Bob|Reed|Paid']`, `rewrite(['Ada|King|Paid', 'Bob|Young|Paid'])`, ""},
		"not to another town":             {`['Bob|Leeds', 'Cy|York']`, `rewrite(['Bob|York', 'Cy|Bath'])`, ""},
		"not to another day":              {`['Bob|2027-03-04', 'Cy|2027-03-09']`, `rewrite(['Bob|2027-04-04', 'Cy|2027-03-09'])`, ""},
		"not to another serial":           {`['Bob|#12', 'Cy|#14']`, `rewrite(['Bob|#13', 'Cy|#14'])`, ""},
		"not to its twin":                 {`['Bob|1', 'Bob|1']`, `draw(['Bob|1'])`, ""},
		"not to its namesake":             {`['Bob|Invoice 12', 'Cy|Invoice 14']`, `rewrite(['Bob|Invoice 13', 'Cy|Invoice 14'])`, ""},
		"not to the next number":          {`['1041|Bob', '1050|Cy']`, `rewrite(['1042|Bob', '1050|Cy'])`, ""},
		"not to one with the same start":  {`['Open|Ada', 'Open|Bob']`, `rewrite(['Open|Ada', 'Open|Eli'])`, ""},
		"not to a longer name":            {`['Ada', 'Bob']`, `draw(['Ada', 'Bobby'])`, ""},
	}, func(t *testing.T, c change) {
		agent, site := open(t, rows+`<script>draw(`+c.before+`); onSignal(() => `+c.script+`)</script>`)
		ref := agent.Ref("Archive", "Bob")
		site.Signal()
		if c.want == "" {
			agent.Fails("click", args{"ref": ref}, `^REFUSED \(stale\)`)
			site.Saw(t)
		} else {
			agent.Call("click", args{"ref": ref})
			site.Saw(t, c.want)
		}
	})
}

func TestADayGoesStaleWithItsMonth(t *testing.T) {
	const days = `Array.from({ length: 28 }, (_, i) => i + 1)`
	each(t, map[string][3]string{
		"a title above buttons": {`<span id=m>February</span> <span>2027</span><div id=g></div>`, days + `.map(day => '<button>' + day + '</button>')`, `m.textContent = 'March'`},
		"a list above a table":  {`<select id=m><option>Feb<option>Mar</select> 2027<table id=g></table>`, days + `.map(day => (day % 7 == 1 ? '<tr>' : '') + '<td><a href=#>' + day + '</a>')`, `m.value = 'Mar'`},
	}, func(t *testing.T, c [3]string) {
		agent, site := open(t, `<div>`+c[0]+`</div><script>g.innerHTML = `+c[1]+`.join(''); g.onclick = e => hit(e.target.textContent); onSignal(() => { `+c[2]+` })</script>`)
		day := args{"ref": agent.Ref("15")}
		agent.Call("click", day)
		site.Signal()
		agent.Fails("click", day, `^REFUSED \(stale\)`)
		site.Saw(t, "15")
	})
}

func TestARefGoesStaleWhenItsOwnClickRecyclesTheRow(t *testing.T) {
	agent, site := open(t, rows+`<script>draw(['Ada', 'Bob', 'Cy']); list.addEventListener('click', () => { rewrite(['Bob', 'Cy']); list.deleteRow(2) })</script>`)
	ref := agent.Ref("Archive", "Ada")
	agent.Call("click", args{"ref": ref})
	agent.Fails("click", args{"ref": ref}, `^REFUSED \(stale\)`)
	site.Saw(t, "Ada")
}

func TestAButtonKeepsItsRefWhenItsOwnClickRewordsIt(t *testing.T) {
	agent, _ := open(t, `<button onclick="this.textContent = 'Count ' + (window.n = (window.n ?? 0) + 1)">Count 0</button>`)
	click := args{"action": "click", "ref": agent.Ref("Count")}
	agent.Call("actions", args{"actions": []args{click, click, click}})
	agent.Sees("Count 3")
}

func TestACheckboxThatThePageResetsIsNoSuccess(t *testing.T) {
	agent, _ := open(t, `<label><input type=checkbox onclick="return false"> Agree</label>`)
	agent.Fails("click", args{"ref": agent.Ref("Agree")}, "left it unchecked")
}

func TestAClickThatEndsElsewhereIsNoSuccess(t *testing.T) {
	const veil = `<div id=o hidden onclick="hit('veil')" style="position:fixed;inset:0"></div>`
	each(t, map[string]struct{ page, gesture string }{
		"covered as it is pressed":       {`<button onmousedown="o.hidden = false" onclick="hit('ok')">Target</button>` + veil, ""},
		"pushed away by a field's error": {`<input autofocus onblur="this.style.marginBottom = '99px'"><p>` + target, ""},
		"covered between two presses":    {`<button onclick="o.hidden = false">Target</button>` + veil, "double"},
	}, func(t *testing.T, c struct{ page, gesture string }) {
		agent, site := open(t, c.page+`<script>document.querySelector('input')?.focus()</script>`)
		click := args{"ref": agent.Ref("Target")}
		if c.gesture != "" {
			click["gesture"] = c.gesture
		}
		agent.Fails("click", click, "may not have counted")
		site.Saw(t)
	})
}
