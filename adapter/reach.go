package adapter

import "context"

// Reach is what a query on the current tab could read, seen or not.
type Reach struct {
	// Password is set when a field holds a password, or what was typed as a secret.
	Password bool `json:"password,omitempty"`
	// Texts hold the markup, the fields' values, the addresses, the cookies and the storage.
	Texts []string `json:"texts,omitempty"`
}

// Reacher is an Adapter whose queries can read more than an observation shows.
type Reacher interface {
	// Reach leaves out the Texts unless they are asked for.
	Reach(ctx context.Context, texts bool) (Reach, error)
}
