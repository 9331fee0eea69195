// The toolbar's place in the page: above everything, outside the app's styles, and unseen by the app's listeners.
import { HOST_TAG, isElement } from '../page/tree';
import { deliver, h } from './dom';
import styles from './styles.css';

const GATED = (
  'pointerdown pointerup mousedown mouseup click dblclick auxclick contextmenu touchstart touchend ' +
  'keydown keyup keypress beforeinput input change paste copy cut compositionstart compositionend focus blur focusin focusout'
).split(' ');
const STOPPED = 'pointermove mousemove pointerover mouseover wheel touchmove'.split(' ');
/** All else is inert under a modal dialog, and a press outside an open popover closes it. */
const ENCLOSING = ':modal,[popover]:not([popover=manual]):popover-open,dialog[open][closedby=any]';

export class Host {
  readonly #signal: AbortSignal;
  readonly element = document.createElement(HOST_TAG);
  readonly root = this.element.attachShadow({ mode: 'open' });
  readonly layer = h('div', { class: 'layer', popover: 'manual' });
  /** Sees the app's events first, as the picker does while it is on. */
  intercept?: (event: Event) => void;
  /** Called when the toolbar has moved into a dialog or out of one. */
  onMove?: () => void;
  #enclosing: Element[] = [];
  readonly #removals = new MutationObserver(() => this.#raise());
  #shown = false;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.layer);

    this.gate(window, signal);
    for (const type of STOPPED) this.element.addEventListener(type, event => event.stopPropagation(), { passive: true });
    this.#watch(window);
    signal.addEventListener('abort', () => {
      this.#removals.disconnect();
      this.element.remove();
    });
  }

  /** The modal dialog that the toolbar stands in, if any. */
  get modal(): Element | undefined {
    return this.#enclosing.findLast(element => element.matches(':modal'));
  }

  show(): void {
    this.#shown = true;
    this.#enclosing = [...document.querySelectorAll(ENCLOSING)];
    this.#raise();
  }

  /** Listens in the first phase at a window, which is before focus traps, shortcuts and click-away handlers. */
  gate(view: Window, signal: AbortSignal): void {
    const listener = (event: Event) => {
      const path = event.composedPath();
      if (path.includes(this.element)) {
        event.stopImmediatePropagation();
        // The app keeps its focus and its selection, and with them any menu that is open.
        if (event.type === 'mousedown' && !(path[0] as Element).closest('textarea,.words')) event.preventDefault();
        deliver(event);
      } else if (/focus|blur/.test(event.type) && (event as FocusEvent).relatedTarget === this.element) {
        event.stopImmediatePropagation();
      } else {
        this.intercept?.(event);
      }
    };
    // A listener for touches that may cancel them would slow the app's scrolling.
    for (const type of GATED) view.addEventListener(type, listener, { capture: true, passive: type.startsWith('touch'), signal });
  }

  /** Adding the same listener again does nothing, so this is safe to repeat. */
  #watch(root: EventTarget) {
    for (const type of ['toggle', 'close', 'focusin', 'fullscreenchange']) root.addEventListener(type, this.#follow, { capture: true, signal: this.#signal });
  }

  readonly #follow = (event: Event) => {
    const candidates = event.type === 'focusin' ? event.composedPath().reverse() : [event.target];
    // What happens within one shadow root is not told outside it.
    for (const node of candidates) if (node instanceof ShadowRoot) this.#watch(node);
    const opened = candidates.filter(isElement).filter(element => element.matches(ENCLOSING) && !this.#enclosing.includes(element));
    this.#enclosing.push(...opened);
    if (opened.length || event.type !== 'focusin') this.#raise(event.type === 'toggle');
  };

  #raise(covered = false) {
    if (!this.#shown || this.#signal.aborted) return;
    this.#enclosing = this.#enclosing.filter(element => element.isConnected && element.matches(ENCLOSING));
    const parent = this.#enclosing.at(-1) ?? document.documentElement;
    const moved = this.element.parentNode !== parent;
    if (!moved && (!covered || this.root.activeElement)) return;
    if (moved) parent.append(this.element);
    else this.layer.hidePopover();
    // The top layer is in the order of showing.
    this.layer.showPopover();
    // An app may take its dialog away whole, or draw the document anew, and the toolbar with it.
    this.#removals.disconnect();
    this.#removals.observe(document, { childList: true, subtree: this.#enclosing.length > 0 });
    this.#removals.observe(parent, { childList: true });
    for (const element of this.#enclosing) this.#removals.observe(element.getRootNode(), { childList: true, subtree: true });
    this.onMove?.();
  }
}
