// What `pilothouse dev` runs in each page. It reaches the server through a binding, so it needs no port.
import { mount } from '../mount';
import type { Link } from '../sync/link';

/** `pilothouse dev` declares this around the bundle. */
declare const pilothouseDev: { origin: string; binding: string; stability: boolean };

/** The server answers a call, or with no call's number tells of news, by an event on the window. */
function bindingLink(call: (message: string) => void): Link {
  const waiting = new Map<number, (answer: unknown) => void>();
  let calls = 0;
  let onNews: (() => void) | undefined;
  addEventListener('pilothouse:answer', event => {
    const { id, answer } = (event as CustomEvent).detail;
    (waiting.get(id) ?? onNews)?.(answer);
    waiting.delete(id);
  });
  return {
    name: 'pilothouse dev',
    send: body => new Promise(resolve => {
      waiting.set(++calls, resolve);
      call(`{"id":${calls},"request":${body}}`);
    }),
    listen(changed, _lost, signal) {
      onNews = changed;
      signal.addEventListener('abort', () => (onNews = undefined));
      changed();
    },
  };
}

const globals = window as unknown as Record<string, (message: string) => void>;
const call = globals[pilothouseDev.binding];
// The app's own scripts, which run after this one, get no way to the agent.
delete globals[pilothouseDev.binding];
if (call && window === top && location.origin === pilothouseDev.origin) mount(bindingLink(call), pilothouseDev.stability, true);
