// Reference writes the page on tools, from their definitions, to the file that its argument names.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const introduction = `# Tools

This page is generated from the definitions that agents get. [Using the browser](browser.md) explains the replies.
` + "`pilothouse serve --tools browser,tasks,feedback`" + ` picks among the groups. A required argument is in bold.
`

var effects = map[tool.Effect]string{tool.Reads: "Read-only.", tool.Destroys: "May be destructive."}

func main() {
	a, err := app.New(config.Defaults("."))
	if err != nil {
		log.Fatal(err)
	}
	page := []byte(introduction)
	for _, group := range app.Groups {
		tools, err := a.NewClient().Tools(group)
		if err != nil {
			log.Fatal(err)
		}
		page = fmt.Appendf(page, "\n## %s\n\n| Tool | Does | Arguments |\n|---|---|---|\n", group)
		for _, t := range tools {
			page = fmt.Appendf(page, "| `%s` | %s | %s |\n", t.Name, cell(t.Description+" "+effects[t.Effect]), arguments(t.Schema, "<br>"))
		}
	}
	if err := os.WriteFile(os.Args[1], page, 0o644); err != nil {
		log.Fatal(err)
	}
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "<", "&lt;", "\n", " ").Replace(strings.TrimSpace(text))
}

func arguments(schema *jsonschema.Schema, separator string) string {
	var all []string
	for _, name := range schema.PropertyOrder {
		property, text := schema.Properties[name], "`"+name+"`"
		if slices.Contains(schema.Required, name) {
			text = "**" + text + "**"
		}
		text += " " + typeOf(property)
		if property.Description != "" {
			text += ": " + cell(property.Description)
		}
		all = append(all, text)
	}
	return strings.Join(all, separator)
}

func typeOf(schema *jsonschema.Schema) string {
	switch {
	case len(schema.Enum) > 0:
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(schema.Enum), "[]"), " ", " / ")
	case schema.Items != nil:
		return "list of " + typeOf(schema.Items)
	case len(schema.Properties) > 0:
		return "{" + arguments(schema, ", ") + "}"
	}
	return schema.Type
}
