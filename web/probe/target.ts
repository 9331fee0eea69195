// What an action would land on and set off, in the shape of Go's action.Target.
import { DIALOGS, formOf, rowOf, submits } from './context';
import { type Control, describe, valueOf } from './control';
import { closest, deepAll, focused, lineage, tidy } from './dom';
import { nameOf } from './names';
import { numberOwner } from './observe';
import { number } from './refs';
import { CODE_EDITORS, holdsValue, isToggle, listensForPress, roleOf } from './roles';
import { sentencesOf, shown, textRuns, visibleText } from './visibility';

const MAX_SURROUNDING_RUNS = 120;
// Enough for the guard to tell that the surroundings are a whole page, which it does not judge by.
const MAX_PAGE_LINES = 61;
const MAX_NAME_RUNS = 60;
const MAX_CHOICES = 200;
const MAX_BESIDE = 12;
const MAX_BESIDE_DEPTH = 4;
const BUTTONS = 'button,[role=button],input[type=button],input[type=submit]';
const COLUMN_HEADS = 'thead,[role=columnheader],tr:first-child > th:not([scope=row])';
// How Rails, Turbo, htmx and their like make a link send a request of another kind.
const REQUESTING = '[data-method],[data-turbo-method],[data-confirm],[data-turbo-confirm],[data-modal-confirm],[data-url].link-action,[hx-post],[hx-put],[hx-patch],[hx-delete],[data-hx-post],[data-hx-delete],[up-method],[phx-click],[wire\\:click]';
const SHORTCUTS = '[aria-keyshortcuts],[data-hotkey],button[title$=")"]';
const FRAMES = 'iframe,frame,object,embed';
const TAKES_OVER = /return\s+(false|!1)|preventDefault|confirm\(|submit\(|fetch\(/;

export interface Target {
  control?: Control;
  activates?: Control;
  surroundings?: string;
  scripted?: boolean;
  listens?: boolean;
  chosen?: string[];
  choices?: string[];
  beside?: string[];
  headsColumn?: boolean;
  /** The focus is inside this frame. */
  owner?: number;
}

/**
 * How the action sets a control off. To "open" one is to press it, unless it is a list or a file input.
 * "Alt+s" presses the control with that access key, and "Key+s" one that names that key as its shortcut.
 */
export type Trigger = 'click' | 'open' | 'Enter' | 'Space' | `Alt+${string}` | `Key+${string}` | '';

/** The nearest buttons around a field, of which a script may press one on Enter. */
function buttonsAround(field: Element): Element[] {
  const boxes = [formOf(field) ?? [], [...lineage(field)].slice(1, MAX_BESIDE_DEPTH)].flat();
  return boxes.map(box => [...Element.prototype.querySelectorAll.call(box, BUTTONS)].filter(shown)).find(found => found.length) ?? [];
}

function defaultButton(field: Element): Element | undefined {
  const form = formOf(field);
  const submit = form && [...deepAll('button,input', form.getRootNode() as ParentNode)].find(el => submits(el) && formOf(el) === form);
  if (submit) return submit;
  const buttons = buttonsAround(field);
  return buttons.length === 1 ? buttons[0] : undefined;
}

// A browser submits nothing from a text area, but a chat's script does.
const entersForm = (el: Element, trigger: Trigger): boolean => trigger === 'Enter' && (holdsValue(roleOf(el) ?? '') || isToggle(el));

function activated(el: Element, trigger: Trigger): Element | undefined {
  if (!trigger || (trigger === 'open' && el.matches('select,[type=file]'))) return undefined;
  if (entersForm(el, trigger)) return defaultButton(el);
  return trigger === 'Space' && holdsValue(roleOf(el) ?? '') ? undefined : el;
}

function surroundings(el: Element): string {
  const around = closest(el, DIALOGS) ?? rowOf(el) ?? formOf(el) ?? closest(el, 'section,article,main') ?? document.body;
  // A bar of buttons says nothing of what they answer.
  const speaks = (box: Element): boolean => textRuns(box, 1, inner => inner.matches(`${BUTTONS},a`)).length > 0;
  const wider = [...lineage(around)].find(box => box === document.body || (speaks(box) && (box.matches(DIALOGS) || textRuns(box, 3).length > 2))) ?? around;
  const hints = [...(formOf(el)?.querySelectorAll('input[placeholder],input[aria-label]') ?? [])].slice(0, MAX_BESIDE).filter(shown);
  const unlabelled = hints.map(field => field.getAttribute('aria-label') ?? field.getAttribute('placeholder')).join(', ');
  return [...sentencesOf(wider, MAX_SURROUNDING_RUNS, wider === document.body ? MAX_PAGE_LINES : Infinity), unlabelled].join('\n').trim();
}

/** A link such as "#delete" with no such place in the page. "#/orders" is an app's own address. */
function leadsNowhere(el: Element): boolean {
  const place = /^#([\w-]+)$/.exec(el.getAttribute('href') ?? '')?.[1];
  return !!place && !document.getElementById(place);
}

function isScripted(el: Element): boolean {
  if (el instanceof HTMLSelectElement) return el.matches(`[onchange],${REQUESTING}`);
  return el.matches(REQUESTING) || (leadsNowhere(el) && listensForPress(el)) || TAKES_OVER.test(el.getAttribute('onclick') ?? '');
}

/** A list of bulk actions gives its meaning to a button such as "Go". */
function chosenFor(button: Element): string[] {
  const lists = (formOf(button) ?? button.parentElement)?.getElementsByTagName('select') ?? [];
  return [...lists].slice(0, MAX_BESIDE).flatMap(list => (list.multiple ? [] : tidy(list.selectedOptions[0]?.label)));
}

/** What a form is set to, when one screen does not show it all. A flow must know what its lesson sent. */
function choicesFor(button: Element): string[] | undefined {
  const form = submits(button) ? formOf(button) : null;
  const box = form && Element.prototype.getBoundingClientRect.call(form);
  if (!box || (box.top >= 0 && box.bottom <= innerHeight)) return undefined;
  return [...Element.prototype.querySelectorAll.call(form, 'input:checked,select')].slice(0, MAX_CHOICES).map(field => {
    const name = nameOf(field, roleOf(field) ?? '', '');
    return field instanceof HTMLSelectElement ? `${name}: ${valueOf(field, 'select', '')}` : name;
  });
}

const described = (el: Element, id: number): Control => describe(el, id, true, sentencesOf(el, MAX_NAME_RUNS).join(' '));

export function targetOf(el: Element, id: number, trigger: Trigger, values?: string[]): Target {
  const control = described(el, id);
  const other = activated(el, trigger);
  if (other) {
    const activates = other === el ? control : described(other, number([other], false)[0] ?? 0);
    return { control, activates, surroundings: surroundings(other), scripted: isScripted(other), listens: listensForPress(other), chosen: chosenFor(other), choices: choicesFor(other), headsColumn: !!closest(other, COLUMN_HEADS) };
  }
  if (el instanceof HTMLSelectElement && values) {
    return { control, scripted: isScripted(el), chosen: [...el.options].filter(option => values.includes(option.value)).map(option => tidy(option.label)) };
  }
  if (!entersForm(el, trigger)) return { control };
  const beside = buttonsAround(el).slice(0, MAX_BESIDE).map(button => nameOf(button, 'button', visibleText(button)));
  return { control, beside, surroundings: surroundings(el) };
}

/** The control that says that this key works it, with whichever modifiers. */
function shortcutFor(key: string): Element | undefined {
  const names = (keys: string | null | undefined): boolean => !!keys?.toLowerCase().split(/[\s,]+/).some(chord => chord.split(/\+(?=.)/).at(-1) === key.toLowerCase());
  const declares = (el: Element): boolean => names(el.getAttribute('aria-keyshortcuts')) || names(el.getAttribute('data-hotkey')) || names(/\(([^)]+)\)$/.exec(el.getAttribute('title') ?? '')?.[1]);
  return [...document.querySelectorAll(SHORTCUTS)].find(el => declares(el) && shown(el));
}

function keyedBy(trigger: Trigger, focus: Element | null): Element | undefined {
  if (trigger.startsWith('Alt+')) return [...deepAll(`[accesskey~="${CSS.escape(trigger.slice('Alt+'.length))}" i]`)].at(-1);
  const isFree = !focus || (!holdsValue(roleOf(focus) ?? '') && !focus.matches(FRAMES) && (trigger !== 'Enter' || !roleOf(focus)));
  return isFree && /^(Key\+|Enter)/.test(trigger) ? shortcutFor(trigger.replace('Key+', '')) : undefined;
}

export function focusTarget(trigger: Trigger): Target {
  const keyed = keyedBy(trigger, focused());
  const el = keyed ?? focused();
  if (el?.matches(FRAMES)) return { owner: numberOwner(el) };
  if (!el || (el === document.body && !roleOf(el))) return {};
  const control = closest(el, CODE_EDITORS) ?? el;
  return targetOf(control, number([control], false)[0] ?? 0, keyed ? 'click' : trigger.includes('+') ? '' : trigger);
}
