// Where a control stands: its row, its section and its form.
import { firstWhere } from './beyond';
import { height } from './box';
import { classesOf, closest, countIn, hasWords, lineage, parentOf, precedes, tidy } from './dom';
import { memo } from './memo';
import { ariaLabel, labelText } from './names';
import { CONTROLS, FIELDS, roleOf } from './roles';
import { boxOf, shown, textRuns, visibleText } from './visibility';

export const DIALOGS = 'dialog,[role=dialog],[role=alertdialog],div.modal';
export const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading]';
const ROWS = 'tr,li,[role=row],[role=listitem],[role=option],[role=treeitem]';
const CELLS = 'td,th,[role=cell],[role=gridcell]';
const LANDMARKS = { dialog: DIALOGS, nav: 'nav,[role=navigation]', header: 'header,[role=banner]', footer: 'footer,[role=contentinfo]', aside: 'aside,[role=complementary]', main: 'main,[role=main]' };
const ANY_LANDMARK = Object.values(LANDMARKS).join();
const ATTRIBUTES = ['id', 'name', 'type', 'class', 'placeholder', 'autocomplete', 'inputmode', 'title', 'data-testid'];
const MAX_ROW_RUNS = 16;
const MAX_ROW_PX = 700;
const MAX_ROW_DEPTH = 10;
const MAX_FLAT_CELLS = 5;
const MIN_DAYS = 28;
const MAX_CALENDAR_DEPTH = 7;
const MAX_CALENDAR_HEAD_RUNS = 8;

export interface Traits {
  row?: string[];
  section?: string;
  form?: string;
  formNumber?: number;
  submits?: boolean;
  landmark?: string;
  attributes: Record<string, string>;
}

// The words on a row's buttons and in its fields say what can be done to it, not which record it is.
const isButton = (el: Element): boolean => /^(button|select|combobox|editor)$/.test(roleOf(el) ?? '') || el.role === 'menu';
export const rowText = memo((row: Element) => textRuns(row, MAX_ROW_RUNS, isButton).filter(hasWords));

export function neighbours(row: Element): Element[] {
  const [before, after] = [row.previousElementSibling, row.nextElementSibling];
  return [before, after, before?.previousElementSibling, after?.nextElementSibling].filter((el): el is Element => el?.localName === row.localName);
}

const caption = (el: Element): string => `${el.getAttribute('type')} ${el.getAttribute('aria-label')} ${el.matches(FIELDS) ? labelText(el) : tidy(el.textContent)}`;

function repeats(box: Element, control: Element): boolean {
  return neighbours(box).some(other => {
    const alike = other.getElementsByTagName(control.localName);
    if (!alike.length || height(boxOf(other)) > MAX_ROW_PX) return false;
    // The fields of a form stand in boxes that look alike, but each has a label of its own.
    const labelled = control.matches(FIELDS) && !!labelText(control);
    if (!labelled && classesOf(box) && classesOf(box) === classesOf(other)) return true;
    const telling = labelled || hasWords(control.textContent ?? '') || control.matches('[type=checkbox],[type=radio],button,select');
    return telling && alike.length < 20 && [...alike].some(twin => caption(twin) === caption(control));
  });
}

/** The table row, list item or card that says which record a control is for. */
export const rowOf = memo((control: Element): Element | undefined => {
  for (let box = parentOf(control), depth = 1; box && depth < MAX_ROW_DEPTH; box = parentOf(box), depth++) {
    if (box.localName === 'td') continue;
    // A shape without words belongs to the group that has them, whatever state its class shows.
    if (box.localName === 'g' && depth < 4 && !hasWords(control.textContent ?? '') && rowText(box).length) return box;
    if (box === document.body || box.matches(DIALOGS) || height(boxOf(box)) > MAX_ROW_PX) return undefined;
    if (box.matches(CELLS) || !(box.matches(ROWS) || repeats(box, control))) continue;
    const own = `${tidy(control.textContent)} ${control.matches(FIELDS) && !box.matches(ROWS) ? labelText(control) : ''}`;
    if (rowText(box).some(run => !own.includes(run)) && (box.matches(ROWS) || saysMore(box))) return box;
  }
  return undefined;
});

/** A bar of links is no record: a card has text of its own, or a heading. */
const saysMore = memo((box: Element) => textRuns(box, 4, el => el.matches(CONTROLS)).some(hasWords) || !!box.querySelector(HEADINGS) || neighbours(box).every(other => rowText(other).join() !== rowText(box).join()));

const headingsIn = memo((root: Node) => [...(root as ParentNode).querySelectorAll(`${HEADINGS},legend,caption`)]);

/** The nearest heading before an element that is not the title of some other card, row or side bar. */
function headingBefore(el: Element): Element | undefined {
  const headings = headingsIn(el.getRootNode());
  const low = firstWhere(headings.length, i => !precedes(headings[i] as Element, el));
  const dialog = el.closest(DIALOGS);
  const heading = headings.slice(Math.max(low - 30, 0), low).findLast(each => {
    const [owner, visible] = headingFacts(each);
    return visible && (!owner || owner.contains(el)) && (!dialog || dialog.contains(each));
  });
  const { host } = el.getRootNode() as ShadowRoot;
  return heading ?? (host && !dialog ? headingBefore(host) : undefined);
}

const headingFacts = memo((heading: Element) => [heading.closest(`${DIALOGS},${ROWS},fieldset,table,article,section,aside,nav`), shown(heading)] as const);
const headingText = memo((heading: Element) => visibleText(heading));

export const sectionOf = memo((el: Element): string => {
  const heading = headingBefore(el);
  if (heading) return headingText(heading);
  const dialog = closest(el, DIALOGS);
  return dialog ? ariaLabel(dialog) : '';
});

/** The first words and choices in a box, if they have a year and the box has a month's worth of elements. */
const calendarHead = memo((box: Element): string => {
  if (!box.getElementsByTagName('*')[MIN_DAYS]) return '';
  const runs = textRuns(box, MAX_CALENDAR_HEAD_RUNS).filter(run => !/^\d\d?$/.test(run));
  const chosen = [...box.querySelectorAll<HTMLInputElement>('select,input[type=number]')].slice(0, 2).map(field => (field instanceof HTMLSelectElement ? field.selectedOptions[0]?.label : field.value));
  const head = [...runs, ...chosen].join();
  return /(?<!\d)(19|20)\d\d(?!\d)/.test(head) ? head : '';
});

/** A day in a calendar says nothing of its month, whose title is seldom a heading. */
export function monthOf(el: Element): string {
  if (!/^\s*[0-3]?\d\s*$/.test(el.textContent ?? '')) return '';
  return lineage(el).slice(1, MAX_CALENDAR_DEPTH).filter(box => box !== document.body && height(boxOf(box)) <= MAX_ROW_PX).map(calendarHead).find(Boolean) ?? '';
}

/** In a flat run of records, such as a grid or a `<dl>`, the first words since the control of the record before. */
export function flatRecordOf(control: Element): string {
  const holdsLike = (el: Element): boolean => el.localName === control.localName || !!el.querySelector(control.localName);
  for (let box = control, depth = 0; box.parentElement && box.parentElement !== document.body && depth < 3; box = box.parentElement, depth++) {
    if (!box.previousElementSibling || countIn(box.parentElement) < 4) continue;
    const before = cellsUntil(box, 'previousElementSibling', holdsLike);
    // The first record has no control before it.
    const isRecord = before.met || (cellsUntil(box, 'nextElementSibling', holdsLike).met && before.cells.length < MAX_FLAT_CELLS);
    const first = before.cells.at(-1);
    if (isRecord) return first ? (textRuns(first, 1)[0] ?? '') : '';
  }
  return '';
}

function cellsUntil(start: Element, direction: 'previousElementSibling' | 'nextElementSibling', ends: (el: Element) => boolean): { cells: Element[]; met: boolean } {
  const cells: Element[] = [];
  for (let el = start[direction]; el && cells.length < MAX_FLAT_CELLS; el = el[direction]) {
    if (ends(el)) return { cells, met: true };
    cells.push(el);
  }
  return { cells, met: false };
}

/** The words or the picture that lead up to a control in a small box, which may name a record that has no row. */
export function leadOf(el: Element): string {
  for (const box of lineage(el).slice(1, 4)) {
    if (box === document.body || height(boxOf(box)) > MAX_ROW_PX / 2) break;
    const after = (other: Element): boolean => other.matches(CONTROLS) || !!(el.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
    const words = textRuns(box, 2, after).filter(hasWords).join(' ') || (box.firstElementChild?.localName === 'img' && box.firstElementChild.getAttribute('alt'));
    if (words) return words;
  }
  return '';
}

export const formOf = (el: Element): HTMLFormElement | null => ('form' in el ? (el.form as HTMLFormElement | null) : el.closest('form'));

export function submits(el: Element): boolean {
  return (el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && !!el.form && (el.type === 'submit' || el.type === 'image');
}

const absolute = memo((address: string | null) => URL.parse(address || document.URL, document.baseURI)?.href ?? '');

function destination(el: Element, form: HTMLFormElement): string {
  // A field named "action" or "method" hides the form's property of that name.
  const read = (name: string): string | null => el.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  return `${(read('method') ?? 'GET').toUpperCase()} ${absolute(read('action'))}`;
}

const formNumbers = memo((root: Node) => new Map([...(root as ParentNode).querySelectorAll('form')].map((form, i) => [form, i + 1])));

const landmarkOf = memo((region: Element) => Object.entries(LANDMARKS).find(([, selector]) => region.matches(selector))?.[0]);

export function traitsOf(el: Element): Traits {
  const [row, form, region] = [rowOf(el), formOf(el), closest(el, ANY_LANDMARK)];
  const names = el.matches('button,[type=submit],[type=radio],[type=checkbox]') ? [...ATTRIBUTES, 'value'] : ATTRIBUTES;
  return {
    row: row && rowText(row),
    section: sectionOf(el) || undefined,
    form: form ? destination(el, form) : undefined,
    formNumber: form ? formNumbers(form.getRootNode()).get(form) : undefined,
    submits: submits(el) || undefined,
    landmark: region && landmarkOf(region),
    attributes: Object.fromEntries(names.filter(name => el.hasAttribute(name)).map(name => [name, el.getAttribute(name) ?? ''])),
  };
}
