// Caches that last while the page cannot change: for one synchronous stretch of the probe.

const caches: Map<unknown, unknown>[] = [];
let clearing = false;

export function forget(): void {
  clearing = false;
  for (const cache of caches) cache.clear();
}

export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  caches.push(cache);
  return key => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Value;
    if (!clearing) void Promise.resolve().then(forget);
    clearing = true;
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}
