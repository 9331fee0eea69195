// Numbers the document's controls, and follows them through redraws.
import { deepAll } from './dom';
import { captionOf, identify, type Identity, kindOf, type Occasion, standsForSame } from './identity';
import { Refusal } from './refusal';
import { surfaceOf } from './surface';

// A number whose node has left the page is forgotten after this many looks without it, or at once in a crowd.
const KEPT_LOOKS = 200;
const LOOKS_A_SWEEP = 25;
const CROWD = 20_000;

interface Entry {
  id: number;
  node: WeakRef<Element>;
  identity: Identity;
  /** Another control looked just the same, so a redraw cannot be followed. */
  twin: boolean;
  /** The look in which it was last seen. */
  look: number;
}

const entries = new Map<number, Entry>();
const byNode = new WeakMap<Element, Entry>();
const byFingerprint = new Map<string, Entry>();
let lastID = 0;
let looks = 0;
let crowd = CROWD;
let acted: Entry | undefined;

function bind(entry: Entry, el: Element, identity: Identity): Entry {
  if (byFingerprint.get(entry.identity.print) === entry) byFingerprint.delete(entry.identity.print);
  const old = entry.node.deref();
  if (old !== el) {
    if (old && byNode.get(old) === entry) byNode.delete(old);
    entry.node = new WeakRef(el);
  }
  entry.identity = identity;
  entry.look = looks;
  byNode.set(el, entry);
  byFingerprint.set(identity.print, entry);
  return entry;
}

function create(el: Element, identity: Identity): Entry {
  const entry = { id: ++lastID, node: new WeakRef(el), identity, twin: false, look: looks };
  entries.set(entry.id, entry);
  return bind(entry, el, identity);
}

/** The entry's node, if it is on the page and still stands for the same thing. */
function holder(entry: Entry): Element | undefined {
  const el = entry.node.deref();
  return el?.isConnected && byNode.get(el) === entry && standsForSame(el, entry.identity, identify(el), 'unprompted') ? el : undefined;
}

const isRedrawn = (el: Element, before: Identity, now: Identity): boolean => before.print === now.print && standsForSame(el, before, now, 'unprompted');

const hasTwinRow = ({ record, around }: Identity): boolean => around.some(other => other.length === record.length && other.every((run, i) => run === record[i]));

/** Ends a look at the page, and returns the numbers that it has forgotten. */
export function sweep(): number[] {
  const crowded = entries.size > crowd;
  if (++looks % LOOKS_A_SWEEP && !crowded) return [];
  const gone = [...entries.values()].filter(entry => (crowded || looks - entry.look > KEPT_LOOKS) && !entry.node.deref()?.isConnected);
  for (const entry of gone) {
    const el = entry.node.deref();
    entries.delete(entry.id);
    if (el && byNode.get(el) === entry) byNode.delete(el);
    if (byFingerprint.get(entry.identity.print) === entry) byFingerprint.delete(entry.identity.print);
  }
  crowd = Math.max(CROWD, entries.size * 2);
  return gone.map(entry => entry.id);
}

/** Gives each control its number: the one that it had, that of the control it was redrawn from, or a new one. */
export function number(controls: Element[], afterAction: boolean): number[] {
  const seen = controls.map(el => {
    const identity = identify(el);
    const entry = byNode.get(el);
    const occasion: Occasion = !afterAction ? 'unprompted' : entry === acted ? 'own action' : 'action';
    const kept = entry && standsForSame(el, entry.identity, identity, occasion) ? bind(entry, el, identity) : undefined;
    return { el, identity, kept };
  });
  const alike = Map.groupBy(seen, each => each.identity.print);
  return seen.map(({ el, identity, kept }) => {
    const { print } = identity;
    const twin = (alike.get(print)?.length ?? 0) > 1 || hasTwinRow(identity);
    const earlier = kept || twin ? undefined : byFingerprint.get(print);
    const entry = kept ?? (earlier && !earlier.twin && !holder(earlier) && isRedrawn(el, earlier.identity, identity) ? bind(earlier, el, identity) : create(el, identity));
    entry.twin = twin;
    return entry.id;
  });
}

function redrawn(entry: Entry): Element | undefined {
  const { identity } = entry;
  const found = [...deepAll(CSS.escape(identity.kind.split(' ')[0] ?? '*'))].filter(
    el => captionOf(el) === identity.caption && kindOf(el) === identity.kind && surfaceOf(el) && isRedrawn(el, identity, identify(el)),
  );
  const [el] = found;
  if (!el || found.length > 1 || entry.twin) return undefined;
  const rival = byNode.get(el);
  if (rival && rival !== entry && holder(rival)) return undefined;
  bind(entry, el, identity);
  return el;
}

/** The control that a number stands for now. */
export function resolve(id: number): Element {
  const entry = entries.get(id);
  const el = entry && (holder(entry) ?? redrawn(entry));
  if (el) return el;
  throw new Refusal('stale', entry?.node.deref()?.isConnected ? 'now stands for something else' : 'is no longer on the page');
}

/** The node that a number was last bound to, whatever it shows now; or what it was redrawn as. */
export function nodeOf(id: number): Element | undefined {
  const entry = entries.get(id);
  const el = entry?.node.deref();
  return el?.isConnected ? el : entry && redrawn(entry);
}

/** A control may change its words in answer to an action on itself, and keep its number. */
export function noteAction(id: number | undefined): void {
  acted = id === undefined ? undefined : entries.get(id);
}
