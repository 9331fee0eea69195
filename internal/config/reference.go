package config

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed reference/page.md
var referencePage string

// Reference returns docs/settings.md.
func Reference() string {
	var rows []string
	for _, d := range definitions() {
		flag, key := "`--"+d.flag()+"`", ""
		if d.confidential {
			flag = ""
		}
		if d.shared {
			key = "`" + d.key() + "`"
		} else if d.narrow != nil {
			key = "`" + d.key() + "` (narrows)"
		}
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s | %s |", d.variable(), flag, key, d.fallback, d.meaning))
	}
	return strings.Replace(referencePage, "{{rows}}", strings.Join(rows, "\n"), 1)
}
