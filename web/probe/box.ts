// Rectangles in CSS pixels from the top left corner of the viewport.

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Point {
  x: number;
  y: number;
}

export const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
export const viewport = (): Box => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
export const width = (box: Box): number => box.right - box.left;
export const height = (box: Box): number => box.bottom - box.top;

export const intersect = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** A DOMRect's sides are getters, each a call into the browser; a copy's are plain numbers. */
export function copied(rect: DOMRect): Box & { width: number; height: number } {
  const { x: left, y: top, width, height } = rect;
  return { left, top, right: left + width, bottom: top + height, width, height };
}

/** More than a pixel shows each way; one pixel is how text is kept for screen readers alone. */
export const overlaps = (a: Box, b: Box): boolean =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;

/** The full width, and so many times the box's height above and below it. */
export function band(box: Box, screens: number): Box {
  const margin = screens && screens * Math.max(height(box), 1);
  return { ...EVERYWHERE, top: box.top - margin, bottom: box.bottom + margin };
}

/** All that scrolling can bring into a pane. */
export function scrollable(pane: Element, box: Box, rightToLeft: boolean): Box {
  const left = rightToLeft ? box.right - pane.scrollLeft - pane.scrollWidth : box.left - pane.scrollLeft;
  // A reversed column scrolls upwards from zero.
  const reversed = pane.scrollTop <= 0 && getComputedStyle(pane).flexDirection === 'column-reverse';
  const top = reversed ? box.bottom - pane.scrollTop - pane.scrollHeight : box.top - pane.scrollTop;
  return { left, top, right: left + Math.max(pane.scrollWidth, width(box)), bottom: top + Math.max(pane.scrollHeight, height(box)) };
}
