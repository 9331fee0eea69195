// Scrolls the page, or the pane that really scrolls.
import { height, intersect, viewport, width } from './box';
import { DIALOGS } from './context';
import { deepAll, elementAt, lineage } from './dom';
import { numberOwner } from './observe';
import { boxOf, shown, styleOf } from './visibility';

// The rest of the screen stays in view, so that no line is lost under a sticky bar.
const SHARE = 0.85;

export type Direction = 'up' | 'down' | 'left' | 'right';

function scrolls(el: Element, vertical: boolean): boolean {
  const room = vertical ? el.scrollHeight - el.clientHeight : el.scrollWidth - el.clientWidth;
  if (room < 2) return false;
  const overflow = (each: Element): string => styleOf(each)[vertical ? 'overflowY' : 'overflowX'];
  if (el !== document.scrollingElement) return el !== document.documentElement && /auto|scroll/.test(overflow(el)) && shown(el);
  return ![document.documentElement, document.body].some(each => each && /hidden|clip/.test(overflow(each)));
}

function area(el: Element): number {
  const box = el === document.scrollingElement ? viewport() : intersect(boxOf(el), viewport());
  return Math.max(width(box), 0) * Math.max(height(box), 0);
}

/** An open dialog's pane, else the largest. A page that barely overflows yields to a pane with more to show. */
function mainPane(vertical: boolean): Element | undefined {
  const page = document.scrollingElement;
  const dialog = [...deepAll(DIALOGS)].findLast(el => shown(el) && el.matches(':modal,[aria-modal=true]'));
  const pageScrolls = !!page && scrolls(page, vertical);
  if (!dialog && pageScrolls && (!vertical || page.scrollHeight > innerHeight * 1.15)) return page;
  const candidates = dialog ? [...lineage(dialog), ...deepAll('*', dialog)] : [...deepAll('*')];
  const panes = candidates.filter(el => el !== page && scrolls(el, vertical) && area(el) > 0);
  return panes.sort((a, b) => area(b) - area(a))[0] ?? (pageScrolls ? page : undefined);
}

export interface Scrolled {
  /** False when nothing here scrolls that way at all. */
  scrollable: boolean;
  moved: boolean;
  /** The frame in the middle of the screen, when nothing else scrolls. */
  owner?: number;
}

export function scroll(direction: Direction, around?: Element): Scrolled {
  const vertical = direction === 'up' || direction === 'down';
  const pane = around ? lineage(around).find(el => scrolls(el, vertical)) : mainPane(vertical);
  if (!pane) {
    const middle = around ? null : elementAt(innerWidth / 2, innerHeight / 2);
    return { scrollable: false, moved: false, owner: middle instanceof HTMLIFrameElement ? numberOwner(middle) : undefined };
  }
  const before = [pane.scrollLeft, pane.scrollTop].join();
  const extent = vertical ? Math.min(pane.clientHeight, innerHeight) : Math.min(pane.clientWidth, innerWidth);
  const distance = extent * SHARE * (direction === 'up' || direction === 'left' ? -1 : 1);
  if (pane !== document.scrollingElement) pane.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  pane.scrollBy({ [vertical ? 'top' : 'left']: distance, behavior: 'instant' });
  return { scrollable: true, moved: before !== [pane.scrollLeft, pane.scrollTop].join() };
}
