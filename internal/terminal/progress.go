package terminal

import (
	"fmt"
	"io"
	"strings"
)

// Bar shows the progress of a download: redrawn in place on a terminal, and as a few lines in a log.
type Bar struct {
	out   io.Writer
	label string
	live  bool
	shown int64
}

// NewBar returns a Bar that has shown nothing yet.
func NewBar(out io.Writer, label string) *Bar {
	return &Bar{out: out, label: label, live: Is(out), shown: -1}
}

// Update takes counts of bytes. A total below 1 is unknown.
func (b *Bar) Update(done, total int64) {
	const width, megabyte = 25, 1e6
	step, text := done/megabyte, fmt.Sprintf("%d MB", done/megabyte)
	if total > 0 {
		step = min(100, done*100/total)
		filled := int(step * width / 100)
		text = fmt.Sprintf("[%s%s] %3d%% of %d MB", strings.Repeat("=", filled), strings.Repeat(" ", width-filled), step, total/megabyte)
	}
	format := "\r%s %s"
	if !b.live {
		step, format = step/25, "%s %s\n"
	}
	if step != b.shown {
		b.shown = step
		fmt.Fprintf(b.out, format, b.label, text)
	}
}

// Close ends the bar's line.
func (b *Bar) Close() {
	if b.live && b.shown >= 0 {
		fmt.Fprintln(b.out)
	}
}
