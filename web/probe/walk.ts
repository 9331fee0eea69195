// Walks what is drawn, viewport first: a subtree out of scope costs only a look at its boxes.
import { band, type Box, EVERYWHERE, height, intersect, overlaps, scrollable, viewport, width } from './box';
import { DIALOGS } from './context';
import { childrenOf, shadowOf } from './dom';
import { ask } from './hook';
import { asImplicitControl } from './implicit';
import { isMessage } from './messages';
import { CONTROLS, holdsValue, roleOf } from './roles';
import { consider } from './shadows';
import { surfaceOf } from './surface';
import { BREAK, CELL, CLOSE, type OpenToken, SPACE, textOf, type Token } from './tokens';
import { boxOf, erased, legible, styleOf, UNSHOWN } from './visibility';

const MAX_TOKENS = 600_000;
// After this many boxes out of scope, rows are taken to hold nothing that floats into it.
const MAX_SCANNED = 4000;
const MAX_ROW_PX = 250;
const LONG_TEXT = 2000;
const MIN_PANE_PX = 60;
const LEAVES = new Set(['input', 'select', 'textarea', 'video', 'audio', 'canvas', 'object', 'img']);

/** What an element's ancestors leave of the page for it. */
interface Room {
  clip: Box;
  /** The clip of a descendant with absolute position. */
  absoluteClip: Box;
  inControl: boolean;
}

export class Walk {
  readonly tokens: Token[] = [];
  readonly above = { controls: 0 };
  readonly below = { controls: 0 };
  truncated = false;
  private readonly listed = new Set<Element>();
  private readonly range = new Range();
  private readonly scriptedRoots = ask('status').closedRoots > 0;
  private readonly scope: Box;
  private scanned = 0;
  private hiddenControls = 0;

  /** `screens` is how far to reach above and below `window`, the part of the viewport in scope. */
  constructor(private readonly screens: number, window: Box, private readonly textOnly = false) {
    this.scope = band(window, screens);
  }

  from(start: Element): this {
    const root = document.scrollingElement ?? document.documentElement;
    const page = intersect(scrollable(root, viewport(), styleOf(document.body ?? root).direction === 'rtl'), this.scope);
    const clip = start === document.documentElement ? page : EVERYWHERE;
    this.element(start, { clip, absoluteClip: clip, inControl: false });
    return this;
  }

  private element(el: Element, room: Room): void {
    if (this.tokens.length > MAX_TOKENS) this.truncated = true;
    if (this.truncated || UNSHOWN.has(el.localName)) return;
    const box = boxOf(el);
    const outside = height(box) > 0 && (box.bottom <= this.scope.top || box.top >= this.scope.bottom);
    if (outside && !room.inControl && this.skips(el, box.top >= this.scope.bottom ? this.below : this.above)) return;
    if (el.localName === 'br') return void this.tokens.push(BREAK);
    if (el.matches('input,select')) return this.field(el, room);
    if (erased(el)) return this.noteHidden(el);

    const style = styleOf(el);
    const clip = style.position === 'fixed' ? this.fixedClip(el, room) : style.position === 'absolute' ? room.absoluteClip : room.clip;
    const drawn = style.visibility === 'visible' && overlaps(box, clip);
    if (style.visibility !== 'visible') this.noteHidden(el);
    const gap = this.gap(el, style.display);
    const opened = drawn && !room.inControl ? this.opening(el, box) : undefined;
    if (gap) this.tokens.push(gap);
    if (opened) this.tokens.push(opened);
    this.body(el, drawn, this.inside(el, { ...room, clip }));
    if (opened) this.tokens.push(CLOSE);
    if (gap && gap !== CELL) this.tokens.push(gap);
  }

  private body(el: Element, drawn: boolean, room: Room): void {
    if (el.matches('iframe,frame')) return drawn ? this.frame(el, room.clip) : undefined;
    const role = this.textOnly ? undefined : roleOf(el);
    if (role && (drawn || el.firstElementChild)) return this.control(el, role, drawn, room);
    if (el instanceof HTMLLabelElement && !this.textOnly && drawn && el.control && surfaceOf(el.control)) return this.label(el, el.control, room);

    const [start, hidden] = [this.tokens.length, this.hiddenControls];
    this.children(el, room);
    if (!drawn) return;
    consider(el, this.screens === Infinity ? height(boxOf(el)) > 0 && el.childElementCount < 3 && !room.inControl && this.scanned++ < 300 || !el.firstElementChild && !el.textContent?.trim() : this.tokens.length === start, this.scriptedRoots);
    if (this.textOnly || room.inControl || el.localName === 'label') return;
    const tokens = asImplicitControl(el, () => this.tokens.slice(start), this.hiddenControls > hidden);
    if (!tokens) return;
    this.hiddenControls = hidden;
    this.tokens.length = start;
    for (const token of tokens) this.tokens.push(token);
  }

  private children(el: Element, room: Room): void {
    if (LEAVES.has(el.localName) || styleOf(el).contentVisibility === 'hidden') return;
    const folded = el instanceof HTMLDetailsElement && !el.open;
    for (const child of childrenOf(el)) {
      if (child instanceof Element) {
        if (!folded || child.localName === 'summary') this.element(child, room);
      } else if (child instanceof Text && !folded) {
        this.text(child, el, room.clip);
      }
    }
  }

  /** Walks a control's content, and returns its text apart from the controls nested in it. */
  private content(el: Element, room: Room): [string, Token[]] {
    const start = this.tokens.length;
    const { overflowX, overflowY } = styleOf(el);
    const clip = { ...(overflowX === 'visible' && overflowY === 'visible' ? EVERYWHERE : boxOf(el)), left: Math.min(room.clip.left, boxOf(el).left) };
    this.children(el, { clip, absoluteClip: { ...EVERYWHERE, left: clip.left }, inControl: true });
    const inner = this.tokens.splice(start);
    return [textOf(inner), inner.filter(token => token.type === 'control' || token.type === 'frame')];
  }

  private control(el: Element, role: string, drawn: boolean, room: Room): void {
    if (!drawn && (height(boxOf(el)) > 1 && width(boxOf(el)) > 1 || !surfaceOf(el) || !overlaps({ ...boxOf(el).toJSON() as Box, right: boxOf(el).right + 2, bottom: boxOf(el).bottom + 2 }, room.clip))) return;
    const [content, nested] = role === 'editor' ? ['', []] : this.content(el, room);
    if (!this.listed.has(el) || (holdsValue(role) && content)) {
      const earlier = this.tokens.findLast(token => this.listed.has(el) && token.type === 'control' && token.el === el);
      if (earlier?.type === 'control') earlier.content = content;
      else this.tokens.push({ type: 'control', el, content, box: boxOf(el) });
    }
    this.listed.add(el);
    for (const token of nested) this.tokens.push(BREAK, token);
  }

  private field(el: Element, room: Room): void {
    if (this.textOnly || this.listed.has(el) || !roleOf(el) || surfaceOf(el) !== el) return;
    const clip = styleOf(el).position === 'fixed' ? viewport() : room.clip;
    if (!overlaps(boxOf(el), clip)) return;
    this.listed.add(el);
    const block = !styleOf(el).display.startsWith('inline');
    this.tokens.push(block ? BREAK : SPACE, { type: 'control', el, content: '', box: boxOf(el) });
  }

  /** A label's words are its control's name, so the control takes the label's place. */
  private label(label: HTMLLabelElement, control: Element, room: Room): void {
    if (!this.listed.has(control) && roleOf(control)) {
      this.listed.add(control);
      this.tokens.push({ type: 'control', el: control, content: control.localName === 'button' ? (control.textContent ?? '').trim() : '', box: boxOf(label) });
    }
    const start = this.tokens.length;
    if (!roleOf(control)) return this.children(label, room);
    this.tokens.splice(start, 0, ...this.content(label, room)[1]);
  }

  private text(node: Text, parent: Element, clip: Box): void {
    if (!/\S/.test(node.data)) return void this.tokens.push(styleOf(parent).getPropertyValue('white-space-collapse').startsWith('preserve') && node.data.includes('\n') ? BREAK : SPACE);
    if (!legible(parent)) return;
    this.range.selectNodeContents(node);
    const box = this.range.getBoundingClientRect();
    if (!overlaps(box, clip)) return;
    if (!styleOf(parent).getPropertyValue('white-space-collapse').startsWith('preserve')) return void this.tokens.push({ type: 'text', text: node.data.replace(/\s+/g, ' '), box });
    let lines = node.data.split('\n');
    if (lines.length > 1 && node.length > LONG_TEXT) lines = this.linesWithin(node, lines, clip);
    lines.forEach((text, i) => this.tokens.push(...(i ? [BREAK] : []), { type: 'text', text, box: lines.length > 1 ? EVERYWHERE : box }));
  }

  private linesWithin(node: Text, lines: string[], clip: Box): string[] {
    let offset = 0;
    const starts = lines.map(line => (offset += line.length + 1) - line.length - 1);
    const firstBelow = (y: number): number => {
      let [low, high] = [0, lines.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        this.range.setStart(node, starts[middle] ?? 0);
        this.range.setEnd(node, Math.min((starts[middle] ?? 0) + 1, node.length));
        if (this.range.getBoundingClientRect().top < y) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    return lines.slice(Math.max(firstBelow(clip.top) - 1, 0), firstBelow(clip.bottom));
  }

  private frame(el: Element, clip: Box): void {
    const box = boxOf(el);
    const part = intersect(box, clip);
    if (width(box) > 4 && height(box) > 4) this.tokens.push({ type: 'frame', el, top: part.top - box.top, bottom: part.bottom - box.top });
  }

  private gap(el: Element, display: string): Token | undefined {
    if (display === 'table-cell' || el.matches('[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]')) return CELL;
    if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return undefined;
    return display.startsWith('inline') ? SPACE : BREAK;
  }

  private opening(el: Element, box: Box): OpenToken | undefined {
    const level = /^h[1-6]$/.test(el.localName) ? Number(el.localName[1]) : el.role === 'heading' ? Number(el.ariaLevel) || 2 : 0;
    if (level) return { type: 'open', kind: 'heading', level };
    if (el.matches(DIALOGS)) return { type: 'open', kind: 'region', note: el.matches(':modal,[aria-modal=true]') ? 'modal dialog' : 'dialog' };
    if (el.matches('tr,[role=row]')) return height(box) <= MAX_ROW_PX && !el.querySelector('table') ? { type: 'open', kind: 'row' } : undefined;
    if (isMessage(el)) return { type: 'open', kind: 'alert' };
    if (el.localName === 'li') return { type: 'open', kind: 'item' };
    if (this.screens === Infinity || height(box) < MIN_PANE_PX || !this.scrolls(el) || el.matches(CONTROLS)) return undefined;
    const reach = this.screens * height(box) + 4;
    const more = [el.scrollTop > reach && 'above', el.scrollHeight - el.clientHeight - Math.abs(el.scrollTop) > reach && 'below'].filter(Boolean);
    return more.length ? { type: 'open', kind: 'region', note: `pane, more ${more.join(' and ')}` } : undefined;
  }

  private scrolls(el: Element): boolean {
    const { overflowY } = styleOf(el);
    return (overflowY === 'auto' || overflowY === 'scroll') && !this.belongsToViewport(el);
  }

  /** The overflow of the root element, or else of the body, is the viewport's. */
  private belongsToViewport(el: Element): boolean {
    const root = document.documentElement;
    return el === root || (el === document.body && styleOf(root).overflow === 'visible');
  }

  private fixedClip(el: Element, room: Room): Box {
    // Under a transform, "fixed" is relative to that ancestor.
    return el instanceof HTMLElement && el.offsetParent ? room.absoluteClip : viewport();
  }

  private inside(el: Element, room: Room): Room {
    const style = styleOf(el);
    let { clip } = room;
    const { overflowX, overflowY } = style;
    if ((overflowX !== 'visible' || overflowY !== 'visible') && !/^(inline|contents)$/.test(style.display) && !this.belongsToViewport(el) && !el.matches('iframe,frame')) {
      const box = boxOf(el);
      const all = scrollable(el, box, style.direction === 'rtl');
      const span = (overflow: string, scrolled: Box): Box => (overflow === 'visible' ? clip : /auto|scroll/.test(overflow) ? scrolled : intersect(box, clip));
      const reach = this.screens ? band(box, this.screens) : intersect(box, clip);
      const [x, y] = [span(overflowX, all), span(overflowY, intersect(all, reach))];
      const open = overlaps(box, clip) || overflowX === 'visible' || overflowY === 'visible';
      clip = open ? { left: x.left, right: x.right, top: y.top, bottom: y.bottom } : { left: 0, top: 0, right: 0, bottom: 0 };
    }
    const contains = style.position !== 'static' || (clip !== room.absoluteClip && style.transform !== 'none');
    return { clip, absoluteClip: contains ? clip : room.absoluteClip, inControl: room.inControl };
  }

  private noteHidden(el: Element): void {
    const byScript = el.hasAttribute('hidden') || !!el.getAttribute('style') || el.matches(DIALOGS);
    if (!byScript && (el.matches('a[href],button') || el.querySelector('a[href],button'))) this.hiddenControls++;
  }

  /** Counts the controls of an element out of scope, unless something inside it is drawn in scope after all. */
  private skips(el: Element, side: { controls: number }): boolean {
    if (shadowOf(el) || el.localName === 'slot') return false;
    if (this.scanned < MAX_SCANNED || !el.matches('tr,li')) {
      for (const inner of el.querySelectorAll(this.scanned < MAX_SCANNED ? '*' : ':not(tr *,li *,tr,li)')) {
        this.scanned++;
        if (shadowOf(inner) || overlaps(inner.getBoundingClientRect(), this.scope)) return false;
        if (this.scanned === MAX_SCANNED) return this.skips(el, side);
      }
    }
    for (const control of el.matches(CONTROLS) ? [el] : el.querySelectorAll(CONTROLS)) if (control.checkVisibility()) side.controls++;
    return true;
  }
}
