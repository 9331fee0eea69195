package step

import (
	"context"
	"slices"
)

// Watcher sees each step on its way out, when it has been masked. It may add notes to the outcome.
// An observation comes as a step with no action.
type Watcher func(ctx context.Context, s *Step, err error)

// Watched returns a Runner like r, on the same browser, whose steps are also shown to the watcher.
func (r *Runner) Watched(watcher Watcher) *Runner {
	watched := *r
	watched.watchers = append(slices.Clone(r.watchers), watcher)
	return &watched
}

func (r *Runner) show(ctx context.Context, s *Step, err error) {
	for _, watch := range r.watchers {
		watch(ctx, s, err)
	}
}

// Behind returns a Runner like r, on the same browser, with one more guard before all the others.
func (r *Runner) Behind(guard Guard) *Runner {
	guarded := *r
	guarded.guards = append([]Guard{guard}, r.guards...)
	return &guarded
}
