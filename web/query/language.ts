// Stand-ins for the language's own built-ins.

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** Regroups digits of one width in bits into digits of another. */
function regroup(digits: number[], from: number, to: number, padded: boolean): number[] {
  const bits = digits.map(digit => digit.toString(2).padStart(from, '0')).join('');
  const count = padded ? Math.ceil(bits.length / to) : Math.floor(bits.length / to);
  return Array.from({ length: count }, (_, i) => parseInt(bits.slice(i * to, (i + 1) * to).padEnd(to, '0'), 2));
}

function btoa(text: string): string {
  const bytes = [...String(text)].map(char => char.codePointAt(0) ?? 0);
  if (bytes.some(byte => byte > 255)) throw new RangeError('btoa takes only Latin-1 text');
  return regroup(bytes, 8, 6, true).map(digit => BASE64[digit]).join('').padEnd(Math.ceil(bytes.length / 3) * 4, '=');
}

function atob(text: string): string {
  const digits = [...String(text).replace(/[\s=]/g, '')].map(char => BASE64.indexOf(char));
  if (digits.includes(-1)) throw new RangeError('atob takes only base64');
  return regroup(digits, 6, 8, false).map(byte => String.fromCharCode(byte)).join('');
}

function matchAll(this: string, pattern: RegExp | string): Iterator<RegExpExecArray> {
  const own = pattern instanceof RegExp ? new RegExp(pattern) : new RegExp(pattern, 'g');
  if (!own.global) throw new TypeError('matchAll needs a regular expression with the g flag');
  const matches: RegExpExecArray[] = [];
  for (let match = own.exec(this); match; match = own.exec(this)) {
    matches.push(match);
    if (!match[0]) own.lastIndex++;
  }
  return matches.values();
}

function fromEntries(entries: Iterable<readonly [PropertyKey, unknown]>): object {
  const object: Record<PropertyKey, unknown> = {};
  for (const [key, value] of entries) object[key] = value;
  return object;
}

function assign(target: Record<string, unknown>, ...sources: (Record<string, unknown> | undefined)[]): object {
  for (const source of sources) for (const key of Object.keys(source ?? {})) target[key] = source?.[key];
  return target;
}

/** Takes an object literal in which Go has made each spread a key that starts with "...". */
export function merge(literal: Record<string, Record<string, unknown>>): object {
  return assign({}, ...Object.entries(literal).map(([key, value]) => (/^\.{3}\d+$/.test(key) ? value : fromEntries([[key, value]])) as Record<string, unknown>));
}

/** Defines methods as the built-in ones are: not enumerable. */
export function define(owner: object, methods: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(methods)) Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

export function standInForLanguage(): void {
  define(globalThis, { atob, btoa });
  define(String.prototype, { matchAll });
  define(Object, { fromEntries, assign });
}
