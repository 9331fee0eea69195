package tasks_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

var shared *app.App

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

type args = browsertest.Args

func TestStatusAndProjectNeedNoBrowser(t *testing.T) {
	a := browsertest.NewAgent(t, browsertest.NewApp(t))
	a.Call("status", nil)
	a.Sees(`"browserRunning":false.*"initialized":false.*"flows":\[\]`)
	a.Call("init_project", nil)
	a.Sees(`config.json","created":true`)
	a.Call("init_project", nil)
	a.Sees(`"created":false`)
	a.Call("agent_instructions", nil)
	a.Sees(`save_flow`)
	a.Call("run_task", args{"goal": "Book a flight"})
	a.Sees(`^{"status":"needs_agent"`)
	a.Call("status", nil)
	a.Sees(`"browserRunning":false.*"initialized":true`)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	a := browsertest.NewAgent(t, shared)
	a.Fails("run_task", args{"flow": "x", "timeoutMs": -1}, `^{"status":"failed".*timeoutMs`)
	a.Fails("run_task", args{"flow": "x", "retryLimit": -1}, `retryLimit`)
	a.Fails("run_task", args{"flow": "x", "maxResponseBytes": 1}, `maxResponseBytes`)
	a.Fails("run_task", args{"flow": "x", "input": args{"tags": []string{"a"}}}, `input "tags"`)
	a.Fails("save_flow", args{"name": "../x"}, `^{"status":"failed".*is no name`)
	a.Fails("save_flow", args{"name": "x"}, `there is no lesson`)
}

func TestNumbersStayAsTheyWereWritten(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": `<label>Price <input onchange="hit(this.value)"></label> <button>Next</button>`})
	a := browsertest.NewAgent(t, shared)
	a.Open(site.URL)
	a.Type("Price", "120")
	a.Call("press", args{"key": "Tab"})
	a.Call("save_flow", args{"name": "price", "goal": "Ask $120", "inputs": args{"price": 120}})
	a.Call("run_task", args{"flow": "price", "input": args{"price": json.Number("12345678901234567890.50")}})
	a.Sees(`^{"status":"done"`)
	site.Saw(t, "120", "12345678901234567890.50")
	a.Call("status", nil)
	a.Sees(`"name":"price".*"goal":"Ask \$\${price}".*"done":1`)
}

func TestReadingKeepsToItsBudget(t *testing.T) {
	story := strings.Repeat("<p>The harbour handled 4,200 ships in 2025, the port authority said on Monday, and expects more next year.</p>", 300)
	site := browsertest.NewSite(t, map[string]string{"/": "<article><h1>Busy harbour</h1>" + story + "</article><a href=/more>More</a>", "/empty": ""})
	a := browsertest.NewAgent(t, shared)
	a.Call("run_task", args{"goal": "Open " + site.URL})
	a.Sees(`"title":"Fixture"`)
	a.Lacks(`"text"`)
	a.Call("run_task", args{"goal": "Collect article links", "input": args{"url": site.URL}})
	a.Sees(`"links":\[{"url":"[^"]*/more"`)
	if reply := a.Call("run_task", args{"goal": "Summarise " + site.URL, "articleMode": true, "maxResponseBytes": 1500}); len(reply) > 1500 || !json.Valid([]byte(reply)) {
		t.Errorf("the reply has %d bytes", len(reply))
	}
	a.Sees(`"status":"done".*"title":"Busy harbour"`)
	a.Call("run_task", args{"input": args{"url": site.URL + "/empty"}, "articleMode": true})
	a.Sees(`"status":"failed","reason":"the page holds no article"`)
}
