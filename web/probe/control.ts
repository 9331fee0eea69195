// Describes a control in the shape of Go's state.Control.
import { isConcealed } from './concealed';
import { type Traits, traitsOf } from './context';
import { classesOf, closest, tidy } from './dom';
import { nameOf } from './names';
import { holdsValue, isCanvas, isCodeEditor, isToggle, roleOf } from './roles';
import { styleOf, visibleText } from './visibility';

const MAX_OPTIONS = 12;
// Far more than a reply shows, so that a secret is whole when it is masked.
export const MAX_TEXT = 20_000;
const FLAGS = ['selected', 'pressed', 'expanded', 'required', 'invalid', 'readonly', 'current'];

export interface Control {
  /** The control's number in this document, which Go replaces with its ref. */
  ref: string;
  role: string;
  name: string;
  value?: string;
  href?: string;
  states?: string[];
  options?: string[];
  moreOptions?: number;
  traits?: Traits;
}

const everHidden = new WeakSet<Element>();

/** A password stays one when the page's eye button turns its field into plain text. */
export function isPassword(el: Element): boolean {
  if (!(el instanceof HTMLInputElement)) return false;
  const hidden = el.type === 'password' || /-password/.test(el.autocomplete) || styleOf(el).getPropertyValue('-webkit-text-security') !== 'none';
  if (hidden) everHidden.add(el);
  return everHidden.has(el);
}

export const isDisabled = (el: Element): boolean => el.matches(':disabled,[disabled=""],[disabled=disabled],[disabled=true]') || !!closest(el, '[aria-disabled=true],[inert]');

/** The text of a rich editor, a line for each block. */
export function editorText(el: Element): string {
  if (isCodeEditor(el)) {
    // Only the lines on screen are in the DOM, and Monaco keeps them in no order.
    const lines = [...el.querySelectorAll<HTMLElement>('.view-line,.CodeMirror-line,.cm-line,.ace_line')];
    return lines.sort((a, b) => a.offsetTop - b.offsetTop).map(line => line.textContent).join('\n').replace(/\u00a0/g, ' ');
  }
  const blocks = [...el.childNodes].filter(node => !(node instanceof Text) || node.data.trim());
  const paragraphs = blocks.length > 0 && blocks.every(node => node instanceof HTMLParagraphElement);
  const text = (paragraphs ? (blocks as HTMLElement[]) : [el as HTMLElement]).map(block => block.innerText.replace(/\n$/, '')).join('\n');
  return text.replace(/\u00a0/g, ' ').replace(/[\u200b\ufeff]/g, '');
}

export function valueOf(el: Element, role: string, content: string): string {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => tidy(option.label)).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return [...(el.files ?? [])].map(file => file.name).join(', ');
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return isPassword(el) ? '' : isConcealed(el) ? '[hidden]' : el.value;
  if (role === 'editor') return editorText(el);
  return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ?? content;
}

/** A wire that is drawn in a diagram changes no words. */
function linesOf(drawing: Element): string {
  const count = isCanvas(drawing) ? drawing.querySelectorAll('path,polyline').length : 0;
  return count ? `${count} paths` : '';
}

export function statesOf(el: Element, role: string): string[] {
  const aria = el.getAttributeNames().filter(name => name.startsWith('aria-'));
  const states = new Set(aria.length ? FLAGS.filter(flag => (el.getAttribute(`aria-${flag}`) ?? 'false') !== 'false') : []);
  const checked = isToggle(el) ? (el.indeterminate ? 'mixed' : String(el.checked)) : el.getAttribute('aria-checked');
  if (checked === 'true') states.add('checked');
  if (checked === 'mixed') states.add('mixed');
  if (isDisabled(el)) states.add('disabled');
  if (el.matches('details[open] > summary')) states.add('expanded');
  if (el.matches('input,select,textarea')) {
    for (const flag of ['required', 'readonly', 'multiple']) if (el.hasAttribute(flag)) states.add(flag);
    if (el.matches(':user-invalid')) states.add('invalid');
    if (isPassword(el) && (el as HTMLInputElement).value) states.add('filled');
  } else if (!holdsValue(role) && checked === null && !states.has('current')) {
    // Many widgets keep their state in a class alone.
    const styled = /(?:^|\s|is-|--)(checked|selected|active)(?:\s|$)/.exec(classesOf(el))?.[1];
    if (styled && !el.hasAttribute('aria-selected')) states.add(styled);
  }
  return [...states];
}

/** `content` is the text that a person sees inside the element, when the caller has it already. */
export function describe(el: Element, id: number, traits: boolean, content = visibleText(el)): Control {
  const role = isPassword(el) ? 'password' : (roleOf(el) ?? el.localName);
  const control: Control = { ref: String(id), role, name: nameOf(el, role, content).slice(0, MAX_TEXT) };
  const [value, states] = [holdsValue(role) ? valueOf(el, role, content) : role === 'svg' ? linesOf(el) : '', statesOf(el, role)];
  if (value && (value !== control.name || el.matches('input,textarea,select'))) control.value = value.slice(0, MAX_TEXT);
  if (states.length) control.states = states;
  if ((el instanceof HTMLAnchorElement || el instanceof HTMLAreaElement) && /^(?!#?$|javascript:)/i.test(el.getAttribute('href')?.trim() ?? '')) control.href = el.href.slice(0, MAX_TEXT);
  if (el instanceof HTMLSelectElement) {
    const offered = [...el.options].filter(option => !option.hidden);
    control.options = offered.slice(0, MAX_OPTIONS).map(option => tidy(option.label));
    control.moreOptions = offered.length - control.options.length;
  }
  if (traits) control.traits = traitsOf(el);
  return control;
}
