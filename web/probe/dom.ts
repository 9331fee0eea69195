// The flat tree: the DOM as it is drawn, through shadow roots and slots.
import { memo } from './memo';

const MAX_ROOTS_READ = 300;

/** The shadow roots that have been read since someone last emptied this. */
export const rootsRead = new Set<ShadowRoot>();
const closedRoots = new WeakMap<Element, ShadowRoot>();

export function adoptRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export const shadowOf = (el: Element): ShadowRoot | undefined => el.shadowRoot ?? closedRoots.get(el);

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (!(parent instanceof Element)) return parent instanceof ShadowRoot ? parent.host : null;
  const shadow = shadowOf(parent);
  if (!shadow) return parent;
  // A closed root does not tell its host's children which slot they are in.
  return (node as Element).assignedSlot ?? [...shadow.querySelectorAll('slot')].find(slot => successors(slot).has(node)) ?? parent;
}

/** An element and then its ancestors. */
export function lineage(start: Element | null): Element[] {
  const all: Element[] = [];
  for (let el = start; el; el = parentOf(el)) all.push(el);
  return all;
}

export function closest(start: Element | null, selector: string): Element | undefined {
  if (start?.getRootNode() === document && !start.assignedSlot) return start.closest(selector) ?? undefined;
  return lineage(start).find(el => el.matches(selector));
}

const MAX_COMPARISONS = 2000;
const comparisonsIn = memo<Node, { count: number }>(() => ({ count: 0 }));
const placesIn = memo((root: Node) => new Map(Array.from((root as ParentNode).querySelectorAll('*'), (el, i) => [el, i])));

/** For two elements of one tree. The browser's comparison goes through their siblings, so many are cheaper by number. */
export function precedes(first: Element, second: Element): boolean {
  const root = second.getRootNode();
  if (comparisonsIn(root).count++ < MAX_COMPARISONS) return !!(second.compareDocumentPosition(first) & Node.DOCUMENT_POSITION_PRECEDING);
  return (placesIn(root).get(first) ?? 0) < (placesIn(root).get(second) ?? 0);
}

export const within = (inner: Element | null, outer: Element): boolean => lineage(inner).includes(outer);

/** A form's `children` is hidden by a field of that name. */
export function elementsIn(el: Element): Element[] {
  const all: Element[] = [];
  for (let child = el.firstElementChild; child; child = child.nextElementSibling) all.push(child);
  return all;
}

/** The browser counts anew each time that it is asked. */
export const countIn = memo((el: Element) => el.childElementCount);

const successors = memo((slot: HTMLSlotElement) => {
  const nodes = slot.assignedNodes();
  return new Map<Node | null, Node | null>([null, ...nodes].map((node, i) => [node, nodes[i] ?? null]));
});

export function firstChildOf(el: Element): Node | null {
  const shadow = shadowOf(el);
  if (shadow && rootsRead.size < MAX_ROOTS_READ) rootsRead.add(shadow);
  return (el instanceof HTMLSlotElement && successors(el).get(null)) || (shadow ?? el).firstChild;
}

export function nextAfter(child: Node, parent: Element): Node | null {
  return parent instanceof HTMLSlotElement && child.parentNode !== parent ? (successors(parent).get(child) ?? null) : child.nextSibling;
}

/** Yields the matches under a root, in shadow trees too. */
export function* deepAll(selector: string, root: ParentNode = document): Generator<Element> {
  yield* root.querySelectorAll(selector);
  for (const el of root instanceof Element ? [root, ...root.querySelectorAll('*')] : root.querySelectorAll('*')) {
    const shadow = shadowOf(el);
    if (shadow) yield* deepAll(selector, shadow);
  }
}

function descend(pick: (root: Document | ShadowRoot) => Element | null): Element | null {
  let el = pick(document);
  for (;;) {
    const shadow = el && shadowOf(el);
    const inner = shadow && pick(shadow);
    if (!inner || inner === el || inner.getRootNode() !== shadow && !within(inner, el as Element)) return el;
    el = inner;
  }
}

export const elementAt = (x: number, y: number): Element | null => descend(root => root.elementFromPoint(x, y));
export const focused = (): Element | null => descend(root => root.activeElement);

/** The elements that an attribute such as aria-labelledby names by id. */
export function referenced(el: Element, attribute: string): Element[] {
  const root = el.getRootNode() as Document | ShadowRoot;
  return (el.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap(id => root.getElementById?.(id) ?? []);
}

export const tidy = (text: string | null | undefined): string => text?.trim().replace(/\s+/g, ' ') ?? '';
export const classesOf = (el: Element): string => el.getAttribute('class') ?? '';
export const hasWords = (text: string): boolean => /[a-z\d]/i.test(text) || /[\p{L}\p{N}]/u.test(text);
