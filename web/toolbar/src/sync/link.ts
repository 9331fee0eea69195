import { ownFetch } from '../page/faults';

export interface Link {
  /** Where the link leads, for the settings panel. */
  name: string;
  /** Sends one sync request as JSON, and returns the answer. */
  send(body: string): Promise<unknown>;
  /** Calls `changed` once connected and whenever the server has news, until it calls `lost` or the signal aborts. */
  listen(changed: () => void, lost: () => void, signal: AbortSignal): void;
}

export function httpLink(endpoint: string): Link {
  const base = endpoint.replace(/\/+$/, '');
  return {
    name: base,
    async send(body) {
      const response = await ownFetch(`${base}/sync`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body, signal: AbortSignal.timeout(15_000) });
      return response.ok ? response.json() : { error: (await response.text()).slice(0, 200) };
    },
    listen(changed, lost, signal) {
      const events = new EventSource(`${base}/events?origin=${encodeURIComponent(location.origin)}`);
      events.onmessage = changed;
      events.onerror = () => {
        events.close();
        lost();
      };
      signal.addEventListener('abort', () => events.close());
    },
  };
}
