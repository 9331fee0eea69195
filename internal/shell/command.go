package shell

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// Command is a tool as a shell sees it: its required arguments are words, and the others are flags.
type Command struct {
	Name   string
	schema *jsonschema.Schema
	words  []string
	// optionalWord says that the one word may be left out, or given as a flag.
	optionalWord bool
}

// CommandFor derives a tool's command.
func CommandFor(definition tool.Definition) Command {
	c := Command{Name: kebab(strings.TrimPrefix(definition.Name, "browser_")), schema: definition.Schema}
	for _, name := range c.schema.PropertyOrder {
		if slices.Contains(c.schema.Required, name) {
			c.words = append(c.words, name)
		}
	}
	// `wait 2` and `tabs t2` are what people type.
	if all := c.schema.PropertyOrder; c.words == nil && len(all) > 0 && !slices.Contains([]string{"boolean", "array", "object"}, c.schema.Properties[all[0]].Type) {
		c.words, c.optionalWord = all[:1], true
	}
	return c
}

func kebab(name string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(name, "_", "-") {
		if unicode.IsUpper(r) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func isStringList(property *jsonschema.Schema) bool {
	return property.Type == "array" && property.Items != nil && property.Items.Type == "string"
}

// takesRest reports whether the last argument is a list, which takes all the words that remain.
func (c Command) takesRest() bool {
	return len(c.words) > 0 && isStringList(c.schema.Properties[c.words[len(c.words)-1]])
}

// Usage returns the command's name and words, such as "select REF VALUES...".
func (c Command) Usage() string {
	usage := strings.TrimSpace(c.Name + " " + strings.ToUpper(kebab(strings.Join(c.words, " "))))
	if c.optionalWord {
		usage = strings.Replace(usage, " ", " [", 1) + "]"
	} else if c.takesRest() {
		usage += "..."
	}
	return usage
}

// Fit holds words to a line such as "research URL [TOPIC...]", and returns the first that is missing or those that are left over.
func Fit(usage string, words []string) (missing string, extra []string) {
	usage, _, _ = strings.Cut(usage, " --")
	wanted := strings.Fields(usage)[1:]
	switch {
	case len(words) < len(wanted) && !strings.HasPrefix(wanted[len(words)], "["):
		return strings.TrimSuffix(wanted[len(words)], "..."), nil
	case len(words) <= len(wanted) || strings.Contains(usage, "..."):
		return "", nil
	}
	return "", words[len(wanted):]
}

// WordHelp describes the words, one to a line.
func (c Command) WordHelp() (help string) {
	for _, name := range c.words {
		if meaning := describe(c.schema.Properties[name]); meaning != "" && !c.optionalWord {
			help += "\n  " + strings.ToUpper(kebab(name)) + ": " + meaning
		}
	}
	return help
}

// Choices returns the values that the word at a position may take, if they are few.
func (c Command) Choices(position int) []string {
	if position >= len(c.words) {
		return nil
	}
	return choices(c.schema.Properties[c.words[position]])
}

func choices(property *jsonschema.Schema) (values []string) {
	for _, value := range property.Enum {
		values = append(values, fmt.Sprint(value))
	}
	return values
}

func describe(property *jsonschema.Schema) string {
	hint := strings.Join(choices(property), ", ")
	if property.Type == "object" || property.Type == "array" && !isStringList(property) {
		hint = "JSON"
	}
	if text := strings.ReplaceAll(property.Description, "`", ""); text == "" || hint == "" {
		return text + hint
	}
	return property.Description + " (" + hint + ")"
}

// AddFlags adds a flag for each optional argument.
func (c Command) AddFlags(flags *pflag.FlagSet) {
	for _, name := range c.schema.PropertyOrder {
		switch property := c.schema.Properties[name]; {
		case slices.Contains(c.schema.Required, name):
		case property.Type == "boolean":
			flags.Bool(kebab(name), false, describe(property))
		case property.Type == "integer":
			flags.Int(kebab(name), 0, describe(property))
		case property.Type == "number":
			flags.Float64(kebab(name), 0, describe(property))
		case isStringList(property):
			flags.StringArray(kebab(name), nil, describe(property))
		default:
			flags.String(kebab(name), "", describe(property))
		}
	}
}

// Arguments turns a command line that has the words of Usage into the tool's arguments.
func (c Command) Arguments(words []string, flags *pflag.FlagSet) (map[string]any, error) {
	arguments := map[string]any{}
	for _, name := range c.schema.PropertyOrder {
		property, flag := c.schema.Properties[name], flags.Lookup(kebab(name))
		var err error
		switch at := slices.Index(c.words, name); {
		case at >= 0 && at == len(c.words)-1 && c.takesRest():
			arguments[name] = words[at:]
		case at >= 0 && at < len(words):
			arguments[name], err = parse(words[at], property)
		case !flag.Changed:
		case isStringList(property):
			arguments[name] = flag.Value.(pflag.SliceValue).GetSlice()
		default:
			arguments[name], err = parse(flag.Value.String(), property)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kebab(name), err)
		}
	}
	return arguments, nil
}

// parse goes by the schema and never by the text's look, so that 007 or true can be typed into a field.
func parse(text string, property *jsonschema.Schema) (any, error) {
	switch property.Type {
	case "string":
		return text, nil
	case "boolean":
		if value, known := map[string]bool{"true": true, "yes": true, "accept": true, "false": false, "no": false, "dismiss": false}[strings.ToLower(text)]; known {
			return value, nil
		}
		return nil, fmt.Errorf("%.40q is neither yes nor no", text)
	case "number", "integer":
		if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number, nil
		}
		return nil, fmt.Errorf("%.40q is not a number", text)
	}
	var value json.RawMessage
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return nil, fmt.Errorf("it must be JSON: %w", err)
	}
	return value, nil
}
