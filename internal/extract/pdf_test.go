package extract_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/page"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

func TestReadsAPDFHoweverItComes(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/story": "<h1>Port</h1>" + story, "/": `<p>The list of files
		<a href=/file?how=attachment>Save</a><button onclick="fetch('/file').then(r => r.blob()).then(b => window.open(window.URL.createObjectURL(b)))">Make</button>
		<script>document.cookie = 'member=yes; SameSite=Strict'</script>`})
	agent := browsertest.NewAgent(t, shared)
	agent.Open(site.URL + "/story")
	tab, _, _ := agent.Client.Session.DevTools(t.Context())
	printed, err := cdp.Call(t.Context(), tab, page.PrintToPDF, page.PrintToPDFParams{})
	if err != nil {
		t.Fatal(err)
	}
	site.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("member"); err != nil {
			http.Error(w, "Sign in", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		file := printed.Data
		switch r.FormValue("how") {
		case "attachment":
			w.Header().Set("Content-Disposition", "attachment; filename=report")
			w.Header().Set("Content-Type", "application/octet-stream")
		case "strict":
			w.Header().Set("Content-Security-Policy", "default-src 'none'")
		case "archive":
			w.Header().Set("Content-Type", "application/zip")
			file = []byte("PK")
		case "damaged":
			file = file[:100]
		}
		_, _ = w.Write(file)
	})
	reads := func() {
		t.Helper()
		agent.Call("get_text", nil)
		agent.Sees("(?m)^" + second + "$")
	}

	agent.Open(site.URL)
	agent.Click("Save")
	reads()
	agent.Call("get_text", browsertest.Args{"selector": "body"})
	agent.Sees("The list of files")
	agent.Click("Make")
	reads()
	for _, how := range []string{"inline", "strict", "attachment"} {
		agent.Open(site.URL + "/file?how=" + how)
		reads()
	}
	agent.Open(site.URL + "/file?how=damaged")
	agent.Fails("get_text", nil, "damaged")
	agent.Open(site.URL)
	agent.Call("get_text", nil)
	agent.Sees("The list of files")
	agent.Call("run_task", browsertest.Args{"goal": "Extract the text of " + site.URL + "/file?how=archive"})
	agent.Sees(`"status":"failed".*neither a web page nor a PDF`)
}
