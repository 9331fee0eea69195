// Captured before any script of the page can replace them.
export const { apply, construct } = Reflect;
export const { setTimeout: later, requestAnimationFrame: nextFrame } = window;
export const now = performance.now.bind(performance);
const { addEventListener } = EventTarget.prototype;
const { then } = Promise.prototype;

export type Callable = (...args: unknown[]) => unknown;

export function listen(target: EventTarget, type: string, listener: (event: Event) => void): void {
  apply(addEventListener, target, [type, listener]);
}

export function whenSettled(promise: Promise<unknown>, done: () => void): void {
  apply(then, promise, [done, done]);
}

/** Replaces a method with a proxy, which keeps its name, length and native look. */
export function wrap<Self>(owner: object | undefined, name: string, around: (native: Callable, self: Self, args: unknown[]) => unknown): void {
  const methods = owner as Record<string, Callable | undefined> | undefined;
  const native = methods?.[name];
  if (methods && native) methods[name] = new Proxy(native, { apply: around });
}
