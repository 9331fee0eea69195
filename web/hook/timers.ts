// Follows timers, animation frames and the message ports that schedulers use.
import { handOver, isWatching, Work } from './cause';
import { facts } from './marks';
import { apply, type Callable, later, nextFrame, wrap } from './wrap';

const { toString } = Function.prototype;
const IDLE_DELAY_MS = 50;

function follow(start: string, cancels: string[], pending: Map<unknown, Work>, fixedDelay?: number): void {
  const repeats = start === 'setInterval';
  wrap(window, start, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = fixedDelay ?? (Number(args[1]) || 0);
    const source = (apply(toString, callback, []) as string).slice(0, 120);
    const work = new Work({ kind: 'timer', label: 'a timer', delay }, `${start} ${delay} ${source}`, repeats);
    args[0] = function (this: unknown, ...given: unknown[]) {
      if (!repeats) pending.delete(id);
      work.resume();
      return apply(callback as Callable, this, given);
    };
    const id: unknown = apply(native, self, args);
    pending.set(id, work);
    return id;
  });
  for (const cancel of cancels) {
    wrap(window, cancel, (native, self, args) => {
      pending.get(args[0])?.drop();
      pending.delete(args[0]);
      return apply(native, self, args);
    });
  }
}

export function followTimers(): void {
  const timers = new Map<unknown, Work>();
  follow('setTimeout', ['clearTimeout', 'clearInterval'], timers);
  follow('setInterval', [], timers);
  follow('requestAnimationFrame', ['cancelAnimationFrame'], new Map(), 0);
  follow('requestIdleCallback', ['cancelIdleCallback'], new Map(), IDLE_DELAY_MS);

  wrap(MessagePort.prototype, 'postMessage', (native, self, args) => {
    const release = handOver();
    if (release) {
      const work = new Work({ kind: 'task', label: 'rendering', delay: 0 }, 'port');
      later(() => (release(), work.resume()), 1);
    }
    return apply(native, self, args);
  });

  // An observer reports in a task after the next frame.
  let observing = false;
  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap(observer.prototype, 'observe', (native, self, args) => {
      facts.observes = true;
      if (isWatching() && !observing) {
        observing = true;
        const work = new Work({ kind: 'task', label: 'rendering', delay: 0 }, 'observer');
        nextFrame(() => later(() => ((observing = false), work.resume())));
      }
      return apply(native, self, args);
    });
  }
}
