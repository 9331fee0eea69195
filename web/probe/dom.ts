// The flat tree: the DOM as it is drawn, through shadow roots and slots.

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function adoptRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export const shadowOf = (el: Element): ShadowRoot | undefined => el.shadowRoot ?? closedRoots.get(el);

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (!(parent instanceof Element)) return parent instanceof ShadowRoot ? parent.host : null;
  const slots = closedRoots.get(parent)?.querySelectorAll('slot') ?? [];
  return (node as Element).assignedSlot ?? [...slots].find(slot => slot.assignedNodes().includes(node)) ?? parent;
}

/** Yields an element and then its ancestors. */
export function* lineage(start: Element | null): Generator<Element> {
  for (let el = start; el; el = parentOf(el)) yield el;
}

export function closest(start: Element | null, selector: string): Element | undefined {
  for (const el of lineage(start)) if (el.matches(selector)) return el;
  return undefined;
}

export function within(inner: Element | null, outer: Element): boolean {
  for (const el of lineage(inner)) if (el === outer) return true;
  return false;
}

export function childrenOf(el: Element): Iterable<Node> {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children: Node[] = [];
  for (let child = (shadowOf(el) ?? el).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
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

export const tidy = (text: string | null | undefined): string => text?.replace(/\s+/g, ' ').trim() ?? '';
export const classesOf = (el: Element): string => el.getAttribute('class') ?? '';
export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
