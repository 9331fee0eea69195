package pilothousetest

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Opener returns an adapter that can reach the site, and the site's origin. It cleans up through t.
type Opener func(t *testing.T, site http.Handler) (browser adapter.Adapter, origin string)

// Contract checks that an adapter behaves as flows need it to.
func Contract(t *testing.T, open Opener) {
	for _, c := range []struct {
		name  string
		check func(v *visit)
	}{
		{"observes a page", observesAPage},
		{"tells look-alikes apart", tellsLookAlikesApart},
		{"follows links and history", followsLinks},
		{"fills in and submits a form", submitsAForm},
		{"says what Enter sets off", inspectsEnter},
		{"refuses, and does nothing", refuses},
		{"reports an HTTP error", reportsErrors},
		{"reads without acting", reads},
		{"starts afresh after Close", startsAfresh},
	} {
		t.Run(c.name, func(t *testing.T) {
			browser, origin := open(t, http.HandlerFunc(contractSite))
			c.check(&visit{T: t, browser: browser, origin: origin})
		})
	}
}

func contractSite(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/save" {
		_ = r.ParseForm()
		http.SetCookie(w, &http.Cookie{Name: "sent", Value: r.PostForm.Encode()})
		http.Redirect(w, r, "/saved", http.StatusSeeOther)
		return
	}
	var sent string
	if cookie, err := r.Cookie("sent"); err == nil {
		sent = html.EscapeString(cookie.Value)
	}
	body, found := map[string]string{
		"/": `<h1>Orders</h1><p hidden>Unseen <button>Ghost</button></p><table>
			<tr><td>Ada</td><td><a href="/edit?who=Ada">Edit</a></td></tr>
			<tr><td>Bob</td><td><a href="/edit?who=Bob">Edit</a></td></tr></table>`,
		"/edit": `<h1>Edit order</h1><form method=post action=/save>
			<p><label>Item <input name=item value=old></label>
			<p><label for=pin>PIN</label> <input id=pin name=pin type=password>
			<p><label>Size <select name=size><option value=s>Small<option value=l>Large</select></label>
			<p><label><input type=checkbox name=gift> Gift</label>
			<p><button id=keep>Keep</button> <button disabled>Later</button></form>`,
		"/saved": `<h1>Kept</h1><p role=status>The order is kept.</p><p id=sent>` + sent + `</p>`,
	}[r.URL.Path]
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if !found {
		w.WriteHeader(http.StatusNotFound)
		body = "<h1>Not here</h1>"
	}
	fmt.Fprint(w, `<!doctype html><title>Shop</title><link rel=icon href="data:,">`, body)
}

// visit is one check's use of the adapter.
type visit struct {
	*testing.T
	browser adapter.Adapter
	origin  string
	page    state.Page
}

var wholePage = state.View{Scope: state.Whole, Traits: true}

func (v *visit) do(a action.Action) action.Outcome {
	v.Helper()
	outcome, err := v.browser.Perform(v.Context(), a, wholePage)
	if err != nil {
		v.Fatalf("%s: %v", a.Kind, err)
	}
	v.page = outcome.Page
	return outcome
}

func (v *visit) open(path string) action.Outcome {
	v.Helper()
	return v.do(action.Action{Kind: action.Navigate, URL: v.origin + path})
}

// control returns the last control of that name.
func (v *visit) control(name string) *state.Control {
	v.Helper()
	for _, control := range slices.Backward(slices.Collect(v.page.Controls())) {
		if control.Name == name {
			return control
		}
	}
	v.Fatalf("no control is named %q", name)
	return nil
}

func (v *visit) expect(what string, got, want any) {
	v.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		v.Errorf("%s is %v, want %v", what, got, want)
	}
}

func observesAPage(v *visit) {
	outcome := v.open("/")
	v.expect("the navigation", outcome.Navigation, &action.Navigation{URL: v.origin + "/", Status: http.StatusOK})
	v.expect("the title", v.page.Title, "Shop")
	v.expect("the headings", v.page.Headings, []string{"Orders"})
	var lines []string
	for _, line := range v.page.Lines {
		lines = append(lines, string(line.Kind)+" "+line.Text())
	}
	v.expect("the text", strings.Join(lines, "|"), "heading Orders|row Ada Edit|row Bob Edit")
	again, err := v.browser.Observe(v.Context(), wholePage)
	v.expect("the error", err, nil)
	v.expect("a second look's hash", again.Hash(), v.page.Hash())
	v.expect("a second look's ref", slices.Collect(again.Controls())[1].Ref, v.control("Edit").Ref)
}

func tellsLookAlikesApart(v *visit) {
	v.open("/")
	link := v.control("Edit")
	v.expect("the role", link.Role, "a")
	v.expect("the target", link.Href, v.origin+"/edit?who=Bob")
	v.expect("the row's first text", link.Traits.Row[0], "Bob")
	v.expect("the section", link.Traits.Section, "Orders")
	v.open("/edit")
	button := v.control("Keep").Traits
	v.expect("the form", button.Form, "POST "+v.origin+"/save")
	v.expect("Submits", button.Submits, true)
	v.expect("the id", button.Attributes["id"], "keep")
}

func followsLinks(v *visit) {
	first := v.open("/").Page
	v.do(action.Action{Kind: action.Click, Ref: v.control("Edit").Ref})
	v.expect("the address", v.page.URL, v.origin+"/edit?who=Bob")
	v.expect("a new document", v.page.Document != first.Document, true)
	v.do(action.Action{Kind: action.Navigate, URL: action.Back})
	v.expect("the hash on return", v.page.Hash(), first.Hash())
}

func submitsAForm(v *visit) {
	v.open("/edit")
	v.do(action.Action{Kind: action.Type, Ref: v.control("Item").Ref, Text: "tea"})
	v.do(action.Action{Kind: action.Type, Ref: v.control("PIN").Ref, Text: "4711"})
	v.do(action.Action{Kind: action.Select, Ref: v.control("Size").Ref, Values: []string{"Large"}})
	ticked := v.do(action.Action{Kind: action.Click, Ref: v.control("Gift").Ref})
	v.expect("Changed", ticked.Changed, true)
	v.expect("the values", []string{v.control("Item").Value, v.control("PIN").Value, v.control("Size").Value}, []string{"tea", "", "Large"})
	v.expect("the states", []bool{v.control("PIN").Is("filled"), v.control("Gift").Is("checked")}, []bool{true, true})

	saved := v.do(action.Action{Kind: action.Click, Ref: v.control("Keep").Ref})
	v.expect("the address", v.page.URL, v.origin+"/saved")
	v.expect("the messages", saved.Messages, []state.Message{{Text: "The order is kept."}})
	if len(saved.Requests) != 1 || !saved.Requests[0].Writes() || saved.Requests[0].Failed() {
		v.Errorf("the requests are %v, want one write", saved.Requests)
	}
	v.expect("what was sent", v.page.Lines[len(v.page.Lines)-1].Text(), "gift=on&item=tea&pin=4711&size=l")
}

func inspectsEnter(v *visit) {
	v.open("/edit")
	enter := action.Action{Kind: action.Type, Ref: v.control("Item").Ref, Text: "tea", Submit: true}
	target, err := v.browser.Inspect(v.Context(), enter)
	if err != nil || target.Control == nil || target.Activates == nil {
		v.Fatalf("the target is %+v, with error %v", target, err)
	}
	v.expect("the names", []string{target.Control.Name, target.Activates.Name}, []string{"Item", "Keep"})
	v.expect("the field's name attribute", target.Control.Traits.Attributes["name"], "item")
	v.expect("the address", target.PageURL, v.origin+"/edit")
	v.expect("the address after Enter", v.do(enter).Page.URL, v.origin+"/saved")
}

func refuses(v *visit) {
	v.open("/")
	stale := v.control("Edit").Ref
	v.open("/edit")
	for reason, a := range map[action.Reason]action.Action{
		action.Stale:        {Kind: action.Click, Ref: stale},
		action.Disabled:     {Kind: action.Click, Ref: v.control("Later").Ref},
		action.NoSuchOption: {Kind: action.Select, Ref: v.control("Size").Ref, Values: []string{"Huge"}},
		action.WrongKind:    {Kind: action.Type, Ref: v.control("Keep").Ref, Text: "x"},
	} {
		_, err := v.browser.Perform(v.Context(), a, wholePage)
		v.expect("the refusal", action.RefusalReason(err), reason)
	}
	after, _ := v.browser.Observe(v.Context(), wholePage)
	v.expect("the hash afterwards", after.Hash(), v.page.Hash())
}

func reportsErrors(v *visit) {
	v.expect("the navigation", v.open("/missing").Navigation, &action.Navigation{URL: v.origin + "/missing", Status: http.StatusNotFound})
	v.expect("the page's status", v.page.Status, http.StatusNotFound)
}

func reads(v *visit) {
	v.open("/edit")
	answer, _ := v.browser.Query(v.Context(), "document.getElementById('keep').textContent")
	v.expect("the answer", string(answer), `"Keep"`)
	_, err := v.browser.Query(v.Context(), "document.getElementById('keep').click()")
	v.expect("a query that acts fails", err != nil, true)
	text, _ := v.browser.Text(v.Context(), "h1")
	v.expect("the text", strings.TrimSpace(text), "Edit order")
	picture, _ := v.browser.Screenshot(v.Context())
	v.expect("a JPEG", http.DetectContentType(picture), "image/jpeg")
	tabs, _ := v.browser.Tabs(v.Context())
	v.expect("the tabs", tabs, []state.Tab{{ID: v.page.Tab, URL: v.origin + "/edit", Title: "Shop", Current: true}})
}

func startsAfresh(v *visit) {
	v.open("/")
	old := v.control("Edit").Ref
	v.expect("the error", v.browser.Close(), nil)
	v.open("/")
	v.expect("a ref given out twice", v.control("Edit").Ref == old, false)
}
