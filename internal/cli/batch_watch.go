package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/batch"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

const interruption = "it was interrupted"

// see sees a submitted batch through, until it ends, pauses or is interrupted.
func (o *batchOptions) see(cmd *cobra.Command, a *app.App, b queue.Batch) error {
	ctx, lasting := cmd.Context(), context.WithoutCancel(cmd.Context())
	first, err := b.Progress(lasting)
	if err != nil {
		return err
	}
	meter := newMeter(cmd.ErrOrStderr(), first)
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stopped := make(chan error, 1)
	if o.database == "" && !first.Resting {
		go func() {
			crew := &batch.Crew{App: a}
			err := crew.Work(working, b.Queue, queue.WorkerOptions{Concurrency: o.concurrency, Only: &b})
			stop(err)
			stopped <- err
		}()
	} else {
		meter.shared = true
		close(stopped)
	}
	last, _ := b.Wait(working, meter.show) // It fails only with its context.
	if ctx.Err() != nil {
		last.Paused = interruption
		if err := o.interrupt(lasting, b, meter); err != nil {
			return err
		}
	}
	stop(nil)
	err = <-stopped
	if meter.clear(); err != nil {
		return err
	}
	s := summary{rows: map[flow.Status]int{}, earlier: first.Rows[flow.Done], paused: last.Paused, took: time.Since(meter.started), inputs: o.results.Inputs}
	if err := writeOut(cmd, o.out, func(out io.Writer) error { return o.results.Write(lasting, out, b, s.add) }); err != nil {
		meter.say(fmt.Sprintf("The results could not be written, and the same command will try again: %v", err))
		return errReported
	}
	if s.print(cmd.ErrOrStderr(), o.out); s.rows[flow.Done] < s.total {
		return errReported
	}
	return nil
}

// interrupt stops the workers of a shared batch. The process's own stops with its context.
func (o *batchOptions) interrupt(ctx context.Context, b queue.Batch, meter *meter) (err error) {
	if o.database != "" {
		if err := b.Pause(ctx, interruption); err != nil {
			meter.say("The workers could not be told to stop: " + err.Error())
			return err
		}
	}
	if meter.say("Letting the running rows finish. Press Ctrl-C again to leave at once."); o.database != "" {
		_, err = b.Wait(ctx, meter.show)
	}
	return err
}

// meter shows a bar on a terminal, and a line now and then in a log.
type meter struct {
	out     io.Writer
	live    bool
	started time.Time
	// left is how many rows there were to do at the start.
	left int
	// shared is set when others do the work.
	shared bool
	shown  time.Time
	// note is the latest thing said about the workers or the database.
	note string
}

func newMeter(out io.Writer, first queue.Progress) *meter {
	return &meter{out: out, live: terminal.Is(out), started: time.Now(), shown: time.Now(), left: first.Left()}
}

func (m *meter) show(p queue.Progress, err error) {
	note := ""
	if err != nil {
		note = "Waiting for the database."
	} else if m.shared && p.Workers == 0 && !p.Resting {
		note = "Waiting for a worker. Start one with `pilothouse worker` and the same --database."
	}
	if note != m.note && note != "" {
		m.say(note)
	}
	if m.note = note; err != nil {
		return
	}
	if m.live {
		fmt.Fprint(m.out, "\r", m.line(p, time.Since(m.started)), "\x1b[K")
	} else if time.Since(m.shown) > 10*time.Second {
		m.shown = time.Now()
		fmt.Fprintln(m.out, m.line(p, time.Since(m.started)))
	}
}

func (m *meter) line(p queue.Progress, elapsed time.Duration) string {
	const width = 16
	total := 0
	for _, n := range p.Rows {
		total += n
	}
	ended := total - p.Left()
	filled := ended * width / max(total, 1)
	line := fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("=", filled), strings.Repeat(" ", width-filled), ended, total)
	if undone := ended - p.Rows[flow.Done]; undone > 0 {
		line += fmt.Sprintf(", %d not done", undone)
	}
	if since := m.left - p.Left(); since > 0 {
		each := elapsed / time.Duration(since)
		line += fmt.Sprintf(", %.0f rows/min, %v left", 1/each.Minutes(), (each * time.Duration(p.Left())).Round(time.Second))
	}
	return line
}

func (m *meter) clear() {
	if m.live {
		fmt.Fprint(m.out, "\r\x1b[K")
	}
}

func (m *meter) say(line string) {
	m.clear()
	fmt.Fprintln(m.out, line)
}

// summary is the end of a batch in a few lines.
type summary struct {
	rows           map[flow.Status]int
	total, earlier int
	paused         string
	took           time.Duration
	inputs         []string
	// unknown and stopped hold the first few of such rows, and wrote counts those of both that may have written.
	unknown, stopped []queue.Result
	wrote            int
}

func (s *summary) add(r queue.Result) {
	s.rows[r.Status]++
	s.total++
	switch {
	case r.Status == flow.Done, r.Status == queue.Pending:
		return
	case r.Status == queue.Unknown && len(s.unknown) < 20:
		s.unknown = append(s.unknown, r)
	case r.Status != queue.Unknown && len(s.stopped) < 5:
		s.stopped = append(s.stopped, r)
	}
	if r.Wrote {
		s.wrote++
	}
}

func countRows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprint(n, " rows")
}

func (s *summary) print(w io.Writer, out string) {
	style := terminal.StyleFor(w)
	for _, r := range slices.Concat(s.stopped, s.unknown) {
		var values []string
		for _, name := range s.inputs[:min(len(s.inputs), 3)] {
			values = append(values, fmt.Sprintf("%.30q", r.Input[name]))
		}
		fmt.Fprintf(w, "line %d (%s) %s: %s\n", r.Line, strings.Join(values, ", "), styledStatus(style, r.Status), printable(r.Reason))
	}
	var counts []string
	for _, status := range slices.Sorted(maps.Keys(s.rows)) {
		counts = append(counts, fmt.Sprint(s.rows[status], " ", styledStatus(style, status)))
	}
	fmt.Fprintf(w, "%s: %s, in %v.", countRows(s.total), strings.Join(counts, ", "), s.took.Round(100*time.Millisecond))
	if out != "-" {
		fmt.Fprintf(w, " The results are in %s.", out)
	}
	fmt.Fprintln(w)
	if s.earlier > 0 {
		fmt.Fprintf(w, "An earlier run had done %s, and none was repeated. To do them all anew, give --again.\n", countRows(s.earlier))
	}
	if s.wrote > 0 {
		fmt.Fprintf(w, "%s may have written. Look on the site, and name the lines that did not with --rerun.\n", countRows(s.wrote))
	}
	if s.paused != "" && s.rows[queue.Pending] > 0 {
		fmt.Fprintf(w, "%s %s\n", style.Caution("Paused:"), printable(s.paused))
	}
	if again := s.total - s.rows[flow.Done] - s.wrote; again > 0 {
		fmt.Fprintf(w, "The same command goes on with the %s that wrote nothing.\n", countRows(again))
	}
}
