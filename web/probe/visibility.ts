// What a person can see.
import { copied, height, width } from './box';
import { elementsIn, firstChildOf, lineage, nextAfter, parentOf, tidy } from './dom';
import { memo } from './memo';

const MIN_OPACITY = 0.05;
const MIN_FONT_PX = 3;
const MIN_COLOUR_DISTANCE = 12;
const MAX_VISIBLE_TEXT = 6000;
const CLEAR = 'rgba(0, 0, 0, 0)';
const NO_AREA = /^(inset\((50%\)|[^r]*\b100%)|(circle|ellipse)\(0(px|%)?[ )]|polygon\(([^,]+)(, \5)*\))/;
export const UNSHOWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'option', 'optgroup', 'datalist', 'title', 'desc', 'defs', 'area']);

/** An element's style. Each read of a computed style is slow, so those that every element needs are made once. */
class Look {
  readonly style: CSSStyleDeclaration;
  readonly display: string;
  readonly position: string;
  readonly visible: boolean;
  /** Its own style hides it with all that it holds. */
  readonly erased: boolean;

  constructor(el: Element) {
    const style = (this.style = getComputedStyle(el));
    this.display = style.display;
    this.position = style.position;
    this.erased = this.display === 'none' || Number(style.opacity) < MIN_OPACITY || this.cutAway(el);
    this.visible = !this.erased && style.visibility === 'visible';
  }

  private cutAway(el: Element): boolean {
    const { clipPath } = this.style;
    if (el.hasAttributes() && /opacity\(0\)|blur\(\d\d/.test(this.style.filter)) return true;
    if (clipPath !== 'none' && NO_AREA.test(clipPath)) return true;
    if (this.position !== 'absolute' && this.position !== 'fixed') return false;
    const [top = 0, right = 9, bottom = 9, left = 0] = this.style.getPropertyValue('clip').match(/-?[\d.]+|auto/g)?.map(Number) ?? [];
    return right - left <= 1 || bottom - top <= 1;
  }
}

export const lookOf = memo((el: Element) => new Look(el));
export const styleOf = (el: Element): CSSStyleDeclaration => lookOf(el).style;
export const boxOf = memo((el: Element) => copied(el.getBoundingClientRect()));

function collapsed(el: Element): boolean {
  const box = boxOf(el);
  const [narrow, flat] = [box.width <= 1, box.height <= 1];
  if ((!narrow && !flat) || el === document.body || el === document.documentElement || lookOf(el).display === 'contents') return false;
  return (narrow && styleOf(el).overflowX !== 'visible') || (flat && styleOf(el).overflowY !== 'visible');
}

/** The element is drawn, on screen or where scrolling would show it. */
export function shown(el: Element): boolean {
  if (!el.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return lookOf(el).display === 'contents' && elementsIn(el).some(shown);
  const box = boxOf(el);
  if ((width(box) <= 1 || height(box) <= 1) && !elementsIn(el).some(shown)) return false;
  let escapes = false;
  for (const each of lineage(el)) {
    const { erased, position } = lookOf(each);
    if (erased || (!escapes && collapsed(each))) return false;
    escapes ||= position === 'absolute' || position === 'fixed';
  }
  return true;
}

/** Red, green, blue and perhaps alpha. The modern colour spaces give only a rough match, which is exact for black and white. */
const channels = memo((colour: string): number[] | undefined => {
  const numbers = colour.match(/(?<![a-z])-?[\d.]+(e-\d+)?|none/g)?.map(text => Number(text) || 0);
  if (!numbers || colour.startsWith('rgb')) return numbers;
  const [first = 0, second = 0, third = 0, ...alpha] = numbers;
  const hue = (third * Math.PI) / 180;
  const [a, b] = colour.startsWith('oklch') ? [second * Math.cos(hue), second * Math.sin(hue)] : [second, third];
  const shares = colour.startsWith('ok') ? [first, first + a, first + b] : colour.startsWith('color(') ? [first, second, third] : undefined;
  return shares && [...shares.map(share => share * 255), ...alpha];
});

/** The nearest element that has a background colour, and that colour. */
const paperOf = memo((el: Element): [Element | null, string] => {
  const colour = styleOf(el).backgroundColor;
  const parent = parentOf(el);
  if (colour !== CLEAR) return [el, colour];
  return parent ? paperOf(parent) : [null, window === top && styleOf(el).colorScheme === 'normal' ? 'rgb(255, 255, 255)' : CLEAR];
});

const holdsPicture = memo((el: Element) => !!el.querySelector('img,video,canvas,picture'));

/** Text in the colour of its background, with no picture or other layer that could lie between the two. */
function blendsIn(el: Element, ink: number[]): boolean {
  const [owner, colour] = paperOf(el);
  const paper = channels(colour);
  if (paper?.length !== 3 || paper.some((value, i) => Math.abs(value - (ink[i] ?? 0)) >= MIN_COLOUR_DISTANCE)) return false;
  for (const each of lineage(el)) {
    const { style, position, display } = lookOf(each);
    if (style.backgroundImage !== 'none' || (each !== owner && (position !== 'static' || display === 'grid'))) return false;
    if (each === owner) return position === 'static' || !holdsPicture(each);
  }
  return true;
}

export const isOpaque = (el: Element): boolean => channels(styleOf(el).backgroundColor)?.length === 3 && styleOf(el).opacity === '1';

/** The text directly inside the element can be read. */
export const legible = memo((el: Element): boolean => {
  const { style, visible, erased } = lookOf(el);
  if ((erased ? style.visibility !== 'visible' : !visible) || parseFloat(style.fontSize) < MIN_FONT_PX) return false;
  if (el instanceof SVGElement) return (style.fill !== 'none' && Number(style.fillOpacity) >= MIN_OPACITY) || style.stroke !== 'none';
  const ink = channels(style.webkitTextFillColor);
  if (!ink || ((ink[3] ?? 1) >= MIN_OPACITY && !blendsIn(el, ink))) return true;
  return style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0 || lineage(el).slice(0, 3).some(each => styleOf(each).backgroundClip === 'text');
});

const endsOf = (text: string): string => (text.length > 2 * MAX_VISIBLE_TEXT ? `${text.slice(0, MAX_VISIBLE_TEXT)}…${text.slice(-MAX_VISIBLE_TEXT)}`.toWellFormed() : text);

type Skip = (el: Element) => boolean;

/**
 * Hands `take` each piece of text that can be read under an element, while it wants more. `gap` marks each edge of a
 * block or box, since the text itself may hold any character.
 */
function readText(el: Element, skip: Skip | undefined, take: (text: string, gap?: true) => boolean): boolean {
  for (let child = firstChildOf(el); child; child = nextAfter(child, el)) {
    if (child instanceof Text) {
      if ((!child.data.trim() || legible(el)) && !take(endsOf(child.data))) return false;
    } else if (child instanceof Element && !UNSHOWN.has(child.localName) && child.localName !== 'textarea' && !skip?.(child) && !lookOf(child).erased) {
      const { display } = lookOf(child);
      const apart = (display !== 'inline' && display !== 'contents') || child.localName === 'br';
      if (apart) take(' ', true);
      if (!readText(child, skip, take) || (apart && !take(' ', true))) return false;
    }
  }
  return true;
}

/** The text nodes that can be read under an element, leaving out the elements that `skip` picks. */
export function textRuns(root: Element, limit: number, skip?: Skip): string[] {
  const runs: string[] = [];
  readText(root, skip, text => !text.trim() || runs.push(tidy(text)) < limit);
  return runs;
}

export function visibleText(el: Element, skip?: Skip): string {
  let all = '';
  readText(el, skip, text => (all += text).length < MAX_VISIBLE_TEXT);
  return tidy(all);
}

/** A line for each block under an element, with each sentence whole, from its first `runs` text nodes and `blocks` blocks. */
export function sentencesOf(root: Element, runs: number, blocks = Infinity): string[] {
  const lines: string[] = [];
  let line = '';
  readText(root, undefined, (text, gap) => {
    line += text;
    if (gap) {
      if (line.trim()) lines.push(tidy(line));
      line = '';
    }
    return (!text.trim() || --runs > 0) && lines.length < blocks;
  });
  return [...lines, tidy(line)].filter(Boolean);
}
