// Makes JSON of whatever a query gives.
import { allTables } from '../reader/tables';

const MAX_DEPTH = 12;
const MAX_ELEMENT_CHARS = 2000;
const MAX_CHARS = 10_000_000;

function element(el: Element): unknown {
  const tables = el.localName === 'table' || el.hasAttribute('role') ? allTables() : [];
  // Go puts the rows here.
  if (tables.includes(el)) return { pilothouseTable: [tables.indexOf(el), tables.length] };
  const text = (el instanceof HTMLElement ? el.innerText : (el.textContent ?? '')).trim();
  return `<${el.localName}${el.id && ` id=${el.id}`}>${text.length > MAX_ELEMENT_CHARS ? `${text.slice(0, MAX_ELEMENT_CHARS)}…` : text}`;
}

function plain(value: unknown, path: unknown[]): unknown {
  if (typeof value === 'bigint' || typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  if (typeof value !== 'object' || value === null) return typeof value === 'function' ? null : (value ?? null);
  if (value instanceof Promise) throw new TypeError('a query cannot wait for a promise');
  if (path.includes(value) || path.length > MAX_DEPTH) return '…';
  if (value instanceof Element) return element(value);
  if (value instanceof Node) return value.textContent;
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Location) return value.href;
  const inner = (each: unknown): unknown => plain(each, [...path, value]);
  if ('toJSON' in value && typeof value.toJSON === 'function') return inner(value.toJSON());
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, each]) => [String(key), inner(each)]));
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, inner);
  return Object.fromEntries(Object.keys(value).map(key => [key, inner((value as Record<string, unknown>)[key])]));
}

/** A function is called, since agents that know other tools write queries as functions. */
export function toJSON(value: unknown): string {
  const json = JSON.stringify(plain(typeof value === 'function' ? value() : value, []));
  if (json.length > MAX_CHARS) throw new RangeError(`the result has ${json.length} characters, and the limit is ${MAX_CHARS}. Ask for less, or for a slice`);
  return json;
}
