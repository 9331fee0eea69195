package ask

import (
	"context"
	"sync"
	"time"
)

// WithTimeout is like context.WithTimeout, but its clock stands still while a question is open. When time runs
// out, context.Cause is context.DeadlineExceeded.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	asker := From(ctx)
	if asker == nil {
		return context.WithTimeout(ctx, limit)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var oneQuestion sync.Mutex
	deadline := time.Now().Add(limit)
	timer := time.AfterFunc(limit, func() { cancel(context.DeadlineExceeded) })
	pausing := func(ctx context.Context, q Question) (bool, error) {
		oneQuestion.Lock()
		defer oneQuestion.Unlock()
		if left := time.Until(deadline); timer.Stop() {
			defer func() {
				deadline = time.Now().Add(left)
				timer.Reset(left)
			}()
		}
		return asker(ctx, q)
	}
	return With(ctx, pausing), func() {
		timer.Stop()
		cancel(nil)
	}
}
