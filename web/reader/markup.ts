import { probe } from './probe';
import type { Cell, Markup } from './types';

const NAMING = ['id', 'class', 'itemprop', 'rel', 'data-testid'];
const MAX_NAMES = 300;

/** Drops Unicode's tag characters, which spell words that nobody sees. */
export const withoutTags = (text: string): string => text.replace(/[\u{E0000}-\u{E007F}]/gu, '');

export function markupOf(element: Element): Markup {
  const markup: Markup = { tag: element.localName, value: withoutTags(valueOf(element) ?? '') || undefined };
  if (!element.hasAttributes()) return markup;
  markup.role = element.getAttribute('role') ?? undefined;
  markup.names = NAMING.flatMap(name => element.getAttribute(name) || []).join(' ').slice(0, MAX_NAMES) || undefined;
  if (markup.tag === 'a' && element.hasAttribute('href')) markup.href = String((element as HTMLAnchorElement).href);
  return markup;
}

function valueOf(element: Element): string | null {
  switch (element.localName) {
    case 'img':
      return element.getAttribute('alt');
    case 'abbr':
      return element.getAttribute('title');
    case 'select':
      return Array.from((element as HTMLSelectElement).selectedOptions, option => option.label).join(', ');
    case 'textarea':
      return probe.isConcealed(element) ? null : (element as HTMLTextAreaElement).value;
    case 'input': {
      const { type, checked, value } = element as HTMLInputElement;
      if (type === 'checkbox' || type === 'radio') return checked ? 'checked' : null;
      return probe.isPassword(element) || probe.isConcealed(element) ? null : value;
    }
    default:
      return element.getAttribute('datetime');
  }
}

export function cellOf(element: Element): Cell | undefined {
  const native = element.localName === 'td' || element.localName === 'th' ? (element as HTMLTableCellElement) : undefined;
  if (!native && !element.hasAttribute('role')) return undefined;
  const aria = (name: string) => Math.min(parseInt(element.getAttribute(name) ?? '', 10), 65_534) || 0;
  const column = aria('aria-colindex');
  const columns = native?.colSpan ?? aria('aria-colspan');
  // rowspan=0 reaches to the end of the row group.
  const rows = native ? native.rowSpan || 65_534 : aria('aria-rowspan');
  return column > 0 || columns > 1 || rows > 1 ? { column, columns, rows } : undefined;
}
