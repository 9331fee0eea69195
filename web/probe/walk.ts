// Walks what is drawn within a scope, and turns it into tokens.
import { areasOf } from './areas';
import { Beyond } from './beyond';
import { gapOf, openingOf } from './blocks';
import { band, type Box, EVERYWHERE, height, intersect, overlaps, scrollable, viewport, width } from './box';
import { DIALOGS } from './context';
import { Covers } from './covers';
import { elementsIn, firstChildOf, nextAfter } from './dom';
import { asImplicitControl } from './implicit';
import { addPicture, addText } from './prose';
import { roleOf } from './roles';
import { clipOf, type Room, roomInControl, roomInside, roomOf } from './room';
import { consider } from './shadows';
import { surfaceOf } from './surface';
import { BREAK, CELL, CLOSE, type ControlToken, SPACE, textOf, type Token } from './tokens';
import { boxOf, lookOf, styleOf, UNSHOWN } from './visibility';

const MAX_ELEMENTS = 500_000;
// Chromium's parser nests no deeper, but a script can.
const MAX_DEPTH = 600;
const LEAVES = new Set(['textarea', 'video', 'audio', 'canvas', 'img']);

/** The browser loads such a frame only once it nears the viewport. */
const awaitsScroll = (el: Element): boolean =>
  el instanceof HTMLIFrameElement && el.loading === 'lazy' && el.contentDocument?.URL === 'about:blank' && !overlaps(boxOf(el), band(viewport(), 1));

export class Walk {
  readonly tokens: Token[] = [];
  readonly beyond: Beyond;
  truncated = false;
  private readonly listed = new Map<Element, ControlToken>();
  private readonly covers = new Covers(this.tokens);
  private readonly scope: Box;
  private hiddenControls = 0;
  private elements = 0;
  private depth = 0;

  /** `screens` is how far to reach above and below `window`, the part of the viewport in scope. A `thorough` walk suspects more hosts. */
  constructor(private readonly screens: number, window: Box, private readonly textOnly: boolean, private readonly thorough: boolean) {
    this.scope = band(window, screens);
    this.beyond = new Beyond(this.scope);
  }

  from(start: Element): void {
    const root = document.scrollingElement ?? document.documentElement;
    // Content that is laid out lazily may end below what the page's height allows for.
    const page = { ...scrollable(root, viewport(), styleOf(document.body ?? root).direction === 'rtl'), bottom: Infinity };
    this.element(start, roomOf(start === document.documentElement ? intersect(page, this.scope) : EVERYWHERE));
    this.covers.erase();
  }

  private element(el: Element, room: Room): void {
    const tag = el.localName;
    if (++this.elements > MAX_ELEMENTS || this.depth > MAX_DEPTH) return void (this.truncated = true);
    if (UNSHOWN.has(tag) || (!room.inControl && this.beyond.skips(el))) return;
    if (tag === 'br') return void this.tokens.push(BREAK);
    if (tag === 'input' || tag === 'select') return this.field(el, room);
    const { visible, erased, position } = lookOf(el);
    if (!visible) this.noteHidden(el);
    if (erased) return;

    const clip = clipOf(el, room);
    const drawn = visible && overlaps(boxOf(el), clip);
    const ariaRole = el.getAttribute('role');
    const gap = gapOf(el, ariaRole);
    const opening = drawn && !room.inControl ? openingOf(el, ariaRole, this.screens) : undefined;
    if (gap) this.tokens.push(gap);
    if (opening) this.tokens.push(opening);
    const start = this.tokens.length;
    this.depth++;
    if (tag === 'iframe' || tag === 'frame' || tag === 'embed' || (tag === 'object' && (el as HTMLObjectElement).contentWindow)) this.frame(el, drawn, clip);
    else this.body(el, drawn, roomInside(el, clip, room, this.screens));
    this.depth--;
    if (position === 'absolute' && drawn && !room.inControl) this.covers.note(el, start);
    if (opening) this.tokens.push(CLOSE);
    if (gap && gap !== CELL) this.tokens.push(gap);
  }

  private body(el: Element, drawn: boolean, room: Room): void {
    const role = this.textOnly ? undefined : roleOf(el);
    if (role) return drawn || this.showsThroughChildren(el, room) ? this.control(el, role, room) : undefined;
    const labelled = drawn && !this.textOnly && el instanceof HTMLLabelElement ? el.control : null;
    if (labelled && roleOf(labelled) && surfaceOf(labelled)) return this.label(el, labelled, room);

    const [start, hidden] = [this.tokens.length, this.hiddenControls];
    this.children(el, room);
    if (!drawn) return;
    consider(el, this.tokens.length === start || (this.thorough && !el.firstElementChild?.nextElementSibling));
    if (this.textOnly || room.inControl || el.localName === 'label') return;
    const tokens = asImplicitControl(el, () => this.tokens.slice(start), this.hiddenControls > hidden);
    if (tokens) {
      this.hiddenControls = hidden;
      this.tokens.length = start;
      for (const token of tokens) this.tokens.push(token);
    } else if (el.localName === 'img' || (el.localName === 'svg' && this.tokens.length === start)) {
      addPicture(this.tokens, el);
    }
    if (el.localName === 'img') for (const area of areasOf(el)) this.list(area, boxOf(el));
  }

  /** A link around floats or positioned boxes has no size of its own, nor has one that is stretched over a card. */
  private showsThroughChildren(el: Element, room: Room): boolean {
    const box = boxOf(el);
    const surface = width(box) <= 1 || height(box) <= 1 ? surfaceOf(el) : undefined;
    return !!surface && (surface === el ? elementsIn(el) : [surface]).some(part => overlaps(boxOf(part), room.clip));
  }

  private children(el: Element, room: Room): void {
    let child = firstChildOf(el);
    if (!child || LEAVES.has(el.localName) || (el.hasAttributes() && styleOf(el).contentVisibility === 'hidden')) return;
    const folded = el instanceof HTMLDetailsElement && !el.open;
    const jumps = room.inControl ? undefined : this.beyond.jumps(el);
    for (; child; child = nextAfter(child, el)) {
      child = jumps?.get(child) ?? child;
      if (child instanceof Text) {
        if (!folded) addText(this.tokens, child, el, room.clip);
      } else if (child instanceof Element && (!folded || child.localName === 'summary')) {
        this.element(child, room);
      }
    }
  }

  /** Walks a control's content, and returns its text apart from the controls nested in it. */
  private content(el: Element, room: Room): [string, Token[]] {
    const start = this.tokens.length;
    this.children(el, roomInControl(el, room));
    const inner = this.tokens.splice(start);
    return [textOf(inner), inner.filter(token => token.type === 'control' || token.type === 'frame')];
  }

  /** A control is listed once: at its label or at itself, whichever comes first. */
  private list(el: Element, box: Box): ControlToken {
    let token = this.listed.get(el);
    if (!token) {
      token = { type: 'control', el, content: '', box };
      this.listed.set(el, token);
      this.tokens.push(token);
    }
    return token;
  }

  private control(el: Element, role: string, room: Room): void {
    const token = this.list(el, boxOf(el));
    if (role === 'editor') return;
    const [content, nested] = this.content(el, room);
    token.content = content;
    for (const each of nested) this.tokens.push(BREAK, each);
  }

  private field(el: Element, room: Room): void {
    const surface = this.textOnly || this.listed.has(el) || !roleOf(el) ? undefined : surfaceOf(el);
    if (!surface || surface instanceof HTMLLabelElement || !overlaps(boxOf(surface), clipOf(el, room))) return;
    this.tokens.push(lookOf(el).display.startsWith('inline') ? SPACE : BREAK);
    this.list(el, boxOf(el));
  }

  /** A label's words are its control's name, so the control takes the label's place. */
  private label(label: Element, control: Element, room: Room): void {
    this.list(control, boxOf(label));
    this.tokens.push(...this.content(label, room)[1]);
  }

  private frame(el: Element, drawn: boolean, clip: Box): void {
    const box = boxOf(el);
    const part = intersect(box, clip);
    if (!drawn || el.clientWidth <= 4 || el.clientHeight <= 4) return;
    if (awaitsScroll(el)) this.tokens.push({ type: 'open', kind: 'region', note: 'frame that loads once it is scrolled to' }, CLOSE);
    else this.tokens.push({ type: 'frame', el, top: part.top - box.top, bottom: part.bottom - box.top });
  }

  /** What a style sheet hides, hovering may show. What a script has hidden, it will not. */
  private noteHidden(el: Element): void {
    const byScript = el.hasAttribute('hidden') || !!el.getAttribute('style') || el.matches(DIALOGS);
    if (!byScript && (el.matches('a[href],button') || el.querySelector('a[href],button'))) this.hiddenControls++;
  }
}
