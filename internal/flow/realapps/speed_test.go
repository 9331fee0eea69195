//go:build apps

package realapps

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/chrome"
)

func findBrowser(b *testing.B) string {
	browser, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), b.TempDir(), true)
	if err != nil {
		b.Fatal(err)
	}
	return browser
}

func script(browser string) *exec.Cmd {
	return exec.Command("node", "playwright.mjs", os.Getenv("NODE_MODULES"), browser)
}

// playwright starts the script, and returns the way to put a request to it.
func playwright(b *testing.B) func(request args) float64 {
	node := script(findBrowser(b))
	node.Stderr = os.Stderr
	requests, _ := node.StdinPipe()
	answers, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = requests.Close(), node.Wait() })
	encoder, decoder := json.NewEncoder(requests), json.NewDecoder(answers)
	return func(request args) (answer float64) {
		if err := encoder.Encode(request); err != nil || decoder.Decode(&answer) != nil {
			b.Fatal("the Playwright script failed")
		}
		return answer
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// leavers are the app's users that no lesson touches. Each job deletes one, so -benchtime must be a count of at most 25.
func leavers() (names []string) {
	for first := range strings.FieldsSeq("cleo dev eva finn gita hugo iris jon kim lena") {
		for last := range strings.FieldsSeq("adams brown chen diaz evans") {
			names = append(names, first+"."+last)
		}
	}
	return names
}

func scriptJob(django *webApp, user, leaver string) args {
	return args{"url": django.url, "password": browsertest.AppPassword, "initial": "Tulip-river-8812", "user": user, "group": "Editors", "leaver": leaver}
}

// alternate has a replay and the script take turns at the job. Each returns its milliseconds.
func alternate(b *testing.B, django *webApp, replay, script func(user, leaver string) float64) {
	var times [2][]float64
	for left := leavers(); b.Loop(); {
		for i, job := range []func(string, string) float64{replay, script} {
			user := fmt.Sprint("user.", len(left))
			times[i] = append(times[i], job(user, left[0]))
			django.swapped(user, "Editors", left[0])
			left = left[1:]
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "replay-ms")
	b.ReportMetric(median(times[1]), "playwright-ms")
	b.ReportMetric(median(times[0])/median(times[1]), "ratio")
}

// BenchmarkDjangoJobAsACommand times `pilothouse run` and a hand-written Playwright script from start to exit.
func BenchmarkDjangoJobAsACommand(b *testing.B) {
	django, home, browser := start(b, "django3", "db.sqlite3"), b.TempDir(), findBrowser(b)
	teacher := newAgent(b, home)
	teachDjango(teacher, django)
	teacher.Call("close", nil)
	timed := func(command *exec.Cmd) float64 {
		started := time.Now()
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", command, err, output)
		}
		return float64(time.Since(started).Milliseconds())
	}
	alternate(b, django, func(user, leaver string) float64 {
		run := exec.Command(os.Getenv("PILOTHOUSE_BIN"), "run", "swap", "user="+user, "group=Editors", "leaver="+leaver)
		run.Env = append(os.Environ(), "PILOTHOUSE_HOME="+home, "PILOTHOUSE_CHROME="+browser, "PILOTHOUSE_HEADLESS=1", "PILOTHOUSE_SECRETS="+secrets,
			"PILOTHOUSE_ALLOW_PRIVATE=1", "PILOTHOUSE_PREAPPROVED_HOSTS=127.0.0.1", "PILOTHOUSE_ADBLOCK_LISTS=none")
		return timed(run)
	}, func(user, leaver string) float64 {
		request, _ := json.Marshal(scriptJob(django, user, leaver))
		node := script(browser)
		node.Stdin = bytes.NewReader(request)
		return timed(node)
	})
}

// BenchmarkDjangoJobInARunningBrowser times the job alone, as run_task and as the script. Each starts signed out.
func BenchmarkDjangoJobInARunningBrowser(b *testing.B) {
	django := start(b, "django3", "db.sqlite3")
	a, ask := newAgent(b, b.TempDir()), playwright(b)
	teachDjango(a, django)
	ask(scriptJob(django, "warm.up", "ada.adams")) // The lesson has warmed our browser's cache.
	var tokens float64
	alternate(b, django, func(user, leaver string) float64 {
		a.Open(django.url + "/admin/logout/")
		started := time.Now()
		mustRun(a, swap(user, "Editors", leaver))
		took := time.Since(started)
		call, _ := json.Marshal(swap(user, "Editors", leaver))
		tokens = max(tokens, ask(args{"text": "run_task " + string(call) + a.Last}))
		return float64(took.Milliseconds())
	}, func(user, leaver string) float64 { return ask(scriptJob(django, user, leaver)) })
	b.ReportMetric(tokens, "tokens")
}
