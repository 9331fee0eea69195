//go:build apps

package feedback_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
)

// TestPictures draws the toolbar's states into the folder that FEEDBACK_PICTURES names.
func TestPictures(t *testing.T) {
	dir := os.Getenv("FEEDBACK_PICTURES")
	if dir == "" {
		t.Skip("FEEDBACK_PICTURES is not set")
	}
	shop, err := os.ReadFile("testdata/picture.html")
	if err != nil {
		t.Fatal(err)
	}
	app := newProject(t, map[string]string{"index.html": string(shop)})
	p, agent := newPerson(t), app.agent()
	must(p, p.tab, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 940, Height: 600, DeviceScaleFactor: 1.5})
	draw := func(name string) {
		for _, scheme := range []string{"dark", "light"} {
			must(p, p.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
				{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
			}})
			picture := must(p, p.tab, page.CaptureScreenshot, page.CaptureScreenshotParams{})
			if err := os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), picture.Data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	p.open(app.URL).tap("annotate")
	p.click("h1")
	p.comment("Larger, and closer to the cards")
	p.click("article:last-child span")
	p.comment("The currency sign is missing")
	p.click("button")
	p.write("These look disabled. Use the brand green.")
	p.mouse("mouseMoved", 300, 170, false, 0)
	draw("annotating")
	p.press("Enter", 0)
	p.tap("annotate")

	all := agent.notes(3)
	call[any](agent, "resolve", args{"id": all[0].ID, "summary": "Now 24px, with 18px below."})
	call[any](agent, "reply", args{"id": all[2].ID, "claim": true, "message": "Found it. Should the teaware page match?"})
	p.click(bar + "button.pin[data-status=acknowledged]")
	p.tap("Notes")
	p.mouse("mouseMoved", 900, 100, false, 0)
	draw("toolbar")

	p.click("article:nth-child(2) button")
	p.tap("Issues")
	p.sees(bar+".panel", "404")
	draw("issues")
	app.stopBridge()
	p.tap("Settings")
	p.sees(bar+"[data-lost]", "")
	draw("settings")
}
