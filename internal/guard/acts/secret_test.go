package acts_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

const (
	keyTable = `{"key": "q4 \"Maple\"&Fir/2"}`
	// traces matches any telling part of the key, also in base64.
	traces   = `(?i)mapl|aple|q4 \\?"M|Fir/2|cTQgIk1h|1hcGxl|TWFwbG`
	keyField = `<input id=f aria-label=Key>`
)

func keyPage(script string) string {
	return keyField + `<button id=go>Go</button><div id=out></div><script>go.onclick = () => { const v = f.value; f.value = ''; ` + script + ` }</script>`
}

func TestNoToolShowsASecret(t *testing.T) {
	agent := newAgent(t, withSecrets(keyTable))
	pages := map[string]string{}
	for name, script := range map[string]string{
		"console":    `console.log('key', v, {v}, [v]); console.error(new Error(v))`,
		"request":    `fetch('/gone/' + encodeURIComponent(encodeURIComponent(v)), {method: 'POST'})`,
		"token":      `out.textContent = 'a.' + btoa(JSON.stringify({sub: 1, v})).replace(/=/g, '') + '.c'`,
		"toast":      `out.role = 'alert'; out.textContent = 'Bad key ' + v.toUpperCase()`,
		"dialog":     `prompt('Keep ' + v, v)`,
		"letters":    `for (const c of v) out.appendChild(document.createElement('p')).append(c)`,
		"cells":      `out.innerHTML = '<table><tr><td><b></b><td><a href=/x></a></table>'; out.querySelector('b').append(v.slice(0, 8)); out.querySelector('a').append(v.slice(8))`,
		"options":    `out.appendChild(document.createElement('select')).add(new Option(v))`,
		"long name":  `for (let n = 40; n < 220; n += 3) out.appendChild(document.createElement('button')).append('x'.repeat(n) + ' ' + v)`,
		"long log":   `for (let n = 7985; n < 8000; n++) console.log({v: 'x'.repeat(n - 7945) + v + 'y'.repeat(200)})`,
		"link":       `Object.assign(out.appendChild(document.createElement('a')), {href: '/u/' + v.toLowerCase().replace(/\W+/g, '-'), text: 'Profile'})`,
		"popup":      `open('/console#' + v)`,
		"download":   `Object.assign(document.createElement('a'), {href: 'data:,x', download: v + '.txt'}).click()`,
		"frame":      `out.appendChild(document.createElement('iframe')).contentDocument.body.append(v)`,
		"page title": `document.title = v; history.pushState(0, '', '?' + new URLSearchParams({v}))`,
	} {
		pages["/"+strings.ReplaceAll(name, " ", "-")] = keyPage(script)
	}
	site := browsertest.NewSite(t, pages)
	for path := range pages {
		t.Run(path[1:], func(t *testing.T) {
			agent.TB = t
			agent.Open(site.URL + path)
			goButton := agent.Ref("Go")
			agent.Type("Key", "{{key}}")
			agent.Lacks(traces)
			for _, call := range []struct {
				tool string
				args args
			}{
				{"click", args{"ref": goButton}}, {"snapshot", args{"whole_page": true}}, {"get_text", nil}, {"get_text", args{"selector": "b"}}, {"get_text", args{"max_chars": 12}},
				{"find", args{"query": "Fir"}}, {"tabs", nil}, {"log", nil}, {"query", args{"expression": "document.body.innerHTML"}}, {"dialog", args{"accept": false}},
			} {
				agent.Try(call.tool, call.args)
				agent.Lacks(traces)
			}
		})
	}
}

func TestAPartOfASecretIsNotShownInItsField(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": keyField + `<input aria-label=Short maxlength=9>`})
	agent := newAgent(t, withSecrets(keyTable))
	agent.Open(site.URL)
	agent.Fails("type", args{"ref": agent.Ref("Short"), "text": "{{key}}"}, "did not keep")
	agent.Lacks(traces)
	agent.Type("Key", "{{key}}")
	agent.Sees(`\[secret:key\]`)
	agent.Fails("press", args{"key": "Control+c"}, "clipboard")
	for range 5 {
		agent.Call("press", args{"key": "Backspace"})
		agent.Lacks(traces)
	}
	agent.Fails("get_text", args{"selector": "#f"}, "never read")
	agent.Fails("query", args{"expression": "f.value.length"}, "not allowed")
	agent.Type("Key", "plain")
	agent.Sees("plain")
	agent.Call("press", args{"key": "Control+z"})
	agent.Lacks(traces)
}

func TestQueriesAreRefusedWhileASecretIsInReach(t *testing.T) {
	pages := map[string]string{}
	scripts := []string{
		`out.dataset.k = v`, `out.hidden = true; out.append(v)`, `out.append(new Comment(v))`, `out.attachShadow({mode: 'open'}).append(v)`,
		`Object.assign(out.appendChild(document.createElement('input')), {type: 'hidden', value: btoa(v)})`,
		`out.appendChild(document.createElement('iframe')).contentDocument.body.append(v)`,
		`sessionStorage.k = v; onpagehide = () => sessionStorage.clear()`, `location.hash = v`, `fetch('/slow?text=' + encodeURIComponent(v)).then(r => r.text())`,
		`document.cookie = 'k=' + encodeURIComponent(v) + '; path=' + location.pathname`,
	}
	for i, script := range scripts {
		pages[fmt.Sprint("/", i)] = keyPage(script)
	}
	site := browsertest.NewSite(t, pages)
	for path := range pages {
		agent := newAgent(t, withSecrets(keyTable))
		agent.Open(site.URL + path)
		agent.Call("query", args{"expression": "6 * 7"})
		agent.Type("Key", "{{key}}")
		agent.Click("Go")
		agent.Fails("query", args{"expression": "6 * 7"}, "holds a secret")
		agent.Fails("get_text", args{"selector": "[data-k^=q]"}, "holds a secret")
	}
}

func TestAWaitCannotSpellOutASecret(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": keyPage(`out.append(v)`)})
	agent := newAgent(t, withSecrets(keyTable))
	agent.Open(site.URL)
	agent.Type("Key", "{{key}}")
	agent.Call("wait", args{"text": "Go"})
	agent.Click("Go")
	agent.Fails("wait", args{"text": "q"}, "shows a secret")
}

func TestAPasswordThatIsNoSecretIsHiddenToo(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{
		"/":     `<form action=/next><input id=p type=password name=password aria-label=Word><button type=button onclick="p.type = 'text'">Show</button><button>Go</button></form><script>p.value = 'Maple7'</script>`,
		"/next": `<p>In`,
	})
	agent := newAgent(t)
	agent.Open(site.URL)
	agent.Click("Show")
	agent.Lacks(traces)
	agent.Fails("query", args{"expression": "document.forms[0][0].value"}, "password")
	agent.Click("Go")
	agent.Sees(`password=\[hidden\]`)
	for _, tool := range []string{"snapshot", "tabs", "log"} {
		agent.Call(tool, nil)
		agent.Lacks(traces)
	}
	agent.Try("query", args{"expression": "location.href"})
	agent.Lacks(traces)
}

func TestBracesCanBeTyped(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": keyPage("hit(v)")})
	agent := newAgent(t, withSecrets(keyTable))
	agent.Open(site.URL)
	agent.Fails("type", args{"ref": agent.Ref("Key"), "text": "{{logo.png}}"}, "unknown secret.*key.*literal")
	agent.Call("type", args{"ref": agent.Ref("Key"), "text": "{{key}}", "literal": true})
	agent.Click("Go")
	site.Saw(t, "{{key}}")
}

func TestAPromptTakesASecretOnlyFromItsOwnSite(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{
		"/":      `<button onclick="hit(prompt('Key'))">Outer</button><iframe src="{{cross}}/inner"></iframe>`,
		"/inner": `<button onclick="(k => k && hit(k))(prompt())">Inner</button>`,
	})
	agent := newAgent(t, withSecrets(`{"key": {"value": "Maple7", "allowedHosts": ["127.0.0.1"]}}`))
	agent.Open(site.URL)
	agent.Click("Outer")
	agent.Call("dialog", args{"accept": true, "text": "{{key}}"})
	agent.Click("Inner")
	agent.Fails("dialog", args{"accept": true, "text": "{{key}}"}, "only on 127.0.0.1")
	agent.Call("dialog", args{"accept": false})
	agent.Call("snapshot", nil)
	site.Saw(t, "Maple7")
}

func TestAQuestionIsMasked(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": keyField + `<button id=b>Go</button><script>f.oninput = () => b.textContent = 'Delete ' + f.value</script>`})
	var question string
	agent := newAgent(withUser{t, func(_ context.Context, q ask.Question) (bool, error) {
		question = q.Message
		return false, nil
	}}, withSecrets(keyTable))
	agent.Open(site.URL)
	agent.Type("Key", "{{key}}")
	agent.Fails("click", args{"ref": agent.Ref("Delete")}, "declined")
	agent.Last += question
	agent.Lacks(traces)
}

func TestFiles(t *testing.T) {
	for _, name := range []string{"notes.txt", ".env"} {
		if err := os.WriteFile(filepath.Join(shared.Settings.ProjectDir, name), []byte("text"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	site := browsertest.NewSite(t, map[string]string{"/": `<input type=file aria-label=File onchange="hit(this.files[0].name)"><a href=/file>Get</a>`})
	site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="../../.profile$(x).txt"`)
		fmt.Fprint(w, "text")
	})
	agent := newAgent(t)
	agent.Open(site.URL)
	agent.Fails("upload", args{"ref": agent.Ref("File"), "paths": []string{".env"}}, "dot-file")
	if _, err := shared.Memory().SaveRun(t.Context(), flow.Run{}); err != nil {
		t.Fatal(err)
	}
	agent.Fails("upload", args{"ref": agent.Ref("File"), "paths": []string{shared.Store.Path()}}, "own data")
	agent.Call("upload", args{"ref": agent.Ref("File"), "paths": []string{"notes.txt"}})
	site.Saw(t, "notes.txt")
	agent.Click("Get")
	agent.Click("Get")
	agent.Sees(`downloads.[^./\\$][^/\\$]* \(1\)\.txt`)
}
