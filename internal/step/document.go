package step

import (
	"context"
	"errors"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/state"
)

// Read captures the current tab for extraction.
func (r *Runner) Read(ctx context.Context) (state.Document, error) {
	reader, ok := r.browser.(adapter.Reader)
	if !ok {
		return state.Document{}, errors.New("this adapter has no Read method, so nothing can be extracted from its pages")
	}
	doc, err := reader.Read(ctx)
	doc.URL = mask.Passwords(doc.URL)
	return masked(r, doc, err)
}
