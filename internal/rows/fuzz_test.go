package rows

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,\"x\n\"\"y\"\n(kg),2\nTotal,3", "\ufeffReport;\r\nA;B;\r\n1;2;\r\n", "```\na\tb\n1\t2\n```", "\xff\xfea\x00|\x00b\x00\n\x001\x00|\x00",
		`[{"a":1,"b":"x"},{"B":null,"a":true}]`, "// x\n{\"a\":1,\"b\":2}",
	} {
		f.Add([]byte(seed), uint8(2))
	}
	f.Fuzz(func(t *testing.T, file []byte, count uint8) {
		columns := []string{"a", "b"}[:count%3]
		table, err := Read(bytes.NewReader(file), columns, Options{})
		if err != nil {
			return
		}
		line := 1
		for _, row := range table.Rows {
			text := strings.Join(row.Values, " ")
			if len(row.Values) != len(columns) || row.Line < line || !utf8.ValidString(text) || strings.ContainsFunc(text, isUntypable) {
				t.Fatalf("read %+v", row)
			}
			line = row.Line
		}
	})
}
