//go:build apps

package feedback_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestPickingKeeps60FramesOn5000Rows sweeps the pointer over a large table, with the picker off and then on.
func TestPickingKeeps60FramesOn5000Rows(t *testing.T) {
	var table strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&table, `<tr><td>%d<td><a href="/order/%[1]d">Order %[1]d</a><td>Customer %[1]d<td><button>Edit</button>`, i)
	}
	p := onPage(t, "<table>"+table.String()+"</table>")
	sweep := func(name string) float64 {
		p.eval("{ const mine = window.times = []; requestAnimationFrame(function tick(at) { mine.push(at); mine === times && requestAnimationFrame(tick) }) }")
		for i, start := 0, time.Now(); time.Since(start) < 3*time.Second; i++ {
			p.mouse("mouseMoved", float64(20+i*37%260), float64(20+i*23%600), false, 0)
		}
		var times []float64
		_ = json.Unmarshal([]byte(p.eval("times")), &times)
		var gaps []float64
		for i := 1; i < len(times); i++ {
			gaps = append(gaps, times[i]-times[i-1])
		}
		rate := float64(len(gaps)) * 1000 / (times[len(times)-1] - times[0])
		t.Logf("%s: %.1f frames a second, the longest %.1f ms", name, rate, slices.Max(gaps))
		return rate
	}
	sweep("picker off")
	for _, row := range []int{3, 9, 15} {
		start := time.Now()
		p.annotate(fmt.Sprintf("tr:nth-child(%d) button", row), "Wider")
		t.Logf("a note took %v", time.Since(start))
	}
	p.tap("annotate")
	if sweep("picking, with three pins") < 58 {
		t.Fail()
	}
	// The worst case for pins: the page keeps changing, and one of their elements is gone.
	p.eval("document.querySelector('tr:nth-child(9)').remove(); setInterval(() => document.title = Date.now(), 100)")
	sweep("picking, on a changing page with a pin to look for")
}
