// The tree that the browser draws: shadow roots and frames in place, and nothing that a person cannot see.
import { withoutTags } from './markup';
import { probe } from './probe';

/** An element that is drawn, with its text and elements in order. */
export interface Rendered {
  element: Element;
  style: CSSStyleDeclaration;
  /** Set when it, or anything in it, starts a new line. */
  block: boolean;
  content: (Rendered | string)[];
}

export const MAX_ELEMENTS = 500_000;
export const MAX_DEPTH = 400;

const SILENT = new Set(['script', 'style', 'noscript', 'template', 'head', 'rt', 'rp', 'datalist']);
const LEAVES = new Set(['svg', 'canvas', 'video', 'audio', 'object', 'embed', 'select', 'textarea']);

export class Renderer {
  /** Set when a limit left a part of the page out. */
  truncated = false;
  private elements = 0;

  render(element: Element, depth = 0): Rendered | undefined {
    if (SILENT.has(element.localName)) return undefined;
    if (++this.elements > MAX_ELEMENTS || depth > MAX_DEPTH) {
      this.truncated = true;
      return undefined;
    }
    const style = getComputedStyle(element);
    const { display } = style;
    // Pages hide their body until a script or a font has come, which says nothing about what is meant to be read.
    if (depth > 0 && display === 'none') return undefined;
    // An unseen cell still fills its column.
    if (depth > 0 && isOutOfSight(element, style, display)) return isCell(element) ? { element, style, block: true, content: [] } : undefined;

    const rendered: Rendered = { element, style, block: startsLine(element, style, display), content: [] };
    let legible: boolean | undefined;
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.TEXT_NODE) {
        if ((legible ??= isLegible(element, style))) rendered.content.push(withoutTags((child as Text).data));
      } else if (child.nodeType === Node.ELEMENT_NODE) {
        const inner = this.render(child as Element, depth + 1);
        if (inner) rendered.content.push(inner);
        if (inner?.block) rendered.block = true;
      }
    }
    return rendered;
  }
}

function childrenOf(element: Element): Iterable<Node> {
  const tag = element.localName;
  if (LEAVES.has(tag)) return [];
  if (tag === 'iframe' || tag === 'frame') {
    const body = (element as HTMLIFrameElement).contentDocument?.body;
    return body ? [body] : [];
  }
  const assigned = tag === 'slot' ? (element as HTMLSlotElement).assignedNodes() : [];
  return assigned.length ? assigned : (probe.shadowOf(element) ?? element).childNodes;
}

function isCell(element: Element): boolean {
  return element.localName === 'td' || element.localName === 'th' || /^(cell|gridcell|columnheader|rowheader)$/.test(element.role ?? '');
}

function startsLine(element: Element, style: CSSStyleDeclaration, display: string): boolean {
  if (isCell(element) || element.localName === 'tr' || element.role === 'row') return true;
  if (/^(inline|contents|ruby|math)/.test(display) || element.localName === 'img') return false;
  const isDropCap = element.localName === 'span' && style.float !== 'none' && element.textContent.trim().length <= 2;
  return !isDropCap;
}

function isOutOfSight(element: Element, style: CSSStyleDeclaration, display: string): boolean {
  // Text that fades in as the reader scrolls to it starts out transparent.
  if (style.opacity === '0' && style.transitionDuration === '0s' && style.animationName === 'none') return true;
  if (display === 'inline' || display === 'contents') return false;
  const clips = style.overflow !== 'visible';
  if (!clips && style.position === 'static') return false;
  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) return true;
  const farAway = -1000;
  if (style.position !== 'absolute' || (box.left > farAway && box.top > farAway)) return false;
  // Offsets, unlike the box, do not change as a pane scrolls.
  return parseFloat(style.left) < farAway || parseFloat(style.top) < farAway;
}

function isLegible(element: Element, style: CSSStyleDeclaration): boolean {
  if (parseFloat(style.fontSize) < 2 && element.textContent.trim()) return false;
  return style.visibility === 'visible' || getComputedStyle(element.ownerDocument.body).visibility !== 'visible';
}
