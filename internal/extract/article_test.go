package extract_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/extract"
)

const (
	first  = "The harbour handled 1,204 ships in 2023, the port office said on Monday. That is more than in any earlier year."
	second = "Most of them were ferries, which now cross to the islands in every season and in nearly every kind of weather."
	third  = "“We did not expect the new channel to matter so much,” the harbour master told the council in her yearly report."
	story  = "<p>" + first + "<p>" + second + "<p>" + third + "</p>"
	filler = "This is a long sentence that belongs to something other than the article, and goes on for quite a while to say so. "
)

func linkedData(block string) string {
	return `<script type="application/ld+json">` + block + `</script>`
}

func TestFields(t *testing.T) {
	const heading = "<h1>A record year for the port</h1>"
	cases := map[string][2]string{
		"graph": {linkedData(`{"@graph":[{"@type":"WebSite","name":"Site"},{"@type":"Person","@id":"#a","name":"Ann One"},
			{"@type":["NewsArticle"],"headline":"A record year for the port","author":[{"@id":"#a"},"Bo Two"],"datePublished":"2024-03-05T09:30:00+0100","description":"Ships &amp; more"}]}`) + heading,
			`"Ann One, Bo Two","publishedAt":"2024-03-05T09:30:00+01:00","description":"Ships \u0026 more"`},
		"broken": {linkedData(`{"@type": oops`) + linkedData("//<![CDATA[\n[{\"@type\":\"Article\",\n\"description\": \"A \"big\" year\",\n\"author\":{\"name\":\"Ann\nOne\",},},];\n//]]>") + heading,
			`"Ann One","publishedAt":null,"description":"A \"big\" year"`},
		"teasers' data": {linkedData(`[{"@type":"Article","headline":"Other news","author":"Wrong"},{"@type":"Article","headline":"A record year for the port","author":"Ann One"}]`) + heading,
			`"Ann One","publishedAt":null,"description":null`},
		"microdata": {`<div itemscope itemtype="https://schema.org/BlogPosting">` + heading + `<meta itemprop=datePublished content=2024-03-05>
			<p itemprop=author itemscope><span itemprop=name>Ann One</span></p>`, `"Ann One","publishedAt":"2024-03-05","description":null`},
		"meta": {`<meta name=author content="Ann One"><meta property=article:published_time content=2024-03-05T09:30:00Z>` + heading,
			`"Ann One","publishedAt":"2024-03-05T09:30:00Z","description":null`},
		"byline":      {heading + "<p>By Ann One and Bo Two | 5 March 2024 | Updated 9 March 2024", `"Ann One and Bo Two","publishedAt":"2024-03-05","description":null`},
		"site author": {`<meta name=author content=Gazette><meta property=og:site_name content=Gazette>` + heading + `<p><a rel=author href=/a>Ann One</a>`, `"Ann One","publishedAt":null,"description":null`},
		"not stated": {linkedData(`{"@type":"Article","dateModified":"2024-03-09"}`) + `<meta property=article:author content="https://social.example/x">` + heading +
			`<p>Updated 9 March 2024<figure><img><figcaption>By Photo Taker, 1 May 2020</figcaption></figure>`, `null,"publishedAt":null,"description":null`},
		"in a manual":        {`<div><h1>Gazette</h1></div><h2>A record year for the port</h2>`, `null,"publishedAt":null,"description":null`},
		"under a site's bar": {`<header><h1>The Gazette</h1><p>Monday, 1 July 2024</p></header>` + heading, `null,"publishedAt":null,"description":null`},
	}
	pages := map[string]string{}
	for name, c := range cases {
		pages["/"+name] = `<script>document.title = "A record year for the port - Gazette"</script>` + c[0] + story +
			`<div class=comments><p class=author>Some Reader</p><time datetime=2024-04-01>1 April 2024</time><p>Nice.</div>`
	}
	r := newReader(t, pages)
	for name, c := range cases {
		if got := asJSON(r.extract(t, "/"+name, extract.Options{Article: true}).Article.Fields); got != `{"title":"A record year for the port","author":`+c[1]+"}" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestBody(t *testing.T) {
	long := strings.Repeat("<p>"+filler+filler, 6)
	teaser := `<div><h3><a href=/other>The headline of another story</a></h3><p>` + filler + filler + `</p></div>`
	pages := map[string]string{
		"/comments":  `<article><h1>Port</h1>` + story + `</article><section id=comments>` + long + `</section>`,
		"/next":      `<article><h1>Port</h1>` + story + `</article><article><h2>Next story</h2><p>` + filler + filler + filler + filler + `</article>`,
		"/teasers":   `<main><h1>Port</h1>` + story + `<div>` + strings.Repeat(teaser, 4) + `</div></main>`,
		"/misnamed":  `<h1>Port</h1><div class="sidebar-layout"><div class=share-wrap>` + story + `</div></div>`,
		"/unseen":    `<style>.a{display:none}</style><h1>Port</h1><div>` + story + `<p class=a>` + filler + `</div><div class=a>` + long + `</div>`,
		"/scripted":  `<script>fetch('/slow?ms=150').then(() => document.body.innerHTML = ` + asJSON("<h1>Port</h1><div>"+story) + `)</script>`,
		"/breaks":    `<table><tr><td><a href=/a>Home</a><br><a href=/b>Archive</a><td><h1>Port</h1>` + first + `<br><br>` + second + `<br><br>` + third + `</table>`,
		"/furniture": `<h1>Port</h1><div><p>` + first + `<p>Advertisement<p>Read more: <a href=/x>Another story</a><p>` + second + `<aside>` + filler + `</aside><p>` + third + `<p>Sign up for our newsletter today.</div>`,
		// Only the layout tells these parts apart.
		"/layout": `<div style="display:flex"><div style="width:600px"><h1>Port</h1><div class=x1><p>` + first + `</p><img><p style="font-size:12px">` + filler + `</p>
			<div style="float:right;width:150px">` + filler + `</div><p>` + second + `</div><div><span class=q7><p>` + third + `</span></div></div><div style="width:300px"><p>` + filler + `</div></div>`,
	}
	r := newReader(t, pages)
	for path := range pages {
		if body := r.extract(t, path, extract.Options{Article: true}).Article.Body; body != first+"\n\n"+second+"\n\n"+third {
			t.Errorf("%s: %q", path, body)
		}
	}
	index := newReader(t, map[string]string{"/": "<h1>News</h1><div>" + strings.Repeat(teaser, 5) + "</div>"})
	if body := index.extract(t, "/", extract.Options{Article: true}).Article.Body; body != "" {
		t.Errorf("an index has the body %q", body)
	}
}

func TestBodiesThatAreBriefOrOnlyDeclared(t *testing.T) {
	r := newReader(t, map[string]string{
		"/brief":    "<article><h1>Port</h1><p>It has closed.</article>",
		"/declared": linkedData(`{"@type":"Article","articleBody":"`+first+`\n`+second+`"}`) + "<h1>Port</h1>",
	})
	if a := r.extract(t, "/brief", everything).Article; a.Body != "It has closed." {
		t.Errorf("brief = %+v", a)
	}
	if a := r.extract(t, "/declared", everything).Article; a.Body != first+"\n\n"+second || a.Evidence["body"].Source != "json-ld" || a.Claims[0].URL != r.site.URL+"/declared" {
		t.Errorf("declared = %+v", a)
	}
}

func TestPlainTextMakesClaimsAndCodeDoesNot(t *testing.T) {
	wrapped := strings.Replace(first, "the port ", "the port\n", 1)
	r := newReader(t, map[string]string{"/text": "<pre>" + wrapped + "\n\n" + second, "/code": "<p>" + second + "<pre>" + wrapped + "</pre><p>" + second})
	if a := r.extract(t, "/text", extract.Options{Article: true}).Article; a.Body != wrapped+"\n\n"+second || len(a.Claims) != 1 || !strings.HasSuffix(a.Claims[0].Text, "Monday.") {
		t.Errorf("text = %+v", a)
	}
	if a := r.extract(t, "/code", extract.Options{Article: true}).Article; !strings.Contains(a.Body, wrapped) || len(a.Claims) != 0 {
		t.Errorf("code = %+v", a)
	}
}

func TestEachClaimsLinkOpensAtItsParagraph(t *testing.T) {
	paragraphs := []string{
		first, third, "The harbour handled 7 tankers, 3 of them &amp; their cargo well-known,&nbsp;in <a href=/x>the same</a> year (or 100%).",
		"港湾局によると、2023年の入港数は1204隻で、過去最多となった。関係者は「予想以上の結果だった」と述べた。", "据港务局统计去年共有1204艘船舶进港创下历史新高。",
	}
	page := `<style>p,aside{margin-bottom:2000px}</style><article><h1>Port</h1><aside>The harbour handled 1,204 ships in 2023, the port office said on Monday.</aside><p>` + strings.Join(paragraphs, "<p>")
	r := newReader(t, map[string]string{"/": page, "/blank": ""})
	a := r.extract(t, "/", extract.Options{Article: true, Evidence: true}).Article
	if len(a.Claims) != 6 || len(a.ParagraphEvidence) != 5 || a.Evidence["title"].Quote != "Port" || fmt.Sprint(a.Claims[0].Kinds) != "[figure date attribution]" {
		t.Fatalf("article = %+v", a)
	}
	for _, claim := range a.Claims {
		want := strings.Split(a.Body, "\n\n")[claim.Paragraph]
		r.open(t, r.site.URL+"/blank")
		r.open(t, claim.URL)
		var shown string
		for deadline := time.Now().Add(10 * time.Second); shown != want && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			answer, _ := r.Query(t.Context(), `document.querySelector(':target')?.textContent`)
			_ = json.Unmarshal(answer, &shown)
		}
		if shown != want || !strings.Contains(want, claim.Text) {
			t.Errorf("%s opens at %q", claim.URL, shown)
		}
	}
}
