package pilothouse_test

import (
	"context"
	"fmt"
	"html"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/pilothouse-dev/pilothouse"
	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/pilothousetest"
	"github.com/pilothouse-dev/pilothouse/state"
)

// guestBook is the app under test. Its button's label can be changed.
type guestBook struct{ button string }

func (g *guestBook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		fmt.Fprintf(w, `<h1>Thank you</h1><p id=guest>%s</p>`, html.EscapeString(r.FormValue("name")))
		return
	}
	fmt.Fprintf(w, `<h1>Guest book</h1><form method=post><label>Name <input name=name></label><button>%s</button></form>`, g.button)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func teach(ctx context.Context, runtime *pilothouse.Runtime, address string) {
	page := must(runtime.Do(ctx, action.Action{Kind: action.Navigate, URL: address})).Page
	must(runtime.Do(ctx, action.Action{Kind: action.Type, Ref: must(pilothouse.Ref(page, "Name")), Text: "Ada"}))
	must(runtime.Do(ctx, action.Action{Kind: action.Click, Ref: must(pilothouse.Ref(page, "Add entry"))}))
	must(runtime.Save(ctx, pilothouse.Lesson{
		Name:    "sign",
		Goal:    "Sign the book as Ada",
		Inputs:  map[string]string{"name": "Ada"},
		Outputs: map[string]string{"guest": "document.getElementById('guest').textContent"},
	}))
}

// A job is taught once, on the mock browser. It then replays, heals and stops.
func Example() {
	ctx, book := context.Background(), &guestBook{button: "Add entry"}
	runtime := pilothouse.New(pilothousetest.NewBrowser(book), pilothouse.NewMemory(), pilothouse.Options{})
	teach(ctx, runtime, "https://book.example/")

	result := runtime.Run(ctx, pilothouse.Task{Goal: "Sign the book as Grace"})
	fmt.Println(result.Status, string(result.Data["guest"]))

	task := pilothouse.Task{Flow: "sign", Input: map[string]string{"name": "Alan"}}
	book.button = "Create entry"
	result = runtime.Run(ctx, task)
	fmt.Println(result.Status, result.Healed)

	book.button = "Remove entry"
	result = runtime.Run(ctx, task)
	fmt.Println(result.Status, result.Seen)
	// Output:
	// done "Grace"
	// done [step 3: button "Add entry" is now button "Create entry"]
	// diverged in its place, button "Remove entry"
}

// A planner, such as one that asks a model, gets the goals that nothing else fits.
func ExamplePlanner() {
	planner := func(_ context.Context, _ pilothouse.Task, page state.Page, _ []pilothouse.Transition) (*action.Action, error) {
		if page.Headings[0] == "Thank you" {
			return nil, nil
		}
		ref, err := pilothouse.Ref(page, "Name")
		return &action.Action{Kind: action.Type, Ref: ref, Text: "A friend", Submit: true}, err
	}
	browser := pilothousetest.NewBrowser(&guestBook{button: "Add entry"})
	runtime := pilothouse.New(browser, pilothouse.NewMemory(), pilothouse.Options{Planner: planner})
	result := runtime.Run(context.Background(), pilothouse.Task{Goal: "Leave a kind word at https://book.example/"})
	fmt.Println(result.Status, result.Metrics.Actions)
	// Output: done 2
}

// A step that cannot be undone needs a yes, on the mock as in the real browser.
func ExampleWithAsker() {
	browser := pilothousetest.NewBrowser(&guestBook{button: "Send message"})
	runtime := pilothouse.New(browser, nil, pilothouse.Options{})
	task := pilothouse.Task{Goal: "Submit the form at https://book.example/", Input: map[string]string{"name": "Ada"}}
	fmt.Println(runtime.Run(context.Background(), task).Status)

	ctx := pilothouse.WithAsker(context.Background(), func(_ context.Context, q pilothouse.Question) (bool, error) {
		return q.Subject == "Send message", nil
	})
	fmt.Println(runtime.Run(ctx, task).Status)
	// Output:
	// needs_confirmation
	// done
}

// The real browser runs a flow that an agent has saved, with the settings and the memory of the pilothouse program.
func ExampleOpenBrowser() {
	defer homeWithFlow()()

	settings, err := pilothouse.LoadSettings() // The environment and the project's file.
	if err != nil {
		log.Panic(err)
	}
	browser, err := pilothouse.OpenBrowser(settings)
	if err != nil {
		log.Panic(err)
	}
	defer browser.Close()
	memory := pilothouse.OpenMemory(settings.Home) // The flows that agents have saved.
	defer memory.Close()

	runtime := pilothouse.New(browser, memory, pilothouse.Options{})
	result := runtime.Run(context.Background(), pilothouse.Task{Flow: "sign", Input: map[string]string{"name": "Grace"}})
	fmt.Println(result.Status, string(result.Data["guest"]))
	// Output: done "Grace"
}

// homeWithFlow points the settings at a new home folder, where the flow "sign" is saved for a book on loopback.
func homeWithFlow() (undo func()) {
	site, home := httptest.NewServer(&guestBook{button: "Add entry"}), must(os.MkdirTemp("", "example"))
	memory := pilothouse.OpenMemory(home)
	defer memory.Close()
	teach(context.Background(), pilothouse.New(pilothousetest.NewBrowser(site.Config.Handler), memory, pilothouse.Options{}), site.URL)
	for name, value := range map[string]string{"HOME": home, "ALLOWED_HOSTS": site.URL, "HEADLESS": "1", "ADBLOCK_LISTS": "none"} {
		_ = os.Setenv("PILOTHOUSE_"+name, value)
	}
	return func() {
		site.Close()
		_ = os.RemoveAll(home)
	}
}
