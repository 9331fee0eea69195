// Readies a field for typing, and reads it back.
import { type Aim, aimAt, reaches } from './aim';
import { height } from './box';
import { isConcealed, noteTyping } from './concealed';
import { editorText, isPassword } from './control';
import { deepAll, focused, lineage, parentOf, within } from './dom';
import { closeGate } from './gate';
import { marked } from './hook';
import { forget } from './memo';
import { Refusal } from './refusal';
import { isCodeEditor, roleOf } from './roles';
import { boxOf, shown, styleOf } from './visibility';

const TYPED = /^(text|search|email|url|tel|password|number)$/;
const PICKED = /^(date|datetime-local|time|month|week|color|range)$/;
const EXAMPLES: Record<string, string> = { date: '2027-03-04', 'datetime-local': '2027-03-04T17:30', time: '17:30', month: '2027-03', week: '2027-W09', color: '#ff8800' };
const KEY_ATTRIBUTES = '[onkeydown],[onkeypress],[onkeyup],[onbeforeinput]';

export interface Field {
  /** A line of text, several, rich text, code, a widget stepped by arrow keys, or a picker that is set already. */
  kind: 'line' | 'lines' | 'rich' | 'code' | 'stepped' | 'set';
  empty: boolean;
  /** Something on the page would notice single keys. */
  listens: boolean;
}

export interface Reading {
  value: string;
  password: boolean;
  concealed: boolean;
  /** The length of what the page itself added and left selected, as an inline suggestion. */
  suggested: number;
}

const isText = (el: Element): el is HTMLInputElement | HTMLTextAreaElement => el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && TYPED.test(el.type));
const isBox = (el: Element | null): el is HTMLInputElement => el instanceof HTMLInputElement && el.maxLength === 1;

/** The element that takes the keys for a control: itself, or the one field inside a widget. */
export function entryOf(control: Element): HTMLElement | undefined {
  if (isCodeEditor(control)) return control.querySelector<HTMLElement>('.native-edit-context,.cm-content') ?? control.querySelector('textarea') ?? undefined;
  if (control instanceof HTMLInputElement) return TYPED.test(control.type) || PICKED.test(control.type) ? control : undefined;
  if (!(control instanceof HTMLElement)) return undefined;
  if (isText(control) || control.isContentEditable) return control;
  const inner = [...deepAll('input,textarea', control)].filter(el => isText(el) && shown(el));
  if (inner.length === 1) return inner[0] as HTMLElement;
  return /^(slider|spinbutton|textbox|searchbox)$/.test(roleOf(control) ?? '') ? control : undefined;
}

/** The one-character boxes of a code, from this one on. */
function boxesFrom(first: Element): HTMLInputElement[] {
  if (!isBox(first)) return [];
  const boxes = lineage(first).slice(1, 4).map(el => [...el.querySelectorAll('input')].filter(isBox)).find(found => found.length > 1) ?? [];
  return boxes.slice(boxes.indexOf(first));
}

function setPicker(input: HTMLInputElement, text: string): void {
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = input.type === 'datetime-local' ? text.replace(' ', 'T') : text;
  const held = input.type === 'range' ? text.trim() !== '' && Number(trial.value) === Number(text) : input.type === 'color' ? trial.value === text.toLowerCase() : !!trial.value || !text;
  if (!held) {
    const takes = input.type === 'range' ? `${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}` : `a value like ${EXAMPLES[input.type]}`;
    throw new Refusal('wrong kind', `is a ${input.type} field, which takes ${takes}`);
  }
  input.value = trial.value;
  announceChange(input);
}

export function announceChange(el: Element): void {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Keys need no pointer, so a field's own placeholder or icon may lie over it; a dialog or a bar may not. */
export function reveal(control: Element): Promise<Aim> {
  const widget = lineage(control).slice(0, 4).findLast(el => el !== document.body && height(boxOf(el)) < height(boxOf(control)) + 60) ?? control;
  return aimAt(control, false, hit => reaches(hit, control) || within(hit, control) || (!!hit && within(hit, widget) && styleOf(hit).position !== 'fixed'));
}

function kindOf(control: Element, entry: HTMLElement): Field['kind'] {
  if (isCodeEditor(control)) return 'code';
  if (entry instanceof HTMLInputElement) return PICKED.test(entry.type) ? 'set' : 'line';
  if (entry instanceof HTMLTextAreaElement) return 'lines';
  return entry.hasAttribute('aria-valuenow') && !entry.isContentEditable ? 'stepped' : 'rich';
}

export function takeFocus(control: Element, entry: HTMLElement): void {
  entry.focus({ preventScroll: true });
  forget();
  if (focused() !== entry && !within(focused(), control)) throw new Refusal('no focus', 'did not take the focus');
}

/** Focuses a field and selects its text, so that what is typed next replaces it and can land nowhere else. */
export async function prepare(control: Element, text: string, secret: boolean, redrawn: () => Element | undefined): Promise<Field> {
  const entry = entryOf(control);
  if (!entry) throw new Refusal('wrong kind', `takes no text; use ${control.matches('select,[role=combobox]') ? 'browser_select' : control.matches('[type=file]') ? 'browser_upload' : 'browser_click'}`);
  const kind = kindOf(control, entry);
  if (kind === 'line' && /[\r\n]/.test(text)) throw new Refusal('wrong kind', 'holds one line, and the text has a line break; use submit to press Enter');
  await reveal(control);
  if (entry.matches(':disabled')) throw new Refusal('disabled', 'is disabled');
  const locked = (): boolean => entry.matches('[readonly],[aria-readonly=true],[contenteditable=false]');
  if (!locked() || entry.hasAttribute('onfocus')) takeFocus(control, entry);
  if (locked()) throw new Refusal('read-only', 'is read-only');

  if (kind === 'set') setPicker(entry as HTMLInputElement, text);
  else if (kind !== 'code' && isText(entry)) entry.select();
  const boxes = boxesFrom(entry);
  noteTyping([entry, ...boxes], text, secret);
  closeGate('keys', el => el === entry || within(el, control) || boxes.includes(el as HTMLInputElement) || within(el, redrawn() ?? control));
  const path = lineage(entry).flatMap(el => (el.parentNode instanceof ShadowRoot ? [el, el.parentNode] : [el]));
  const listens = boxes.length > 0 || [...path, document, window].some(target => marked(target, 'keys') || (target instanceof Element && target.matches(KEY_ATTRIBUTES)));
  return { kind, empty: isText(entry) && kind !== 'code' && !entry.value, listens };
}

/**
 * Puts all but the end of a text in place, and returns that end. Chromium lays a field out anew for each line that is
 * entered, which takes minutes for a long text.
 */
export function prefill(control: Element, text: string): string {
  const entry = entryOf(control);
  const head = /^[^]*\S(?=[\p{L}\p{N}\p{P}])/u.exec(text)?.[0];
  if (!head || !entry) return text;
  if (entry instanceof HTMLTextAreaElement) {
    if (entry.maxLength >= 0 && text.length > entry.maxLength) return text;
    entry.value = head;
    entry.setSelectionRange(head.length, head.length);
  } else if (entry.isContentEditable) {
    entry.innerText = styleOf(entry).whiteSpace.startsWith('pre') ? head : head.replace(/^ | (?= )/gm, '\u00a0');
    getSelection()?.collapse(entry, entry.childNodes.length);
  } else {
    return text;
  }
  return text.slice(head.length);
}

/** Sends a clipboard event, which editors answer from their own model and without indenting. */
function clipboard(control: Element, type: 'copy' | 'paste', text = ''): [boolean, string] {
  const clipboardData = new DataTransfer();
  if (type === 'paste') clipboardData.setData('text/plain', text);
  const handled = !entryOf(control)?.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return [handled, clipboardData.getData('text/plain')];
}

export const paste = (control: Element, text: string): boolean => clipboard(control, 'paste', text)[0];

/** A code editor must have all of its text selected first. */
export function read(control: Element): Reading {
  const entry = entryOf(control) ?? control;
  const reading = { value: '', password: isPassword(entry), concealed: isConcealed(entry), suggested: 0 };
  if (isCodeEditor(control)) {
    const [handled, copied] = clipboard(control, 'copy');
    const hidden = !handled && entry instanceof HTMLTextAreaElement ? entry.value : copied;
    // With nothing selected, an editor copies its empty line.
    return { ...reading, value: editorText(control).replace(/\u200b/g, '') === '' && hidden.trim() === '' ? '' : hidden };
  }
  if (entry instanceof HTMLInputElement || entry instanceof HTMLTextAreaElement) {
    const boxes = boxesFrom(entry);
    const { value, selectionStart: start, selectionEnd: end } = entry;
    return { ...reading, value: boxes.length ? boxes.map(box => box.value).join('') : value, suggested: start && end === value.length ? end - start : 0 };
  }
  return { ...reading, value: entry.getAttribute('aria-valuenow') ?? (parentOf(entry) ? editorText(entry) : '') };
}
