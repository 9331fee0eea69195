package browser_test

import "testing"

// A page that does not change draws no new frame by itself.
func TestScreenshotsOfAStillPageKeepComing(t *testing.T) {
	agent, _ := open(t, `<h1>Still</h1>`)
	for range 10 {
		if _, err := agent.Tool("screenshot").Run(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
	}
}
