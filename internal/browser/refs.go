package browser

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// control is what a ref stands for: a number that the probe of one document gave out.
type control struct {
	*document
	id  int
	ref string
}

var advice = map[action.Reason]string{
	action.Stale:      "Take a new snapshot.",
	action.Obscured:   "Close or answer what covers it first.",
	action.NotVisible: "Take a new snapshot, and open or hover what holds it.",
	action.Disabled:   "Do first what the page asks for, or wait.",
	action.NoFocus:    "Click it first, or close what holds the focus.",
}

// giveRef replaces the probe's number in a control with its ref. The caller holds the lock.
func (d *document) giveRef(c *state.Control) {
	id, err := strconv.Atoi(c.Ref)
	if err != nil {
		return
	}
	in := d.frame.tab.in
	number, known := d.refs[id]
	if !known {
		number = in.browser.lastRef.Add(1)
	}
	c.Ref = "e" + strconv.FormatInt(number, 10)
	if !known && !d.gone {
		d.refs[id], in.refs[number] = number, control{document: d, id: id, ref: c.Ref}
	}
}

// forget drops the refs of numbers that the probe has let go of.
func (d *document) forget(ids []int) {
	in := d.frame.tab.in
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, id := range ids {
		delete(in.refs, d.refs[id])
		delete(d.refs, id)
	}
}

// refNumber reads "e12", also as agents copy it: "[e12]" or "@e12".
func refNumber(ref string) (int64, bool) {
	digits, ok := strings.CutPrefix(strings.Trim(ref, "[]@ "), "e")
	number, err := strconv.ParseInt(digits, 10, 64)
	return number, ok && err == nil && number > 0
}

func (s *Session) control(ref string) (control, error) {
	number, ok := refNumber(ref)
	if !ok {
		return control{}, errors.New(`argument "ref" must be a ref from a snapshot, such as "e12", not ` + strconv.Quote(ref))
	}
	if number > s.browser.lastRef.Load() {
		return control{}, action.Refuse(action.Stale, "no snapshot has shown %s. Take one, and use a ref from it.", ref)
	}
	if s.in != nil && s.in.exited() {
		s.leave()
		return control{}, errExited
	}
	var c control
	var lost error
	if s.in != nil {
		s.in.update(func() {
			if found, ok := s.in.refs[number]; ok && found.frame.tab.owner == s {
				c = found
			} else if s.current != nil && errors.Is(s.current.lost, errCrashed) {
				lost = s.dropLostTabs()
			}
		})
	}
	if c.document == nil {
		return c, cmp.Or(lost, staleRef(ref))
	}
	return c, nil
}

func staleRef(ref string) error {
	return action.Refuse(action.Stale, "%s has left the page, or was on a page that has gone. %s", ref, advice[action.Stale])
}

// ask calls one of the probe's methods about a control, and words its refusals.
func ask[Result any](ctx context.Context, c control, method string, arguments args) (Result, error) {
	if arguments == nil {
		arguments = args{}
	}
	arguments["id"] = c.id
	result, err := call[Result](ctx, c.document, method, arguments)
	return result, c.worded(err)
}

func (c control) worded(err error) error {
	if refusal, ok := errors.AsType[*action.Refusal](err); ok {
		return action.Refuse(refusal.Reason, "%s", strings.TrimSpace(c.ref+" "+refusal.Detail+". "+advice[refusal.Reason]))
	}
	if errors.Is(err, errGone) {
		return staleRef(c.ref)
	}
	return err
}
