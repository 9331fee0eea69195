package state

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Hash identifies what the page shows. Refs, the tab and the load do not count, so the same page has the same
// hash in any process.
func (p Page) Hash() string {
	content := fmt.Appendf(nil, "%q %q", p.URL, p.Title)
	if p.Dialog != nil {
		content = fmt.Appendf(content, " %q", *p.Dialog)
	}
	for _, line := range p.Lines {
		content = fmt.Appendf(content, "\n%q %d %q %d", line.Kind, line.Level, line.Note, line.Depth)
		for _, part := range line.Parts {
			content = fmt.Appendf(content, " %t %q", part.Cell, part.Text)
			if c := part.Control; c != nil {
				content = fmt.Appendf(content, "<%q %q %q %q %q %q>", c.Role, c.Name, c.Value, c.Href, c.States, c.Options)
			}
		}
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:12])
}
