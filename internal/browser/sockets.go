package browser

import (
	"github.com/chromedp/cdproto/network"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
	"github.com/pilothouse-dev/pilothouse/state"
)

// followSockets logs the WebSockets that fail. They are no evidence of an action, since pages open them again by themselves.
func (t *tab) followSockets(session cdp.Session) {
	addresses := map[network.RequestID]string{}
	on(t.in, session, network.WebSocketCreated, func(e *network.EventWebSocketCreated) { addresses[e.RequestID] = e.URL })
	on(t.in, session, network.WebSocketClosed, func(e *network.EventWebSocketClosed) { delete(addresses, e.RequestID) })
	on(t.in, session, network.WebSocketFrameError, func(e *network.EventWebSocketFrameError) {
		t.addLog(state.LogEntry{Kind: "request", Text: "WebSocket " + addresses[e.RequestID] + " failed: " + e.ErrorMessage, Problem: true})
	})
}
