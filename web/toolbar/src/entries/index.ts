import { mount } from '../mount';
import { httpLink } from '../sync/link';

export interface PilothouseOptions {
  /** The bridge's address, http://127.0.0.1:5213 by default. It is used only with `features.mcp`. */
  endpoint?: string;
  features?: {
    /** Sync notes with the bridge, where a coding agent reads and answers them. */
    mcp?: boolean;
    /** Capture script errors and failed requests from the start. The settings panel can change this. */
    stability?: boolean;
  };
}

export interface PilothouseHandle {
  /** Takes the toolbar off the page. The notes are kept. */
  unmount(): void;
}

/** Shows the feedback toolbar. On a server it does nothing. */
export function mountPilothouse({ endpoint = 'http://127.0.0.1:5213', features }: PilothouseOptions = {}): PilothouseHandle {
  if (typeof document === 'undefined') return { unmount() {} };
  return { unmount: mount(features?.mcp ? httpLink(endpoint) : undefined, !!features?.stability) };
}
