package tasks_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
)

func TestACallPastALimitIsRefusedAndTheNextOneWorks(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{
		"/":     `<input aria-label=Name>`,
		"/deep": `Top<script>for (let at = document.body, n = 0; n < 700; n++) (at = at.appendChild(document.createElement('div'))).append('x')</script>`,
	})
	site.HandleFunc("/huge.pdf", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "300000000")
		fmt.Fprint(w, "%PDF-1.4", strings.Repeat(" ", 1<<16))
		<-r.Context().Done()
	})
	many := args{}
	for i := range 501 {
		many[fmt.Sprint("name", i)] = fmt.Sprint(i)
	}
	a := browsertest.NewAgent(t, shared)
	a.Open(site.URL)
	a.Fails("save_flow", args{"name": "job", "inputs": many}, "at most 500 of each")
	a.Fails("save_flow", args{"name": "job", "outputs": many}, "at most 500 of each")
	a.Fails("query", args{"expression": `'x'.repeat(1e7)`}, "the limit is 10000000")
	a.Fails("drag", args{"ref": a.Ref("Name"), "x": 1e300}, "at most 100000 pixels")
	a.Type("Name", "Ann")
	a.Open(site.URL + "/deep")
	a.Call("get_text", nil)
	a.Sees(`Incomplete: .* too deep`)

	browsertest.NeedsFullBrowser(t)
	a.Open(site.URL + "/huge.pdf")
	a.Fails("get_text", nil, "larger than 200 MB")
}
