// Which elements are controls, and of what sort.
import { classesOf, parentOf } from './dom';
import { marked } from './hook';
import { memo } from './memo';
import { boxOf, styleOf } from './visibility';

const ARIA_CONTROLS = [
  'button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option',
  'treeitem', 'combobox', 'textbox', 'searchbox', 'slider', 'spinbutton',
];
const ARIA_CONTROL = new Set(ARIA_CONTROLS);
const MIN_CANVAS_PX = 150;
const PLAIN_INPUT = new Set(['text', 'search', 'email', 'url', 'tel']);
const BUTTON_INPUT = new Set(['button', 'submit', 'reset', 'image']);
const NAMED_BY_LABEL = /^(input|textarea|select|editor|combobox|textbox|searchbox|slider|spinbutton|password|file|number|range|color|date.*|time|month|week)$/;
const PRESS_ATTRIBUTES = '[onclick],[ondblclick],[oncontextmenu],[onmousedown],[onmouseup],[onpointerdown],[draggable=true]';

/** These draw their text themselves and take keys through a hidden field. */
export const CODE_EDITORS = '.monaco-editor,.CodeMirror,.cm-editor,.ace_editor';
export const CONTROLS = `a[href],button,input,select,textarea,summary,[contenteditable]:not([contenteditable=false]),${ARIA_CONTROLS.map(role => `[role=${role}]`).join()}`;
export const FIELDS = 'input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),select,textarea';

export const isCodeEditor = (el: Element): boolean => /monaco-editor|CodeMirror|cm-editor|ace_editor/.test(classesOf(el)) && el.matches(CODE_EDITORS);
export const isToggle = (el: Element): el is HTMLInputElement => el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio');

/** A control whose content is its value rather than its name. */
export const holdsValue = (role: string): boolean => NAMED_BY_LABEL.test(role);

/** The role of an element that declares itself a control. */
export const roleOf = memo((el: Element): string | undefined => {
  const tag = el.localName;
  if (tag === 'select' || tag === 'textarea') return tag;
  if (tag !== 'input' && tag !== 'body' && !el.hasAttributes()) return tag === 'button' || tag === 'summary' ? tag : undefined;
  const declared = el.getAttribute('role')?.trim().split(' ')[0] ?? '';
  const aria = ARIA_CONTROL.has(declared) ? declared : undefined;
  if (el instanceof HTMLInputElement) {
    if (BUTTON_INPUT.has(el.type)) return 'button';
    if (PLAIN_INPUT.has(el.type)) return aria === 'combobox' ? aria : 'input';
    return el.type === 'hidden' ? undefined : el.type;
  }
  const editable = (tag === 'body' || (el.hasAttribute('contenteditable') && !el.parentElement?.isContentEditable)) && (el as HTMLElement).isContentEditable;
  if (editable || isCodeEditor(el)) return 'editor';
  if (aria || tag === 'area') return !aria || aria === 'link' ? 'a' : aria;
  return tag === 'button' || tag === 'summary' || (tag === 'a' && el.hasAttribute('href')) ? tag : undefined;
});

/** The element's cursor invites a press, and it does not merely inherit that. */
export function invites(el: Element): boolean {
  const { cursor } = styleOf(el);
  if (cursor !== 'pointer' && cursor !== 'grab' && cursor !== 'move') return false;
  const parent = parentOf(el);
  return !parent || styleOf(parent).cursor !== cursor;
}

/** A drawing area or a drop zone: what it holds is content, and neither names it nor makes it what it is. */
export const isCanvas = (el: Element): boolean => el.localName === 'canvas' || (!roleOf(el) && boxOf(el).height > MIN_CANVAS_PX && (el instanceof SVGElement || listensForDrop(el)));

export const listensForPress = (el: Element): boolean => (el.hasAttributes() && el.matches(PRESS_ATTRIBUTES)) || marked(el, 'press');
export const listensForDrop = (el: Element): boolean => el.hasAttribute('ondrop') || marked(el, 'drop');
export const listensForHover = (el: Element): boolean => (el.hasAttributes() && el.matches('[onmouseenter],[onmouseover]')) || marked(el, 'hover');
