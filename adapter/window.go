package adapter

import "context"

// Window is an Adapter whose tabs a person may be able to see.
type Window interface {
	Visible() bool
	// Raise brings the current tab to the front.
	Raise(ctx context.Context) error
}
