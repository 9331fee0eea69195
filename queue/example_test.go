package queue_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/pilothouse-dev/pilothouse"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
	"github.com/pilothouse-dev/pilothouse/queue"
)

const lookUp = `{
  "format": "pilothouse.flow/v1", "name": "parcel", "origin": "https://post.example",
  "inputs": {"number": "word"}, "outputs": {"where": "document.querySelector('p').textContent"},
  "steps": [{"action": "navigate", "url": "/parcels/${number}"}]
}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// One program can both enqueue tasks and work them. With a postgres:// address, other machines can do either.
func Example() {
	settings := pilothouse.DefaultSettings()
	settings.Home = must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(settings.Home)
	ctx, stop := context.WithCancel(context.Background())
	flow := must(pilothouse.DecodeFlow(strings.NewReader(lookUp)))
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Println("the site was asked for", r.URL.Path)
		fmt.Fprint(w, "<p>Lisbon</p>")
	})
	workers := queue.WorkerOptions{NewBrowser: func() pilothouse.Adapter { return pilothousetest.NewBrowser(site) }}
	stopped := make(chan error)

	q := must(queue.Open(ctx, "", settings)) // SQLite in the home folder, or a postgres:// address.
	defer q.Close()
	task := pilothouse.Task{ID: "order-17", Definition: &flow, Input: map[string]string{"number": "A17"}}
	id := must(q.Enqueue(ctx, task, queue.Options{}))
	go func() { stopped <- q.Work(ctx, workers) }()
	result := must(q.Wait(ctx, id))
	fmt.Println(result.Status, string(result.Data["where"]))

	must(q.Wait(ctx, must(q.Enqueue(ctx, task, queue.Options{})))) // The id is known, so the site is not asked again.
	task.Input["number"] = "B4"
	_, err := q.Enqueue(ctx, task, queue.Options{})
	fmt.Println(err)
	stop()
	fmt.Println(<-stopped)
	// Output:
	// the site was asked for /parcels/A17
	// done "Lisbon"
	// task "order-17": it is taken by a task with another flow or input
	// <nil>
}
