package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

//go:generate npx esbuild probe.bundle=../../web/probe/main.ts hook.bundle=../../web/hook/main.ts query.bundle=../../web/query/main.ts --bundle --minify --log-level=warning --outdir=.

var (
	//go:embed probe.bundle.js
	probeSource string
	//go:embed hook.bundle.js
	hookSource string
)

const (
	probeWorld    = "pilothouse"
	reportBinding = "pilothouseReport"
)

// errGone says that a document was replaced or removed.
var errGone = errors.New("the page has gone")

// args are the arguments of one of the probe's methods, which web/probe/api.ts defines.
type args map[string]any

func installProbe(session cdp.Session) {
	cdp.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: reportBinding, ExecutionContextName: probeWorld})
	cdp.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hookSource, RunImmediately: new(true)})
	cdp.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probeSource, WorldName: probeWorld, RunImmediately: new(true)})
}

// send starts one of the probe's methods. Later calls to the same document run after it.
func (d *document) send(method string, arguments any) cdp.Pending[runtime.EvaluateResult] {
	encoded, _ := json.Marshal([]any{method, arguments}) // Both are plain values of ours.
	return cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "pilothouse.call(..." + string(encoded) + ")", UniqueContextID: d.uniqueID, AwaitPromise: new(true), ReturnByValue: new(true),
	})
}

// call runs one of the probe's methods. A refusal's detail continues a sentence that starts with the control's ref.
func call[Result any](ctx context.Context, d *document, method string, arguments any) (Result, error) {
	return receive[Result](ctx, d, d.send(method, arguments), answerLimit)
}

func receive[Result any](ctx context.Context, d *document, pending cdp.Pending[runtime.EvaluateResult], limit time.Duration) (Result, error) {
	var answer struct {
		Value   Result          `json:"value"`
		Refusal *action.Refusal `json:"refusal"`
		Error   string          `json:"error"`
	}
	result, err := evaluated(ctx, d, pending, limit)
	if err != nil {
		return answer.Value, err
	}
	var encoded string
	if err := errors.Join(decode(result.Value, &encoded), decode([]byte(encoded), &answer)); err != nil {
		return answer.Value, fmt.Errorf("reading the page's answer: %w", err)
	}
	switch {
	case answer.Refusal != nil:
		err = answer.Refusal
	case answer.Error != "":
		err = errors.New(answer.Error)
	}
	return answer.Value, err
}

// decode uses the protocol's decoder, which is the faster.
func decode(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, chromedp.DefaultUnmarshalOptions)
}

func evaluated(ctx context.Context, d *document, pending cdp.Pending[runtime.EvaluateResult], limit time.Duration) (*runtime.RemoteObject, error) {
	result, err := await(ctx, d.frame.tab, pending, limit)
	if err == nil && result.ExceptionDetails != nil {
		err = errors.New(thrown(result.ExceptionDetails))
	}
	return result.Result, d.orGone(ctx, err)
}

// orGone recognises the browser's errors for a document that is no more, which can come ahead of the event.
func (d *document) orGone(ctx context.Context, err error) error {
	if _, refused := errors.AsType[*cdproto.Error](err); !refused && !errors.Is(err, cdp.ErrClosed) {
		return err
	}
	switch lost := d.frame.tab.until(ctx, 500*time.Millisecond, func() bool { return d.gone }); {
	case lost == nil:
		return errGone
	case errors.Is(lost, errTimeout):
		return err
	default:
		return lost
	}
}

// Bundle is more code for the probe's world. It adds its methods with `pilothouse.extend({name(args) {…}})`.
type Bundle struct{ Name, Source string }

func (d *document) load(bundle Bundle) {
	d.frame.tab.in.update(func() {
		if bundle.Source != "" && !d.bundles[bundle.Name] {
			d.bundles[bundle.Name] = true
			cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: bundle.Source, UniqueContextID: d.uniqueID})
		}
	})
}

func callBundle(ctx context.Context, d *document, bundle Bundle, method string, arguments any) (json.RawMessage, error) {
	d.load(bundle)
	return call[json.RawMessage](ctx, d, method, arguments)
}

// Call runs a method of a bundle, or of the probe when the bundle is empty, in the current tab's top document.
func (s *Session) Call(ctx context.Context, bundle Bundle, method string, arguments any) (json.RawMessage, error) {
	return onCurrentTab(ctx, s, func(t *tab) (json.RawMessage, error) {
		return onDocument(ctx, t, func(d *document) (json.RawMessage, error) { return callBundle(ctx, d, bundle, method, arguments) })
	})
}

// callFrames is Call for each frame of the current tab whose address `wanted` accepts, the top one too. It returns
// the answers of those that gave one, in no order.
func (s *Session) callFrames(ctx context.Context, wanted func(url string) bool, bundle Bundle, method string, arguments any) ([]json.RawMessage, error) {
	return onCurrentTab(ctx, s, func(t *tab) (answers []json.RawMessage, _ error) {
		for _, d := range t.documents() {
			if !wanted(read(t.in, func() string { return d.frame.url })) {
				continue
			}
			if answer, err := callBundle(ctx, d, bundle, method, arguments); err == nil {
				answers = append(answers, answer)
			} else if d.frame == t.main {
				return nil, err
			}
		}
		return answers, nil
	})
}

func (t *tab) documents() (all []*document) {
	t.in.update(func() {
		for _, f := range t.frames {
			if f.document != nil && !f.unreachable {
				all = append(all, f.document)
			}
		}
	})
	return all
}

// onDocument runs a read on the tab's top document, and again on the next if that one goes meanwhile.
func onDocument[T any](ctx context.Context, t *tab, get func(*document) (T, error)) (value T, err error) {
	for range 10 {
		var d *document
		if d, err = t.document(ctx); err != nil {
			return value, err
		}
		if value, err = get(d); !errors.Is(err, errGone) {
			return value, err
		}
	}
	return value, errRedirects
}
