package cdp

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func shortened(t *testing.T, messages ...string) []string {
	all, err := io.ReadAll(Shorten(io.NopCloser(strings.NewReader(strings.Join(messages, "\x00") + "\x00"))))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(all), "\x00")
}

func TestAHugeReportIsCutBetweenCharacters(t *testing.T) {
	for spelled, character := range map[string]string{`x`: "x", `é`: "é", `\"`: `"`, `\\`: `\`, `\u00e9`: "é"} {
		long := strings.Repeat(spelled, (wholeBytes+1<<17)/len(spelled))
		// Each shift puts the limit at another byte of a character.
		for shift := range len(spelled) {
			later := `"` + strings.Repeat("-", shift) + long[:3000*len(spelled)] + `"`
			message := `{"method":"Runtime.consoleAPICalled","params":["` + long + `",` + later + `],"sessionId":"S"}`
			var got struct {
				Params    []string
				SessionID string
			}
			if err := json.Unmarshal([]byte(shortened(t, message)[0]), &got); err != nil || got.SessionID != "S" {
				t.Fatalf("%s: session %q, error %v", spelled, got.SessionID, err)
			}
			for i, limit := range []int{wholeBytes, laterStringBytes} {
				kept := strings.Count(got.Params[i], character) * len(spelled)
				if rest := strings.TrimLeft(got.Params[i], "-"+character); rest != "…" || kept < limit-100 || kept > limit+len(spelled) {
					t.Errorf("%s: string %d keeps %d bytes and ends with %.20q", spelled, i, kept, rest)
				}
			}
		}
	}
}

func TestOtherMessagesPassWhole(t *testing.T) {
	long := strings.Repeat("x", wholeBytes+1<<17)
	messages := []string{
		`{"method":"Fetch.requestPaused","params":"` + long + `"}`,
		`{"id":1,"result":"` + long + `"}`,
		`{"method":"Runtime.bindingCalled","params":"` + long + `"}`,
		`{"method":"Runtime.consoleAPICalled","params":"` + long[:1<<20] + `"}`,
		`{"id":2}`,
	}
	got := shortened(t, messages...)
	for i, message := range messages {
		if whole := got[i] == message; whole != (i > 0) {
			t.Errorf("%.50s: whole is %t", message, whole)
		}
	}
}
