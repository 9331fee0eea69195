package batch

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
)

var errOvertaken = errors.New("another row has signed in meanwhile")

// signIn is the one that the rows of a flow share. Whichever row first meets the sign-in page signs in, while the
// others wait, and then start over with a copy of what it got.
type signIn struct {
	// turn is held by the row that is signing in.
	turn chan struct{}
	// latest is replaced at the end of each turn, and is nil until the profile has been read.
	latest atomic.Pointer[browser.Storage]
}

// signInFor goes by flow and not by site, since two flows may sign in with different secrets.
func (c *Crew) signInFor(plan queue.Plan) *signIn {
	f := plan.Task.Definition
	var typed []string
	for _, s := range f.Steps {
		if s.SignIn {
			typed = append(typed, s.Text)
		}
	}
	key := fmt.Sprintf("%s %q %t %q", f.Origin, f.Name, plan.ShareStorage, typed)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.signIns == nil {
		c.signIns = map[string]*signIn{}
	}
	if c.signIns[key] == nil {
		c.signIns[key] = &signIn{turn: make(chan struct{}, 1)}
	}
	return c.signIns[key]
}

// current returns what a row starts with. At first that is what the user's own profile holds, if there is one.
func (c *Crew) current(ctx context.Context, in *signIn, plan queue.Plan) (*browser.Storage, error) {
	in.turn <- struct{}{}
	defer func() { <-in.turn }()
	if latest := in.latest.Load(); latest != nil {
		return latest, nil
	}
	var first browser.Storage
	if settings := c.App.Settings; (settings.Profile != "" || settings.Attach != "") && !plan.ShareStorage && c.NewAdapter == nil {
		var err error
		if first, err = c.App.Browser.ProfileStorage(ctx, plan.Task.Definition.Origin); err != nil {
			return nil, err
		}
	}
	in.latest.Store(&first)
	return &first, nil
}

// begin waits for the turn of a row that started with the given storage.
func (in *signIn) begin(ctx context.Context, startedWith *browser.Storage) error {
	select {
	case in.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if in.latest.Load() != startedWith {
		<-in.turn
		return errOvertaken
	}
	return nil
}

// end ends the turn. Even after a failure the waiting rows start over, so that they do not all try a wrong password.
func (in *signIn) end(got browser.Storage) {
	in.latest.Store(&got)
	<-in.turn
}
