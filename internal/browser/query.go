package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

//go:embed query.bundle.js
var querySource string

const (
	queryLimitMs = 3000
	sideEffect   = "Possible side-effect"
)

// Query evaluates an expression in a world of its own, where the engine refuses whatever could have an effect.
func (s *Session) Query(ctx context.Context, expression string) (json.RawMessage, error) {
	return onCurrentTab(ctx, s, func(t *tab) (json.RawMessage, error) {
		return onDocument(ctx, t, func(d *document) (json.RawMessage, error) {
			var first error
			for _, form := range forms(expression) {
				value, err := d.query(ctx, "pilothouseJSON(("+form+"\n))")
				if err == nil {
					return d.withRows(ctx, value)
				}
				if merged := withoutObjectSpread(form); merged != form && strings.Contains(err.Error(), sideEffect) {
					if value, err := d.query(ctx, "pilothouseJSON(("+merged+"\n))"); err == nil {
						return d.withRows(ctx, value)
					}
				}
				if !strings.HasPrefix(err.Error(), "SyntaxError") || strings.Contains(err.Error(), "Failed to execute") {
					return value, explainQuery(err)
				}
				first = cmp.Or(first, err)
			}
			return nil, first
		})
	})
}

// forms lists the ways to read a query: as an expression, as statements of which the last gives the value, and as
// the body of a function. The engine's parser picks the one that fits.
func forms(query string) []string {
	const maxSplits = 12
	query = strings.TrimRight(query, "; \t\r\n")
	all := []string{query}
	for head := query; len(all) <= maxSplits; {
		at := strings.LastIndexAny(head, ";}\n")
		if at < 0 {
			break
		}
		if head = head[:at]; at+1 < len(query) {
			all = append(all, "() => {"+query[:at+1]+"\nreturn ("+query[at+1:]+"\n)}")
		}
	}
	return append(all, "() => {"+query+"\n}")
}

func explainQuery(err error) error {
	switch {
	case err == nil || interrupted(err) || errors.Is(err, errFrozen):
		return err
	case strings.Contains(err.Error(), sideEffect):
		return action.Refuse(action.ReadOnly, "the expression could change something, so it was not run. A query only reads: act with the other tools. "+
			"XPath, cloneNode and a rest pattern for objects count as changes; use CSS selectors, and filter by textContent.")
	case strings.Contains(err.Error(), "Execution was terminated"):
		return fmt.Errorf("the expression was stopped after %d s", queryLimitMs/1000)
	case strings.HasPrefix(err.Error(), "ReferenceError"):
		return fmt.Errorf("%w. A query sees the DOM, not the page's own variables", err)
	}
	return err
}

func (d *document) query(ctx context.Context, expression string) (json.RawMessage, error) {
	t := d.frame.tab
	if d.queries == 0 {
		world, err := await(ctx, t, cdp.Send(d.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: d.frame.id, WorldName: "pilothouse-query"}), answerLimit)
		if err != nil {
			return nil, d.orGone(ctx, err)
		}
		d.queries = world.ExecutionContextID
		cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: querySource, ContextID: d.queries})
	}
	result, err := evaluated(ctx, d, cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ContextID: d.queries, ThrowOnSideEffect: new(true), Timeout: queryLimitMs, ReturnByValue: new(true), Silent: new(true),
	}), answerLimit)
	if err != nil {
		if headline, _, traced := strings.Cut(err.Error(), "\n    at "); traced {
			err = errors.New(headline)
		}
		return nil, err
	}
	var encoded string
	if json.Unmarshal(result.Value, &encoded) != nil || !json.Valid([]byte(encoded)) {
		return nil, errors.New("SyntaxError: the expression's brackets do not match")
	}
	return json.RawMessage(encoded), nil
}
