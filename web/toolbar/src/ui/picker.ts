// Picks an element by pointer or keyboard, text by selecting it, and an area by Shift-dragging.
import { pickArea, type Pick } from '../annotate';
import { shortSelector } from '../page/describe';
import { areaOf, boxOf, CONTROLS, HOST_TAG, insideOf, isEditable, isElement, parentOf, sourceOf, styleOf, toTop } from '../page/tree';
import { componentsOf } from '../source/frameworks';
import type { Box } from '../types';
import { clamp, cover, eachFrame, h, moveTo, on } from './dom';
import type { Host } from './host';

const DRAG_PIXELS = 6;
const SCROLL_KEYS = /^(Tab|Page(Up|Down)|Home|End|F\d+)$/;

/** The text that is selected in a document, if any. */
export function pickSelection(inDocument: Document): Pick | undefined {
  const selection = inDocument.getSelection();
  const text = selection?.toString().trim();
  if (!selection?.rangeCount || selection.isCollapsed || !text) return;
  const range = selection.getRangeAt(0);
  const around = range.commonAncestorContainer;
  const element = isElement(around) ? around : around.parentElement;
  return element ? { element, text, box: toTop(range.getBoundingClientRect(), element) } : undefined;
}

/** What a pointer means: the whole of an icon, or a child that lets events through, as disabled buttons often do. */
function meant(element: Element, { clientX: x, clientY: y }: MouseEvent): Element {
  const svg = element.closest('svg');
  if (svg) return svg.parentElement?.matches(CONTROLS) ? svg.parentElement : svg;
  const under = element.childElementCount < 30 && [...element.children].find(child => {
    const { left, right, top, bottom } = child.getBoundingClientRect();
    return x >= left && x <= right && y >= top && y <= bottom && child.matches(CONTROLS) && styleOf(child).pointerEvents === 'none';
  });
  return under || element;
}

export class Picker {
  readonly #host: Host;
  readonly #onPick: (pick: Pick) => void;
  readonly #onEscape: () => void;
  readonly #outline = h('div', { class: 'outline', hidden: true });
  readonly #label = h('div', { class: 'label', hidden: true, 'aria-live': 'polite' });
  readonly #shields = h('div', '');
  /** The frames that cannot be entered. Each lies under a shield, so that it can be picked as a whole. */
  readonly #shielded = new Map<Element, HTMLElement>();
  #session?: AbortController;
  #entered = new WeakSet<Document>();
  #current?: Element;
  #labelled?: Element;
  #pointer?: [Element, MouseEvent];
  #drag?: { start: Box; area?: Box; wantsArea: boolean };
  readonly #paintSoon = eachFrame(() => this.#paint());

  constructor(host: Host, onPick: (pick: Pick) => void, onEscape: () => void) {
    this.#host = host;
    this.#onPick = onPick;
    this.#onEscape = onEscape;
    host.layer.append(this.#shields, this.#outline, this.#label);
  }

  get active(): boolean {
    return !!this.#session;
  }

  start(): void {
    this.#session = new AbortController();
    this.#entered = new WeakSet();
    this.#host.intercept = event => this.#intercept(event);
    this.#enter(document);
  }

  stop(): void {
    this.#session?.abort();
    this.#session = this.#host.intercept = this.#current = this.#pointer = this.#drag = undefined;
    this.#shielded.clear();
    this.#shields.replaceChildren();
    this.#paint();
  }

  #enter(page: Document) {
    const view = page.defaultView;
    if (!this.#session || !view || this.#entered.has(page)) return;
    this.#entered.add(page);
    const options = { capture: true, passive: true, signal: this.#session.signal };
    if (page !== document) this.#host.gate(view, options.signal);
    view.addEventListener('pointermove', event => this.#move(event), options);
    view.addEventListener('scroll', this.#paintSoon, options);
    page.addEventListener('load', ({ target }) => isElement(target) && target.localName === 'iframe' && this.#enterFrame(target), options);
    for (const frame of page.querySelectorAll('iframe,frame,embed,object')) this.#enterFrame(frame);
  }

  #enterFrame(frame: Element) {
    const page = (frame as HTMLIFrameElement).contentDocument;
    if (page) return this.#enter(page);
    if (this.#shielded.has(frame)) return;
    const shield = on(h('div', 'shield'), { pointerup: () => this.#onPick({ element: frame }) });
    this.#shielded.set(frame, this.#shields.appendChild(shield));
    this.#paintSoon();
  }

  #pointOf(event: MouseEvent, element: Element): Box {
    return toTop({ left: event.clientX, top: event.clientY, width: 0, height: 0 }, element);
  }

  /** Only notes what happened: all measuring waits for the next frame. */
  #move(event: PointerEvent) {
    const element = sourceOf(event);
    if (!element) return;
    if (this.#drag?.wantsArea) {
      const [{ left, top }, { start }] = [this.#pointOf(event, element), this.#drag];
      this.#drag.area = { left: Math.min(left, start.left), top: Math.min(top, start.top), width: Math.abs(left - start.left), height: Math.abs(top - start.top) };
    } else if (event.composedPath().includes(this.#host.element)) {
      this.#pointer = undefined;
      this.#current = [...this.#shielded].find(([, shield]) => shield === element)?.[0];
    } else {
      this.#pointer = [element, event];
    }
    this.#paintSoon();
  }

  #intercept(event: Event) {
    const element = sourceOf(event);
    if (!element || !event.isTrusted) return;
    event.stopImmediatePropagation();
    const mouse = event as PointerEvent;
    switch (event.type) {
      case 'pointerdown':
        if (!mouse.button) this.#drag = { start: this.#pointOf(mouse, element), wantsArea: mouse.shiftKey };
        return;
      case 'mousedown':
        // Left alone, a press on text starts a selection.
        if (mouse.shiftKey || element.closest(`${CONTROLS},label,img,video,[draggable=true]`) || isEditable(element)) event.preventDefault();
        return;
      case 'pointerup':
        return this.#release(mouse, element);
      case 'focusin':
        return this.#point(element);
      case 'keydown':
        return this.#key(event as KeyboardEvent, element);
      case 'click': case 'dblclick': case 'auxclick': case 'beforeinput':
        event.preventDefault();
    }
  }

  #release(event: PointerEvent, element: Element) {
    const drag = this.#drag;
    if (!drag) return;
    this.#drag = undefined;
    const end = this.#pointOf(event, element);
    const dragged = Math.hypot(end.left - drag.start.left, end.top - drag.start.top) > DRAG_PIXELS;
    const pick = dragged ? (drag.area ? pickArea(drag.area) : pickSelection(element.ownerDocument)) : { element: meant(element, event), x: end.left };
    this.#point(undefined);
    if (pick) this.#onPick(pick);
  }

  #key(event: KeyboardEvent, focused: Element) {
    if (event.ctrlKey || event.metaKey || SCROLL_KEYS.test(event.key)) return;
    event.preventDefault();
    const from = this.#current ?? focused;
    const shown = (element: Element) => element.localName !== HOST_TAG && (areaOf(boxOf(element)) > 0 || styleOf(element).display === 'contents');
    const beside = (step: 'nextElementSibling' | 'previousElementSibling') => {
      let sibling = from[step];
      while (sibling && !shown(sibling)) sibling = sibling[step];
      return sibling;
    };
    const moves: Record<string, () => Element | null | undefined> = {
      ArrowUp: () => (from === document.body ? from : parentOf(from)),
      ArrowDown: () => [...(insideOf(from) ?? from).children].find(shown),
      ArrowLeft: () => beside('previousElementSibling'),
      ArrowRight: () => beside('nextElementSibling'),
    };
    const next = moves[event.key]?.();
    if (next) {
      next.scrollIntoView({ block: 'nearest', inline: 'nearest' });
      this.#point(next);
    } else if (event.key === 'Enter') {
      this.#point(undefined);
      this.#onPick({ element: from });
    } else if (event.key === 'Escape' || (event.altKey && event.code === 'KeyA')) {
      this.#onEscape();
    }
  }

  #point(element: Element | undefined) {
    [this.#current, this.#pointer] = [element, undefined];
    this.#paintSoon();
  }

  #paint() {
    if (this.#pointer) [this.#current, this.#pointer] = [meant(...this.#pointer), undefined];
    const area = this.#drag?.area;
    const element = area ? undefined : this.#current;
    const box = area ?? (element?.isConnected ? boxOf(element) : undefined);
    const frames = [...this.#shielded].map(([frame, shield]) => [shield, boxOf(frame)] as const);

    for (const [shield, frame] of frames) cover(shield, frame);
    cover(this.#outline, box);
    this.#outline.classList.toggle('area', !!area);
    this.#label.hidden = !box;
    if (!box) return;
    if (area || element !== this.#labelled) {
      this.#labelled = element;
      const component = element && componentsOf(element)[0];
      this.#label.replaceChildren(h('b', '', component), element ? shortSelector(element) : '', h('i', '', `${Math.round(box.width)} × ${Math.round(box.height)}`));
    }
    moveTo(this.#label, clamp(box.left, 4, innerWidth - 240), box.top > 32 ? box.top - 28 : clamp(box.top + box.height + 6, 4, innerHeight - 28));
  }
}
