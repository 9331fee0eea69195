// Decides whether a node still stands for what it did when its ref was given out.
import { DIALOGS, leadOf, neighbours, rowOf, rowText, sectionOf } from './context';
import { closest, elementsIn, tidy } from './dom';
import { memo } from './memo';
import { ariaLabel, labelText } from './names';
import { holdsValue, isCanvas, isToggle, roleOf } from './roles';

const CLOCK = /\d+:\d\d(:\d\d)?|\d+\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?)\b( ago)?|\bjust now\b|\d{10,}/gi;
const COUNT = /[([]\s*\d+\s*[)\]]|^\d+\s|\p{Sc}\s?[\d.,]+|[\d.,]+\s?[\p{Sc}%]/gu;
const MAX_SIBLINGS_SEARCHED = 200;

export interface Identity {
  /** The tag and role. */
  kind: string;
  /** The words, and a link's target. */
  caption: string;
  /** The text of its row or dialog. */
  record: string[];
  /** The text of the rows around, in which a status recurs. */
  around: string[][];
  section: string;
  lead: string;
  /** Equal for a control and its redrawn self, on the same route. */
  print: string;
}

const steady = (text: string): string => text.replace(CLOCK, '').replace(COUNT, '').trim();
const lettered = (text: string): boolean => /[a-z]/i.test(text) || /\p{L}/u.test(text);
const ticks = (text: string): boolean => text.search(CLOCK) >= 0;
const recordOf = (el: Element): Element | undefined => rowOf(el) ?? closest(el, DIALOGS);

const textAround = memo((row: Element) => neighbours(row).map(rowText));

/** What names a row that has no text of its own: its fields, pictures and buttons. An action may change these. */
const silentNames = memo((row: Element): string => {
  if (rowText(row).some(lettered)) return '';
  const named = [...row.querySelectorAll<HTMLElement>('input:not([type=password],[type=hidden]),img,button')].slice(0, 6);
  return named.map(el => (el instanceof HTMLInputElement ? el.value : (el.getAttribute('alt') ?? steady(tidy(el.textContent))))).join();
});

export const kindOf = (el: Element): string => `${el.localName} ${roleOf(el)}`;

export function captionOf(el: Element): string {
  const role = roleOf(el) ?? '';
  if (isCanvas(el)) return `${el.id} ${ariaLabel(el)}`;
  if (holdsValue(role) || isToggle(el)) return `${labelText(el) || el.getAttribute('aria-label')} ${el.getAttribute('name')} ${isToggle(el) && el.value}`;
  const words = tidy(el instanceof HTMLInputElement ? el.value : el.textContent?.slice(0, 400)) || ariaLabel(el) || el.getAttribute('title');
  return `${words?.replace(CLOCK, '').replace(/\(\d+\)/g, '')} ${el.getAttribute('href')}`;
}

export function identify(el: Element): Identity {
  const record = isCanvas(el) ? undefined : recordOf(el);
  // A link to somewhere, and the bars around a page, mean the same under any heading.
  const free = /^[^#]/.test(el.getAttribute('href') ?? '') || !!closest(el, 'nav,header,[role=navigation],[role=tablist]');
  const [kind, caption, runs] = [kindOf(el), captionOf(el), record ? rowText(record) : []];
  const section = free ? '' : steady(sectionOf(el));
  const row = rowOf(el) ?? closest(el, 'tr,li,[role=row]');
  const lead = row ? silentNames(row) : free || record || labelText(el) ? '' : steady(leadOf(el)).replace(/\d+/g, '');
  const route = free ? '' : location.pathname + (/^#[!/]/.test(location.hash) ? location.hash : '');
  return { kind, caption, record: runs, around: record ? textAround(record) : [], section, lead, print: [kind, caption, section, lead, route, runs.join('\n').replace(CLOCK, '')].join('\n') };
}

/**
 * A row is the same record while it keeps all up to the first words that tell it from its neighbours. Later
 * cells may tick, count or change their status, but not name another number or move to another row.
 */
function sameRecord(el: Element, { record: before, around }: Identity, now: string[], acted: boolean): boolean {
  const lost = (run: string): boolean => !now.includes(run) && !ticks(run) && !(acted && !lettered(run));
  if (!before.some(lost)) return true;
  const row = recordOf(el);
  if (!row) return false;
  const nearby = new Set(around.flat());
  const anchor = before.findIndex(run => lost(run) || (lettered(run) && !ticks(run) && !nearby.has(run)));
  if (anchor < 0 || lost(before[anchor] as string)) return false;
  if (acted) return true;
  const changed = before.filter(run => lost(run) && lettered(run));
  if (changed.some(run => /\d/.test(run)) || changed.length * 2 > before.length) return false;
  const others = elementsIn(row.parentElement ?? row).slice(0, MAX_SIBLINGS_SEARCHED).flatMap(rowText);
  // A status recurred in the rows around. A name that did not, and now stands in another row, has moved there.
  return changed.every(run => nearby.has(run) || !others.includes(run));
}

/** How a node came to be looked at again: unprompted, after an action, or after an action on itself. */
export type Occasion = 'unprompted' | 'action' | 'own action';

export function standsForSame(el: Element, before: Identity, now: Identity, occasion: Occasion): boolean {
  if (before.kind !== now.kind) return false;
  // Filling a field in changes what stands around it, but takes no record away.
  if (occasion === 'own action' && holdsValue(roleOf(el) ?? '') && !el.closest('tr,li,[role=row]')) return true;
  if (!sameRecord(el, before, now.record, occasion === 'own action')) return false;
  if (occasion === 'own action') return true;
  return before.caption === now.caption && before.section === now.section && (occasion === 'action' || before.lead === now.lead);
}
