package browser_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
)

func TestContract(t *testing.T) {
	pilothousetest.Contract(t, func(t *testing.T, site http.Handler) (adapter.Adapter, string) {
		server := httptest.NewServer(site)
		t.Cleanup(server.Close)
		return browsertest.NewSession(t, shared), server.URL
	})
}
