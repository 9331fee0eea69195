package rows

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

var invoice = []string{"customer", "net_amount"}

func valuesOf(table Table) (values [][]string) {
	for _, row := range table.Rows {
		values = append(values, row.Values)
	}
	return values
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("customer\tx\tnet_amount\r\nZoë\t\t1,50\r\nBob\t\t007\r\n")
	for name, file := range map[string]string{
		"clean":            "customer,net_amount\nZoë,\"1,50\"\nBob,007\n",
		"excel":            "\ufeffMarch invoices;\r\n Customer ;NET AMOUNT\r\nZoë;1,50\r\n;\r\nBob;007\r\n\r\n",
		"unicode text":     utf16,
		"old mac":          "customer|net-amount\rZoë|1,50\rBob|007",
		"separate accents": "customer;netAmount\nZoe\u0308;1,50\nBob;007",
		"typed":            "customer, net_amount\nZoë , \"1,50\" \n  \nBob, 007\n",
		"sep line":         "sep=;\nnet_amount;id;customer;\n1,50;1;Zoë;\n007;2;Bob;\n",
		"export details":   "\"Report\nCustomer,all\n\ncustomer,net_amount\nZoë,\"1,50\"\nBob,007,,\n",
		"two files joined": "\ufeffcustomer;net_amount\nZoë;1,50\n\ufeffcustomer;net_amount\nBob;007\n",
		"short other cell": "customer;net_amount;note\nZoë;1,50;5\" disk\nBob;007\n",
		"fenced":           "```csv\ncustomer;net_amount\nZoë;1,50\nBob;007\n```\n",
		"json lines":       "{\"customer\":\"Zoe\\u0308\",\"net_amount\":\"1,50\",\"x\":[1]}\r\n\n{\"Net amount\":\"007\",\"customer\":\"Bob\"}",
		"json array":       "[\n {\"customer\": \"Zoë\",\n \"net_amount\": \"1,50\"},\n {\"customer\": \"Bob\", \"net_amount\": \"007\"}\n]",
	} {
		table, err := Read(strings.NewReader(file), invoice, Options{})
		if want := [][]string{{"Zoë", "1,50"}, {"Bob", "007"}}; err != nil || !reflect.DeepEqual(valuesOf(table), want) {
			t.Errorf("%s: got %q, %v", name, valuesOf(table), err)
		}
	}
}

func TestValuesStayTheTextThatWasTyped(t *testing.T) {
	for file, want := range map[string][]Row{
		`{"customer":null,"net_amount":1.50}` + "\n\n" + `{"customer":true,"net_amount":12345678901234567890}`: {{1, []string{"", "1.50"}}, {3, []string{"true", "12345678901234567890"}}},
		"customer,net_amount\n\" a\r\n\"\"b\"\" \",1e3\n5\" disk,\n":                                           {{2, []string{" a\n\"b\" ", "1e3"}}, {4, []string{`5" disk`, ""}}},
		"customer,net_amount\nCy,abc\nCy,2\n":                                                                  {{2, []string{"Cy", "abc"}}, {3, []string{"Cy", "2"}}},
	} {
		if table, err := Read(strings.NewReader(file), invoice, Options{}); err != nil || !reflect.DeepEqual(table.Rows, want) {
			t.Errorf("%q: got %v, %v", file, table.Rows, err)
		}
	}
}

func TestDoubtfulFilesAreRefused(t *testing.T) {
	const head = "customer,net_amount\n"
	for file, want := range map[string]string{
		" \n":                                               "empty",
		head:                                                "no rows",
		"PK\x03\x04":                                        "workbook",
		"Title\ncustomer;total\nCy;1":                       `line 2: there is no column for the input "net_amount"; found "customer", "total"`,
		"Customer,CUSTOMER,net_amount\nCy,a,1":              "rename one",
		head + "Cy,1\nnet_amount,customer":                  "lines 1 and 3 both name",
		head + "Cy,1,50":                                    "line 2 has 3 cells",
		head + "Cy,1\nExported today":                       `line 3 ends before the column "net_amount"`,
		head + "\"Cy,1\nBob,2\n":                            "line 2: a quote is never closed",
		head + "\"Cy,1\n\"Bob\",2\n":                        "line 2: text follows a closing quote",
		head + "Cy,1\nZo\xeb,2":                             "line 3 is not UTF-8",
		head + "Cy\x1b[0m,1":                                "line 2: customer holds a control character",
		head + "Cy,1\nBob,2\nTotal:,3":                      "line 4, \"Total:\", looks like a row of totals",
		head + ",EUR\nCy,1\nBob,2":                          "line 2 looks like a row of units",
		`{"customer":"Cy"}`:                                 `line 1: there is no column for the input "net_amount"`,
		`{"customer":"Cy","net_amount":[]}`:                 "must be text",
		`{"customer":"Cy","net_amount":1,}`:                 "line 1 is not JSON",
		`[{"customer":"Cy","net_amount":1}`:                 "cut short",
		`{"customer":"Cy","net_amount":1} 5`:                "a row is an object",
		`{"customer":"Cy","customer":"Bob","net_amount":1}`: "rename one",
	} {
		if _, err := Read(strings.NewReader(file), invoice, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestOptionsSettleDoubts(t *testing.T) {
	table, err := Read(strings.NewReader("customer\nZo\xeb, Ltd\nTotal\n"), []string{"customer"}, Options{Encoding: "windows-1252", Delimiter: ';', AllRows: true})
	if want := [][]string{{"Zoë, Ltd"}, {"Total"}}; err != nil || !reflect.DeepEqual(valuesOf(table), want) {
		t.Fatalf("got %q, %v", valuesOf(table), err)
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Map(rapid.StringOf(rapid.RuneFrom([]rune("a1é,;|\"' \t\n={"))), func(s string) string { return norm.NFC.String(s + "x") })
		want := rapid.SliceOfN(rapid.SliceOfN(value, 2, 2), 1, 8).Draw(t, "rows")
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter"), rapid.Bool().Draw(t, "crlf")
		_ = w.WriteAll(append([][]string{invoice}, want...))
		if table, err := Read(&file, invoice, Options{AllRows: true}); err != nil || !reflect.DeepEqual(valuesOf(table), want) {
			t.Fatalf("got %q, %v", valuesOf(table), err)
		}
	})
}

func TestAnyTextGivesRowsOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.SampledFrom([]string{"customer", "net_amount", ",", ";", "\n", "\r", `"`, " ", "1", "{", "}", "[", "]", ":", "```", "(", "Total"})
		file := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		if table, err := Read(strings.NewReader(rapid.SampledFrom([]string{"", "customer,net_amount\n"}).Draw(t, "head")+file), invoice, Options{}); err == nil && len(table.Rows) == 0 {
			t.Fatal("no rows and no error")
		}
	})
}

func TestWrite(t *testing.T) {
	for format, want := range map[Format]string{
		CSV:       "\ufeffa,'=b\n<Zoë>,\"[1,2]\"\n'=1+2,\n",
		JSONLines: `{"a":"<Zoë>","=b":[1,2]}` + "\n" + `{"a":"=1+2","=b":null}` + "\n",
		JSON:      `[{"a":"<Zoë>","=b":[1,2]}` + "\n," + `{"a":"=1+2","=b":null}` + "\n]\n",
	} {
		var out bytes.Buffer
		w := NewWriter(&out, format, []string{"a", "=b"}, true)
		errs := fmt.Sprint(w.Write([]any{"<Zoë>", json.RawMessage("[1,2]")}), w.Write([]any{json.RawMessage(`"=1+2"`), json.RawMessage(nil)}), w.Close())
		if out.String() != want || errs != "<nil> <nil> <nil>" {
			t.Errorf("%s: got %q, %s", format, out.String(), errs)
		}
	}
}

func TestNoCellStartsAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"+49 30": "'+49 30", "@SUM(A1)": "'@SUM(A1)", "-2+3": "'-2+3", " \t=1": "' \t=1", "＝1": "'＝1", "a;=1": "a;'=1",
		"-1,5": "-1,5", "a=b; c": "a=b; c", "": "",
	} {
		if got := asText(cell); got != want {
			t.Errorf("%q: got %q", cell, got)
		}
	}
}
