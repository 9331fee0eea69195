// Keeps each note's pin on its element. Nothing runs unless the page scrolls, resizes or changes.
import { locate, stillFits } from '../page/anchor';
import { pageAddress } from '../page/redact';
import { boxOf, lineage, overlap, shift, styleOf, textOf } from '../page/tree';
import type { Box, Note } from '../types';
import { button, clamp, eachFrame, h, icon, moveTo, set } from './dom';
import type { Host } from './host';
import { STATUS_WORDS } from './words';

/** A search for a missing element reads much of the page, so a busy page gets few, and a large one fewer. */
const SEARCH_MS = 200;

interface Pin {
  note: Note;
  button: HTMLButtonElement;
  element?: Element;
  /** The panes and frames that the element can scroll out of. */
  clips: Element[];
}

function routeOf(address: string): string {
  const { pathname, hash } = new URL(address);
  return pathname.replace(/\/$/, '') + (/^#[/!]/.test(hash) ? hash.split('?')[0] : '');
}

export const isHere = (note: Note): boolean => routeOf(note.trace.url) === routeOf(pageAddress());

function find({ trace, evidence }: Note): Element | undefined {
  const element = locate(trace.anchor!);
  // Another query may mean another record on the same route.
  const sameQuery = new URL(evidence.url).search === new URL(pageAddress()).search;
  return element && (sameQuery || textOf(element) === trace.anchor!.text) ? element : undefined;
}

function clipsOf(element: Element): Element[] {
  const line = lineage(element);
  const fixed = line.findIndex(node => styleOf(node).position === 'fixed');
  return line.slice(1, fixed < 0 ? undefined : fixed + 1).filter(node => !node.matches('html,body') && styleOf(node).overflow !== 'visible');
}

export class Pins {
  readonly #host: Host;
  readonly #open: (id: string) => void;
  readonly #container = h('div', '');
  readonly #pins = new Map<string, Pin>();
  readonly #placeSoon = eachFrame(() => this.#place());
  readonly #changes = new MutationObserver(() => this.#searchSoon());
  readonly #sizes = new ResizeObserver(this.#placeSoon);
  #watching?: AbortController;
  #timer?: number;
  #searchCost = 0;
  /** Called after the pins have moved. */
  onPlaced?: () => void;

  constructor(host: Host, open: (id: string) => void, signal: AbortSignal) {
    this.#host = host;
    this.#open = open;
    host.layer.append(this.#container);
    host.onMove = this.#placeSoon;
    signal.addEventListener('abort', () => this.show([], true));
  }

  show(notes: Note[], hidden: boolean): void {
    this.#container.hidden = hidden;
    for (const [id, pin] of this.#pins) {
      if (notes.some(note => note.id === id)) continue;
      pin.button.remove();
      this.#pins.delete(id);
    }
    for (const note of notes) {
      const pin = this.#pins.get(note.id) ?? { note, clips: [], button: this.#container.appendChild(button('pin', note.id, () => this.#open(note.id))) };
      this.#pins.set(note.id, Object.assign(pin, { note }));
      pin.button.replaceChildren(note.status === 'resolved' ? icon('check') : `${note.evidence.index}`);
      set(pin.button, {
        'data-status': note.status,
        'aria-label': `Note ${note.evidence.index}, ${STATUS_WORDS[note.status]}: ${note.evidence.comment.slice(0, 100)}`,
      });
    }
    if (notes.length && !this.#watching) this.#watch(document, (this.#watching = new AbortController()).signal);
    if (!notes.length) {
      this.#watching?.abort();
      this.#watching = undefined;
      this.#changes.disconnect();
      this.#sizes.disconnect();
    }
    this.#search();
  }

  elementOf(id: string): Element | undefined {
    return this.#pins.get(id)?.element;
  }

  /** Where the note's element, text or area is now. */
  boxOf(id: string): Box | undefined {
    const pin = this.#pins.get(id);
    if (!pin?.element?.isConnected || !pin.element.getClientRects().length) return;
    const box = boxOf(pin.element);
    const { area } = pin.note.trace;
    return area ? shift(area, box.left, box.top) : box;
  }

  /** Adding the same listener again does nothing, so this is safe to repeat. */
  #watch(root: Node, signal: AbortSignal) {
    const options = { capture: true, passive: true, signal };
    this.#changes.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    for (const type of ['scroll', 'transitionend', 'animationend']) root.addEventListener(type, this.#placeSoon, options);
    root.addEventListener('load', this.#searchSoon, options);
    addEventListener('resize', this.#placeSoon, options);
    addEventListener('popstate', this.#searchSoon, options);
    (window as { navigation?: EventTarget }).navigation?.addEventListener('currententrychange', this.#searchSoon, options);
    this.#sizes.observe(document.documentElement);
  }

  readonly #searchSoon = () => {
    this.#placeSoon();
    this.#timer ??= setTimeout(() => this.#search(), SEARCH_MS + 30 * this.#searchCost);
  };

  #search() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const start = performance.now();
    for (const pin of this.#pins.values()) {
      const { note, element: before } = pin;
      const element = !isHere(note) ? undefined : before && stillFits(before, note.trace.anchor!) ? before : find(note);
      if (element === before) continue;
      if (before) this.#sizes.unobserve(before);
      Object.assign(pin, { element, clips: element ? clipsOf(element) : [] });
      if (!element) continue;
      this.#sizes.observe(element);
      if (element.getRootNode() !== document) this.#watch(element.getRootNode(), this.#watching!.signal);
    }
    this.#searchCost = performance.now() - start;
    this.#place();
  }

  #place() {
    const { modal } = this.#host;
    const screen = { left: 0, top: 0, width: innerWidth, height: innerHeight };
    const seen = [...this.#pins.values()].map(pin => {
      const box = this.boxOf(pin.note.id);
      if (!box || (modal && !lineage(pin.element!).includes(modal))) return [pin] as const;
      const visible = pin.clips.map(boxOf).reduce(overlap, overlap(box, screen));
      return [pin, visible.width >= 0 && visible.height >= 0 ? visible : undefined] as const;
    });
    const taken = new Set<string>();
    for (const [{ button, note }, box] of seen) {
      button.hidden = !box;
      if (!box) continue;
      let left = clamp(box.left + box.width * (note.trace.pinAt ?? 1) - 2, 0, innerWidth - 44);
      const top = clamp(box.top - 22, 2, innerHeight - 28);
      // Several notes on one element stand side by side.
      while (taken.has(`${left} ${top}`)) left -= 22;
      taken.add(`${left} ${top}`);
      moveTo(button, left, top);
    }
    this.onPlaced?.();
  }
}
