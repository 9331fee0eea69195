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
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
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
	// status is the HTTP status of the current document.
	status int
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

// viewport is the person's, since layout depends on it. The replay has no scroll bars, so theirs is left out.
func (r *replay) viewport() notes.Size {
	size := r.trace.Viewport
	size.Width -= min(max(r.trace.Scrollbar, 0), 30)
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
	cdp.Send(tab, emulation.SetScrollbarsHidden, emulation.SetScrollbarsHiddenParams{Hidden: true})
	cdp.Send(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	// A cached script would hide the edit.
	cdp.Send(tab, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true})
	cdp.Send(tab, runtime.AddBinding, runtime.AddBindingParams{Name: faultBinding})
	if _, err := cdp.Call(ctx, tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: toolbar.Replay}); err != nil {
		return err
	}
	return r.visit(ctx, r.trace.Trail.URL)
}

func (r *replay) visit(ctx context.Context, address string) error {
	// The note may be about a sign-in page itself, so nobody is called to the window for one.
	ctx = ask.With(ctx, nil)
	err := r.do(ctx, action.Action{Kind: action.Navigate, URL: address})
	if err != nil || len(r.latest.Pending) == 0 {
		return err
	}
	// A dev server may still be compiling, and a click before the scripts have run would pass for a fix.
	return r.do(ctx, action.Action{Kind: action.Wait, Seconds: 3})
}

func (r *replay) do(ctx context.Context, a action.Action) error {
	done, err := r.runner.Do(ctx, a, state.View{Scope: state.Screen})
	if err != nil {
		return err
	}
	if r.latest = done.Outcome; r.latest.Navigation != nil && r.latest.Navigation.Status != 0 {
		r.status = r.latest.Navigation.Status
	}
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
	return wait.Until(ctx, func() (bool, error) { return holds() || time.Now().After(deadline), nil })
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
	switch {
	case err != nil:
		return err
	// A fix may well let the last step lead on to another page.
	case !samePage(at, r.trace.URL) && (r.trace.Fault == nil || len(steps) == 0):
		return fmt.Errorf("the replay ended on %s, not on %s%s", at, r.trace.URL, r.wall())
	// A note may be about the page for an unknown address.
	case r.status >= 500 || (r.status >= 400 && r.trace.Fault != nil):
		return fmt.Errorf("the page answered %d", r.status)
	}
	return nil
}

// wall says what to do when the app has sent the replay elsewhere.
func (r *replay) wall() string {
	if r.latest.Notice == nil && (r.report.StepsReplayed > 0 || samePage(r.latest.Page.URL, r.trace.Trail.URL)) {
		return ""
	}
	return ". If the app wants a sign-in, sign in with the browser tools, leave the browser open, and verify again"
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
