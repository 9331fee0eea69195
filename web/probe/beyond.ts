// The parts of a page that are out of scope: they cost only a look at their boxes, and their controls are counted.
import { type Box, overlaps } from './box';
import { elementsIn, lineage, shadowOf } from './dom';
import { CONTROLS } from './roles';
import { boxOf, lookOf } from './visibility';

// After this many boxes, what is out of scope is taken to hold nothing that floats into it.
const MAX_SCANNED = 4000;
const LONG_LIST = 200;
// A long list's first and last children are looked at in any case: banners and dialogs stand there.
const LIST_ENDS = 20;

/** The index of the first item for which a test holds, given that it then holds for the rest. */
export function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Beyond {
  readonly controls = { above: 0, below: 0 };
  /** Elements out of scope that hold something drawn in it, such as a bar fixed to the viewport. */
  private readonly carriers = new Set<Element>();
  private readonly scannedInside = new Set<Element>();
  private scanned = 0;

  constructor(private readonly scope: Box) {}

  /** Reports whether an element can be left out whole. */
  skips(el: Element): boolean {
    const { top, bottom, right } = boxOf(el);
    if (top === bottom || (bottom > this.scope.top && top < this.scope.bottom) || shadowOf(el) || this.carriers.has(el)) return false;
    if (el.firstElementChild && !this.scannedInside.has(el) && this.scan(el)) return false;
    const found = el.matches(CONTROLS) ? [el] : el.querySelectorAll(CONTROLS);
    // What is placed past the top or the left of the page is hidden there, and no scrolling brings it in.
    const reachable = (bottom + scrollY > 0 && right + scrollX > 0) || lookOf(el).position !== 'absolute';
    for (const control of reachable ? found : []) if (control.checkVisibility()) this.controls[top >= this.scope.bottom ? 'below' : 'above']++;
    return true;
  }

  private scan(el: Element): boolean {
    if (this.scanned >= MAX_SCANNED) return false;
    const inside = el.querySelectorAll('*');
    for (let i = 0; i < inside.length && this.scanned++ < MAX_SCANNED; i++) {
      const inner = inside[i] as Element;
      if (shadowOf(inner) || inner.localName === 'slot' || overlaps(inner.getBoundingClientRect(), this.scope)) for (const each of lineage(inner)) this.carriers.add(each);
    }
    if (!this.carriers.has(el)) return false;
    for (const inner of inside) this.scannedInside.add(inner);
    return true;
  }

  /** For a long stack of children, maps each run out of scope from its first child to the one after its last. */
  jumps(parent: Element): Map<Node, Node> | undefined {
    if (this.scope.bottom === Infinity || parent.childElementCount < LONG_LIST || shadowOf(parent)) return undefined;
    const children = elementsIn(parent).slice(LIST_ENDS, -LIST_ENDS);
    const box = (index: number): DOMRect => (children[index] as Element).getBoundingClientRect();
    const samples = Array.from({ length: 17 }, (_, i) => box(Math.floor((i * (children.length - 1)) / 16)));
    if (samples.some((sample, i) => !sample.height || sample.top <= (samples[i - 1]?.top ?? -Infinity))) return undefined;
    // A hidden child has no place of its own, so it takes that of the next.
    const placed = (index: number): DOMRect => (box(index).height || index === children.length - 1 ? box(index) : placed(index + 1));
    const first = Math.max(firstWhere(children.length, i => placed(i).bottom > this.scope.top) - LIST_ENDS, 0);
    const last = Math.min(firstWhere(children.length, i => placed(i).top >= this.scope.bottom) + LIST_ENDS, children.length - 1);

    const controls = parent.querySelectorAll(CONTROLS);
    const before = (child: Element): number => firstWhere(controls.length, i => !(child.compareDocumentPosition(controls[i] as Element) & Node.DOCUMENT_POSITION_PRECEDING));
    const jumps = new Map<Node, Node>();
    for (const [side, from, to] of [['above', 0, first], ['below', last, children.length - 1]] as const) {
      const [start, end] = [children[from] as Element, children[to] as Element];
      if (from < to) jumps.set(start, end);
      this.controls[side] += before(end) - before(start);
    }
    return jumps;
  }
}
