package secret

import (
	"strings"
	"testing"
)

func FuzzNoErrorQuotesAValue(f *testing.F) {
	f.Add(`", "allowedHosts": ["*.a.test"], "totp": "otpauth://totp/x?secret=GEZDGNBV"}, "b": "x"}`)
	f.Fuzz(func(t *testing.T, rest string) {
		const value = "hunter2hunter2"
		for _, start := range []string{`{"a": {"value": "`, `{"a": {"totp": "`, `{"a": {"totp": "otpauth://totp/x?secret=`} {
			if _, err := Parse(start + value + rest); err != nil && strings.Contains(err.Error(), value) && !strings.Contains(rest, value) {
				t.Fatal(err)
			}
		}
	})
}
