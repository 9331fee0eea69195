package adapter

import "context"

// Window is an Adapter whose tabs a person can see.
type Window interface {
	// Raise brings the current tab to the front.
	Raise(ctx context.Context) error
}
