package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/pilothouse-dev/pilothouse/internal/extract/table"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

// tableMark is what web/query/json.ts makes of a table element: its place among the page's tables, and their number.
var tableMark = lazy.Regexp(`\{"pilothouseTable":(\[\d+,\d+\])\}`)

// withRows puts in place of each table in a query's value its rows or, when those are not all, the table with the reason.
func (d *document) withRows(ctx context.Context, value json.RawMessage) (json.RawMessage, error) {
	var failure error
	value = tableMark().ReplaceAllFunc(value, func(mark []byte) []byte {
		node, err := callReader[*state.Node](ctx, d, "captureTable", json.RawMessage(tableMark().FindSubmatch(mark)[1]))
		if err != nil || node == nil {
			failure = cmp.Or(failure, err, errors.New("the table is hidden, or has just gone"))
			return nil
		}
		found := table.Of(node)
		rows, _ := json.Marshal(found.Rows) // Texts always encode.
		if found.Incomplete != "" {
			rows, _ = json.Marshal(found)
		}
		return rows
	})
	if failure != nil {
		return nil, failure
	}
	return value, nil
}
