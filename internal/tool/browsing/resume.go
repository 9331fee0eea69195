package browsing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const defaultResumeSeconds, maxResumeSeconds = 300, 3600

type resumeArgs struct {
	TimeoutSeconds float64 `json:"timeout_s,omitempty"`
}

func (a *Agent) resumeTools() []tool.Definition {
	return []tool.Definition{tool.New("browser_resume", tool.Reads, "After NEEDS A PERSON: tell the user, then wait here (300 s) until the page moves on.", a.resume)}
}

func (a *Agent) resume(ctx context.Context, args resumeArgs) (tool.Reply, error) {
	if args.TimeoutSeconds < 0 || args.TimeoutSeconds > maxResumeSeconds {
		return tool.Reply{}, fmt.Errorf(`argument "timeout_s" must be from 1 to %d`, maxResumeSeconds)
	}
	seconds := cmp.Or(args.TimeoutSeconds, defaultResumeSeconds)
	movedOn, notice, err := a.People.Resume(ctx, a.Runner, time.Duration(seconds*float64(time.Second)))
	if err != nil {
		return tool.Reply{}, err
	}
	page, err := a.Runner.Observe(ctx, onScreen)
	switch {
	case err != nil:
		return tool.Reply{}, err
	case movedOn && notice == nil:
		return tool.Reply{Text: a.History.Screen([]string{"This page needs no person now."}, page)}, nil
	case movedOn:
		return tool.Reply{Text: a.History.Screen(snapshot.Evidence(action.Outcome{Notice: notice}), page)}, nil
	case notice.Kind == action.NeedsPerson:
		err = fmt.Errorf("the page has not moved on after %v s", seconds)
	default:
		err = errors.New("waiting would not help")
	}
	return a.reply(nil, action.Outcome{Notice: notice}, err)
}
