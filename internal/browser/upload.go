package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// fileChooser is a page's request for files, which no person sees.
type fileChooser struct {
	session  cdp.Session
	input    protocol.BackendNodeID
	multiple bool
}

type fileInput struct {
	Input    bool `json:"input"`
	Multiple bool `json:"multiple"`
}

func (t *tab) followChoosers(session cdp.Session) {
	on(t.in, session, page.FileChooserOpened, func(e *page.EventFileChooserOpened) {
		t.chooser = &fileChooser{session: session, input: e.BackendNodeID, multiple: e.Mode == page.FileChooserOpenedModeSelectMultiple}
	})
	if t.in.headless {
		cdp.Send(session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	}
}

// interceptChooser keeps the system's dialog from opening during an action, and leaves it to a person otherwise.
func (p *performance) interceptChooser(intercept bool) {
	if p.tab.in.headless {
		return
	}
	session := p.tab.session
	if p.control.document != nil {
		session = p.control.session
	}
	cdp.Send(session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: intercept})
}

func (p *performance) noteChooser() {
	if p.Kind != action.Upload && read(p.tab.in, func() bool { return p.tab.chooser != nil }) {
		p.note("The page asked for a file. Give it one with browser_upload on the same ref.")
	}
}

func (p *performance) upload(ctx context.Context) error {
	files, err := absoluteFiles(p.Values)
	if err != nil {
		return err
	}
	c := p.control
	field, err := ask[fileInput](ctx, c, "fileInput", nil)
	if err != nil {
		return err
	}
	set, session := dom.SetFileInputFilesParams{Files: files}, c.session
	if field.Input {
		element, err := evaluated(ctx, c.document, cdp.Send(session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: "pilothouse.resolve(" + strconv.Itoa(c.id) + ")", UniqueContextID: c.uniqueID,
		}), answerLimit)
		if err != nil {
			return c.worded(err)
		}
		set.ObjectID = element.ObjectID
		defer cdp.Send(session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: element.ObjectID})
	} else {
		chooser, err := p.openChooser(ctx)
		if err != nil {
			return err
		}
		set.BackendNodeID, session, field.Multiple = chooser.input, chooser.session, chooser.multiple
	}
	if len(files) > 1 && !field.Multiple {
		return action.Refuse(action.WrongKind, "%s takes one file, not %d.", p.Ref, len(files))
	}
	if _, err := await(ctx, p.tab, cdp.Send(session, dom.SetFileInputFiles, set), answerLimit); err != nil {
		return err
	}
	for _, file := range files {
		p.note("Gave the page %q.", filepath.Base(file))
	}
	return nil
}

// openChooser presses a button that stands in for a hidden file input.
func (p *performance) openChooser(ctx context.Context) (chooser *fileChooser, err error) {
	if err := p.control.press(ctx); err != nil {
		return nil, err
	}
	err = p.tab.until(ctx, 2*handoverLimit, func() bool { chooser = p.tab.chooser; return chooser != nil })
	if err != nil && ctx.Err() == nil || err == nil && chooser.input == 0 {
		return nil, fmt.Errorf("%s was clicked, and asked for no file. Use the ref of the file input, or of the button that opens it", p.Ref)
	}
	return chooser, err
}

func absoluteFiles(paths []string) (files []string, err error) {
	if len(paths) == 0 {
		return nil, errors.New(`argument "paths" is empty`)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, action.Refuse(action.NotAllowed, `argument "paths" names %q, which is not a file.`, path)
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		files = append(files, absolute)
	}
	return files, nil
}
