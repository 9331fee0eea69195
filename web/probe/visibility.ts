// What a person can see.
import { height, width } from './box';
import { childrenOf, lineage, parentOf, tidy } from './dom';
import { memo } from './memo';

const MIN_OPACITY = 0.05;
const MIN_FONT_PX = 3;
const MIN_COLOUR_DISTANCE = 12;
export const UNSHOWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'option', 'optgroup', 'datalist', 'title', 'desc', 'defs']);

export const styleOf = memo((el: Element) => getComputedStyle(el));
export const boxOf = memo((el: Element) => el.getBoundingClientRect());

/** The element's own style hides it with all that it holds. */
export const erased = memo((el: Element): boolean => {
  const style = styleOf(el);
  if (style.display === 'none' || Number(style.opacity) < MIN_OPACITY) return true;
  if (/^(inset\((50|100)%|circle\(0(px|%)?[ )])/.test(style.clipPath) || style.filter.includes('opacity(0)')) return true;
  if (style.position !== 'absolute' && style.position !== 'fixed') return false;
  const [top = 0, right = 9, bottom = 9, left = 0] = style.getPropertyValue('clip').match(/-?[\d.]+|auto/g)?.map(Number) ?? [];
  return right - left <= 1 || bottom - top <= 1;
});

const collapsed = memo((el: Element): boolean => {
  if (erased(el)) return true;
  const style = styleOf(el);
  const box = boxOf(el);
  if (el === document.body || el === document.documentElement || style.display === 'contents') return false;
  return (width(box) <= 1 && style.overflowX !== 'visible') || (height(box) <= 1 && style.overflowY !== 'visible');
});

/** The element is drawn, on screen or where scrolling would show it. */
export function shown(el: Element): boolean {
  if (styleOf(el).display === 'contents') return [...el.children].some(shown);
  if (!el.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  const box = boxOf(el);
  if ((width(box) <= 1 || height(box) <= 1) && (collapsed(el) || ![...el.children].some(shown))) return false;
  let escapes = false;
  for (const each of lineage(el)) {
    if (escapes ? erased(each) : collapsed(each)) return false;
    escapes ||= /absolute|fixed/.test(styleOf(each).position);
  }
  return true;
}

const channels = (colour: string): number[] | undefined => (colour.startsWith('rgb') ? colour.match(/[\d.]+/g)?.map(Number) : undefined);

/** The plain colour behind an element; unknown where a picture or another layer may lie under it. */
const backdrop = memo((el: Element): number[] | undefined => {
  const style = styleOf(el);
  const colour = channels(style.backgroundColor);
  if (!colour || style.backgroundImage !== 'none') return undefined;
  if (colour[3] === undefined) return colour;
  if (colour[3] > 0 || style.position !== 'static' || style.display === 'grid') return undefined;
  const parent = parentOf(el);
  if (parent) return backdrop(parent);
  return window === top && style.colorScheme === 'normal' ? [255, 255, 255] : undefined;
});

/** The text directly inside the element can be read. */
export const legible = memo((el: Element): boolean => {
  const style = styleOf(el);
  if (style.visibility !== 'visible' || parseFloat(style.fontSize) < MIN_FONT_PX) return false;
  const ink = el instanceof SVGElement ? undefined : channels(style.webkitTextFillColor);
  if (!ink) return true;
  const paper = backdrop(el);
  const faint = (ink[3] ?? 1) < MIN_OPACITY || paper?.every((value, i) => Math.abs(value - (ink[i] ?? 0)) < MIN_COLOUR_DISTANCE);
  if (!faint) return true;
  return style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0 || [...lineage(el)].slice(0, 3).some(each => styleOf(each).backgroundClip === 'text');
});

/** The runs of text that can be read under an element, leaving out the elements that `skip` picks. */
export function textRuns(root: Element, limit: number, skip?: (el: Element) => boolean): string[] {
  const runs: string[] = [];
  const visit = (el: Element): void => {
    for (const child of childrenOf(el)) {
      if (runs.length >= limit) return;
      if (child instanceof Text) {
        const text = tidy(child.data);
        if (text && legible(el)) runs.push(text);
      } else if (child instanceof Element && !UNSHOWN.has(child.localName) && child.localName !== 'textarea' && !skip?.(child) && !erased(child)) {
        visit(child);
      }
    }
  };
  visit(root);
  return runs;
}

export const visibleText = (el: Element, skip?: (el: Element) => boolean): string => textRuns(el, 60, skip).join(' ').replace(/ (?=[.,:;!?](\s|$))/g, '');
