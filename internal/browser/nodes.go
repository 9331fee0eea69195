package browser

import (
	"context"
	"encoding/json"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

// withNodes passes nodes that only the browser can name to one of the probe's functions. It leaves out those that
// have gone.
func withNodes[Result any](ctx context.Context, d *document, function string, nodes ...protocol.BackendNodeID) (result Result, err error) {
	const group = "pilothouse-nodes"
	t := d.frame.tab
	defer cdp.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	var asked []cdp.Pending[dom.ResolveNodeResult]
	for _, node := range nodes {
		asked = append(asked, cdp.Send(d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: d.context, ObjectGroup: group}))
	}
	var arguments []*runtime.CallArgument
	for _, pending := range asked {
		resolved, err := await(ctx, t, pending, answerLimit)
		if err == nil {
			arguments = append(arguments, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
		} else if !pending.Answered() || len(nodes) == 1 {
			return result, err
		}
	}
	called, err := await(ctx, t, cdp.Send(d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, UniqueContextID: d.uniqueID, Arguments: arguments, ReturnByValue: new(true),
	}), answerLimit)
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(called.Result.Value, &result)
	return result, err
}

// openClosedRoots hands the probe the closed shadow roots of the elements that it suspects, and of those that it
// finds within them, and reports whether there were any.
func (d *document) openClosedRoots(ctx context.Context) (found bool) {
	for {
		roots := d.suspectedRoots(ctx)
		if len(roots) == 0 {
			return found
		}
		if adopted, _ := withNodes[bool](ctx, d, "pilothouse.adopt", roots...); !adopted {
			return found
		}
		found = true
	}
}

// suspectedRoots examines all suspects in one deep serialisation.
func (d *document) suspectedRoots(ctx context.Context) (roots []protocol.BackendNodeID) {
	suspects, err := evaluated(ctx, d, cdp.Send(d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "pilothouse.takeSuspects()", UniqueContextID: d.uniqueID,
		SerializationOptions: &runtime.SerializationOptions{
			Serialization: runtime.SerializationOptionsSerializationDeep, MaxDepth: new(int64(2)),
			AdditionalParameters: []byte(`{"includeShadowTree":"all","maxNodeDepth":0}`),
		},
	}), answerLimit)
	if err != nil || suspects.DeepSerializedValue == nil {
		return nil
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
		return nil
	}
	for _, host := range hosts {
		if root := host.Value.ShadowRoot; root != nil {
			roots = append(roots, root.Value.BackendNodeID)
		}
	}
	return roots
}
