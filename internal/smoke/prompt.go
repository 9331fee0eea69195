package smoke

import (
	"encoding/json"
	"fmt"

	"github.com/pilothouse-dev/pilothouse/internal/extract/research"
)

const prompt = `This is a check of the pilothouse MCP server in %s.

Call its research_site tool once, with these arguments:

%s

Use no other tool: no shell, no web search, and no reading of files. If research_site is missing or fails, say so and stop.

Then answer with this command, filled in from the reply. Do not run it. Leave out a flag whose value you do not know.

pilothouse smoke record --target=%s \
  --status=<pass if "pass" is true, blocked if you could not call the tool, else fail> \
  --response-bytes=<the reply's size in bytes> \
  --articles=<counts.articles> \
  --selected-links=<metrics.opened> \
  --failures=<counts.failures> \
  --used-shell=<true or false> \
  --read-tool-results=<true if you had to read the reply from a file, else false> \
  --notes='<anything unexpected>'
`

// Prompt returns what to tell a real agent, whose client has the name and title given.
func Prompt(name, title, address, topic string) string {
	arguments, _ := json.Marshal(research.Request{URL: address, Topic: topic, Limit: 3, SmokeMode: true})
	return fmt.Sprintf(prompt, title, arguments, name)
}
