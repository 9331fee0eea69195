// How an element shapes the lines around its content.
import { DIALOGS } from './context';
import { isMessage } from './messages';
import { isPane } from './room';
import { BREAK, CELL, type OpenToken, SPACE, type Token } from './tokens';
import { boxOf, lookOf } from './visibility';

// A taller row lays a page out, and is no record.
const MAX_ROW_PX = 250;
const MIN_PANE_PX = 60;
const CELL_ROLES = new Set<string | null>(['cell', 'gridcell', 'columnheader', 'rowheader']);

/** What separates the element from its neighbours. */
export function gapOf(el: Element, role: string | null): Token | undefined {
  const { display } = lookOf(el);
  if (display === 'table-cell' || CELL_ROLES.has(role)) return CELL;
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return undefined;
  return display.startsWith('inline') ? SPACE : BREAK;
}

function paneNote(el: Element, screens: number): string | undefined {
  const { height } = boxOf(el);
  if (screens === Infinity || height < MIN_PANE_PX || !isPane(el) || el.localName === 'textarea') return undefined;
  const reach = screens * height + 4;
  const more = [el.scrollTop > reach && 'above', el.scrollHeight - el.clientHeight - Math.abs(el.scrollTop) > reach && 'below'].filter(Boolean);
  return more.length ? `pane, more ${more.join(' and ')}` : undefined;
}

const isStyledModal = (el: Element): boolean => lookOf(el).position !== 'static' && el.classList.contains('modal') && !el.querySelector(DIALOGS);

/** The sort of line or region that the element opens. */
export function openingOf(el: Element, role: string | null, screens: number): OpenToken | undefined {
  const tag = el.localName;
  const level = /^h[1-6]$/.test(tag) ? Number(tag[1]) : role === 'heading' ? Number(el.ariaLevel) || 2 : 0;
  if (level) return { type: 'open', kind: 'heading', level };
  if (tag === 'dialog' || role === 'dialog' || role === 'alertdialog' || isStyledModal(el)) {
    return { type: 'open', kind: 'region', note: el.matches(':modal,[aria-modal=true]') ? 'modal dialog' : 'dialog' };
  }
  if (tag === 'tr' || role === 'row') return boxOf(el).height <= MAX_ROW_PX && !el.querySelector('table') ? { type: 'open', kind: 'row' } : undefined;
  if (el.hasAttributes() && isMessage(el)) return { type: 'open', kind: 'alert' };
  if (tag === 'li') return { type: 'open', kind: 'item' };
  const note = paneNote(el, screens);
  return note ? { type: 'open', kind: 'region', note } : undefined;
}
