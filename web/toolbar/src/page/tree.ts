// Walks and measures the page across shadow roots and same-origin frames.
import type { Box } from '../types';
import { excerpt } from './redact';

export const HOST_TAG = 'pilothouse-toolbar';

// instanceof fails for the nodes of another frame.
export const isElement = (value: unknown): value is Element => (value as Node | null)?.nodeType === 1;

/** The element that an event really came from, inside any open shadow root. */
export const sourceOf = (event: Event): Element | undefined => event.composedPath().find(isElement);

export const styleOf = (element: Element): CSSStyleDeclaration => getComputedStyle(element);

/** The shadow host or the frame that holds an element, short of the toolbar's own window. */
export function holderOf(element: Element): Element | null {
  const root = element.getRootNode();
  return root === document ? null : ((root as ShadowRoot).host ?? (root as Document).defaultView?.frameElement ?? null);
}

export const parentOf = (element: Element): Element | null => element.parentElement ?? holderOf(element);

export const insideOf = (element: Element): ShadowRoot | Document | null =>
  element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument ?? null;

/** The element and all that holds it, nearest first. */
export function lineage(element: Element | null): Element[] {
  const line = [];
  for (; element; element = parentOf(element)) line.push(element);
  return line;
}

/** Moves a box from the viewport of a node's frame to that of the top window. */
export function toTop({ left, top, width, height }: Box, node: Node): Box {
  const frame = node.ownerDocument === document ? null : node.ownerDocument?.defaultView?.frameElement;
  if (!frame) return { left, top, width, height };
  const outer = boxOf(frame);
  const { paddingLeft, paddingTop } = styleOf(frame);
  return {
    left: left + outer.left + frame.clientLeft + parseFloat(paddingLeft),
    top: top + outer.top + frame.clientTop + parseFloat(paddingTop),
    width,
    height,
  };
}

export const boxOf = (element: Element): Box => toTop(element.getBoundingClientRect(), element);

export const shift = (box: Box, x: number, y: number): Box => ({ ...box, left: box.left + x, top: box.top + y });

export const rounded = ({ left, top, width, height }: Box): Box =>
  ({ left: Math.round(left), top: Math.round(top), width: Math.round(width), height: Math.round(height) });

/** The part that two boxes share. Its width or height is negative when there is none. */
export function overlap(a: Box, b: Box): Box {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  return { left, top, width: Math.min(a.left + a.width, b.left + b.width) - left, height: Math.min(a.top + a.height, b.top + b.height) - top };
}

export const areaOf = (box: Box): number => Math.max(0, box.width) * Math.max(0, box.height);

/** An element's runs of text, up to about `length` characters: the cost does not grow with the element. */
export function textRuns(element: Element, length: number, without?: Element): string[] {
  const runs: string[] = [];
  const visit = (parent: Node) => {
    for (let node = parent.firstChild; node && length > 0; node = node.nextSibling) {
      if (isElement(node)) {
        if (node !== without && !/^(script|style|template|noscript|textarea)$/.test(node.localName)) visit(node);
      } else if (node.nodeType === 3 && node.nodeValue!.trim()) {
        runs.push(node.nodeValue!);
        length -= node.nodeValue!.trim().length;
      }
    }
  };
  if (element.localName !== 'textarea') visit(element);
  return runs;
}

export const textOf = (element: Element, length = 120, without?: Element): string =>
  excerpt(textRuns(element, length + 1, without).join(' '), length);

export function isEditable(element: Element | undefined): boolean {
  if (!element) return false;
  const typed = 'textarea,select,input:not([type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image])';
  return (element as HTMLElement).isContentEditable || element.matches(typed);
}

export const CONTROLS = 'a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=tab],[role=option],[role^=menuitem],[role=checkbox],[role=radio],[role=switch],[role=combobox],[role=treeitem]';
