package verify

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
)

// Verdict is what a replay showed.
type Verdict string

// The verdicts. The first three are for incidents, and the next three for notes.
const (
	// Passed means that a fault which an earlier replay brought about is gone, and no other has come.
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// NotReproduced means that the fault did not occur, and never has in a replay, so nothing is proved.
	NotReproduced Verdict = "not_reproduced"
	Changed       Verdict = "changed"
	Unchanged     Verdict = "unchanged"
	Missing       Verdict = "missing"
	// Inconclusive means that the steps could not all be taken.
	Inconclusive Verdict = "inconclusive"
)

// Report is the result of one replay.
type Report struct {
	ID      string  `json:"id"`
	Verdict Verdict `json:"verdict"`
	Summary string  `json:"summary"`
	// ErrorStillOccurs is set for an incident, unless the replay is inconclusive.
	ErrorStillOccurs *bool `json:"errorStillOccurs,omitempty"`
	StepsReplayed    int   `json:"stepsReplayed"`
	StepsRecorded    int   `json:"stepsRecorded"`
	// Changes says how a note's element differs from when the note was made.
	Changes *Changes `json:"changes,omitempty"`
	// Errors are the messages of all faults during the replay.
	Errors []string `json:"errors,omitempty"`
	// Pictures says what each of JPEG shows.
	Pictures []string `json:"pictures,omitempty"`
	JPEG     [][]byte `json:"-"`
}

// Change is one value, then and now.
type Change[T any] struct {
	Before T `json:"before"`
	After  T `json:"after"`
}

// Changes holds what differs between two looks.
type Changes struct {
	Text  *Change[string]           `json:"text,omitempty"`
	Style map[string]Change[string] `json:"style,omitempty"`
	Box   *Change[notes.Box]        `json:"box,omitempty"`
}

// compare returns nil for two looks that are alike.
func compare(before, after notes.Look) *Changes {
	changes := Changes{Style: map[string]Change[string]{}}
	if before.Text != after.Text {
		changes.Text = &Change[string]{before.Text, after.Text}
	}
	for name, now := range after.Style {
		if was, known := before.Style[name]; known && was != now {
			changes.Style[name] = Change[string]{was, now}
		}
	}
	// Two browsers round a box differently.
	apart := func(a, b int) bool { return max(a-b, b-a) > 1 }
	if a, b := before.Box, after.Box; apart(a.Left, b.Left) || apart(a.Top, b.Top) || apart(a.Width, b.Width) || apart(a.Height, b.Height) {
		changes.Box = &Change[notes.Box]{a, b}
	}
	if changes.Text == nil && changes.Box == nil && len(changes.Style) == 0 {
		return nil
	}
	return &changes
}

// Crop cuts a box, with a margin, out of the JPEG of a viewport of the given width.
func Crop(screenshot []byte, viewportWidth int, box notes.Box) ([]byte, error) {
	const margin = 32
	whole, err := jpeg.Decode(bytes.NewReader(screenshot))
	if err != nil {
		return nil, err
	}
	scaled := func(pixels int) int { return pixels * whole.Bounds().Dx() / max(viewportWidth, 1) }
	area := image.Rect(scaled(box.Left-margin), scaled(box.Top-margin), scaled(box.Left+box.Width+margin), scaled(box.Top+box.Height+margin))
	part, ok := whole.(interface {
		SubImage(image.Rectangle) image.Image
	})
	if !ok || !area.Overlaps(whole.Bounds()) {
		return nil, errors.New("the element is outside the window")
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, part.SubImage(area), &jpeg.Options{Quality: 85})
	return encoded.Bytes(), err
}
