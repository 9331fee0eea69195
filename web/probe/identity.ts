// Decides whether a node still stands for what it did when its ref was given out.
import { DIALOGS, flatRecordOf, formOf, leadOf, monthOf, neighbours, rowOf, rowText, sectionOf, submits } from './context';
import { closest, elementsIn, tidy } from './dom';
import { memo } from './memo';
import { ariaLabel, labelText } from './names';
import { holdsValue, isCanvas, isToggle, roleOf } from './roles';
import { isStatusIn, isStatusWord } from './status';

const CLOCK = /\d+:\d\d(:\d\d)?|\d+\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?)\b( ago)?|\bjust now\b|\d{10,}/gi;
const COUNT = /[([]\s*\d+\s*[)\]]|^\d+\s|\p{Sc}\s?[\d.,]+|[\d.,]+\s?[\p{Sc}%]/gu;
const COUNTER = /(?<!(#|[a-z]-|\b(order|invoice|ticket|case|booking|request|record|id|no|nr|number)\W{0,2})\d*)\d+/gi;
const TIME = /\b(\d\d?):(\d\d)\b(?!:)/;
const DATE_OR_SERIAL = /^(\d{1,4}([-/.])\d\d?\2\d{1,4}|#\s?\d+)$/;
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
  /** The record that the address and its form's destination name, for a control that is in no row. */
  place: string;
  /** A time such as 09:30 that is all that tells it from others, in its smaller unit; or NaN. */
  time: number;
  /** When this was read, in ms. */
  at: number;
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
  const words = tidy(el instanceof HTMLInputElement ? el.value : el.textContent?.slice(0, 400)) + ariaLabel(el) || titleOf(el) || el.firstElementChild?.getAttribute('alt');
  return `${words?.replace(CLOCK, '').replace(/\(\d+\)/g, '')} ${el.getAttribute('href')}`;
}

const titles = new WeakMap<Element, string>();

/** A tooltip's script takes the title away while the pointer is there. */
function titleOf(el: Element): string | undefined {
  const title = el.getAttribute('title');
  if (title) titles.set(el, title);
  return titles.get(el);
}

const routeOf = memo<void, string>((): string => location.pathname + (/^#[!/]/.test(location.hash) ? location.hash : '') + (location.search.match(/[?&]\w*id=[^&]*/gi)?.join() ?? ''));

function timeIn(text: string | null): number {
  const found = text?.includes(':') && text.length < 40 ? TIME.exec(text) : null;
  return found ? Number(found[1]) * 60 + Number(found[2]) : NaN;
}

/** A clock moves by the minutes or the seconds that have passed. Any other change makes it another time. */
function keepsTime(before: Identity, now: Identity): boolean {
  const [moved, seconds] = [Math.abs(now.time - before.time), (now.at - before.at) / 1000];
  return !(moved > seconds / 60 + 1) || Math.abs(moved - seconds) <= 2 + seconds / 10;
}

export function identify(el: Element): Identity {
  const record = isCanvas(el) ? undefined : recordOf(el);
  // A link to somewhere, and the bars around a page, mean the same under any heading.
  const free = /^[^#]/.test(el.getAttribute('href') ?? '') || !!closest(el, 'nav,header,[role=navigation],[role=tablist]');
  const [kind, caption, runs] = [kindOf(el), captionOf(el), record ? rowText(record) : []];
  const section = free ? '' : steady(sectionOf(el) + monthOf(el));
  const row = rowOf(el) ?? closest(el, 'tr,li,[role=row]');
  const loose = !free && !record && !labelText(el);
  const lead = (row ? silentNames(row) : '') + (loose ? steady(flatRecordOf(el) || (row ? '' : leadOf(el))).replace(COUNTER, '') : '');
  const route = free ? '' : routeOf();
  const place = rowOf(el) ? '' : route + (submits(el) ? Element.prototype.getAttribute.call(formOf(el), 'action') : '');
  const time = timeIn(runs.length && !runs.some(lettered) ? (runs[0] ?? '') : el.localName === 'button' ? el.textContent : '');
  const print = [kind, caption, section, lead, route, runs.join('\n').replace(CLOCK, '')].join('\n');
  return { kind, caption, record: runs, around: record ? textAround(record) : [], section, lead, place, time, at: performance.now(), print };
}

/**
 * A row is the same record while it keeps all up to the first words that tell it from its neighbours. Later
 * cells may tick, count or change their status, but not name another number, date or person, or move to another row.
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
  const changed = before.filter(run => lost(run) && (lettered(run) || DATE_OR_SERIAL.test(run)));
  if (changed.some(run => /\d/.test(run)) || changed.length * 2 > before.length) return false;
  // A status recurs in the rows around, or is known for one. Any other word may be a part of the name, such as a
  // surname, unless the row has a number of its own.
  const doubtful = changed.filter(run => !nearby.has(run));
  if (!doubtful.length) return true;
  const fresh = now.filter(run => lettered(run) && !ticks(run) && !before.includes(run));
  const isStatus = doubtful.every(isStatusWord) || (fresh.length >= doubtful.length && fresh.every(run => isStatusIn(row, run)));
  if (!isStatus && !/\d\d|@/.test(before[anchor] as string)) return false;
  // What now stands in another row has moved there.
  const others = elementsIn(row.parentElement ?? row).slice(0, MAX_SIBLINGS_SEARCHED).flatMap(rowText);
  return doubtful.every(run => !others.includes(run));
}

/** How a node came to be looked at again: unprompted, after an action, or after an action on itself. */
export type Occasion = 'unprompted' | 'action' | 'own action';

export function standsForSame(el: Element, before: Identity, now: Identity, occasion: Occasion): boolean {
  if (before.kind !== now.kind) return false;
  // Filling a field in changes what stands around it, but takes no record away.
  if (occasion === 'own action' && holdsValue(roleOf(el) ?? '') && !el.closest('tr,li,[role=row]')) return true;
  if (!sameRecord(el, before, now.record, occasion === 'own action')) return false;
  if (occasion === 'own action') return true;
  if (before.caption !== now.caption || before.section !== now.section || !keepsTime(before, now)) return false;
  return occasion === 'action' || (before.lead === now.lead && (before.place === now.place || !before.place || !now.place));
}
