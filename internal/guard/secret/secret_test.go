package secret

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

// The key of RFC 6238's examples.
const seed = "gezd gnbv gy3t qojq gezd gnbv gy3t qojq"

func parse(t *testing.T, table string) *Vault {
	t.Helper()
	v, err := Parse(table)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// field is a browser that has one field, at an address.
type field struct {
	adapter.Adapter
	address string
	refuses bool
}

func (f *field) Inspect(context.Context, action.Action) (action.Target, error) {
	return action.Target{PageURL: "https://top.example/", FrameURL: f.address}, nil
}

// enter returns what reached the field, or the reason for the refusal.
func (f *field) enter(ctx context.Context, v *Vault, a action.Action) (got string) {
	a.Kind = action.Type
	target, _ := f.Inspect(ctx, a)
	err := v.Guard(ctx, f, &step.Step{Action: a, Target: target}, func(_ context.Context, s *step.Step) error {
		if got = s.Action.Text; f.refuses {
			return action.Refuse(action.ReadOnly, "")
		}
		return nil
	})
	if err != nil {
		return string(action.RefusalReason(err))
	}
	return got
}

func TestBadTablesAreNamedAndNotQuoted(t *testing.T) {
	for table, want := range map[string]string{
		`{"a": Maple}`:    "not valid JSON",
		`["Maple"]`:       "not a JSON object",
		`{"a": ""}`:       `"a": is empty`,
		`{"a": null}`:     "is empty",
		`{"a": 1234}`:     "in quotes",
		`{"a b":"Maple"}`: "a name has only",
		`{"a": {"value": "Maple", "allowedHost": ["x.example"]}}`:    "with only",
		`{"a": {"value": "Maple", "allowedHosts": ["x.example/p"]}}`: "allowedHosts",
		`{"a": {"totp": "Maple!189"}}`:                               "base32",
	} {
		if _, err := Parse(table); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "Maple") {
			t.Errorf("%s: got %v, want %q", table, err, want)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	v := parse(t, `{"key": "Maple{{pin}}", "pin": {"value": "0042"}}`)
	site := &field{address: "https://shop.example/"}
	for text, want := range map[string]string{
		"{{key}}": "Maple{{pin}}", "a {{ pin }}:{{pin}}": "a 0042:0042", "{{{pin}}}": "{0042}", `{"a":{"b":1}} {{ a + b }} {{`: `{"a":{"b":1}} {{ a + b }} {{`,
		"{{nope}}": "not allowed", "{{pin.totp}}": "not allowed", "was [secret:key]": "not allowed",
	} {
		if got := site.enter(t.Context(), v, action.Action{Text: text}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	mixed := action.Action{Text: "{{pin}} {"}
	mixed.AppendLiteral("{key}} {{nope}}")
	if got := site.enter(t.Context(), v, mixed); got != "0042 {{key}} {{nope}}" {
		t.Errorf("got %q", got)
	}
}

func TestCodes(t *testing.T) {
	v := parse(t, `{"otp": {"totp": "`+seed+`"}, "both": {"value": "Maple7", "totp": "otpauth://totp/a?digits=8&secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"}}`)
	for name, want := range map[string]string{"otp": "287082", "both": "94287082"} {
		if got, err := v.secrets[name].code(time.Unix(59, 0)); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	typed := (&field{address: "https://shop.example/"}).enter(t.Context(), v, action.Action{Text: "{{both}} / {{both.totp}} / {{otp}}"})
	if got := v.Masker().Text(typed + " / " + strings.ToUpper(seed)); got != "[secret:both] / [secret:both] / [secret:otp] / [secret:both]" {
		t.Errorf("got %q", got)
	}
}

func TestASecretStaysOnItsSites(t *testing.T) {
	v := parse(t, `{"free": "Maple7", "listed": {"value": "Birch9", "allowedHosts": "*.shop.example"}}`)
	answer := func(yes bool) context.Context {
		return ask.With(t.Context(), func(context.Context, ask.Question) (bool, error) { return yes, nil })
	}
	for i, c := range []struct {
		ctx        context.Context
		at         field
		text, want string
	}{
		{t.Context(), field{address: "https://a.shop.example/"}, "{{listed}}", "Birch9"},
		{answer(true), field{address: "https://a.shop.example@other.example/"}, "{{listed}}", "not allowed"},
		{answer(true), field{address: "about:srcdoc"}, "{{free}}", "not allowed"},
		// Neither of these two binds the secret, since it is not typed.
		{t.Context(), field{address: "https://other.example/"}, "{{free}}{{listed}}", "not allowed"},
		{t.Context(), field{address: "https://other.example/", refuses: true}, "{{free}}", "read-only"},
		{t.Context(), field{address: "https://first.example/"}, "{{free}}", "Maple7"},
		{t.Context(), field{address: "http://first.example/"}, "{{free}}", "needs confirmation"},
		{answer(false), field{address: "https://other.example/"}, "{{free}}", "declined"},
		{answer(true), field{address: "https://other.example/"}, "{{free}}", "Maple7"},
		{t.Context(), field{address: "https://other.example/next"}, "{{free}}", "Maple7"},
	} {
		if got := c.at.enter(c.ctx, v, action.Action{Text: c.text}); got != c.want {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestAYesDoesNotFollowThePageToAnotherSite(t *testing.T) {
	v, site := parse(t, `{"key": "Maple7"}`), &field{address: "https://first.example/"}
	site.enter(t.Context(), v, action.Action{Text: "{{key}}"})
	site.address = "https://second.example/"
	ctx := ask.With(t.Context(), func(context.Context, ask.Question) (bool, error) {
		site.address = "https://third.example/"
		return true, nil
	})
	if got := site.enter(ctx, v, action.Action{Text: "{{key}}"}); got != "stale" {
		t.Errorf("got %q", got)
	}
}
