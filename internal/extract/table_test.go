package extract_test

import (
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
)

func TestTables(t *testing.T) {
	cases := map[string][2]string{
		"spans": {`<table><caption>Ships</caption><thead><tr><th rowspan=2>Port<th colspan=2>Year<tr><th>2023<th>2024</thead>
			<tfoot><tr><td colspan=2>Sum<td>9</tfoot><tbody><tr><th rowspan=0>North<td>1<td>4<tr><td>2<td>5</table>`,
			`Ships [{"Port":"North","Year / 2023":"1","Year / 2024":"4"},{"Port":"North","Year / 2023":"2","Year / 2024":"5"},{"Port":"Sum","Year / 2023":"Sum","Year / 2024":"9"}]`},
		"headers": {`<table><tr><td><th>N<th>N<tr><th>a<td>1<td>2</table>`, `[{"column 1":"a","N":"1","N (2)":"2"}]`},
		"bold":    {`<table><tr><td><b>A</b><td><b>B</b><tr><td>1<td>2</table>`, `[{"A":"1","B":"2"}]`},
		"bare":    {`<table><tr><td>1<td>2<tr><td>3</table>`, `[{"column 1":"1","column 2":"2"},{"column 1":"3","column 2":""}]`},
		"unseen": {`<table><tr><th>A<th hidden>H<th>B<th>C<tr hidden><td>0<tr><td>1<td hidden>h<td style="opacity:0">2<td>3</table>`,
			`[{"A":"1","B":"","C":"3"}]`},
		"a field that is drawn as dots": {`<table><tr><th>User<th>PIN<tr><td>Ada<td><input style="-webkit-text-security: disc" value=4711></table>`, `[{"User":"Ada","PIN":""}]`},
		"letters that nobody sees":      {`<table><tr><th>A<th>B<tr><td>1&#xE0048;&#xE0069;<td><img alt="2&#xE0048;"></table>`, `[{"A":"1","B":"2"}]`},
		"fields": {`<table><tr><th>A<th>B<th>C<th>D<tr><td><input value=7><td><select><option>x<option selected>y</select><td><img alt=Yes><td><input type=password value=p></table>`,
			`[{"A":"7","B":"y","C":"Yes","D":""}]`},
		"layout": {`<table><tr><td>Menu<td><table><tr><th>A<tr><td>1</table><tr><td>Foot<td>er</table>`, `[{"A":"1"}]`},
		"split":  {`<table><thead><tr><th>A<th>B</table><table><tr><td>1<td>2</table>`, `[{"A":"1","B":"2"}]`},
		"empty":  {`<table><tr><th>A<th>B</table>`, `[]`},
		"grid": {`<div role=grid aria-rowcount=90 style="position:relative"><div role=row><span role=columnheader>A</span><span role=columnheader>B</span></div>
			<div role=row style="position:absolute;top:60px"><span role=gridcell aria-colindex=2>4</span></div>
			<div role=row style="position:absolute;top:30px"><div><span role=gridcell>1</span></div><span role=gridcell>2</span></div></div>`,
			`[{"A":"1","B":"2"},{"A":"","B":"4"}] the page has drawn only 2 of the grid's rows; scroll or page it for the others`},
	}
	pages := map[string]string{}
	for name, c := range cases {
		pages["/"+name] = c[0]
	}
	r := newReader(t, pages)
	for name, c := range cases {
		tables := r.extract(t, "/"+name, extract.Options{Tables: true}).Tables
		if len(tables) != 1 || strings.TrimSpace(tables[0].Caption+" "+asJSON(tables[0].Rows)+" "+tables[0].Incomplete) != c[1] {
			t.Errorf("%s: %s", name, asJSON(tables))
		}
	}
}

func TestATableIsAFlowsOutput(t *testing.T) {
	site := browsertest.NewSite(t, map[string]string{"/": `<h1>Stock</h1><table hidden><tr><td>0</table>
		<table id=stock><tr><th>Item<th>Count<tr><td>Rope<td rowspan=2>4<tr><td>Sail</table>`})
	agent := browsertest.NewAgent(t, shared)
	agent.Open(site.URL)
	agent.Fails("query", browsertest.Args{"expression": "document.querySelector('table')"}, "hidden")
	agent.Call("save_flow", browsertest.Args{"name": "stock", "goal": "Look up the stock", "outputs": browsertest.Args{"stock": "document.getElementById('stock')"}})
	const rows = `[{"Item":"Rope","Count":"4"},{"Item":"Sail","Count":"4"}]`
	if reply := agent.Call("run_task", browsertest.Args{"flow": "stock"}); !strings.Contains(reply, `"data":{"stock":`+rows) {
		t.Error(reply)
	}
	if reply := agent.Call("run_task", browsertest.Args{"goal": "Get the table at " + site.URL}); !strings.Contains(reply, `"rows":`+rows) {
		t.Error(reply)
	}
}
