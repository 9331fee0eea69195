// Builds the toolbar's elements. Text only ever goes in as text nodes, and styles through the CSSOM, which any CSP allows.
import type { Box } from '../types';

type Handlers = { [K in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[K]) => void };
export type Child = Node | string | false | 0 | undefined;
type Attributes = Record<string, string | boolean | undefined>;

/** The host stops events before the app can see them, and so before any listener. It calls these instead. */
const handlers = new WeakMap<EventTarget, Handlers>();

export function on<T extends Element>(element: T, added: Handlers): T {
  handlers.set(element, { ...handlers.get(element), ...added });
  return element;
}

export function deliver(event: Event): void {
  for (const node of event.composedPath()) {
    const handler = handlers.get(node)?.[event.type as keyof Handlers] as ((event: Event) => void) | undefined;
    handler?.(event);
    if (handler && event.type === 'click') return;
  }
}

export function set<T extends Element>(element: T, attributes: Attributes): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || (value === false && !name.startsWith('aria-'))) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  return element;
}

const present = (children: Child[]) => children.filter(child => !!child) as (Node | string)[];

export function h<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: string | Attributes, ...children: Child[]): HTMLElementTagNameMap[K] {
  const element = set(document.createElement(tag), typeof attributes === 'string' ? { class: attributes || undefined } : attributes);
  element.append(...present(children));
  return element;
}

const postponed = new WeakMap<Element, number>();

/** Replaces a container's children, and keeps the focus on the button with the same key. */
export function repaint(container: HTMLElement, ...children: Child[]): void {
  clearTimeout(postponed.get(container));
  // A button that is replaced between the press and the release is never clicked.
  if (container.querySelector(':active')) return void postponed.set(container, setTimeout(repaint, 50, container, ...children));
  const focused = (container.getRootNode() as ShadowRoot).activeElement;
  const key = container.contains(focused) && focused?.getAttribute('data-key');
  container.replaceChildren(...present(children));
  if (key) (container.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`) ?? container.closest<HTMLElement>('[tabindex]'))?.focus({ preventScroll: true });
}

const ICONS = {
  helm: 'M12 5.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4M12 2v8M12 14v8M3.3 7l7 4M13.7 13l7 4M3.3 17l7-4M13.7 11l7-4',
  pick: 'M11 11l3.5 10 2-4.5 4.5-2zM7.5 18H6a3 3 0 0 1-3-3V6a3 3 0 0 1 3-3h9a3 3 0 0 1 3 3v1.5',
  notes: 'M4 12a8 8 0 1 1 8 8H5a1 1 0 0 1-1-1zM9 10.5h6M9 14h3.5',
  pulse: 'M3 12h4l3-7 4 14 3-7h4',
  copy: 'M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2M5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1',
  settings: 'M4 7.5h8M17 7.5h3M4 16.5h3M12 16.5h8M14.5 5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M9.5 14a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5',
  close: 'M7 7l10 10M17 7 7 17',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  edit: 'M4 20l1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5l-11 11zM14 7l3 3',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  reopen: 'M9 4 4 9l5 5M4 9h11a5 5 0 0 1 0 10',
  spark: 'M12 3l2.3 6.7L21 12l-6.7 2.3L12 21l-2.3-6.7L3 12l6.7-2.3z',
};

export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGElement {
  const create = (tag: string) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const svg = set(create('svg'), { viewBox: '0 0 24 24', 'aria-hidden': true });
  svg.append(set(create('path'), { d: ICONS[name] }));
  return svg;
}

export const button = (kind: string, key: string, click: () => void, ...children: Child[]): HTMLButtonElement =>
  on(h('button', { type: 'button', class: kind, 'data-key': key }, ...children), { click });

export const iconButton = (name: Icon, label: string, click: () => void, key = label): HTMLButtonElement =>
  set(button('icon', key, click, icon(name)), { 'aria-label': label, 'data-tip': label });

export function moveTo({ style }: HTMLElement, left: number, top: number): void {
  style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
}

/** Lays an element over a box, or hides it. */
export function cover(element: HTMLElement, box: Box | undefined): void {
  element.hidden = !box;
  if (!box) return;
  moveTo(element, box.left, box.top);
  element.style.width = `${box.width}px`;
  element.style.height = `${box.height}px`;
}

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** Makes a function that runs `work` once before the next paint, however often it is called. */
export function eachFrame(work: () => void): () => void {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      work();
    });
  };
}
