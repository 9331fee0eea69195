package person

import (
	"context"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/wait"
	"github.com/pilothouse-dev/pilothouse/state"
)

const (
	lookEvery   = 200 * time.Millisecond
	reportEvery = 5 * time.Second
)

// Observer reads the current tab: an adapter or a Runner.
type Observer interface {
	Observe(ctx context.Context, view state.View) (state.Page, error)
}

// finding is a page and its wall.
type finding struct {
	page state.Page
	wall wall
	// secrets are the placeholders with which the agent may pass the wall by itself.
	secrets []string
}

func (p Policy) look(ctx context.Context, browser Observer) (finding, error) {
	page, err := browser.Observe(ctx, state.View{Scope: state.Screen})
	if err != nil {
		return finding{}, err
	}
	return p.examine(ctx, browser, page, state.View{})
}

// examine looks closer at a page that may be a wall, unless the view that it was observed with shows as much.
func (p Policy) examine(ctx context.Context, browser Observer, page state.Page, view state.View) (_ finding, err error) {
	const linesOfThreeScreens = 100
	if !mayBeWall(page) {
		return finding{page: page}, nil
	}
	if view.Scope != state.Whole || !view.Traits || len(page.Lines) > linesOfThreeScreens {
		if page, err = browser.Observe(ctx, state.View{Scope: state.Around, Traits: true}); err != nil {
			return finding{}, err
		}
	}
	f := finding{page: page}
	var field *state.Control
	if f.wall, field = classify(page); field == nil || p.Secrets == nil {
		return f, nil
	}
	// The field may lie in a frame of another site, where its form posts to.
	for _, address := range []string{page.URL, formAddress(field)} {
		values, codes := p.Secrets(address)
		if f.secrets = values; f.wall == code {
			f.secrets = codes
		}
		if len(f.secrets) > 0 {
			break
		}
	}
	return f, nil
}

// Notice returns the notice for an observation of the current tab, or nil.
func (p Policy) Notice(ctx context.Context, browser Observer, page state.Page) *action.Notice {
	f, _ := p.examine(ctx, browser, page, state.View{}) // A page that cannot be read again is not known to be a wall.
	return p.notice(f)
}

func formAddress(field *state.Control) string {
	form := field.KnownTraits().Form
	return form[strings.IndexByte(form, ' ')+1:]
}

// watch looks at the page until it has moved on or the context ends, and returns what it saw last. A page between
// two others is often blank or half drawn, so only one that is the same twice counts.
func (p Policy) watch(ctx context.Context, browser Observer, last finding, movedOn func(finding) bool) finding {
	var previous finding
	reported := time.Now()
	for wait.For(ctx, lookEvery) {
		if time.Since(reported) >= reportEvery {
			ask.Progress(ctx, "waiting for the page to move on")
			reported = time.Now()
		}
		now, err := p.look(ctx, browser)
		drawn := err == nil && (len(now.page.Lines) > 0 || now.page.Dialog != nil)
		steady := now.wall == previous.wall && now.page.Document == previous.page.Document && now.page.URL == previous.page.URL
		if previous = now; !drawn {
			previous = finding{}
		} else if !movedOn(now) {
			last = now
		} else if steady {
			return now
		}
	}
	return last
}

// Resume waits until the page has moved on from the wall that it shows. The notice is that of the next wall, or of
// the same one when the limit passed first.
func (p Policy) Resume(ctx context.Context, browser Observer, limit time.Duration) (movedOn bool, notice *action.Notice, err error) {
	start, err := p.look(ctx, browser)
	if err != nil || start.wall == "" || start.wall == interlude {
		return err == nil, nil, err
	}
	start.secrets = nil
	if notice := p.notice(start); notice.Kind != action.NeedsPerson {
		return false, notice, nil
	}
	ask.Progress(ctx, "waiting for the user to "+start.wall.task())
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	now := p.watch(limited, browser, start, func(now finding) bool { return now.wall != start.wall })
	return now.wall != start.wall, p.notice(now), ctx.Err()
}
