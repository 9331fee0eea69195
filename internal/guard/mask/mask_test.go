package mask

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	key  = `q4 "Maple"&Fir/2`
	mark = "[secret:key]"
)

func maskerOf(value string) *Masker { return New(map[string][]string{"key": {value}}) }

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func toJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

var encodings = []func(string) string{
	url.QueryEscape, url.PathEscape, html.EscapeString, toJSON, strconv.QuoteToASCII, toBase64,
	func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte("u:" + text)) },
}

func TestText(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{key, "You typed " + key + ".", "You typed " + mark + "."},
		{key, strings.ToUpper(key), mark},
		{key, "/a?k=q4%20%22Maple%22%26Fir%2F2&j=q4+%22Maple%22%26Fir%2F2", "/a?k=" + mark + "&j=" + mark},
		{key, "q4%2520%2522Maple%2522%2526Fir%252F2", mark},
		{key, "q4 &quot;Maple&#34;&amp;Fir&#x2F;2", mark},
		{key, `bad key "q4 \"Maple\"\u0026Fir\/2"`, `bad key "` + mark + `"`},
		{key, "report-q4-maple-fir-2.csv", "report-" + mark + ".csv"},
		{key, "q4-maple-and-fir-2", mark},
		{key, "q4__Maple__Fir_2", mark},
		{key, "q 4 M a p l e F i r 2", mark},
		{key, "q4\u200b Ma\u00adple\nFir 2", mark},
		{key, `<b>q4 "Ma</b><i class=x>ple"&amp;Fir/2</i>`, "<b>" + mark + "</i>"},
		{key, `2/riF&"elpaM" 4q`, mark},
		{key, hex.EncodeToString([]byte(key)), mark},
		{key, toBase64(key), mark + "=="},
		{key, `Sent q4 "Map… today`, "Sent " + mark + "… today"},
		{key, `x…e"&Fir/2 today`, "x…" + mark + " today"},
		{key, `Maple and Fir, q4`, `Maple and Fir, q4`},
		{"!Orchid99?", "x !Orchid99? y", "x " + mark + " y"},
		{"!@#$%^&*", "a %21%40%23%24%25%5E%26%2A b", "a " + mark + " b"},
		{"100%41&amp;x", url.QueryEscape("100%41&amp;x"), mark},
		{"Grüße-Käse7", "GRÜSSE-KÄSE7 grusse-kase7 Gr__e-K_se7 Gr%FC%DFe-K%E4se7", strings.Repeat(mark+" ", 3) + mark},
		{"Grüße-Käse7", toBase64("Gr\xfc\xdfe-K\xe4se7"), mark + "="},
		{"пароль🙂тайна", `\u043f\u0430\u0440\u043e\u043b\u044c\ud83d\ude42\u0442\u0430\u0439\u043d\u0430`, mark},
		{"4242424242424241", "Card 4242 4242 4242 4241", "Card " + mark},
		{"tok_9fQ2xLm7Rb4Vz8Kc1Nw6Hd3Jy5Pt0SgUeAoI", "tok_9fQ2xLm7Rb4Vz8Kc1Nw6 was kept", mark + " was kept"},
		{"tok_9fQ2xLm7Rb4Vz8Kc1Nw6Hd3Jy5Pt0SgUeAoI", "(7Rb4Vz8Kc1Nw6Hd3Jy5Pt0Sg)", "(" + mark + ")"},
		{"4821", "PIN 4821, order 148210, 暗証4821です", "PIN " + mark + ", order 148210, 暗証" + mark + "です"},
		{"admin", "Site administration for admin", "Site administration for " + mark},
		{"12", "12 items", "12 items"},
		{"Password123!", "Password, or type your password…", "Password, or type your password…"},
		{"al@examplecompany.com", "https://examplecompany.com/?u=al%40examplecompany.com", "https://examplecompany.com/?u=" + mark},
		{"secret", "a secret", "a " + mark},
		{"", "text", "text"},
	} {
		m := maskerOf(c.secret)
		if got := m.Text(c.text); got != c.want || m.Text(got) != got {
			t.Errorf("secret %q in %q: got %q and then %q, want %q", c.secret, c.text, got, m.Text(got), c.want)
		}
	}
}

func TestNoStackOfEncodingsShowsASecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const core = "Zq7Wx"
		secret := rapid.StringMatching(`[ -~é東]{0,6}`+core+`[!-~]{3,12}`).Draw(t, "secret")
		text := rapid.StringMatching(`[a-z :=]{0,5}`).Draw(t, "before") + secret + rapid.StringMatching(`[a-z .]{0,5}`).Draw(t, "after")
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(encodings)-1), 0, 3).Draw(t, "encodings") {
			text = encodings[i](text)
		}
		m := maskerOf(secret)
		if got := m.Text(text); !strings.Contains(got, mark) || strings.Contains(got, core) || m.Holds(got) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestASecretSplitOverAPageIsHiddenAndRefsStay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var page state.Page
		for rest := "Key: " + key + " end"; rest != ""; {
			length := rapid.IntRange(1, len(rest)).Draw(t, "length")
			part := state.Part{Text: rest[:length]}
			if rapid.Bool().Draw(t, "link") {
				part = state.Part{Control: &state.Control{Ref: "e123", Role: "a", Name: rest[:length]}}
			}
			page.Lines, rest = append(page.Lines, state.Line{Parts: []state.Part{part}}), rest[length:]
		}
		before := page.Hash()
		masked := Value(New(map[string][]string{"key": {key}, "ref": {"e123"}}), page)
		var shown string
		for _, line := range masked.Lines {
			shown += line.Text()
		}
		if strings.ReplaceAll(shown, mark, "") != "Key:  end" || page.Hash() != before {
			t.Fatalf("shows %q", shown)
		}
		for control := range masked.Controls() {
			if control.Ref != "e123" {
				t.Fatalf("the ref became %q", control.Ref)
			}
		}
	})
}

func TestValue(t *testing.T) {
	type record struct {
		Value, Name string
		Data        map[string]any
		Raw         json.RawMessage
	}
	m := New(map[string][]string{"key": {key}, "pin": {"12"}, "card": {"55501427"}})
	got := Value(m, record{"12", "12", map[string]any{"a": []any{key, 1}}, json.RawMessage(`{` + toJSON(key) + `:[55501427,"x",true]}`)})
	want := record{"[secret:pin]", "12", map[string]any{"a": []any{mark, 1}}, json.RawMessage(`{"` + mark + `":["[secret:card]","x",true]}`)}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v with %s", got, got.Raw)
	}
}

func TestErrorsKeepTheirKindAndRefs(t *testing.T) {
	m := New(map[string][]string{"key": {key}, "ref": {"e12"}})
	err := m.Error(fmt.Errorf("%w: %w", io.EOF, action.Refuse(action.Obscured, "e12 is under %q", key)))
	refusal, _ := errors.AsType[*action.Refusal](err)
	if want := `e12 is under "` + mark + `"`; refusal.Detail != want || !strings.HasSuffix(err.Error(), want) || !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheLatestPassingValuesStayHidden(t *testing.T) {
	m := maskerOf(key)
	for code := range rememberedValues + 1 {
		m.Remember("otp", strconv.Itoa(731900+code))
	}
	var log strings.Builder
	fmt.Fprint(m.Writer(&log), "731900, 731 901, ", key)
	if want := "731900, [secret:otp], " + mark; log.String() != want {
		t.Errorf("got %q", log.String())
	}
}

func TestCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"GET /a?page=2&api_key=k1&x-amz-signature=s#access_token=t 200": "GET /a?page=2&api_key=[hidden]&x-amz-signature=[hidden]#access_token=[hidden] 200",
		"/in?user%5Bpassword%5D=p&code=US&key=title&bypass=1":           "/in?user%5Bpassword%5D=[hidden]&code=US&key=title&bypass=1",
		"/back?code=4a7f09c2d1e8b6355a":                                 "/back?code=[hidden]",
		`sent Bearer abcdefgh.12345678.x with {"authToken": "t"}`:       `sent Bearer [hidden] with {"authToken": "[hidden]"}`,
	} {
		if got := Credentials(text); got != want || Credentials(got) != got {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Passwords("/in?token=t&password=p"); got != "/in?token=t&password=[hidden]" {
		t.Errorf("got %q", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add(key, "a %41&amp; <b>", `\u00e9… `+toBase64(key))
	f.Add("4821", "x", "...")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		m, text := maskerOf(secret), before+" "+secret+" "+after
		got := m.Text(text)
		if utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
		if raw := m.JSON(json.RawMessage(toJSON(text))); !json.Valid(raw) {
			t.Fatalf("%s is not JSON", raw)
		}
		findable := utf8.RuneCountInString(decoded(foldCase, strings.TrimSpace(secret))) >= shortestInText && utf8.ValidString(secret)
		for piece := range strings.SplitSeq(got, m.lasting[0].mark) {
			if findable && strings.Contains(piece, " "+secret+" ") {
				t.Fatalf("%q shows the secret", got)
			}
		}
	})
}

func BenchmarkPage(b *testing.B) {
	for _, rows := range []int{30, 5000, 50000} {
		var page state.Page
		for i := range rows {
			link := &state.Control{Ref: "e1", Role: "a", Name: "Open", Href: fmt.Sprintf("https://shop.example/orders/%d?from=a%%20list", i)}
			page.Lines = append(page.Lines, state.Line{Parts: []state.Part{{Text: fmt.Sprint("Order ", i)}, {Text: "International customer"}, {Control: link}}})
		}
		m := maskerOf(key)
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			for b.Loop() {
				Value(m, page)
			}
		})
	}
}

func BenchmarkText(b *testing.B) {
	m := maskerOf(key)
	for name, unit := range map[string]string{
		"markup":  `<tr><td>Order 7 &amp; more<td><a href="/o/7?from=a%20list">Open</a>`,
		"base64":  toBase64(toBase64(toBase64("ordinary words in layers &amp; <b>%41</b> "))),
		"escapes": `%25252541&amp;amp;amp;<i>\\\\u0041...`,
		"secrets": key + " ",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, " ", size), func(b *testing.B) {
				for b.Loop() {
					m.Text(text)
				}
			})
		}
	}
}
