package tool

import (
	"context"
	"strings"
	"testing"
)

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	broken := New("broken", Reads, "", func(context.Context, struct{}) (Reply, error) { panic("a fault") })
	if _, err := broken.Run(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "what it did is unknown") {
		t.Fatal(err)
	}
}
