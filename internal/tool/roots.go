package tool

import "context"

type rootsKey struct{}

// WithRoots gives a call the folders that its client works in.
func WithRoots(ctx context.Context, folders []string) context.Context {
	return context.WithValue(ctx, rootsKey{}, folders)
}

// Roots returns the folders that the client works in, for a tool that has NeedsRoots.
func Roots(ctx context.Context) []string {
	folders, _ := ctx.Value(rootsKey{}).([]string)
	return folders
}
