package batch

import (
	"net/http"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/state"
)

func TestWhichStepsMayWrite(t *testing.T) {
	open := flow.Step{Kind: action.Navigate, URL: "/x?id=${id}"}
	saved := flow.Step{Kind: action.Navigate, URL: open.URL, Expect: flow.Expectation{Headings: []string{"Invoice saved"}}}
	link := flow.Step{Kind: action.Click, Target: &flow.Target{Role: "link", Href: "/x"}}
	for name, c := range map[string]struct {
		step                    flow.Step
		last, outputs, scripted bool
		want                    risk
	}{
		"an address on the way":        {step: open, want: harmless},
		"an address that is read":      {step: open, last: true, outputs: true, want: harmless},
		"an address that is the job":   {step: open, last: true, want: deed},
		"an address that confirms":     {step: saved, last: true, outputs: true, want: deed},
		"a link on the way":            {step: link, want: harmless},
		"a link that ends the job":     {step: link, last: true, want: deed},
		"a link that has got a script": {step: link, scripted: true, want: deed},
		"typing":                       {step: flow.Step{Kind: action.Type}, want: entry},
		"a button":                     {step: flow.Step{Kind: action.Click, Target: &flow.Target{Role: "button"}}, want: deed},
		"signing in":                   {step: flow.Step{Kind: action.Type, Submit: true, SignIn: true}, want: harmless},
	} {
		f := &flow.Flow{Steps: []flow.Step{c.step}}
		if !c.last {
			f.Steps = append(f.Steps, open)
		}
		if c.outputs {
			f.Outputs = map[string]string{"title": "document.title"}
		}
		if got := riskOf(f, 1, c.step, action.Target{Control: &state.Control{Href: "/x"}, Scripted: c.scripted}); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestRetryAfterMayBeADate(t *testing.T) {
	for _, header := range []string{"120", time.Now().Add(2 * time.Minute).UTC().Format(http.TimeFormat)} {
		var met trouble
		met.note(action.Outcome{Navigation: &action.Navigation{Status: http.StatusTooManyRequests, RetryAfter: header}})
		if met.retryAfter < time.Minute || met.retryAfter > 2*time.Minute {
			t.Errorf("%s: the row would wait %v", header, met.retryAfter)
		}
	}
}
