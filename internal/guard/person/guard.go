package person

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	// checkPatience is how long a check may take to clear by itself.
	checkPatience = 12 * time.Second
	// afterDone is how long a page may take to move on once the user has said that they are done.
	afterDone = 3 * time.Second
)

// Policy is what the guard knows of its surroundings.
type Policy struct {
	// Window is nil for a browser that has none.
	Window    adapter.Window
	StopHosts hosts.List
	// Secrets returns the placeholders of the values and the one-time codes that may be typed at an address.
	Secrets func(address string) (values, codes []string)
}

// Guard returns one Runner's guard, which classifies the page after every action.
func (p Policy) Guard() step.Guard {
	g := &guard{Policy: p}
	return g.run
}

type guard struct {
	Policy
	// last is the wall that the previous step ended at.
	last finding
	// asked is the site on whose walls the user has been asked already, and lingering the check that did not clear.
	asked, lingering string
}

func (g *guard) run(ctx context.Context, browser adapter.Adapter, s *step.Step, next step.Perform) error {
	if err := g.refuseToPass(ctx, browser, s); err != nil {
		return err
	}
	if err := next(ctx, s); err != nil {
		// The browser gives up on a 401 that wants HTTP authentication, and on a refusal with no body.
		if s.Outcome.Notice == nil && ctx.Err() == nil {
			s.Outcome.Notice = g.Notice(ctx, browser, s.Outcome.Page)
		}
		return err
	}
	f, err := g.examine(ctx, browser, s.Outcome.Page, s.View)
	if err == nil && f.wall.mayClear() && !g.mustStop(f.page.URL) && g.lingering != f.page.Document+f.page.URL {
		f, err = g.waitOut(ctx, browser, s, f)
	}
	if notice := g.notice(f); err == nil && notice != nil && notice.Kind == action.NeedsPerson {
		f, err = g.handOver(ctx, browser, s, f)
	}
	isNew := f.wall != g.last.wall || f.page.Document != g.last.page.Document
	if g.last = f; f.wall == "" {
		g.asked = ""
	}
	if s.Outcome.Notice == nil {
		s.Outcome.Notice = g.notice(f)
	}
	if len(f.secrets) > 0 && isNew {
		s.Outcome.Notes = append(s.Outcome.Notes, fmt.Sprintf("Secrets for this %s: %s", f.wall, strings.Join(f.secrets, ", ")))
	}
	// The action itself has happened, so a page that could not be read again is no reason to call it failed.
	if err != nil && ctx.Err() != nil {
		return err
	}
	return nil
}

// refuseToPass keeps the agent's hands off a bot check.
func (g *guard) refuseToPass(ctx context.Context, browser adapter.Adapter, s *step.Step) error {
	if !slices.Contains([]action.Kind{action.Click, action.Type, action.Press, action.Select, action.Drag}, s.Action.Kind) {
		return nil
	}
	const handsOff = "this is part of a check for humans, which only the user may answer. Tell them, then call browser_resume."
	c := s.Target.Control
	if isWidget(c, s.Target) {
		return action.Refuse(action.NotAllowed, handsOff)
	}
	if !g.last.wall.isBotCheck() {
		return nil
	}
	f, err := g.look(ctx, browser)
	if err != nil || !f.wall.isBotCheck() {
		return err
	}
	if notice := g.notice(f); notice.Kind == action.Stop {
		return action.Refuse(action.NotAllowed, "%s", notice.Text)
	}
	// The rest of a form that has a check in it may still be filled in, and a link may be followed away.
	scene := sceneOf(f.page)
	fields := len(scene.fields) + len(scene.passwords)
	if f.wall != blocked && (c == nil || c.Href == "") && (fields == 0 || fields == 1 && scene.tells("human")) {
		return action.Refuse(action.NotAllowed, handsOff)
	}
	return nil
}

func isWidget(c *state.Control, t action.Target) bool {
	if address, _, _ := strings.Cut(t.FrameURL, "?"); t.FrameURL != t.PageURL && said("captcha").In(phrase.Split(address)) {
		return true
	}
	if c == nil || c.Href != "" {
		return false
	}
	return said("human").Starts(phrase.Split(c.Name)) || c.Role == "input" && isCaptchaField(c)
}

func (g *guard) waitOut(ctx context.Context, browser adapter.Adapter, s *step.Step, f finding) (finding, error) {
	limited, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	f = g.watch(limited, browser, f, func(now finding) bool { return !now.wall.mayClear() })
	if f.wall.mayClear() {
		g.lingering = f.page.Document + f.page.URL
	}
	return f, refresh(ctx, browser, s)
}

// handOver asks the user to pass the wall, and returns when they have or say so.
func (g *guard) handOver(ctx context.Context, browser adapter.Adapter, s *step.Step, f finding) (finding, error) {
	site := hosts.Label(f.page.URL)
	if ask.From(ctx) == nil || !g.canBePassed(f.wall) || g.asked == site {
		return f, nil
	}
	g.asked = site
	message := fmt.Sprintf("%s needs you to %s", site, f.wall.task())
	if f.wall != approval {
		message += " in the browser's window"
		_ = g.Window.Raise(ctx) // The question says where to look in any case.
	}
	open, withdraw := context.WithCancel(ctx)
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		defer withdraw()
		if done, _ := ask.User(open, ask.Question{Kind: ask.Person, URL: f.page.URL, Label: "Done", Message: message + ". The agent goes on when that is done."}); done {
			wait.For(open, afterDone)
		}
	}()
	wall := f.wall
	f = g.watch(open, browser, f, func(now finding) bool {
		notice := g.notice(now)
		return notice == nil || notice.Kind != action.NeedsPerson
	})
	withdraw()
	<-answered
	if g.notice(f) == nil {
		s.Outcome.Notes = append(s.Outcome.Notes, fmt.Sprintf("The user took over for the %s, and is done.", wall))
	}
	return f, refresh(ctx, browser, s)
}

// refresh brings the outcome up to date with a page that moved on after the action.
func refresh(ctx context.Context, browser adapter.Adapter, s *step.Step) error {
	page, err := browser.Observe(ctx, s.View)
	if err != nil {
		return err
	}
	o := &s.Outcome
	if page.URL != o.Page.URL || page.Document != o.Page.Document {
		o.Navigation = &action.Navigation{URL: page.URL, Status: page.Status}
		// The check's own 403 or 503 is over.
		o.Requests = slices.DeleteFunc(slices.Clone(o.Requests), func(r action.Request) bool { return !r.Writes() && r.URL == o.Page.URL })
	}
	o.Changed = o.Changed || page.Hash() != o.Page.Hash()
	o.Page = page
	return nil
}
