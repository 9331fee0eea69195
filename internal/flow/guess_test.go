package flow_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/state"
)

func contactSite() map[string]page {
	return map[string]page{
		"/": static(`<h1>Contact</h1><form action=/find><input type=search name=q aria-label=Search></form><form method=post action=/send>
			<p><label>First name <input name=first></label><p><label>E-mail <input name=mail required></label>
			<p><label>Topic <select name=topic><option>Sales<option>Support</select></label>
			<p><label><input type=checkbox name=urgent> Urgent</label><button>Submit</button></form>`),
		"/find": func(_ http.ResponseWriter, r *http.Request) string {
			return "<h1>Results for " + field(r, "q") + "</h1>"
		},
		"/send": func(_ http.ResponseWriter, r *http.Request) string {
			if r.FormValue("mail") == "nobody" {
				return "<h1>Contact</h1><p>That address is invalid.</p>"
			}
			return "<h1>Thank you</h1>"
		},
	}
}

func TestHeuristics(t *testing.T) {
	const site = "https://app.test/"
	form := values{"firstName": "Ada", "email": "ada@example.com", "topic": "Support", "urgent": "true"}
	const sent = "/send first=Ada&mail=ada%40example.com&topic=Support&urgent=on"
	for _, c := range []struct {
		task      flow.Task
		status    flow.Status
		url, post string
	}{
		{task: flow.Task{Goal: "Open " + site + "."}, status: flow.Done, url: site},
		{task: flow.Task{Goal: "Go to app.test"}, status: flow.Done, url: site},
		{task: flow.Task{Goal: site}, status: flow.Done, url: site},
		{task: flow.Task{Input: values{"url": site}}, status: flow.Done, url: site},
		{task: flow.Task{Goal: "Open the page and return its title", Input: values{"url": site}}, status: flow.Done, url: site},
		{task: flow.Task{Goal: "Find out what they think of tea (" + site + ")", Reads: true}, status: flow.Done, url: site},
		{task: flow.Task{Goal: "Open " + site + "missing"}, status: flow.Failed},
		{task: flow.Task{Goal: "Open " + site + " and delete my account"}, status: flow.NeedsAgent, url: site},
		{task: flow.Task{Goal: "Open " + site + ", click Submit and read it", Reads: true}, status: flow.NeedsAgent},
		{task: flow.Task{Goal: "Open " + site + " and open the first result"}, status: flow.NeedsAgent},
		{task: flow.Task{Goal: "Open the settings page of " + site}, status: flow.NeedsAgent},
		{task: flow.Task{Goal: "Open " + site, Input: form}, status: flow.NeedsAgent},
		{task: flow.Task{Goal: "Book a flight"}, status: flow.NeedsAgent},
		{task: flow.Task{Goal: "Open the page"}, status: flow.NeedsAgent},
		{task: flow.Task{}, status: flow.Failed},
		{task: flow.Task{Goal: "Search " + site + " for green tea"}, status: flow.Done, url: site + "find?q=green+tea"},
		{task: flow.Task{Goal: `Go to ` + site + ` and search for "salt and {{pepper}}"`}, status: flow.Done, url: site + "find?q=salt+and+%7B%7Bpepper%7D%7D"},
		{task: flow.Task{Goal: "Search for tea on " + site}, status: flow.Done, url: site + "find?q=tea"},
		{task: flow.Task{Goal: "Search the site", Input: values{"url": site, "query": "tea"}}, status: flow.Done, url: site + "find?q=tea"},
		{task: flow.Task{Goal: "Search " + site + " for tea and buy it"}, status: flow.NeedsAgent, url: site},
		{task: flow.Task{Goal: "Fill in the form at " + site, Input: form}, status: flow.Done, url: site},
		{task: flow.Task{Goal: "Fill in and submit the support request form at " + site, Input: form}, status: flow.Done, post: sent},
		{task: flow.Task{Goal: "Submit the form at " + site, Input: values{"email": "a@b.c", "phone": "1"}}, status: flow.NeedsAgent},
		{task: flow.Task{Goal: "Submit the form at " + site, Input: values{"first name": "Ada"}}, status: flow.NeedsAgent},
		{task: flow.Task{Goal: "Submit the form at " + site, Input: values{"email": "nobody"}}, status: flow.NeedsAgent, post: "/send first=&mail=nobody&topic=Sales"},
	} {
		t.Run(c.task.Goal, func(t *testing.T) {
			var posts []string
			if c.post != "" {
				posts = append(posts, c.post)
			}
			if result := onMock(t, contactSite()).ends(c.task, c.status, posts...); c.url != "" && result.Page.URL != c.url {
				t.Errorf("it ended at %s, want %s", result.Page.URL, c.url)
			}
		})
	}
}

func TestWhatAHeuristicDidCanBeSaved(t *testing.T) {
	a := onMock(t, contactSite())
	a.ends(flow.Task{Goal: "Fill in the form at " + a.origin, Input: values{"email": "ada@example.com"}}, flow.Done)
	a.click("Submit")
	a.save(flow.Lesson{Inputs: values{"email": "ada@example.com"}})
	a.ends(job(values{"email": "cy@example.com"}), flow.Done, "/send first=&mail=cy%40example.com&topic=Sales")
}

func TestAPlannerGetsWhatNothingElseFits(t *testing.T) {
	a := onMock(t, invoices())
	a.restart("", flow.Options{Planner: func(_ context.Context, task flow.Task, page state.Page, steps []flow.Transition) (*action.Action, error) {
		switch {
		case task.Input["topic"] != "help":
			return nil, errors.New("no idea")
		case page.Headings[0] == "Help":
			return nil, nil
		}
		for c := range page.Controls() {
			return &action.Action{Kind: action.Click, Ref: c.Ref}, nil
		}
		return nil, errors.New("no link after " + steps[0].Action)
	}})
	task := flow.Task{Goal: "Ask " + a.origin + " for advice", Input: values{"topic": "help"}}
	a.says(a.ends(task, flow.Done).Page.URL, "/help")
	task.Input = nil
	a.says(a.ends(task, flow.NeedsAgent).Reason, "no idea")
}
