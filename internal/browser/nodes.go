package browser

import (
	"context"
	"encoding/json"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// withNode passes a node that only the browser can name to one of the probe's functions.
func withNode[Result any](ctx context.Context, d *document, node protocol.BackendNodeID, function string) (result Result, err error) {
	t := d.frame.tab
	resolved, err := await(ctx, t, cdp.Send(d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: d.context}), answerLimit)
	if err != nil {
		return result, err
	}
	id := resolved.Object.ObjectID
	defer cdp.Send(d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: id})
	called, err := await(ctx, t, cdp.Send(d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ObjectID: id, Arguments: []*runtime.CallArgument{{ObjectID: id}}, ReturnByValue: new(true),
	}), answerLimit)
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(called.Result.Value, &result)
	return result, err
}

// openClosedRoots hands the probe the closed shadow roots of the elements that it suspects, and reports whether
// there were any. One deep serialisation examines them all.
func (d *document) openClosedRoots(ctx context.Context) (found bool) {
	suspects, err := evaluated(ctx, d, cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "pilothouse.takeSuspects()", UniqueContextID: d.uniqueID,
		SerializationOptions: &runtime.SerializationOptions{
			Serialization: runtime.SerializationOptionsSerializationDeep, MaxDepth: new(int64(2)),
			AdditionalParameters: []byte(`{"includeShadowTree":"all","maxNodeDepth":0}`),
		},
	}), answerLimit)
	if err != nil || suspects.DeepSerializedValue == nil {
		return false
	}
	cdp.Send(d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: suspects.ObjectID})
	var hosts []struct {
		Value struct {
			ShadowRoot *struct {
				Value struct {
					BackendNodeID protocol.BackendNodeID `json:"backendNodeId"`
				} `json:"value"`
			} `json:"shadowRoot"`
		} `json:"value"`
	}
	if json.Unmarshal(suspects.DeepSerializedValue.Value, &hosts) != nil {
		return false
	}
	for _, host := range hosts {
		if root := host.Value.ShadowRoot; root != nil {
			adopted, _ := withNode[bool](ctx, d, root.Value.BackendNodeID, "pilothouse.adopt")
			found = found || adopted
		}
	}
	return found
}
