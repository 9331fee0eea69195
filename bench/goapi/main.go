// Command goapi lets the benchmarks call the Go API. Each line of its input is a request, and gets a line in answer.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/pilothouse-dev/pilothouse"
	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// request is an action, a task, or else the name of a control to find.
type request struct {
	Action *action.Action
	Task   *pilothouse.Task
	Find   string
}

func main() {
	settings, err := pilothouse.LoadSettings()
	if err != nil {
		log.Fatal(err)
	}
	browser, err := pilothouse.OpenBrowser(settings)
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	memory := pilothouse.OpenMemory(settings.Home)
	defer memory.Close()
	ctx, runtime := context.Background(), pilothouse.New(browser, memory, pilothouse.Options{})

	answer := func(r request) (any, error) {
		switch {
		case r.Action != nil:
			return browser.Perform(ctx, *r.Action, state.View{Scope: state.Screen})
		case r.Task != nil:
			return runtime.Run(ctx, *r.Task).Status, nil
		}
		page, err := runtime.Observe(ctx)
		if err != nil {
			return nil, err
		}
		return pilothouse.Ref(page, r.Find)
	}
	for input := json.NewDecoder(os.Stdin); ; {
		var r request
		if input.Decode(&r) != nil {
			return
		}
		value, err := answer(r)
		if err != nil {
			value = err.Error()
		}
		_ = json.NewEncoder(os.Stdout).Encode(value)
	}
}
