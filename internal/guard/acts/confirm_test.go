package acts_test

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

const checkout = `<p id=to>To Ada</p><p id=clock>0</p><form onsubmit="hit('paid'); return false"><p>Shipping $4.00<p id=sum>Total $40.00</p><input id=card aria-label=Card><button>Pay now</button></form>`

func callFor(agent *browsertest.Agent, step string) (string, args) {
	verb, object, _ := strings.Cut(step, " ")
	name, option, _ := strings.Cut(object, "=")
	switch verb {
	case "press":
		return verb, args{"key": object}
	case "dialog":
		return verb, args{"accept": true}
	case "submit":
		return "type", args{"ref": agent.Ref(name), "text": "5", "submit": true}
	case "select":
		return verb, args{"ref": agent.Ref(name), "values": []string{option}}
	case "drag":
		return verb, args{"ref": agent.Ref(name), "x": 1, "y": 0}
	case "double", "hover":
		return "click", args{"ref": agent.Ref(name), "gesture": verb}
	}
	return verb, args{"ref": agent.Ref(name)}
}

func TestSteps(t *testing.T) {
	eachCase(t, "steps.txt", 3, func(t *testing.T, agent *browsertest.Agent, fields []string) {
		site := browsertest.NewSite(t, map[string]string{"/": fields[2], "/pay": checkout})
		agent.Open(site.URL)
		steps := strings.Split(fields[1], "; ")
		for _, step := range steps[:len(steps)-1] {
			agent.Call(callFor(agent, step))
		}
		tool, arguments := callFor(agent, steps[len(steps)-1])
		if fields[0] == "goes" {
			agent.Call(tool, arguments)
			site.Saw(t, "1")
			return
		}
		if tool == "dialog" {
			defer agent.Try(tool, args{"accept": false})
		}
		agent.Fails(tool, arguments, `^REFUSED \(needs confirmation\).*cannot ask.*window.*PILOTHOUSE_PREAPPROVED_HOSTS`)
		site.Saw(t)
	})
}

func TestAYesIsForThePageAsItWas(t *testing.T) {
	for name, c := range map[string]struct {
		script    string
		questions int
		pays      bool
	}{
		"nothing changes":    {`onSignal(() => {})`, 1, true},
		"a clock runs":       {`setInterval(() => clock.textContent = Date.now(), 50); onSignal(() => {})`, 1, true},
		"the amount":         {`onSignal(() => sum.textContent = 'Total $400.00')`, 2, false},
		"the recipient":      {`onSignal(() => to.textContent = 'To Mallory')`, 2, false},
		"a number":           {`onSignal(() => clock.textContent = 9)`, 2, false},
		"a field":            {`onSignal(() => card.value = '4000')`, 2, false},
		"the form's address": {`onSignal(() => document.forms[0].action = '/other')`, 1, false}, // The button's ref goes stale.
	} {
		t.Run(name, func(t *testing.T) {
			site := browsertest.NewSite(t, map[string]string{"/": checkout + "<script>" + c.script + "</script>"})
			var questions []string
			agent := newAgent(withUser{t, func(_ context.Context, q ask.Question) (bool, error) {
				if questions = append(questions, q.Message); len(questions) == 1 {
					site.Signal()
				}
				return len(questions) == 1, nil
			}})
			agent.Open(site.URL)
			_, done := agent.Try("click", args{"ref": agent.Ref("Pay now")})
			if len(questions) != c.questions || done != c.pays || !regexp.MustCompile(`(?s)"Pay now" on 127\.0\.0\.1.*\$40\.00$`).MatchString(questions[0]) {
				t.Fatalf("asked %q", questions)
			}
			if done {
				agent.Fails("click", args{"ref": agent.Ref("Pay now")}, `^REFUSED \(declined\)`)
				site.Saw(t, "paid")
			} else {
				site.Saw(t)
			}
		})
	}
}

func TestAPreapprovedHostDoesNotCoverItsFrames(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": `<button onclick="hit('sent')">Send</button><iframe height=300 src="{{cross}}/pay"></iframe>`, "/pay": checkout})
	agent := newAgent(t, func(s *config.Settings) { s.PreapprovedHosts, _ = hosts.ParseList("127.0.0.1") })
	agent.Open(site.URL)
	agent.Click("Send")
	agent.Fails("click", args{"ref": agent.Ref("Pay now")}, "PILOTHOUSE_PREAPPROVED_HOSTS=localhost")
	site.Saw(t, "sent")
}
