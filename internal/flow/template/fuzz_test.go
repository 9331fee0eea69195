package template_test

import (
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
)

func FuzzText(f *testing.F) {
	f.Add("Pay $$5 to ${a} for ${b|slug}", "Ann Lee", "Pay $5 to İ for x")
	f.Fuzz(func(t *testing.T, text, value, other string) {
		values := template.Values{"a": value, "b": other}
		values.Fill(text)
		values.GeneraliseShown(text)
		template.Match(text, other, func(_, _ string) bool { return true })
		if got := values.Fill(values.Generalise(text)); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}

func FuzzAddress(f *testing.F) {
	f.Add("/people/ann-lee/17?q=Ann+Lee&x=%24#/a/b", "Ann Lee", "x/../y")
	f.Add("docs", "/", " ")
	f.Fuzz(func(t *testing.T, path, taught, given string) {
		const home = "https://app.test"
		lesson, run, address := template.Values{"a": taught}, template.Values{"a": given}, home+"/"+strings.TrimPrefix(path, "/")
		run.Compare(lesson.Pattern(address, home), address, home)
		run.Compare(path, address, home)
		_, _ = run.FillAddress(path, home)
		if template.Origin(address) != home {
			return
		}
		if filled, err := run.FillAddress(lesson.GeneraliseAddress(address, home), home); err == nil && !strings.HasPrefix(filled, home+"/") {
			t.Fatalf("%q became %q", address, filled)
		}
	})
}
