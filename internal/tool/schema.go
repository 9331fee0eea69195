package tool

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func schemaFor[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // Args is a type of ours, so this cannot pass a test run.
	}
	flatten(schema, reflect.TypeFor[Args]())
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{} // Some clients reject an object without the key.
	}
	return schema
}

// flatten drops what costs tokens or trips clients (null types, closed objects, bounds), and adds the enums.
func flatten(schema *jsonschema.Schema, t reflect.Type) {
	if len(schema.Types) == 2 {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	schema.AdditionalProperties, schema.Minimum, schema.Maximum = nil, nil, nil
	switch {
	case t.Kind() == reflect.Pointer:
		flatten(schema, t.Elem())
	case t.Kind() == reflect.Slice && schema.Items != nil:
		flatten(schema.Items, t.Elem())
	case t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			property := schema.Properties[name]
			if property == nil {
				continue
			}
			flatten(property, field.Type)
			for value := range strings.FieldsFuncSeq(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }) {
				property.Enum = append(property.Enum, value)
			}
		}
	}
}
