package pilothousetest_test

import (
	"net/http"
	"testing"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
)

func TestMockKeepsTheContract(t *testing.T) {
	pilothousetest.Contract(t, func(_ *testing.T, site http.Handler) (adapter.Adapter, string) {
		return pilothousetest.NewBrowser(site), "https://shop.test"
	})
}
