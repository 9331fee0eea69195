package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const field = `<input id=f aria-label=Field `

func TestTypingLeavesExactlyTheText(t *testing.T) {
	type typing struct{ page, text, read, want string }
	long := strings.Repeat("A line of text.\n", 400)
	each(t, map[string]typing{
		"lines and tabs":           {`<textarea id=f aria-label=Field onkeydown="event.key === 'Enter' && hit('sent')">old</textarea>`, "a\n\tb\n\nc ", "f.value", "a\n\tb\n\nc "},
		"a long text":              {`<textarea id=f aria-label=Field onkeyup="0"></textarea>`, long, "f.value.length", "6400"},
		"every sort of key":        {field + `onkeydown="0">`, `Az09 ~!@#$%^&*()_+{}|:"<>?é́東🙂`, "f.value", `Az09 ~!@#$%^&*()_+{}|:"<>?é́東🙂`},
		"a number":                 {field + `type=number value=7>`, "-12.5", "f.value", "-12.5"},
		"an email address":         {field + `type=email value="old@x.example">`, "a@b.example", "f.value", "a@b.example"},
		"a time":                   {field + `type=time>`, "17:30", "f.value", "17:30"},
		"a range":                  {field + `type=range max=50 oninput="state = this.value">`, "35", "state", "35"},
		"a colour":                 {field + `type=color>`, "#FF8800", "f.value", "#ff8800"},
		"several paragraphs":       {`<div id=f contenteditable aria-label=Field><p>old</p></div>`, "one\ntwo", `f.innerText.trim().replace(/\n+/g, '/')`, "one/two"},
		"an emptied editor":        {`<div id=f contenteditable aria-label=Field>old</div>`, "", `'[' + f.textContent + ']'`, "[]"},
		"a field in a root":        {`<x-f id=h><template shadowrootmode=open>` + field + `value=old></template></x-f>`, "new", "h.shadowRoot.firstChild.value", "new"},
		"a frame's editor":         {`<iframe id=e title=Body srcdoc="<body aria-label=Field>old<script>document.designMode='on'</script>"></iframe>`, "new", "e.contentDocument.body.innerText.trim()", "new"},
		"the boxes of a code":      {`<div id=w oninput="event.target.nextSibling?.focus()">` + field + `maxlength=1><input maxlength=1><input maxlength=1></div>`, "482", `[...w.children].map(b => b.value).join('')`, "482"},
		"a late controller":        {field + `onkeydown="0" oninput="const v = this.value; this.value = window.kept ?? ''; setTimeout(() => this.value = kept = v)">`, "hello", "f.value", "hello"},
		"a field drawn anew":       {`<p id=w oninput="const v = f.value; w.innerHTML = w.innerHTML; f.value = v; f.focus()">` + field + `onkeydown="0"></p>`, "hello", "f.value", "hello"},
		"a select-on-focus":        {field + `value=old onfocus="setTimeout(() => this.setSelectionRange(9, 9))">`, "new", "f.value", "new"},
		"a floating label":         {`<div style="position:relative">` + field + `style="width:99px"><span style="position:absolute;inset:0">Hint</span></div>`, "new", "f.value", "new"},
		"an ARIA slider":           {`<div id=f role=slider aria-label=Field tabindex=0 aria-valuenow=3 style="height:20px" onkeydown="this.ariaValueNow -= event.key === 'ArrowUp' ? -1 : 1"></div>`, "7", "f.ariaValueNow", "7"},
		"a mask with its own copy": {field + `value=12><script>let d = '12'; f.onkeydown = e => { e.preventDefault(); f.value = d = e.key === 'Backspace' ? '' : d + e.key }</script>`, "345", "f.value", "345"},
		"pasting is forbidden":     {field + `oninput="if (event.data?.length > 1) this.value = ''">`, "hello", "f.value", "hello"},
	}, func(t *testing.T, c typing) {
		agent, site := open(t, c.page+`<button id=check>Check</button><script>check.onclick = () => hit(`+c.read+`)</script>`)
		agent.Type("Field", c.text)
		agent.Click("Check")
		site.Saw(t, c.want)
	})
}

func TestAMaskIsASuccessThatShowsTheValue(t *testing.T) {
	agent, _ := open(t, field+`oninput="this.value = this.value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')">`)
	agent.Type("Field", "4242424242")
	agent.Sees(`shows "4242 4242 42"`)
}

func TestTypingThatIsLostIsAnError(t *testing.T) {
	type typing struct{ page, text, reply string }
	each(t, map[string]typing{
		"letters in a number":   {field + `type=number>`, "12abc", `did not keep`},
		"a filter":              {field + `oninput="this.value = this.value.replace(/\D/g, '')">`, "12.50", `holds "1250"`},
		"keys that are ignored": {field + `onkeydown="return false">`, "text", `did not keep`},
		"a later reset":         {field + `oninput="setTimeout(() => this.value = '', 100)">`, "text", `did not keep`},
		"old text that stays":   {field + `value=old onbeforeinput="event.preventDefault(); this.value += event.data ?? ''">`, "new", `did not keep`},
		"a short password":      {field + `type=password maxlength=4>`, "hunter2", `^Error: e\d+ did not keep the text as it was typed`},
		"a date in words":       {field + `type=date value=2020-01-01>`, "March 4", `^REFUSED.*like 2027-03-04`},
		"a range exceeded":      {field + `type=range max=10>`, "11", `^REFUSED.*0 to 10`},
		"a line break":          {field + `>`, "a\nb", `^REFUSED.*line break`},
		"a button":              {`<button>Field</button>`, "text", `^REFUSED \(wrong kind\)`},
		"a disabled field":      {field + `disabled>`, "text", `^REFUSED \(disabled\)`},
		"behind a dialog":       {field + `><dialog id=d>Wait</dialog><script>d.showModal()</script>`, "text", `^REFUSED \(obscured\)`},
		"a focus that is taken": {field + `onfocus="o.focus()"><input id=o oninput="hit('other')">`, "text", `^REFUSED \(no focus\)`},
		"a focus that moves on": {field + `onkeyup="o.focus()"><input id=o oninput="hit('other')">`, "text", `moved the focus`},
	}, func(t *testing.T, c typing) {
		agent, site := open(t, c.page)
		agent.Fails("type", args{"ref": agent.Ref("Field"), "text": c.text}, c.reply)
		agent.Lacks("hunt")
		site.Saw(t)
	})
}

func TestLostTextIsNotSubmitted(t *testing.T) {
	agent, site := open(t, `<form onsubmit="hit(f.value); return false">`+field+`maxlength=4></form>`)
	agent.Fails("type", args{"ref": agent.Ref("Field"), "text": "abcdef", "submit": true}, "did not keep")
	agent.Call("type", args{"ref": agent.Ref("Field"), "text": "abc", "submit": true})
	site.Saw(t, "abc")
}

func TestPress(t *testing.T) {
	agent, site := open(t, field+`onkeydown="hit((event.ctrlKey ? '^' : '') + event.key + ':' + event.keyCode)">`)
	agent.Click("Field")
	for _, key := range []string{"Enter", "esc", "Space", "ArrowDown", "Control+A", "Shift+a", "+"} {
		agent.Call("press", args{"key": key})
	}
	site.Saw(t, "Enter:13", "Escape:27", " :32", "ArrowDown:40", "^a:65", "A:65", "+:187")
	agent.Fails("press", args{"key": "hello"}, `argument "key"`)
}

func TestSelect(t *testing.T) {
	type choice struct {
		page   string
		values []string
		want   string
	}
	const list = `<ul id=l role=listbox hidden onclick="this.hidden = true; s.textContent = event.target.textContent; hit(s.textContent)"><li role=option>Lima<li role=option>Lisbon North<li role=option>Lisbon</ul>`
	each(t, map[string]choice{
		"the empty value":      {`<select aria-label=Field onchange="hit('[' + this.value + ']')"><option value="">None<option selected>A</select>`, []string{""}, "[]"},
		"a label over a value": {`<select aria-label=Field onchange="hit(this.value)"><option>x<option value=2>1<option value=1>2</select>`, []string{"2"}, "1"},
		"several":              {`<select aria-label=Field multiple onchange="hit([...this.selectedOptions].map(o => o.value))"><option selected>A<option>B<option>C</select>`, []string{"b", "C"}, "B,C"},
		"a listbox":            {`<div id=s role=combobox aria-label=Field aria-controls=l tabindex=0 onclick="l.hidden = !l.hidden">Pick</div>` + list, []string{"Lisbon"}, "Lisbon"},
		"plain divs, far away": {`<p>Lisbon</p><div><span id=s onclick="setTimeout(() => m.hidden = false, 150)">Field</span></div><div id=m hidden onclick="this.hidden = true; s.textContent = event.target.textContent; hit(s.textContent)"><div>Lima</div><div>Lisbon</div></div>`, []string{"Lisbon"}, "Lisbon"},
		"shown as an icon":     {`<button id=s title=Field style="width:20px;height:20px" onclick="m.hidden = false"></button><div><p id=m hidden onclick="this.hidden = true; hit(s.title = 'Lisbon')">Lisbon</div>`, []string{"Lisbon"}, "Lisbon"},
		"found by searching":   {`<input id=s role=combobox aria-label=Field aria-controls=l oninput="l.innerHTML = '<li role=option>' + this.value"><ul id=l onclick="s.value = this.textContent; this.innerHTML = ''; hit(s.value)"></ul>`, []string{"Lisbon"}, "Lisbon"},
	}, func(t *testing.T, c choice) {
		agent, site := open(t, c.page)
		agent.Call("select", args{"ref": agent.Ref("Field"), "values": c.values})
		site.Saw(t, c.want)
	})
}

func TestSelectOnAnOrdinaryButtonSaysThatItWasClicked(t *testing.T) {
	agent, site := open(t, `<button onclick="hit('added'); out.innerHTML += '<li>Item'">Add</button><ul id=out></ul>`)
	agent.Fails("select", args{"ref": agent.Ref("Add"), "values": []string{"Lisbon"}}, `^Error: .*was clicked`)
	site.Saw(t, "added")
}

func TestSelectIsNoFalseSuccess(t *testing.T) {
	const opener = `<div role=combobox aria-label=Field aria-controls=l onclick="l.hidden = !l.hidden">Pick</div>`
	each(t, map[string][2]string{
		"a disabled option":    {`<select aria-label=Field><option>A<option disabled>Lisbon</select>`, `^REFUSED \(disabled\)`},
		"two of that name":     {`<select aria-label=Field><option value=1>Lisbon<option value=2>Lisbon</select>`, `^REFUSED.*2 options`},
		"put back by the page": {`<select aria-label=Field onchange="this.selectedIndex = 0"><option>A<option>Lisbon</select>`, `back to "A"`},
		"only a longer name":   {opener + `<ul id=l hidden onclick="hit('wrong')"><li role=option>Lisbon North</ul>`, `^REFUSED \(no such option\).*Lisbon North`},
		"a press without use":  {opener + `<ul id=l hidden onclick="this.hidden = true"><li role=option>Lisbon</ul>`, `does not show it`},
		"a list that stays":    {opener + `<ul id=l hidden><li role=option>Lisbon</ul>`, `does not show it`},
		"a plain button":       {`<form onsubmit="hit('sent'); return false"><button>Field</button></form>`, `^REFUSED \(wrong kind\)`},
	}, func(t *testing.T, c [2]string) {
		agent, site := open(t, c[0])
		agent.Fails("select", args{"ref": agent.Ref("Field"), "values": []string{"Lisbon"}}, c[1])
		site.Saw(t)
	})
}

func TestUpload(t *testing.T) {
	path := filepath.Join(shared.Settings.ProjectDir, "plan.txt")
	if err := os.WriteFile(path, []byte("four"), 0o600); err != nil {
		t.Fatal(err)
	}
	const input = `<input id=f type=file onchange="hit(this.files[0].name + this.files[0].size)" `
	each(t, map[string]string{
		"a file input":       input + `aria-label=Attach>`,
		"a styled label":     `<label>Attach ` + input + `hidden></label>`,
		"a button before it": input + `hidden><button onclick="f.click()">Attach</button>`,
		"in another site":    `<iframe src="{{cross}}/frame"></iframe>`,
	}, func(t *testing.T, page string) {
		agent, site := open(t, page, "/frame", input+`hidden><button onclick="f.click()">Attach</button>`)
		agent.Call("upload", args{"ref": agent.Ref("Attach"), "paths": []string{path}})
		site.Saw(t, "plan.txt4")
	})
}
