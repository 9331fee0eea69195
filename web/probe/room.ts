// How much of the page an element's ancestors leave for it to be seen in.
import { band, type Box, EVERYWHERE, intersect, overlaps, scrollable, viewport } from './box';
import { boxOf, lookOf, styleOf } from './visibility';

const NOWHERE: Box = { left: 0, top: 0, right: 0, bottom: 0 };

export interface Room {
  clip: Box;
  /** The clip of a descendant with absolute position. */
  absoluteClip: Box;
  /** Inside a control, all of the text counts, however little of it is on screen. */
  inControl: boolean;
}

export const roomOf = (clip: Box): Room => ({ clip, absoluteClip: clip, inControl: false });

/** The overflow of the root element, or else of the body, is the viewport's. */
function belongsToViewport(el: Element): boolean {
  const root = document.documentElement;
  return el === root || (el === document.body && styleOf(root).overflow === 'visible');
}

export const isPane = (el: Element): boolean => /auto|scroll/.test(styleOf(el).overflowY) && !belongsToViewport(el);

/** The part of the page in which the element itself can show. */
export function clipOf(el: Element, room: Room): Box {
  const { position } = lookOf(el);
  if (position === 'absolute') return room.absoluteClip;
  if (position !== 'fixed') return room.clip;
  // Under a transform, "fixed" is relative to that ancestor.
  return el instanceof HTMLElement && el.offsetParent ? room.absoluteClip : viewport();
}

/** What can be scrolled to counts sideways, and up and down as far as `screens` times the pane's height. */
function clipInside(el: Element, clip: Box, screens: number): Box {
  const { overflowX, overflowY, direction } = styleOf(el);
  const box = boxOf(el);
  if (overflowX !== 'visible' && overflowY !== 'visible' && !overlaps(box, clip)) return NOWHERE;
  const shown = intersect(box, clip);
  const all = scrollable(el, box, direction === 'rtl');
  const span = (overflow: string, scrolled: Box): Box => (overflow === 'visible' ? clip : overflow === 'auto' || overflow === 'scroll' ? scrolled : shown);
  const { left, right } = span(overflowX, all);
  const { top, bottom } = span(overflowY, intersect(all, screens ? band(box, screens) : shown));
  return { left, top, right, bottom };
}

/** The room of an element's children. `clip` is its own. */
export function roomInside(el: Element, clip: Box, outer: Room, screens: number): Room {
  const { style, display, position } = lookOf(el);
  const clips = display !== 'inline' && display !== 'contents' && style.overflow !== 'visible' && !belongsToViewport(el);
  if (!clips && position === 'static' && clip === outer.absoluteClip) return outer;
  const inner = clips ? clipInside(el, clip, screens) : clip;
  const contains = position !== 'static' || style.transform !== 'none';
  return { clip: inner, absoluteClip: contains ? inner : outer.absoluteClip, inControl: outer.inControl };
}

/** Only the control's own edges cut its text, and the page's left edge, beyond which text is put to hide it. */
export function roomInControl(el: Element, outer: Room): Room {
  const box = boxOf(el);
  const open = { ...EVERYWHERE, left: Math.min(outer.clip.left, box.left) };
  return { clip: styleOf(el).overflow === 'visible' ? open : box, absoluteClip: open, inControl: true };
}
