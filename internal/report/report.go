// Package report writes the record of a run as one HTML page that needs no other file and runs no script.
package report

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

//go:embed report.html
var source string

// Write writes the page.
func Write(w io.Writer, run flow.Run) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"jpeg": func(picture []byte) template.URL {
			return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(picture))
		},
		"percent": func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"verdict": verdict,
	}).Parse(source)
	if err != nil {
		return err
	}
	return page.Execute(w, run)
}

func verdict(t flow.Transition) string {
	switch {
	case t.Energy >= flow.MaxEnergy:
		return "stopped"
	case t.Skipped:
		return "skipped"
	case t.Healed != "":
		return "healed"
	}
	return "validated"
}
