package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/tool/tasks"
)

// printable keeps a page's text from steering the terminal.
func printable(text string) string { return snapshot.Inline(text, 1000) }

func styledStatus(style terminal.Style, status flow.Status) string {
	if status == flow.Done {
		return style.Good(string(status))
	}
	return style.Bad(string(status))
}

func printReply(w io.Writer, reply tasks.Reply) {
	style := terminal.StyleFor(w)
	actions := "actions"
	if reply.Metrics.Actions == 1 {
		actions = "action"
	}
	fmt.Fprintf(w, "%s after %d %s in %d ms\n", styledStatus(style, reply.Status), reply.Metrics.Actions, actions, reply.Metrics.DurationMs)
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "  %s %s\n", style.Faint(fmt.Sprintf("%-8s", name)), printable(value))
		}
	}
	field("reason", reply.Reason)
	if reply.Step > 0 {
		field("step", fmt.Sprintf("%d: %s", reply.Step, reply.Action))
	}
	field("expected", reply.Expected)
	field("seen", reply.Seen)
	if reply.Wrote {
		field("wrote", "the run may have changed something; check the site before you run it again")
	}
	for _, healed := range reply.Healed {
		field("healed", healed)
	}
	for _, note := range slices.Concat(reply.Notes, reply.Result.Gaps) {
		field("note", note)
	}
	field("page", reply.Result.URL)
	for _, name := range slices.Sorted(maps.Keys(reply.Result.Data)) {
		field(name, string(reply.Result.Data[name]))
	}
	if links := len(reply.Result.Links); links > 0 {
		field("links", fmt.Sprint(links, ", listed by --json"))
	}
	if reply.Run != 0 {
		field("report", fmt.Sprint("pilothouse report ", reply.Run))
	}
	printContent(w, reply.Result.Content)
}

func printContent(w io.Writer, content extract.Content) {
	if content.Article != nil && content.Article.Body != "" {
		fmt.Fprintf(w, "\n%s\n", terminal.Printable(snapshot.Plain(content.Article.Body)))
	} else if content.Text != nil {
		fmt.Fprintf(w, "\n%s\n", terminal.Printable(snapshot.Plain(*content.Text)))
	}
	if content.Tables != nil && len(content.Tables) == 0 {
		fmt.Fprintln(w, "\nThe page has no table of data.")
	}
	for _, table := range content.Tables {
		fmt.Fprintln(w)
		if table.Caption != "" {
			fmt.Fprintln(w, printable(table.Caption))
		}
		aligned := newTable(w)
		printCells(aligned, table.Headers)
		for _, row := range table.Rows {
			printCells(aligned, row.Cells)
		}
		_ = aligned.Flush() // As for every other line, there is nowhere to report it.
		if table.Incomplete != "" {
			fmt.Fprintln(w, "Incomplete:", printable(table.Incomplete))
		}
	}
}

func printCells(w io.Writer, cells []string) {
	shown := make([]string, len(cells))
	for i, cell := range cells {
		shown[i] = printable(cell)
	}
	fmt.Fprintln(w, strings.Join(shown, "\t"))
}
