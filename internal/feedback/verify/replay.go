package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/toolbar"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	// appearWait is how long a control or an element may take to appear on a page that has settled.
	appearWait   = 2 * time.Second
	maxSteps     = 100
	maxFaults    = 20
	faultBinding = "pilothouseFault"
)

var errPassedOver = errors.New("the click was on no control")

// replay is one run through an item's trail.
type replay struct {
	session *browser.Session
	runner  *step.Runner
	trace   notes.Trace
	history notes.History
	faults  faults
	// latest is the outcome of the last action.
	latest action.Outcome
	report Report
}

// faults collects the distinct faults that the page reports.
type faults struct {
	mu   sync.Mutex
	seen []notes.Fault
	// wanted is the signature that is kept even past the limit.
	wanted string
}

func (f *faults) add(event *runtime.EventBindingCalled) {
	var fault notes.Fault
	if event.Name != faultBinding || json.Unmarshal([]byte(event.Payload), &fault) != nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.ContainsFunc(f.seen, func(other notes.Fault) bool { return other.Signature == fault.Signature }) && (len(f.seen) < maxFaults || fault.Signature == f.wanted) {
		f.seen = append(f.seen, fault)
	}
}

func (f *faults) all() []notes.Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.seen)
}

// viewport is the person's, since layout depends on it.
func (r *replay) viewport() notes.Size {
	size := r.trace.Viewport
	return notes.Size{Width: min(max(cmp.Or(size.Width, 1280), 200), 4000), Height: min(max(cmp.Or(size.Height, 720), 200), 4000)}
}

func (r *replay) open(ctx context.Context) error {
	tab, _, err := r.session.DevTools(ctx)
	if err != nil {
		return err
	}
	if r.trace.Fault != nil {
		r.faults.wanted = r.trace.Fault.Signature
	}
	size := r.viewport()
	scheme := map[bool]string{false: "light", true: "dark"}[r.trace.Dark]
	cdp.On(tab, runtime.BindingCalled, r.faults.add)
	cdp.Send(tab, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: int64(size.Width), Height: int64(size.Height), DeviceScaleFactor: 1})
	cdp.Send(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	// A cached script would hide the edit.
	cdp.Send(tab, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true})
	cdp.Send(tab, runtime.AddBinding, runtime.AddBindingParams{Name: faultBinding})
	if _, err := cdp.Call(ctx, tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: toolbar.Replay}); err != nil {
		return err
	}
	// The note may be about a sign-in page itself, so nobody is called to the window for one.
	return r.do(ask.With(ctx, nil), action.Action{Kind: action.Navigate, URL: r.trace.Trail.URL})
}

func (r *replay) do(ctx context.Context, a action.Action) error {
	done, err := r.runner.Do(ctx, a, state.View{Scope: state.Screen})
	if err != nil {
		return err
	}
	r.latest = done.Outcome
	switch dialog := done.Outcome.Page.Dialog; {
	case dialog == nil:
		return nil
	case dialog.Kind == "alert" && a.Kind != action.Answer:
		return r.do(ctx, action.Action{Kind: action.Answer, Accept: true})
	default:
		return fmt.Errorf("the page opened a %s dialog, and the person's answer was not recorded", dialog.Kind)
	}
}

// until waits for a condition. Running out of patience is no error, but running out of time is.
func (r *replay) until(ctx context.Context, patience time.Duration, holds func() bool) error {
	deadline := time.Now().Add(patience)
	err := notes.Poll(ctx, func() error {
		if holds() || time.Now().After(deadline) {
			return notes.ErrStop
		}
		return nil
	})
	if err != nil {
		return context.Cause(ctx)
	}
	return nil
}

// takeSteps returns why it stopped, unless it took every step and ended on the item's page.
func (r *replay) takeSteps(ctx context.Context) error {
	steps := r.trace.Trail.Steps
	if len(steps) > maxSteps {
		return fmt.Errorf("it has more than %d steps", maxSteps)
	}
	for i, recorded := range steps {
		switch err := r.take(ctx, recorded); {
		case err == nil:
			r.report.StepsReplayed++
		case !errors.Is(err, errPassedOver) || (i == len(steps)-1 && r.trace.Fault != nil && r.trace.Trail.Idle < 1000):
			return fmt.Errorf("step %d of %d (%s) stopped: %w%s", i+1, len(steps), describe(recorded), err, r.wall())
		}
	}
	var at string
	err := r.until(ctx, appearWait, func() bool {
		now, _ := r.runner.Observe(ctx, state.View{Scope: state.Screen})
		at = now.URL
		return samePage(at, r.trace.URL)
	})
	switch loaded := r.latest.Navigation; {
	case err != nil:
		return err
	// A fix may well let the last step lead on to another page.
	case !samePage(at, r.trace.URL) && (r.trace.Fault == nil || len(steps) == 0):
		return fmt.Errorf("the replay ended on %s, not on %s%s", at, r.trace.URL, r.wall())
	case loaded != nil && loaded.Status >= 500:
		return fmt.Errorf("the page answered %d", loaded.Status)
	}
	return nil
}

func (r *replay) wall() string {
	if r.latest.Notice == nil {
		return ""
	}
	return ". The app wants a sign-in or the like: get past that with the browser tools, leave the browser open, and verify again"
}

// samePage compares two addresses by their paths, in which a record's id may differ.
func samePage(a, b string) bool {
	shape := func(address string) []string {
		u, err := url.Parse(address)
		if err != nil {
			return nil
		}
		parts := strings.Split(strings.TrimSuffix(u.Path, "/"), "/")
		for i, part := range parts {
			if strings.ContainsAny(part, "0123456789") {
				parts[i] = "0"
			}
		}
		return append(parts, u.Host)
	}
	return slices.Equal(shape(a), shape(b))
}

func describe(s notes.Step) string {
	if s.Control == nil {
		return fmt.Sprintf("%s %q", s.Action, s.Key)
	}
	return fmt.Sprintf("%s %s %q", s.Action, s.Control.Role, s.Control.Name)
}

// take performs one step. The trail comes from a page, so only what a toolbar records is accepted.
func (r *replay) take(ctx context.Context, s notes.Step) error {
	a := action.Action{Kind: s.Action}
	switch {
	case s.Withheld:
		return errors.New("what was entered is a secret or a file, and was not recorded")
	case s.Action == action.Press && (s.Key == "Enter" || s.Key == "Escape"):
		a.Key = s.Key
		return r.do(ctx, a)
	case s.Control == nil || !slices.Contains([]action.Kind{action.Click, action.Type, action.Select}, s.Action):
		return errors.New("no toolbar records such a step")
	case notes.OriginOf(r.latest.Page.URL) != notes.OriginOf(r.trace.URL):
		return errors.New("the replay has left the app")
	}
	control, err := r.find(ctx, *s.Control)
	if err != nil {
		return err
	}
	a.Ref, a.Values = control.Ref, s.Values
	a.AppendLiteral(s.Text)
	return r.do(ctx, a)
}

// find leaves the choice of control to the matcher of flows, which stops when in doubt.
func (r *replay) find(ctx context.Context, recorded state.Control) (control *state.Control, doubt error) {
	recorded.Role = roleOf(recorded)
	plain := slices.Contains(strings.Fields("div span p section main article header footer form label li ul ol td th tr h1 h2 h3 h4 h5 h6 img svg path"), recorded.Role)
	patience := appearWait
	if plain {
		patience = 0
	}
	err := r.until(ctx, patience, func() bool {
		var now state.Page
		if now, doubt = r.runner.Observe(ctx, state.View{Scope: state.Whole, Traits: true}); doubt != nil {
			return true
		}
		if control, doubt = flow.Locate(named(recorded, now), now); doubt == nil {
			doubt = sameRow(recorded, control)
		}
		return doubt == nil
	})
	if doubt != nil && plain {
		doubt = errPassedOver
	}
	return control, cmp.Or(err, doubt)
}

// sameRow objects to a control whose row lacks words that told the person's row from its neighbours.
func sameRow(recorded state.Control, found *state.Control) error {
	if recorded.Traits == nil || found.Traits == nil || len(found.Traits.Row) == 0 {
		return nil
	}
	row := strings.Join(found.Traits.Row, " ") + " " + found.Name
	for _, text := range recorded.Traits.Row {
		// Counts and times move on, and a text that was cut short cannot be compared.
		if !strings.ContainsAny(text, "0123456789…") && !strings.Contains(row, text) {
			return fmt.Errorf("the only such control is not in the row of %q", text)
		}
	}
	return nil
}

// roleOf turns the tag or the ARIA role that a toolbar records into a role as the browser reports it.
func roleOf(c state.Control) string {
	var kind string
	if c.Traits != nil {
		kind = strings.ToLower(c.Traits.Attributes["type"])
	}
	switch {
	case c.Role == "link":
		return "a"
	case c.Role != "input" || slices.Contains([]string{"", "text", "search", "email", "url", "tel"}, kind):
		return c.Role
	case slices.Contains([]string{"submit", "button", "reset", "image"}, kind):
		return "button"
	}
	return kind
}

// named gives a control with no label the name that the browser has made up for it, from its row or its icon.
func named(c state.Control, now state.Page) *state.Control {
	if c.Name != "" || c.Traits == nil {
		return &c
	}
	var names []string
	for other := range now.Controls() {
		if other.Role != c.Role || other.Traits == nil {
			continue
		}
		differs := func(name string) bool { return other.Traits.Attributes[name] != c.Traits.Attributes[name] }
		sameRow := len(c.Traits.Row) == 0 || slices.Contains(other.Traits.Row, c.Traits.Row[0]) || other.Name == c.Traits.Row[0]
		if sameRow && !slices.ContainsFunc([]string{"id", "name", "class", "data-testid"}, differs) && !slices.Contains(names, other.Name) {
			names = append(names, other.Name)
		}
	}
	if len(names) == 1 {
		c.Name = names[0]
	}
	return &c
}
