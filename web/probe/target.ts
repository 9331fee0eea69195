// What an action would land on and set off, in the shape of Go's action.Target.
import { DIALOGS, formOf, rowOf, submits } from './context';
import { type Control, describe } from './control';
import { closest, deepAll, focused, lineage } from './dom';
import { numberOwner } from './observe';
import { number } from './refs';
import { CODE_EDITORS, holdsValue, isToggle, roleOf } from './roles';
import { shown, textRuns } from './visibility';

const MAX_SURROUNDING_RUNS = 120;

export interface Target {
  control?: Control;
  activates?: Control;
  surroundings?: string;
  /** The focus is inside this frame. */
  owner?: number;
}

/** How the action sets a control off. To "open" one is to press it, unless it is a list or a file input. */
export type Trigger = 'click' | 'open' | 'Enter' | 'Space' | '';

function defaultButton(field: Element): Element | undefined {
  const form = formOf(field);
  if (form) return [...deepAll('button,input', form.getRootNode() as ParentNode)].find(el => submits(el) && formOf(el) === form);
  // Without a form, a script may do the same with the one button beside the field.
  const buttons = [...lineage(field)].slice(1, 4).map(el => [...el.querySelectorAll('button,[role=button]')].filter(shown)).find(found => found.length);
  return buttons?.length === 1 ? buttons[0] : undefined;
}

function activated(el: Element, trigger: Trigger): Element | undefined {
  if (!trigger || (trigger === 'open' && el.matches('select,[type=file]'))) return undefined;
  const entersForm = trigger === 'Enter' && (holdsValue(roleOf(el) ?? '') || isToggle(el));
  if (entersForm) return formOf(el) && el.localName === 'textarea' ? undefined : defaultButton(el);
  return trigger === 'Space' && holdsValue(roleOf(el) ?? '') ? undefined : el;
}

function surroundings(el: Element): string {
  const around = closest(el, DIALOGS) ?? rowOf(el) ?? formOf(el) ?? closest(el, 'section,article,main') ?? document.body;
  const wider = [...lineage(around)].find(each => each === document.body || textRuns(each, 3).length > 2) ?? around;
  return textRuns(wider, MAX_SURROUNDING_RUNS).join('\n');
}

export function targetOf(el: Element, id: number, trigger: Trigger): Target {
  const control = describe(el, id, true);
  const other = activated(el, trigger);
  if (!other) return { control };
  return { control, activates: other === el ? control : describe(other, number([other], false)[0] ?? 0, true), surroundings: surroundings(other) };
}

export function focusTarget(trigger: Trigger): Target {
  const el = focused();
  if (el?.matches('iframe,frame')) return { owner: numberOwner(el) };
  if (!el || (el === document.body && !roleOf(el))) return {};
  const control = closest(el, CODE_EDITORS) ?? el;
  return targetOf(control, number([control], false)[0] ?? 0, trigger);
}
