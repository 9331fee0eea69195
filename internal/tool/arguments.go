package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// decode fills args, or says which argument is wrong in words that an agent can act on.
func decode(arguments json.RawMessage, schema *jsonschema.Schema, args any) error {
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	var given map[string]any
	if err := json.Unmarshal(arguments, &given); err != nil {
		return errors.New("the arguments must be a JSON object")
	}
	if err := checkObject(given, schema, ""); err != nil {
		return err
	}
	err := json.Unmarshal(arguments, args)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("argument %q cannot hold this %s", mismatch.Field, mismatch.Value)
	}
	if checked, ok := args.(interface{ Check() error }); ok && err == nil {
		return checked.Check()
	}
	return err
}

func checkObject(given map[string]any, schema *jsonschema.Schema, prefix string) error {
	if schema.Properties == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property := schema.Properties[name]
		if property == nil {
			return fmt.Errorf("there is no argument %q; the arguments are [%s]", prefix+name, strings.Join(schema.PropertyOrder, ", "))
		}
		if given[name] == nil {
			continue // Some models send null for an argument that they leave out.
		}
		if err := checkValue(given[name], property, prefix+name); err != nil {
			return err
		}
	}
	for _, name := range schema.Required {
		if given[name] == nil {
			return fmt.Errorf("argument %q is missing", prefix+name)
		}
	}
	return nil
}

func checkValue(value any, schema *jsonschema.Schema, name string) error {
	if got := typeOf(value); schema.Type != "" && got != schema.Type && (got != "integer" || schema.Type != "number") {
		return fmt.Errorf("argument %q must be of type %s, not %s", name, schema.Type, got)
	}
	if len(schema.Enum) > 0 && !slices.Contains(schema.Enum, value) {
		return fmt.Errorf("argument %q must be one of %q, not %q", name, schema.Enum, value)
	}
	switch value := value.(type) {
	case map[string]any:
		return checkObject(value, schema, name+".")
	case []any:
		for i := 0; schema.Items != nil && i < len(value); i++ {
			if err := checkValue(value[i], schema.Items, fmt.Sprintf("%s[%d]", name, i)); err != nil {
				return err
			}
		}
	}
	return nil
}

func typeOf(value any) string {
	switch value := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}
