// Watches for script errors, unhandled rejections and failed requests. Headers, bodies and queries are never read.
import type { Fault } from '../types';
import { excerpt } from './redact';
import { isElement } from './tree';

export type OnFault = (fault: Fault, stack: string) => void;

/** The browser's own fetch, so that the toolbar's requests are never taken for the app's. */
export const ownFetch: typeof fetch = globalThis.fetch?.bind(globalThis);

type Seen = Omit<Fault, 'signature'>;

function thrown(kind: Fault['kind'], value: unknown, fallback: string): Seen {
  const { name, message } = Object(value) as Partial<Error>;
  // Any other object may be a response or a form's data, so only its type is told.
  const text = typeof message === 'string' ? `${name ?? 'Error'}: ${message}` : typeof value === 'object' || !value ? fallback : String(value);
  return { kind, message: excerpt(text, 300) };
}

function failed(method: string, address: string, status?: number): Seen {
  const parsed = URL.canParse(address, location.href) ? new URL(address, location.href) : undefined;
  const url = excerpt(parsed?.protocol.startsWith('http') ? (parsed.origin === location.origin ? '' : parsed.origin) + parsed.pathname : '(no HTTP address)', 200);
  method = method.toUpperCase();
  return { kind: 'request', method, url, status, message: `${method} ${url} ${status ? `answered ${status}` : 'failed'}` };
}

const stackOf = (value: unknown) => String((value as Error | undefined)?.stack ?? '');

export function watchFaults(report: OnFault, signal: AbortSignal): void {
  const tell = (fault: Seen, stack: string) =>
    signal.aborted || report({ ...fault, signature: `${fault.status ?? ''} ${fault.message.replace(/\b[\da-f-]{8,}\b|\d+/gi, '#')}` }, stack);
  let leaving = false;
  let lastError: unknown;
  addEventListener('pagehide', () => (leaving = true), { signal });
  addEventListener('pageshow', () => (leaving = false), { signal });

  addEventListener('error', event => {
    const { target, error, message, filename, lineno, colno } = event;
    if (isElement(target)) {
      const address = (target as HTMLImageElement).src || (target as HTMLLinkElement).href;
      if (typeof address === 'string' && address) tell(failed('GET', address), '');
    } else if (!message?.startsWith('ResizeObserver loop') && !(error?.stack && error === lastError)) {
      lastError = error; // In development, React 18 throws each error a second time.
      tell(thrown('error', error, message), stackOf(error) || `at ${filename}:${lineno}:${colno}`);
    }
  }, { capture: true, signal });
  addEventListener('unhandledrejection', ({ reason }) => {
    if (reason?.name !== 'AbortError') tell(thrown('rejection', reason, 'A promise was rejected with no error'), stackOf(reason));
  }, { signal });

  const { fetch } = window;
  const watchedFetch = function (this: unknown, ...args: Parameters<typeof fetch>) {
    const [input, init] = args;
    const request = input as Partial<Request>;
    const caller = new Error();
    const fail = (status?: number) => tell(failed(init?.method ?? request?.method ?? 'GET', request?.url ?? String(input), status), callerStack(caller));
    return fetch.apply(this, args).then(
      response => (response.status >= 400 && fail(response.status), response),
      error => {
        const cancelled = (init?.signal ?? request?.signal)?.aborted && error?.name !== 'TimeoutError';
        if (!cancelled && !leaving) fail();
        throw error;
      },
    );
  };

  const requests = XMLHttpRequest.prototype;
  const { open } = requests;
  const opened = new WeakMap<XMLHttpRequest, [method: string, url: string, caller: Error]>();
  const watchedOpen = function (this: XMLHttpRequest, ...args: Parameters<typeof open>) {
    if (!opened.has(this)) {
      for (const type of ['load', 'error', 'timeout']) {
        this.addEventListener(type, () => {
          const [method, url, caller] = opened.get(this)!;
          if (!leaving && (type !== 'load' || this.status >= 400)) tell(failed(method, url, this.status || undefined), callerStack(caller));
        });
      }
    }
    opened.set(this, [args[0], String(args[1]), new Error()]);
    return open.apply(this, args);
  } as typeof open;

  window.fetch = watchedFetch;
  requests.open = watchedOpen;
  signal.addEventListener('abort', () => {
    // A wrapper that the app has put around ours since must stay.
    if (window.fetch === watchedFetch) window.fetch = fetch;
    if (requests.open === watchedOpen) requests.open = open;
  });
}

/** The stack of an error made in one of the wrappers above, without the wrapper's own frame. */
const callerStack = (error: Error) => stackOf(error).replace(/^(?:Error\n)?.*\n?/, '');
