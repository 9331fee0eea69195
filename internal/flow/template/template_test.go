package template_test

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
)

// awkward makes texts out of what templates and addresses give a meaning to.
func awkward() *rapid.Generator[string] {
	piece := rapid.SampledFrom(strings.Split("$|{|}|${a}|{{a}}|a|b|Bob|12|.| |/|?|#|&|=|%|+|é|漢", "|"))
	return rapid.Map(rapid.SliceOfN(piece, 0, 8), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestFillingUndoesGeneralising(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := template.Values{"a": awkward().Draw(t, "a"), "b": awkward().Draw(t, "b")}
		text := awkward().Draw(t, "before") + values["a"] + awkward().Draw(t, "after")
		if got := values.Fill(values.Generalise(text)); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}

func TestAValueStaysInItsPlaceInAnAddress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := awkward().Draw(t, "value")
		address, err := template.Values{"a": value}.FillAddress("/people/${a}/edit?q=${a}&page=2", "https://app.test")
		if strings.Trim(value, ".") == "" {
			if err == nil {
				t.Fatalf("%q made %s", value, address)
			}
			return
		}
		u, _ := url.Parse(address)
		if err != nil || u.Path != "/people/"+value+"/edit" || strings.Count(u.EscapedPath(), "/") != 3 || u.Query().Get("q") != value || len(u.Query()) != 2 {
			t.Fatalf("%q made %s (%v)", value, address, err)
		}
	})
}

func TestOnlyWholeWordsAndNumbersAreValues(t *testing.T) {
	values := template.Values{"name": "Ann", "full": "Ann Lee", "sum": "120", "city": "東京"}
	for text, want := range map[string]string{
		"Ann, Anne and Joanna":      "${name}, Anne and Joanna",
		"Ann Lee":                   "${full}",
		"$120, 1120, 120.5, 1,120.": "$$${sum}, 1120, 120.5, 1,120.",
		"120.00":                    "${sum}.00",
		"明日東京へ":                     "明日${city}へ",
	} {
		if got := values.Generalise(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAddressPatterns(t *testing.T) {
	const home = "https://app.test"
	lesson, run := template.Values{"name": "Ann Lee", "repo": "me/one"}, template.Values{"name": "Zoë Ray", "repo": "you/two"}
	for _, c := range []struct {
		taught, seen string
		want         template.Fit
	}{
		{"/orders/17/edit?t=991#top", "/orders/4210/edit/?t=5&new=1", template.SamePage},
		{"/people/ann-lee", "/people/zoe-ray", template.SamePage},
		{"/people/ann-lee", "/people/ann-lee", template.OtherRecord},
		{"/find?q=Ann+Lee", "/find?q=Zo%C3%AB%20Ray", template.SamePage},
		{"/me/one/issues", "/you/two/issues", template.SamePage},
		{"/#/people/ann-lee", "/#/people/zoe-ray", template.SamePage},
		{"/#/people", "/#/orders", template.OtherPage},
		{"/wiki?do=edit", "/wiki?do=delete", template.OtherPage},
	} {
		pattern := lesson.Pattern(home+c.taught, home)
		if got := run.Compare(pattern, home+c.seen, home); got != c.want {
			t.Errorf("%s (%s) fits %s as %d, want %d", c.taught, pattern, c.seen, got, c.want)
		}
	}
}

func TestMatchWantsJustOneReading(t *testing.T) {
	anything := func(_, _ string) bool { return true }
	if got, ok := template.Match("Move ${a} to ${b}", "move it to Rome", anything); !ok || got["a"] != "it" || got["b"] != "Rome" {
		t.Errorf("read %v", got)
	}
	for _, text := range []string{"Move it to Rome to stay", "Copy it to Rome", "Move " + strings.Repeat("x to ", 400)} {
		if got, ok := template.Match("Move ${a} to ${b}", text, anything); ok {
			t.Errorf("%.30q was read as %v", text, got)
		}
	}
}

func TestAValueThatStartsThePathStaysOnItsHost(t *testing.T) {
	const home = "https://app.test"
	for _, origin := range []string{home, "https://docs.test"} {
		address := template.Values{"page": "/guide/intro"}.GeneraliseAddress(origin+"/guide/intro", home)
		for value, want := range map[string]string{"/api/": origin + "/api/", ".evil.test/x": "", "https://evil.test/": "", "/a/../b": ""} {
			if got, err := (template.Values{"page": value}).FillAddress(address, home); got != want || (err == nil) != (want != "") {
				t.Errorf("%s with %q gives %q, %v", address, value, got, err)
			}
		}
	}
}
