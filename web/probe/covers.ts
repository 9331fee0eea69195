// Text that lies under an opaque layer.
import { type Box, overlaps, viewport } from './box';
import { elementAt, within } from './dom';
import { CONTROLS } from './roles';
import { SPACE, type Token } from './tokens';
import { boxOf, isOpaque } from './visibility';

const MAX_LAYERS = 40;
const MIN_LAYER_PX = 12;
const POPUPS = `${CONTROLS},li,[role=tooltip]`;

const encloses = (outer: Box, inner: Box): boolean =>
  inner.left >= outer.left - 1 && inner.right <= outer.right + 1 && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;

/**
 * Only a hit test knows what is painted on top, so this goes no further than the viewport. A layer that is fixed or
 * has controls, such as a bar or a menu, does not count: it scrolls away or closes.
 */
export class Covers {
  private readonly layers: { el: Element; own: Set<Token> }[] = [];

  constructor(private readonly tokens: Token[]) {}

  /** Notes an element with absolute position, whose own tokens are those since `from`. */
  note(el: Element, from: number): void {
    const box = boxOf(el);
    if (this.layers.length === MAX_LAYERS || Math.min(box.width, box.height) < MIN_LAYER_PX || !overlaps(box, viewport()) || !isOpaque(el)) return;
    if (!el.matches(POPUPS) && !el.querySelector(POPUPS)) this.layers.push({ el, own: new Set(this.tokens.slice(from)) });
  }

  erase(): void {
    for (const { el, own } of this.layers) {
      const layer = boxOf(el);
      for (const [i, token] of this.tokens.entries()) {
        if (token.type !== 'text' || !encloses(layer, token.box) || own.has(token)) continue;
        const { left, top, right, bottom } = token.box;
        if (within(elementAt((left + right) / 2, (top + bottom) / 2), el)) this.tokens[i] = SPACE;
      }
    }
  }
}
