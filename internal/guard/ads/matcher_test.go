package ads

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func script(url string) Request {
	return Request{URL: url, Page: "https://news.example.co.uk/", Kind: Script, Method: "GET"}
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ list, blocked, passed string }{
		{"||ads.test^", "ads.test/ a.ads.test:81/x u@ads.test/", "bads.test/ ads.test.org/ a.test/ads.test/"},
		{"0.0.0.0 ads.test # why\n127.0.0.1 localhost", "ads.test/", "localhost/"},
		{"/banner/*/img^", "a.test/banner/x/img?1 a.test/BANNER/x/y/img", "a.test/banner/img a.test/banner/x/imgs"},
		{"|https://a.test/x.js|", "a.test/x.js", "a.test/x.json b.test/?https://a.test/x.js"},
		{`/\/ad\d+\.js$/`, "a.test/AD12.js", "a.test/ad.js"},
		{"/Ad.js$match-case", "a.test/Ad.js", "a.test/ad.js"},
		{"/t.js$third-party", "other.co.uk/t.js", "cdn.example.co.uk/t.js"},
		{"/t.js$~third-party", "cdn.example.co.uk/t.js", "other.co.uk/t.js"},
		{"/a.js$image\n/b.js$~script\n/c.js$~image", "a.test/c.js", "a.test/a.js a.test/b.js"},
		{"/a.js$domain=example.*\n/b.js$domain=example.co.uk|~news.example.co.uk", "a.test/a.js", "a.test/b.js"},
		{"*$script,3p,denyallow=cdn.test,domain=example.co.uk", "a.test/", "x.cdn.test/"},
		{"/a.js$method=post\n/b.js$method=~post", "a.test/b.js", "a.test/a.js"},
		{"||a.test^\n@@||a.test/ok\n||a.test/ok/no$important", "a.test/x a.test/ok/no", "a.test/ok"},
		{"||a.test^\n||b.test^$important\n@@||example.co.uk^$document", "b.test/", "a.test/"},
		{"||a.test^$3p\n||a.test^$3p,badfilter\n||b.test^", "b.test/", "a.test/"},
		{"!#if env_firefox\n||a.test^\n!#else\n||b.test^\n!#endif\n||c.test^", "b.test/ c.test/", "a.test/"},
		{"||a.test^$popup\n||a.test^$csp=x\n||a.test^$removeparam\na.test##.ad\n! a.test\n*\n/\n$script", "", "a.test/"},
	} {
		m := Parse(c.list)
		for want, urls := range map[bool]string{true: c.blocked, false: c.passed} {
			for url := range strings.FieldsSeq(urls) {
				if m.Blocks(script("https://"+url)) != want {
					t.Errorf("%q on %s: want %v", c.list, url, want)
				}
			}
		}
	}
}

// translate is the definition of a pattern's meaning, as a regular expression.
func translate(start, body, end string) *regexp.Regexp {
	starts := map[string]string{"": "", "|": "^", "||": `^https://([^/]*\.)?`}
	body = strings.NewReplacer(`\*`, ".*", `\^`, `([^\w.%-]|$)`).Replace(regexp.QuoteMeta(body))
	return regexp.MustCompile(starts[start] + body + strings.Replace(end, "|", "$", 1))
}

func TestAPatternMatchesWhatItsDefinitionDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"", "|", "||"}).Draw(t, "start")
		body := rapid.StringMatching(`[ab][ab./^*]{1,4}[ab./^]`).Draw(t, "body")
		end := rapid.SampledFrom([]string{"", "|"}).Draw(t, "end")
		if start == "|" {
			body = "https://" + body
		}
		m, definition := Parse(start+body+end), translate(start, body, end)
		for _, url := range rapid.SliceOfN(rapid.StringMatching(`https://[ab]{1,2}(\.[ab]{1,2}){0,2}/[ab./?]{0,6}`), 50, 50).Draw(t, "urls") {
			if got := m.Blocks(script(url)); got != definition.MatchString(url) {
				t.Fatalf("on %s: got %v", url, got)
			}
		}
	})
}

func FuzzLists(f *testing.F) {
	f.Add("||a.test^$3p\n/x*y^|$script,domain=a.*|~b\n!#if !a\n0.0.0.0 b.test", "https://a.test/xzy")
	f.Add(`/^https:\/\/[a-z]+\.test\/ad\/$/$match-case`, "https://a.test/ad/")
	f.Fuzz(func(t *testing.T, list, url string) {
		m := Parse(list)
		blocked := m.Blocks(script(url))
		if blocked && m.Empty() {
			t.Fatal("an empty list blocked")
		}
		if strings.ContainsFunc(url+list, func(r rune) bool { return r > '~' }) {
			return // browsers send only ASCII
		}
		s := newSubject(script(url), nil)
		for _, r := range m.blocks.rules {
			if r.matches(&s) && !m.blocks.matches(&s) {
				t.Fatalf("the index misses %q", r.pattern)
			}
		}
	})
}
