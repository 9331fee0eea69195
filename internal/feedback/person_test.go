package feedback_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	protocol "github.com/chromedp/cdproto/cdp"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const (
	patience = 30 * time.Second
	// bar starts a selector for a part of the toolbar. Each >>> enters a shadow root or a frame.
	bar = "pilothouse-toolbar >>> "

	alt, control, shift = 1, 2, 8
)

// person uses a tab with a real mouse and keyboard.
type person struct {
	*testing.T
	tab     cdp.Session
	context protocol.BrowserContextID
}

func must[Params, Result any](p *person, s cdp.Session, command protocol.Command[Params, Result], params Params) Result {
	p.Helper()
	result, err := cdp.Call(p.Context(), s, command, params)
	if err != nil {
		p.Fatalf("%s: %v", command.Method, err)
	}
	return result
}

// newPerson opens a tab with storage of its own.
func newPerson(t *testing.T) *person {
	p, root := &person{T: t}, theirBrowser.Conn.Session("")
	p.context = must(p, root, target.CreateBrowserContext, target.CreateBrowserContextParams{}).BrowserContextID
	t.Cleanup(func() {
		cdp.Send(root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: p.context})
	})
	return p.newTab()
}

func (p *person) newTab() *person {
	root := theirBrowser.Conn.Session("")
	created := must(p, root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: p.context})
	attached := must(p, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	other := &person{T: p.T, tab: root.Conn().Session(attached.SessionID), context: p.context}
	other.sitDown()
	return other
}

func (p *person) sitDown() {
	must(p, p.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	must(p, p.tab, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 1100, Height: 700, DeviceScaleFactor: 1})
	must(p, p.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}})
}

func (p *person) try(expression string) (string, error) {
	result, err := cdp.Call(p.Context(), p.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)})
	if err != nil {
		return "", err
	} else if result.ExceptionDetails != nil {
		return "", fmt.Errorf("%s", result.Result.Description)
	}
	text := string(result.Result.Value)
	_ = json.Unmarshal(result.Result.Value, &text) // Any other value stays JSON.
	return text, nil
}

func (p *person) eval(expression string) string {
	p.Helper()
	value, err := p.try(expression)
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

func eventually(t testing.TB, holds func() (bool, string)) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if ok, seen := holds(); ok {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(seen)
		}
	}
}

// awaits waits until an expression has a value.
func (p *person) awaits(expression, want string) {
	p.Helper()
	eventually(p, func() (bool, string) {
		got, err := p.try(expression)
		return got == want, fmt.Sprintf("%s is %q (%v), want %q", expression, got, err, want)
	})
}

// is checks an expression's value now.
func (p *person) is(expression, want string) {
	p.Helper()
	if got := p.eval(expression); got != want {
		p.Fatalf("%s is %q, want %q", expression, got, want)
	}
}

// el is the expression for the first match of a selector.
func el(selector string) string {
	expression := "document"
	for i, part := range strings.Split(selector, " >>> ") {
		if i > 0 {
			expression = fmt.Sprintf("(e => e?.shadowRoot ?? e?.contentDocument)(%s)", expression)
		}
		expression += fmt.Sprintf("?.querySelector(%q)", part)
	}
	return expression
}

func (p *person) sees(selector, text string) {
	p.Helper()
	p.awaits(fmt.Sprintf("(e => e?.checkVisibility() && (e.textContent.includes(%q) || e.textContent))(%s)", text, el(selector)), "true")
}

func (p *person) misses(selector string) {
	p.Helper()
	p.awaits("!"+el(selector)+"?.checkVisibility()", "true")
}

func (p *person) open(url string) *person {
	p.Helper()
	p.eval("window.old = true")
	must(p, p.tab, page.Navigate, page.NavigateParams{URL: url})
	p.awaits("!window.old && document.readyState", "complete")
	p.sees(bar+".bar", "")
	return p
}

func (p *person) reload() { p.Helper(); p.open(p.eval("location.href")) }

type rect struct{ Left, Top, Right, Bottom float64 }

// box waits for an element to show, and returns its place in the top window.
func (p *person) box(selector string) (r rect) {
	p.Helper()
	p.sees(selector, "")
	measured := p.eval(`(e => {
		const r = e.getBoundingClientRect(), frame = e.ownerDocument.defaultView.frameElement, f = frame?.getBoundingClientRect();
		const x = f ? f.left + frame.clientLeft : 0, y = f ? f.top + frame.clientTop : 0;
		return {left: r.left + x, top: r.top + y, right: r.right + x, bottom: r.bottom + y};
	})(` + el(selector) + ")")
	if err := json.Unmarshal([]byte(measured), &r); err != nil {
		p.Fatal(err)
	}
	return r
}

func (p *person) mouse(kind string, x, y float64, held bool, modifiers int64) {
	p.Helper()
	params := input.DispatchMouseEventParams{Type: input.DispatchMouseEventType(kind), X: x, Y: y, Modifiers: modifiers}
	if held || kind != "mouseMoved" {
		params.Button, params.ClickCount = "left", 1
	}
	if held {
		params.Buttons = 1
	}
	must(p, p.tab, input.DispatchMouseEvent, params)
}

func (p *person) drag(from, to [2]float64, modifiers int64) {
	p.Helper()
	p.mouse("mouseMoved", from[0], from[1], false, modifiers)
	p.mouse("mousePressed", from[0], from[1], true, modifiers)
	if from != to {
		p.mouse("mouseMoved", (from[0]+to[0])/2, (from[1]+to[1])/2, true, modifiers)
		p.mouse("mouseMoved", to[0], to[1], true, modifiers)
	}
	p.mouse("mouseReleased", to[0], to[1], false, modifiers)
}

func (p *person) click(selector string) {
	p.Helper()
	r := p.box(selector)
	centre := [2]float64{(r.Left + r.Right) / 2, (r.Top + r.Bottom) / 2}
	p.drag(centre, centre, 0)
}

// tap presses one of the toolbar's buttons.
func (p *person) tap(key string) { p.Helper(); p.click(fmt.Sprintf("%s[data-key^=%q]", bar, key)) }

func (p *person) press(key string, modifiers int64) {
	p.Helper()
	code := map[string]int64{"Enter": 13, "Escape": 27, "Tab": 9, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}[key]
	params := input.DispatchKeyEventParams{Type: "keyDown", Key: key, Code: key, Modifiers: modifiers}
	if len(key) == 1 {
		params.Code, code = "Key"+strings.ToUpper(key), int64(strings.ToUpper(key)[0])
		if modifiers == 0 {
			params.Text = key
		}
	} else if key == "Enter" {
		params.Text = "\r"
	}
	params.WindowsVirtualKeyCode = code
	must(p, p.tab, input.DispatchKeyEvent, params)
	params.Type, params.Text = "keyUp", ""
	must(p, p.tab, input.DispatchKeyEvent, params)
}

func (p *person) write(text string) {
	p.Helper()
	must(p, p.tab, input.InsertText, input.InsertTextParams{Text: text})
}

// comment finishes the note whose card is open.
func (p *person) comment(text string) {
	p.Helper()
	p.sees(bar+".card", "Add note")
	p.write(text)
	p.press("Enter", 0)
	p.misses(bar + ".card")
}

// annotate adds a note to an element, and leaves the app usable again.
func (p *person) annotate(selector, text string) {
	p.Helper()
	p.tap("annotate")
	p.click(selector)
	p.comment(text)
	p.tap("annotate")
}

// copied presses "Copy to AI" and returns the clipboard, which the tests share: they must not run in parallel.
func (p *person) copied() string {
	p.Helper()
	must(p, theirBrowser.Conn.Session(""), browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: "granted", BrowserContextID: p.context,
	})
	p.tap("copy")
	p.sees(bar+".toast", "Copied")
	return p.eval("navigator.clipboard.readText()")
}

// pinIsOn waits until the first pin stands on an element's top edge: at the corner, or above the click on a wide one.
func (p *person) pinIsOn(selector string) {
	p.Helper()
	eventually(p, func() (bool, string) {
		pin, element := p.box(bar+"button.pin"), p.box(selector)
		near := func(a, b float64) bool { return max(a-b, b-a) < 12 }
		return (near(pin.Left, element.Right) || near(pin.Left, (element.Left+element.Right)/2)) && near(pin.Bottom, element.Top), fmt.Sprintf("the pin is at %v, and %s at %v", pin, selector, element)
	})
}

func (p *person) paste() {
	must(p, p.tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
}
