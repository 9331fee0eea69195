package flow_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

func exported(t *testing.T) string {
	saved, err := taught(t).memory.Flow(t.Context(), "job", 0)
	if err != nil {
		t.Fatal(err)
	}
	return string(saved.Flow.Encode())
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	file := exported(t)
	want, err := flow.Decode(strings.NewReader(file))
	if err != nil || string(want.Encode()) != file {
		t.Fatalf("it does not come back as it was: %v", err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for name, variant := range map[string]string{"BOM": "\ufeff" + file, "CRLF": strings.ReplaceAll(file, "\n", "\r\n"), "UTF-16": wide} {
		if got, err := flow.Decode(strings.NewReader(variant)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestABadFileIsRefusedWithThePlaceNamed(t *testing.T) {
	file := exported(t)
	for _, c := range [][3]string{
		{`"name": "job",`, `"name": "job"`, "line 4, column 3"},
		{`"name": "job"`, `"name": 7`, "line 3, column 11: name cannot be this number"},
		{`"name": "job"`, "\"name\": \"j\xf6b\"", "line 3, column 13: this is not UTF-8"},
		{`"goal"`, `"gaol"`, `line 4, column 3: there is no field "gaol"`},
		{`flow/v1`, `flow/v2`, "needs a newer Pilothouse"},
		{`"format"`, `"formal"`, "this is no flow"},
		{`https://app.test"`, `file:///etc"`, "origin:"},
		{`"action": "type"`, `"action": "eval"`, `step 3: a flow has no action "eval"`},
		{`"text": "${amount}"`, `"text": "${total}"`, "step 3: ${total} is not among the inputs"},
		{`"text": "${amount}"`, `"text": "120"`, `inputs.amount: no step uses it`},
		{`"url": "/",`, ``, `step 1: navigate needs "url"`},
		{`"amount": "number"`, `"amount": "float"`, "inputs.amount"},
		{file, "[]", "a flow is a JSON object"},
		{file, file + file, "after top-level value"},
		{file, strings.Repeat(" ", flow.MaxFileBytes+1), "larger than 4 MB"},
	} {
		if _, err := flow.Decode(strings.NewReader(strings.Replace(file, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %.40q, the error is %v; want %q", c[1], err, c[2])
		}
	}
}

// FuzzAnyFileThatIsAcceptedRuns holds that no file, however it was edited, makes a run panic.
func FuzzAnyFileThatIsAcceptedRuns(f *testing.F) {
	saved, _ := onMock(f, invoices()).draftInvoice().engine.Save(f.Context(), flow.Lesson{Name: "job", Inputs: invoiceLesson.Inputs})
	f.Add(saved.Flow.Encode())
	f.Fuzz(func(t *testing.T, file []byte) {
		if decoded, err := flow.Decode(bytes.NewReader(file)); err == nil {
			decoded.Outline()
			onMock(t, invoices()).engine.Run(t.Context(), flow.Task{Definition: &decoded, Input: forCy.Input})
		}
	})
}
