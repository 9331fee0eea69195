//go:build lists

package ads

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

type verdict struct {
	Request
	Type    string
	Blocked bool
}

// realData returns what `make ad-check` prepares: the real lists, and a peer's verdicts on real requests.
func realData(t testing.TB) (lists []string, verdicts []verdict) {
	for path := range strings.FieldsSeq(os.Getenv("AD_LISTS")) {
		text, err := readFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lists = append(lists, text)
	}
	lines, err := readFile(os.Getenv("AD_VERDICTS"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(lines) {
		var v verdict
		if err := json.Unmarshal([]byte(line), &v); err != nil {
			t.Fatal(err)
		}
		v.Kind, v.Method = kindNames[strings.TrimPrefix(v.Type, "sub_")], "GET"
		verdicts = append(verdicts, v)
	}
	return lists, verdicts
}

func TestAgreementWithGhostery(t *testing.T) {
	lists, verdicts := realData(t)
	m, blocked, differ := Parse(lists...), 0, 0
	for _, v := range verdicts {
		if v.Blocked {
			blocked++
		}
		if m.Blocks(v.Request) != v.Blocked {
			differ++
			t.Logf("differs: %+v", v)
		}
	}
	t.Logf("%d requests, of which the peer blocks %d; %d differ", len(verdicts), blocked, differ)
	if blocked == 0 || differ*100 > len(verdicts) {
		t.Fail()
	}
}

func BenchmarkRequest(b *testing.B) {
	lists, verdicts := realData(b)
	m := Parse(lists...)
	for i := 0; b.Loop(); i++ {
		m.Blocks(verdicts[i%len(verdicts)].Request)
	}
}

func BenchmarkParse(b *testing.B) {
	lists, _ := realData(b)
	for b.Loop() {
		Parse(lists...)
	}
}
