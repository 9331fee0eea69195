package mask

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// Value returns a copy of a plain value with the secrets in all of its strings hidden. Fields of the same name are
// read one after another, so a secret that is split over the parts of a page is found. Refs, ids and strings of a
// named type are the product's own, and stay as they are.
func Value[T any](m *Masker, value T) T {
	if m == nil {
		return value
	}
	c := collector{masker: m, byField: map[string][]*string{}}
	c.detach(reflect.ValueOf(&value).Elem(), "")
	for _, field := range c.byField["Value"] {
		if mark, ok := m.search.Load().tiny[*field]; ok {
			*field = mark
		}
	}
	for _, pieces := range c.byField {
		m.across(pieces)
	}
	return value
}

type collector struct {
	masker  *Masker
	byField map[string][]*string
}

// detach replaces whatever v shares with a copy, and collects its strings.
func (c collector) detach(v reflect.Value, field string) {
	switch v.Kind() {
	case reflect.String:
		if text, ok := reflect.TypeAssert[*string](v.Addr()); ok && *text != "" {
			c.byField[field] = append(c.byField[field], text)
		}
	case reflect.Struct:
		c.detachFields(v)
	case reflect.Slice:
		if raw, ok := reflect.TypeAssert[*json.RawMessage](v.Addr()); ok {
			*raw = c.masker.JSON(*raw)
		} else if v.Len() > 0 {
			v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
			for i := range v.Len() {
				c.detach(v.Index(i), field)
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			target := reflect.New(v.Type().Elem())
			target.Elem().Set(v.Elem())
			c.detach(target.Elem(), field)
			v.Set(target)
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(c.masked(v.Elem()))
		}
	case reflect.Map:
		if !v.IsNil() {
			masked := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, item := range v.Seq2() {
				masked.SetMapIndex(key, c.masked(item))
			}
			v.Set(masked)
		}
	default:
	}
}

func (c collector) detachFields(v reflect.Value) {
	for i := range v.NumField() {
		if !v.Field(i).CanSet() || v.Field(i).IsZero() {
			continue
		}
		switch name := v.Type().Field(i).Name; name {
		case "Ref", "To", "Tab", "ClosedTab", "ID", "Role", "States", "Method", "Kind":
		case "Name": // A control's name stands in the page's text.
			c.detach(v.Field(i), "Text")
		default:
			c.detach(v.Field(i), name)
		}
	}
}

// masked is for values that cannot be changed in place.
func (c collector) masked(v reflect.Value) reflect.Value {
	item := reflect.New(v.Type()).Elem()
	item.Set(v)
	own := collector{masker: c.masker, byField: map[string][]*string{}}
	own.detach(item, "")
	for _, pieces := range own.byField {
		c.masker.across(pieces)
	}
	return item
}

var jsonScalar = lazy.Regexp(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// JSON hides the secrets in the keys, strings and numbers of a JSON text, which stays valid.
func (m *Masker) JSON(raw json.RawMessage) json.RawMessage {
	if m == nil {
		return raw
	}
	places := jsonScalar().FindAllIndex(raw, -1)
	plain, pieces := make([]string, len(places)), make([]*string, len(places))
	for i, at := range places {
		if json.Unmarshal(raw[at[0]:at[1]], &plain[i]) != nil {
			plain[i] = string(raw[at[0]:at[1]])
		}
		pieces[i] = new(plain[i])
	}
	m.across(pieces)
	var out []byte
	done := 0
	for i, at := range places {
		if *pieces[i] != plain[i] {
			quoted, _ := json.Marshal(*pieces[i]) // a string always encodes
			out = append(append(out, raw[done:at[0]]...), quoted...)
			done = at[1]
		}
	}
	return append(out, raw[done:]...)
}

// Message is Text for the product's own words, in which a ref such as "e12" is never taken for a secret.
func (m *Masker) Message(text string) string {
	if m == nil {
		return text
	}
	return replace(text, 0, slices.DeleteFunc(m.find(text), func(h hit) bool {
		number, isRef := strings.CutPrefix(text[h.start:h.end], "e")
		return isRef && len(number) < shortestInWords-1 && strings.Trim(number, "0123456789") == ""
	}))
}

// Error returns an error with a masked text, for which errors.Is and errors.As still work.
func (m *Masker) Error(err error) error {
	if m == nil || err == nil {
		return err
	}
	masked := &maskedError{text: m.Message(err.Error()), causes: []error{err}}
	if masked.text == err.Error() {
		return err
	}
	if refusal, ok := errors.AsType[*action.Refusal](err); ok {
		masked.causes = []error{&action.Refusal{Reason: refusal.Reason, Detail: m.Message(refusal.Detail)}, err}
	}
	return masked
}

type maskedError struct {
	text   string
	causes []error
}

func (e *maskedError) Error() string   { return e.text }
func (e *maskedError) Unwrap() []error { return e.causes }

// Writer masks what is written to w. Each Write must hold whole messages, as those of a logger do.
func (m *Masker) Writer(w io.Writer) io.Writer {
	if m == nil {
		return w
	}
	return writer{m, w}
}

type writer struct {
	masker *Masker
	to     io.Writer
}

func (w writer) Write(message []byte) (int, error) {
	if _, err := io.WriteString(w.to, w.masker.Message(string(message))); err != nil {
		return 0, err
	}
	return len(message), nil
}
