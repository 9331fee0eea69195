package research_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research/samplesite"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
)

const home = "https://news.example/"

// site answers "/" with its index, its routes as they say, and any other path with an article about that path.
type site struct {
	index  string
	routes map[string]http.HandlerFunc

	mu            sync.Mutex
	visits        []string
	times         []time.Time
	loading, most int
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.visits, s.times, s.loading = append(s.visits, r.URL.RequestURI()), append(s.times, time.Now()), s.loading+1
	s.most = max(s.most, s.loading)
	s.mu.Unlock()
	time.Sleep(100 * time.Millisecond)
	s.mu.Lock()
	s.loading--
	s.mu.Unlock()
	if route := s.routes[r.URL.Path]; route != nil {
		route(w, r)
	} else if r.URL.Path == "/" {
		fmt.Fprint(w, s.index)
	} else {
		fmt.Fprint(w, story(r.URL.Path))
	}
}

func story(name string) string {
	text := "<title>Story of " + name + "</title><meta name=description content='What happened.'><article><h1>Story of " + name + "</h1>"
	for i := range 6 {
		text += fmt.Sprintf("<p>The council said that %d new homes were built near %s last year. Nobody objected to them.</p>", 100+i, name)
	}
	return text
}

func teasers(count int) string {
	var index strings.Builder
	for i := range count {
		fmt.Fprintf(&index, `<h2><a href="/s/%d">A headline long enough for a story, number %d</a></h2>`, i, i)
	}
	return index.String()
}

// run does the research on a fake clock, so its waits take no time.
func run(t *testing.T, handler http.Handler, request research.Request, guards ...step.Guard) (report research.Report) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var err error
		request.URL = home
		report, err = research.Run(t.Context(), func() *step.Runner { return step.NewRunner(pilothousetest.NewBrowser(handler), guards...) }, request)
		if err != nil {
			t.Fatal(err)
		}
	})
	return report
}

func expect(t *testing.T, report research.Report, status, found, failed string) {
	t.Helper()
	var paths, reasons []string
	for _, finding := range report.Findings {
		paths = append(paths, strings.TrimPrefix(finding.URL, home))
	}
	for _, failure := range report.Failures {
		reasons = append(reasons, failure.Reason)
	}
	if got, _ := report.Status(); got != status || strings.Join(paths, " ") != found || strings.Join(reasons, " ") != failed {
		t.Errorf("got %s, found %q, failures %+v", got, paths, report.Failures)
	}
}

func TestSmokeOnTheSampleSite(t *testing.T) {
	report := run(t, samplesite.Handler(), research.Request{Topic: samplesite.Topic, Limit: 2, SmokeMode: true})
	expect(t, report, research.Done, "news/tidal-power-station-opens news/seals-keep-clear-of-turbines", "")
	reply, _ := report.JSON()
	if !strings.HasPrefix(string(reply), `{"pass":true,`) || strings.Contains(string(reply), "false") || strings.Contains(string(reply), "turbine") {
		t.Errorf("reply = %s", reply)
	}
}

func TestOpensOnlyLinksToArticles(t *testing.T) {
	const label = "A label that is as long as a headline"
	s := &site{index: `<nav><a href="/in-the-menu-bar">` + label + `</a></nav><footer><a href="/in-the-footer-too">` + label + `</a></footer><a href=/sport>Sport</a>`}
	for path := range strings.FieldsSeq(`/tag/solar-and-wind-power /author/a-b-c /page/2 /?page=3 /news?page=2 /2024/05/ /privacy-policy /logout
		/post/12/delete /item?action=unsubscribe /photo-of-the-day.jpg mailto:a@news.example #top /search?q=x /category/energy/wind
		/leave-all-my-groups?sesskey=a1 /move-this-to-the-bin?id=4&_wpnonce=b2
		/one-good-story /one-good-story/?utm_source=x /one-good-story#comments /category/energy/a-filed-story /index.php?p=7 /archives/1234`) {
		s.index += fmt.Sprintf(`<p><a href="%s">%s</a>`, path, label)
	}
	s.index += `<article><h3>The title of this card is no link</h3><a href="/2024/05/09/x">More</a></article><a rel=sponsored href="/buy-this-thing-now">` + label + `</a>`
	run(t, s, research.Request{Limit: 50})
	if slices.Sort(s.visits); strings.Join(s.visits, " ") != "/ /2024/05/09/x /archives/1234 /category/energy/a-filed-story /index.php?p=7 /one-good-story" {
		t.Errorf("visited %q", s.visits)
	}
}

func TestRanksByTopic(t *testing.T) {
	s := &site{index: teasers(3) + `<div><h2><a href="/s/card">A quiet change in the north</a></h2><p>A new battery helps.</p></div>
		<h2><a href="/s/title">Why batteries for the grid got cheaper</a></h2><h2><a href="/s/cjk">新しい蓄電池工場が完成した</a></h2>`}
	expect(t, run(t, s, research.Request{Topic: "the grid battery", Limit: 3}), research.Done, "s/title s/card s/0", "")
	expect(t, run(t, s, research.Request{Topic: "蓄電池", Limit: 1}), research.Done, "s/cjk", "")
}

func TestFailuresAndCopiesGiveWayToTheNextLinks(t *testing.T) {
	s := &site{index: teasers(12), routes: map[string]http.HandlerFunc{
		"/s/0": http.NotFound,
		"/s/2": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/s/1", http.StatusFound) },
		"/s/3": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, story("/s/1")) },
		"/s/4": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "<p>"+strings.Repeat("A few words about this section. ", 8)+teasers(9))
		},
		"/s/5": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	}}
	guard := func(ctx context.Context, _ adapter.Adapter, s *step.Step, next step.Perform) error {
		if strings.HasSuffix(s.Action.URL, "/6") {
			return action.Refuse(action.NotAllowed, "not this one")
		}
		err := next(ctx, s)
		if strings.HasSuffix(s.Action.URL, "/7") {
			s.Outcome.Notice = &action.Notice{Kind: action.NeedsPerson, Need: "sign-in"}
		}
		return err
	}
	report := run(t, s, research.Request{Limit: 3}, guard)
	expect(t, report, research.Done, "s/1 s/8 s/9", "http_error not_an_article timeout refused needs_person")
	if report.Metrics.Duplicates != 2 {
		t.Errorf("metrics = %+v", report.Metrics)
	}
}

func TestKeepsToTheLimitForAHost(t *testing.T) {
	s := &site{index: teasers(30)}
	report := run(t, s, research.Request{Limit: 12})
	if s.most != research.TabsPerHost || len(s.visits) != 13 || report.Metrics.DurationMs != 400 {
		t.Errorf("%d at once, %d visits, %+v", s.most, len(s.visits), report.Metrics)
	}
}

func TestReturnsWhatIsDoneAtTheTimeout(t *testing.T) {
	s := &site{index: teasers(3), routes: map[string]http.HandlerFunc{"/s/1": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }}}
	report := run(t, s, research.Request{TimeoutMs: 1500})
	expect(t, report, research.Partial, "s/0 s/2", "timeout")
	if report.Metrics.DurationMs != 1500 || report.Smoke().Pass {
		t.Errorf("smoke = %+v", report.Smoke())
	}
}

func busyOnce(retryAfter func() string, page string) http.HandlerFunc {
	refused := false
	return func(w http.ResponseWriter, _ *http.Request) {
		if !refused {
			refused = true
			w.Header().Set("Retry-After", retryAfter())
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, page)
	}
}

func TestHonoursRetryAfter(t *testing.T) {
	for _, header := range []func() string{
		func() string { return "7" },
		func() string { return time.Now().Add(8 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		s := &site{routes: map[string]http.HandlerFunc{"/": busyOnce(header, teasers(2)), "/s/0": busyOnce(header, story("0"))}}
		expect(t, run(t, s, research.Request{Limit: 1}), research.Done, "s/0", "")
		if len(s.times) != 4 || s.times[1].Sub(s.times[0]) < 7*time.Second || s.times[3].Sub(s.times[2]) < 7*time.Second {
			t.Errorf("visited %q at %v", s.visits, s.times)
		}
	}
}

func TestLeavesAHostThatAsksForMoreTimeThanThereIs(t *testing.T) {
	s := &site{index: teasers(3), routes: map[string]http.HandlerFunc{"/s/0": busyOnce(func() string { return "3600" }, "")}}
	report := run(t, s, research.Request{Limit: 1})
	expect(t, report, research.Failed, "", "rate_limited rate_limited rate_limited")
	if len(s.visits) != 2 || report.Metrics.DurationMs != 200 {
		t.Errorf("visited %q, %+v", s.visits, report.Metrics)
	}
}

func TestSaysWhyThereIsNothing(t *testing.T) {
	expect(t, run(t, http.NotFoundHandler(), research.Request{}), research.Failed, "", "http_error")
	expect(t, run(t, &site{index: "<p>Nothing here"}, research.Request{}), research.Failed, "", "")
	for name, request := range map[string]research.Request{
		"url": {URL: "news.example"}, "limit": {URL: home, Limit: -1}, "responseMode": {URL: home, ResponseMode: "x"}, "maxResponseBytes": {URL: home, MaxResponseBytes: 1},
	} {
		if _, err := research.Run(t.Context(), nil, request); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRepliesKeepToTheirLimits(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		request := research.Request{
			Limit: 3, MaxResponseBytes: rapid.IntRange(2, 9000).Draw(r, "bytes"), MaxSnippetChars: rapid.IntRange(1, 200).Draw(r, "chars"),
			MaxClaimsPerArticle: new(rapid.IntRange(0, 5).Draw(r, "claims")), IncludeEvidence: rapid.Bool().Draw(r, "evidence"), SmokeMode: rapid.Bool().Draw(r, "smoke"),
			ResponseMode: rapid.SampledFrom([]string{research.Compact, research.Full}).Draw(r, "mode"),
		}
		report := run(t, &site{index: teasers(4), routes: map[string]http.HandlerFunc{"/s/0": http.NotFound}}, request)
		reply, err := report.JSON()
		if err != nil || len(reply) > request.MaxResponseBytes || json.Unmarshal(reply, new(struct{ Budget budget.Report })) != nil {
			r.Fatalf("%v: %s", err, reply)
		}
		for i, s := range report.Summaries() {
			if len(s.Claims) != *request.MaxClaimsPerArticle || len(s.Citations) != research.DefaultClaims {
				r.Fatalf("summary = %+v", s)
			}
			for _, c := range s.Citations {
				if c.Quote == "" || utf8.RuneCountInString(c.Quote) > request.MaxSnippetChars || !strings.Contains(report.Findings[i].Body, c.Quote) {
					r.Fatalf("citation = %+v", c)
				}
			}
		}
	})
}

func TestMarkdownKeepsAPagesTextAsText(t *testing.T) {
	s := &site{index: teasers(1), routes: map[string]http.HandlerFunc{"/s/0": func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, story("&lt;img src=x&gt; ![a](b) \x1b[2J"))
	}}}
	markdown := run(t, s, research.Request{}).Markdown()
	if want := `## [Story of \<img src=x\> !\[a\](b) \[2J](https://news.example/s/0)`; !strings.Contains(markdown, want) || strings.Contains(markdown, "\x1b") {
		t.Errorf("markdown = %s", markdown)
	}
}
