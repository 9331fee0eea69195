package adapter

import (
	"context"

	"github.com/pilothouse-dev/pilothouse/state"
)

// Reader is an Adapter from which articles, tables and links can be extracted.
type Reader interface {
	// Read captures the current tab as it is rendered. When the tab shows a PDF, or the latest action downloaded
	// one, it captures that.
	Read(ctx context.Context) (state.Document, error)
}
