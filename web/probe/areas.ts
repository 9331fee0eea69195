// Image maps, whose areas have no boxes of their own.
import type { Box } from './box';

export function areasOf(picture: Element): Element[] {
  const name = picture.getAttribute('usemap')?.slice(1);
  const map = name && (picture.getRootNode() as ParentNode).querySelector(`map:is([name="${CSS.escape(name)}"],[id="${CSS.escape(name)}"])`);
  return map ? [...map.querySelectorAll('area[href],area[onclick]')] : [];
}

export function pictureOf(area: Element): Element | undefined {
  return [...(area.getRootNode() as ParentNode).querySelectorAll('img[usemap]')].find(picture => areasOf(picture).includes(area));
}

/** The box around an area's shape. */
export function boxOfArea(area: HTMLAreaElement, picture: Box): Box {
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4 || area.shape === 'default') return picture;
  const [xs, ys] = [corners.filter((_, i) => i % 2 === 0), corners.filter((_, i) => i % 2 === 1)];
  return { left: picture.left + Math.min(...xs), top: picture.top + Math.min(...ys), right: picture.left + Math.max(...xs), bottom: picture.top + Math.max(...ys) };
}
