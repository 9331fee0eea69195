// Follows requests and the other calls that answer later.
import { attribute, isWatching, Work } from './cause';
import { apply, construct, later, listen, whenSettled, wrap } from './wrap';

// A socket or a worker need not answer at all, so the wait for one is short.
const REPLY_MS = 1000;
const LOCK_MS = 200;
const { then } = Promise.prototype;

function request(method: unknown, url: unknown): Work {
  const label = `${String(method ?? 'GET').toUpperCase()} ${String(url)}`;
  return new Work({ kind: 'request', label, delay: 0 }, label.replace(/\?.*/, ''));
}

const task = (label: string): Work => new Work({ kind: 'task', label, delay: 0 });

/** A promise of its own keeps a rejection that the page ignores unhandled. */
function following(work: Work, promise: unknown): unknown {
  return apply(then, promise, [
    (value: unknown) => (work.resume(), value),
    (error: unknown) => {
      work.resume();
      throw error;
    },
  ]);
}

function until(source: EventTarget, work: Work, events: string[]): void {
  attribute(source, work);
  for (const type of events) listen(source, type, () => work.drop());
}

/** A page that listens for a picture may wait for it before it shows anything. */
export function followPicture(picture: HTMLImageElement): void {
  if (!isWatching() || picture.loading === 'lazy') return;
  const work = new Work({ kind: 'picture', label: 'a picture', delay: 0 });
  until(picture, work, ['load', 'error']);
  later(() => picture.complete && work.drop());
}

function followFetch(): void {
  wrap(window, 'fetch', (native, self, args) => {
    const [input, init] = args as [unknown, RequestInit | undefined];
    const given = input instanceof Request ? input : undefined;
    return following(request(init?.method ?? given?.method, given?.url ?? input), apply(native, self, args));
  });
  const promising: [object | undefined, string, string[]][] = [
    [Response.prototype, 'a response', ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']],
    [ReadableStreamDefaultReader.prototype, 'a stream', ['read']],
    [Blob.prototype, 'a file', ['text', 'arrayBuffer']],
    [window.SubtleCrypto?.prototype, 'a computation', ['digest', 'encrypt', 'decrypt', 'sign', 'deriveBits', 'deriveKey', 'importKey']],
    [window.Clipboard?.prototype, 'the clipboard', ['writeText', 'write']],
    [window.ServiceWorkerContainer?.prototype, 'a service worker', ['register']],
    [window.CacheStorage?.prototype, 'storage', ['open', 'match']],
    [window.Cache?.prototype, 'storage', ['match', 'put']],
    [FontFace.prototype, 'a font', ['load']],
    [HTMLImageElement.prototype, 'a picture', ['decode']],
    [window.Scheduler?.prototype, 'a task', ['postTask', 'yield']],
  ];
  for (const [owner, label, names] of promising) {
    for (const name of names) wrap(owner, name, (native, self, args) => following(task(label), apply(native, self, args)));
  }
}

function followXHR(): void {
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap<XMLHttpRequest>(XMLHttpRequest.prototype, 'open', (native, self, args) => (opened.set(self, args), apply(native, self, args)));
  wrap<XMLHttpRequest>(XMLHttpRequest.prototype, 'send', (native, self, args) => {
    const result: unknown = apply(native, self, args);
    const [method, url] = opened.get(self) ?? [];
    if (self.readyState !== XMLHttpRequest.DONE) until(self, request(method, url), ['loadend']);
    return result;
  });
}

function followMessages(): void {
  const awaited = new WeakMap<EventTarget, Work[]>();
  for (const [owner, name] of [[WebSocket.prototype, 'send'], [Worker.prototype, 'postMessage']] as const) {
    wrap<EventTarget>(owner, name, (native, self, args) => {
      if (isWatching()) {
        const work = new Work({ kind: 'timer', label: 'a reply', delay: 0 }, name);
        const queue = awaited.get(self) ?? [];
        if (!awaited.has(self)) listen(self, 'message', () => queue.splice(0).forEach(each => each.resume()));
        awaited.set(self, queue);
        queue.push(work);
        attribute(self, work);
        later(() => work.drop(), REPLY_MS);
      }
      return apply(native, self, args);
    });
  }
}

/** A page that shows a spinner may be waiting for the first word from what it has just opened. */
function followChannels(): void {
  for (const name of ['WebSocket', 'EventSource', 'Worker', 'SharedWorker'] as const) {
    const proxy = new Proxy(window[name], {
      construct(native, args, target) {
        const channel = construct(native, args, target) as EventTarget;
        const work = new Work({ kind: 'channel', label: 'a first message', delay: 0 });
        for (const type of ['message', 'error', 'close']) listen(channel instanceof SharedWorker ? channel.port : channel, type, () => work.drop());
        return channel;
      },
    });
    for (const [owner, key] of [[window, name], [proxy.prototype, 'constructor']] as const) Object.defineProperty(owner, key, { value: proxy });
  }
}

/** The browser moves through the history a moment later, and says nothing before. */
function followHistory(): void {
  for (const name of ['back', 'forward', 'go']) {
    wrap(History.prototype, name, (native, self, args) => {
      const work = new Work({ kind: 'timer', label: 'the history', delay: 0 });
      listen(window, 'popstate', () => work.drop());
      later(() => work.drop(), REPLY_MS);
      return apply(native, self, args);
    });
  }
}

function followStorage(): void {
  const returning: [object, string, string[]][] = [
    [IDBFactory.prototype, 'open', ['success', 'error', 'blocked']],
    [IDBDatabase.prototype, 'transaction', ['complete', 'abort']],
  ];
  for (const [owner, name, events] of returning) {
    wrap(owner, name, (native, self, args) => {
      const source = apply(native, self, args) as EventTarget;
      until(source, task('storage'), events);
      return source;
    });
  }
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    wrap<FileReader>(FileReader.prototype, name, (native, self, args) => {
      const result: unknown = apply(native, self, args);
      until(self, task('a file'), ['loadend']);
      return result;
    });
  }
}

/** A lock that is free is granted in a later task. One that is held may never be. */
function followLocks(): void {
  wrap(window.LockManager?.prototype, 'request', (native, self, args) => {
    const granted = args.at(-1);
    if (typeof granted === 'function') {
      const work = new Work({ kind: 'timer', label: 'a lock', delay: 0 }, 'lock');
      args[args.length - 1] = (lock: unknown): unknown => (work.resume(), apply(granted, undefined, [lock]));
      later(() => work.drop(), LOCK_MS);
    }
    return apply(native, self, args);
  });
}

/** A script that awaits the end of an animation goes on from there, whatever the animation moves. */
function followAnimations(): void {
  const property = Object.getOwnPropertyDescriptor(Animation.prototype, 'finished');
  wrap<Animation>(property, 'get', (native, self, args) => {
    const finished = apply(native, self, args) as Promise<unknown>;
    const work = new Work({ kind: 'timer', label: 'an animation', delay: self.playState === 'running' ? Number(self.effect?.getComputedTiming().endTime) : Infinity }, 'animation');
    whenSettled(finished, () => work.resume());
    return finished;
  });
  if (property) Object.defineProperty(Animation.prototype, 'finished', property);
}

export function followRequests(): void {
  followLocks();
  followAnimations();
  followFetch();
  followXHR();
  followMessages();
  followChannels();
  followHistory();
  followStorage();
}
