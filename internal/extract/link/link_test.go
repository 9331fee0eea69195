package link_test

import (
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
)

func TestNormalize(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://me:pw@Example.COM:443?utm_source=a#top": "https://example.com/",
		"http://example.com:8080/A%2Fb?z=1&fbclid=x&a=+": "http://example.com:8080/A%2Fb?z=1&a=+",
		"https://example.com/#/story/7":                  "https://example.com/#/story/7",
		"javascript:void(0)":                             "",
		"mailto:a@example.com":                           "",
		"/relative":                                      "",
	} {
		if got, ok := link.Normalize(address); got != want || ok != (want != "") {
			t.Errorf("%s = %q, want %q", address, got, want)
		}
	}
}

func TestKey(t *testing.T) {
	if link.Key("http://www.example.com/a/?y=2&x=1") != link.Key("https://example.com/a/amp?x=1&y=2#b") {
		t.Error("two spellings of one page differ")
	}
	if link.Key("https://example.com/a?id=1") == link.Key("https://example.com/a?id=2") {
		t.Error("two pages are the same")
	}
}
