// Package wait lets time pass for as long as a context lasts.
package wait

import (
	"context"
	"time"
)

// For reports whether the time passed before the context ended.
func For(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// Until looks at once, and then every 100 ms until a look is done or fails, or the context ends. It is for what
// sends no word of a change, such as another process's write to SQLite.
func Until(ctx context.Context, look func() (done bool, err error)) error {
	for {
		if done, err := look(); done || err != nil {
			return err
		}
		if !For(ctx, 100*time.Millisecond) {
			return context.Cause(ctx)
		}
	}
}
