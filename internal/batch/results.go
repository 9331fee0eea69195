package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
	"github.com/pilothouse-dev/pilothouse/internal/rows"
)

// Check refuses what must not be submitted.
func Check(s queue.Submission, masker *mask.Masker) error {
	f := s.Plan.Task.Definition
	if err := f.Check(); err != nil {
		return err
	}
	if s.Plan.ShareStorage && f.SignsInByInput() {
		return errors.New("each row of this flow signs in with its own inputs, so the rows cannot share their storage")
	}
	for _, row := range s.Table.Rows {
		if i := slices.IndexFunc(row.Values, masker.Holds); i >= 0 {
			return fmt.Errorf("line %d: %s holds the value of a secret, which must not be stored; have the flow type the secret by its name", row.Line, s.Table.Columns[i])
		}
	}
	return nil
}

// Results says how a batch's results are written.
type Results struct {
	Flow flow.Flow
	// Inputs are in the order of their columns.
	Inputs []string
	Format rows.Format
	Marked bool
}

// columns returns the inputs, the status, the reason and the outputs. A name that is taken gets a prefix.
func (r Results) columns(outputs []string) []string {
	inputs, own := r.Inputs, []string{"status", "reason"}
	named := func(names []string, prefix string, taken []string) []string {
		names = slices.Clone(names)
		for i, name := range names {
			if slices.Contains(taken, name) {
				names[i] = prefix + name
			}
		}
		return names
	}
	return slices.Concat(named(inputs, "input.", own), own, named(outputs, "output.", slices.Concat(own, inputs)))
}

func (r Results) valuesOf(input map[string]string) (values []any) {
	for _, name := range r.Inputs {
		values = append(values, input[name])
	}
	return values
}

// Preview writes a table's rows as the flow would get them.
func (r Results) Preview(out io.Writer, table rows.Table) error {
	w := rows.NewWriter(out, rows.JSONLines, r.Inputs, false)
	for _, row := range table.Rows {
		if err := w.Write(r.valuesOf(queue.WithoutPasswords(r.Flow, table.Named(row)))); err != nil {
			return err
		}
	}
	return w.Close()
}

// Write writes each row, and shows it to see as well.
func (r Results) Write(ctx context.Context, out io.Writer, b queue.Batch, see func(queue.Result)) error {
	outputs := slices.Sorted(maps.Keys(r.Flow.Outputs))
	w := rows.NewWriter(out, r.Format, r.columns(outputs), r.Marked)
	for result, err := range b.Results(ctx) {
		if err != nil {
			return err
		}
		result.Input = queue.WithoutPasswords(r.Flow, result.Input)
		// Its worker has gone, and no other has been by.
		if result.Status == queue.Running && result.Wrote {
			result.Status, result.Reason = queue.Unknown, "it has not ended, and may have written"
		} else if result.Status == queue.Running {
			result.Status = queue.Pending
		}
		values := append(r.valuesOf(result.Input), string(result.Status), result.Reason)
		for _, name := range outputs {
			values = append(values, result.Data[name])
		}
		see(result)
		if err := w.Write(values); err != nil {
			return err
		}
	}
	return w.Close()
}
