// Package verify replays the steps that led to a note or an incident, and says what is different now.
package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/toolbar"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/step"
)

const (
	// timeLimit is under the minute that most clients give a call. It stops while the user is asked something.
	timeLimit = 50 * time.Second
	// A fault is awaited for as long as it first took, within these bounds.
	minFaultWait, maxFaultWait = 300 * time.Millisecond, 10 * time.Second
)

// Verifier replays items in tabs of its own, which share the agent's sign-ins.
type Verifier struct {
	Book *notes.Book
	// NewTab returns a runner with all guards on a new session of the agent's browser, and that session.
	NewTab func() (*step.Runner, *browser.Session)
	// Open lets the browser reach one private origin until release is called.
	Open func(address string) (release func(), err error)
}

// Verify replays an item, or for a repair request its incident. It fails only when the app cannot be opened.
func (v Verifier) Verify(ctx context.Context, it notes.Item) (_ Report, err error) {
	if it.Type == notes.Repair {
		if it, err = v.Book.Item(ctx, it.Gist().StabilityItemID); err != nil {
			return Report{}, err
		}
	}
	trace := it.Trace()
	if (it.Type == notes.Note && (trace.Look == nil || trace.Anchor == nil)) || (it.Type == notes.Incident && trace.Fault == nil) {
		return Report{}, fmt.Errorf("%s came without what a replay needs", it.ID)
	}
	history, err := v.Book.History(ctx, it.ID)
	if err != nil {
		return Report{}, err
	}
	if hosts.IsLoopback(trace.URL) {
		release, err := v.Open(trace.URL)
		if err != nil {
			return Report{}, err
		}
		defer release()
	}

	r := &replay{trace: trace, history: history, report: Report{ID: it.ID, StepsRecorded: len(trace.Trail.Steps)}}
	r.runner, r.session = v.NewTab()
	defer r.runner.Close()
	limited, cancel := ask.WithTimeout(browser.WithHeadless(ctx, true), timeLimit)
	defer cancel()
	if err := r.open(limited); err != nil {
		return Report{}, fmt.Errorf("cannot replay %s; is its dev server running? %w", it.ID, err)
	}
	stopped := r.takeSteps(limited)
	if it.Type == notes.Note {
		r.judgeNote(limited, stopped)
	} else {
		r.judgeIncident(limited, stopped)
	}
	for _, fault := range r.faults.all() {
		r.report.Errors = append(r.report.Errors, fault.Message)
	}
	return r.report, v.Book.SetHistory(ctx, it.ID, r.history)
}

func (r *replay) conclude(verdict Verdict, format string, args ...any) {
	r.report.Verdict, r.report.Summary = verdict, fmt.Sprintf(format, args...)
}

func (r *replay) judgeIncident(ctx context.Context, stopped error) {
	signature := r.trace.Fault.Signature
	occurs := func() bool {
		return slices.ContainsFunc(r.faults.all(), func(fault notes.Fault) bool { return fault.Signature == signature })
	}
	if stopped == nil {
		idle := time.Duration(min(r.trace.Trail.Idle, maxFaultWait.Milliseconds())) * time.Millisecond
		stopped = r.until(ctx, max(idle*5/4, 0)+minFaultWait, occurs)
	}
	known := strings.Split(r.history.Faults, "\n")
	faults := r.faults.all()
	switch {
	case occurs():
		if !slices.Contains(known, signature) {
			r.history.Faults, r.history.Steps = "", r.report.StepsReplayed
			for _, fault := range faults {
				r.history.Faults += fault.Signature + "\n"
			}
		}
		r.report.ErrorStillOccurs = new(true)
		r.conclude(Failed, "The error still occurs.")
		return
	case stopped != nil:
		r.conclude(Inconclusive, "It is not known whether the error is gone: %v", stopped)
		return
	case r.report.StepsReplayed < r.history.Steps:
		r.conclude(Inconclusive, "It is not known whether the error is gone: something that was clicked to bring it about is no longer there.")
		return
	case !slices.Contains(known, signature):
		r.conclude(NotReproduced, "The error did not occur. No earlier replay brought it about either, so this alone proves no fix.%s", r.gaps())
	case slices.ContainsFunc(faults, func(fault notes.Fault) bool { return !slices.Contains(known, fault.Signature) }):
		r.conclude(Failed, "That error is gone, but the same steps now cause another: see errors.")
	default:
		r.conclude(Passed, "The steps that brought the error about in an earlier replay no longer do.")
	}
	r.report.ErrorStillOccurs = new(false)
}

func (r *replay) gaps() string {
	if r.trace.Trail.Partial || r.report.StepsReplayed < r.report.StepsRecorded {
		return " Some of the person's steps are missing from the replay."
	}
	return ""
}

func (r *replay) inspect(ctx context.Context, method string, as *notes.Look, result any) error {
	answer, err := r.session.Call(ctx, browser.Bundle{Name: "feedback", Source: toolbar.Inspect}, method, map[string]any{"anchor": r.trace.Anchor, "as": as})
	if err != nil || len(answer) == 0 {
		return err
	}
	return json.Unmarshal(answer, result)
}

// look returns nil when the note's element does not show.
func (r *replay) look(ctx context.Context) (*notes.Look, error) {
	var now *notes.Look
	var failure error
	err := r.until(ctx, appearWait, func() bool {
		failure = r.inspect(ctx, "noteLook", nil, &now)
		return failure != nil || now != nil
	})
	return now, errors.Join(err, failure)
}

func (r *replay) judgeNote(ctx context.Context, stopped error) {
	var now *notes.Look
	if stopped == nil {
		now, stopped = r.look(ctx)
	} else if len(r.trace.Trail.Steps) > 0 && r.visit(ctx, r.trace.URL) == nil && samePage(r.latest.Page.URL, r.trace.URL) {
		// Most elements are there without the steps, and the fix may have renamed a control that one of them used.
		if now, _ = r.look(ctx); now != nil {
			defer func() {
				r.report.Summary += fmt.Sprintf(" This is the page as newly opened, which may differ for that reason alone, since %v", stopped)
			}()
		}
	}
	switch {
	case now == nil && stopped != nil:
		r.conclude(Inconclusive, "The element was not reached: %v", stopped)
		return
	case now == nil:
		r.conclude(Missing, "The element is not shown after the same steps: it was removed or hidden, or it needs data or a hover that the replay lacks.%s", r.gaps())
		r.attach("after: the page", func() ([]byte, error) { return r.runner.Screenshot(ctx) })
		return
	}

	changes := compare(*r.trace.Look, *now)
	r.report.Changes = changes
	switch {
	case changes == nil:
		r.conclude(Unchanged, "The element's text, styles and box are as when the note was made.")
	case changes.Text == nil && len(changes.Style) == 0:
		r.conclude(Changed, "Only the element's box differs, which other fonts or data can also cause. Compare it with the comment.")
	default:
		r.conclude(Changed, "The element has changed. Compare the changes with the comment.")
	}
	r.addPictures(ctx, changes)
}

func (r *replay) addPictures(ctx context.Context, changes *Changes) {
	after, err := r.picture(ctx, nil)
	if err != nil {
		r.report.Summary += " There are no pictures: " + err.Error()
		return
	}
	switch {
	case r.history.Picture != nil:
		r.attach("before: as first seen", func() ([]byte, error) { return r.history.Picture, nil })
	case changes == nil:
		r.history.Picture = after
	case changes.Text != nil || len(changes.Style) > 0:
		r.attach("before: redrawn, by putting the noted text and styles back", func() ([]byte, error) { return r.picture(ctx, r.trace.Look) })
	}
	r.attach("after: the element now", func() ([]byte, error) { return after, nil })
}

// attach adds a picture, if it can be had.
func (r *replay) attach(caption string, take func() ([]byte, error)) {
	if picture, err := take(); err == nil {
		r.report.Pictures, r.report.JPEG = append(r.report.Pictures, caption), append(r.report.JPEG, picture)
	}
}

func (r *replay) picture(ctx context.Context, as *notes.Look) ([]byte, error) {
	var box *notes.Box
	if err := r.inspect(ctx, "noteFrame", as, &box); err != nil {
		return nil, err
	} else if box == nil {
		return nil, errors.New("the element has gone")
	}
	screenshot, err := r.runner.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	return Crop(screenshot, r.viewport().Width, *box)
}
