package rows

import (
	"strings"
	"testing"
)

func TestAFileWithoutEndInEitherDirectionIsRefused(t *testing.T) {
	for want, file := range map[string]string{
		"more than 5000000 lines":               "a\n1" + strings.Repeat("\n", maxLines),
		"line 2: a row has more than 16384":     "a\n1" + strings.Repeat(",", maxColumns),
		"line 1: a row has more than 16384 col": `{"a":1` + strings.Repeat(`,"b":1`, maxColumns) + "}",
	} {
		if _, err := Read(strings.NewReader(file), []string{"a"}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
