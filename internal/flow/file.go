package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format names the version of the file format that this release writes.
const Format = "pilothouse.flow/v1"

// MaxFileBytes is the size of the largest flow file that is read.
const MaxFileBytes = 4 << 20

// Encode returns the flow as indented JSON. The same flow always gives the same bytes.
func (f Flow) Encode() []byte {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(f) // A Flow holds nothing that cannot be encoded.
	return file.Bytes()
}

// Decode reads and checks a flow file. An error names the line or the field at fault.
func Decode(r io.Reader) (Flow, error) {
	file, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxFileBytes+1))
	switch {
	case err != nil:
		return Flow{}, err
	case len(file) > MaxFileBytes:
		return Flow{}, fmt.Errorf("it is larger than %d MB", MaxFileBytes>>20)
	case !utf8.Valid(file):
		return Flow{}, fmt.Errorf("%s: this is not UTF-8", placeOf(file, bytes.IndexRune(file, utf8.RuneError)))
	}
	var header struct{ Format string }
	if err := json.Unmarshal(file, &header); err != nil {
		return Flow{}, locateError(file, err)
	}
	if err := checkFormat(header.Format); err != nil {
		return Flow{}, err
	}
	var f Flow
	decoder := json.NewDecoder(bytes.NewReader(file))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return Flow{}, locateError(file, err)
	}
	return f, f.Check()
}

func locateError(file []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: %w", placeOf(file, int(syntax.Offset)-1), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("line 1: a flow is a JSON object, not this %s", mismatch.Value)
		}
		return fmt.Errorf("%s: %s cannot be this %s", placeOf(file, int(mismatch.Offset)-1), mismatch.Field, mismatch.Value)
	}
	if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("%s: there is no field %s here", placeOf(file, bytes.Index(file, []byte(field))), field)
	}
	return err
}

func placeOf(file []byte, offset int) string {
	before := file[:max(0, min(offset, len(file)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return "line " + strconv.Itoa(bytes.Count(before, []byte("\n"))+1) + ", column " + strconv.Itoa(utf8.RuneCount(line)+1)
}
