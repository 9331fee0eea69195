package pilothouse_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/pilothouse-dev/pilothouse"
	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
	"github.com/pilothouse-dev/pilothouse/state"
)

func serve(t *testing.T, site http.Handler) string {
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return server.URL
}

func openBrowser(t *testing.T, settings pilothouse.Settings) pilothouse.Adapter {
	browser, err := pilothouse.OpenBrowser(settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { browser.Close() })
	return browser
}

func TestTheRealBrowserKeepsTheContract(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t, browsertest.Settings(t.TempDir()))
	pilothousetest.Contract(t, func(t *testing.T, site http.Handler) (pilothouse.Adapter, string) { return browser, serve(t, site) })
}

func TestAFlowTaughtOnTheMockRunsInTheGuardedBrowser(t *testing.T) {
	t.Parallel()
	book, settings := &guestBook{button: "Add entry"}, browsertest.Settings(t.TempDir())
	memory := pilothouse.OpenMemory(settings.Home)
	defer memory.Close()
	teach(t.Context(), pilothouse.New(pilothousetest.NewBrowser(book), memory, pilothouse.Options{}), "https://book.example/")

	task := pilothouse.Task{ID: "7", Flow: "sign", Site: serve(t, book), Input: map[string]string{"name": "Grace"}}
	runtime := pilothouse.New(openBrowser(t, settings), memory, pilothouse.Options{})
	result := runtime.Run(t.Context(), task)
	if run, _ := memory.Run(t.Context(), result.Run); result.Status != pilothouse.Done || run.Task != "7" || len(run.Transitions) != 3 {
		t.Errorf("ended %s (%s), with the record %+v", result.Status, result.Reason, run.Stop)
	}
	if content, err := runtime.Read(t.Context(), pilothouse.ReadOptions{Text: true}); err != nil || *content.Text != "Thank you\nGrace" {
		t.Errorf("read %+v, with error %v", content, err)
	}

	settings.AllowPrivate = false
	if result := pilothouse.New(openBrowser(t, settings), memory, pilothouse.Options{}).Run(t.Context(), task); result.Status != pilothouse.Failed {
		t.Errorf("with loopback closed, it ended %s", result.Status)
	}
}

func TestGuardKeepsAnotherAdapterToTheAllowedHosts(t *testing.T) {
	settings, err := browsertest.Settings(t.TempDir()), error(nil)
	if settings.AllowedHosts, err = pilothouse.ParseHosts("book.example"); err != nil {
		t.Fatal(err)
	}
	guarded, err := pilothouse.Guard(pilothousetest.NewBrowser(&guestBook{button: "Add entry"}), settings)
	if err != nil {
		t.Fatal(err)
	}
	for url, allowed := range map[string]bool{"https://book.example/": true, "https://other.example/": false} {
		_, err := guarded.Perform(t.Context(), action.Action{Kind: action.Navigate, URL: url}, state.View{})
		if allowed && err != nil || !allowed && action.RefusalReason(err) != action.NotAllowed {
			t.Errorf("opening %s gave %v", url, err)
		}
	}
}
