// Picks options: in a <select> directly, and in a custom dropdown by finding what to press.
import { closest, deepAll, focused, lineage, parentOf, referenced, tidy, within } from './dom';
import { statesOf, valueOf } from './control';
import { announceChange, reveal, takeFocus } from './fields';
import { nameOf } from './names';
import { Refusal } from './refusal';
import { CONTROLS } from './roles';
import { shown, textRuns, visibleText } from './visibility';

const OPTIONS = '[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]';
const MAX_LISTED = 15;
const MAX_LABEL_CHARS = 60;

const fold = (text: string): string => tidy(text).toLowerCase();

/** Returns a search for the items that fit best: by exact label, then by value, then whatever the case. */
function searchIn<Item>(items: Item[], labels: (item: Item) => string[], value: (item: Item) => string | null): (wanted: string) => Item[] {
  const keys = (label: string, value: string | null, all: string[]): string[] => [`label ${label}`, ...(value === null ? [] : [`value ${value}`]), ...new Set(all.map(each => `folded ${fold(each)}`))];
  const entries = items.flatMap(item => {
    const all = labels(item);
    return keys(all[0] ?? '', value(item), all).map(key => ({ key, item }));
  });
  const index = Map.groupBy(entries, entry => entry.key);
  return wanted => keys(tidy(wanted), wanted, [wanted]).map(key => index.get(key)).find(Boolean)?.map(entry => entry.item) ?? [];
}

function noSuchOption(wanted: string, labels: string[]): Refusal {
  const near = labels.filter(label => wanted && fold(label).includes(fold(wanted)));
  const listed = (near.length ? near : labels).slice(0, MAX_LISTED).map(label => JSON.stringify(label.length > MAX_LABEL_CHARS ? `${label.slice(0, MAX_LABEL_CHARS)}…` : label));
  const offer = listed.length ? `; ${near.length ? 'close to it are' : 'it has'} ${listed.join(', ')}${listed.length < (near.length || labels.length) ? ', …' : ''}` : '';
  return new Refusal('no such option', `has no option ${JSON.stringify(wanted)}${offer}`);
}

export const chosen = (select: HTMLSelectElement): string[] => [...select.selectedOptions].map(option => tidy(option.label));

/** Returns the labels that are chosen now. */
export async function choose(select: HTMLSelectElement, values: string[]): Promise<string[]> {
  if (!select.multiple && values.length !== 1) throw new Refusal('wrong kind', `takes one option, not ${values.length}`);
  await reveal(select);
  const options = [...select.options].filter(option => !option.hidden);
  const search = searchIn(options, option => [tidy(option.label)], option => option.value);
  const picks = new Set(values.map(value => {
    const found = search(value);
    const [option] = found;
    if (!option) throw noSuchOption(value, options.map(each => tidy(each.label)));
    if (found.some(other => other.value !== option.value)) {
      throw new Refusal('no such option', `has ${found.length} options called ${JSON.stringify(value)}; pick one by its value: ${found.slice(0, MAX_LISTED).map(each => JSON.stringify(each.value)).join(', ')}`);
    }
    if (option.matches(':disabled')) throw new Refusal('disabled', `has the option ${JSON.stringify(value)} disabled`);
    return option;
  }));
  takeFocus(select, select);
  if (select.multiple) for (const option of select.options) option.selected = picks.has(option);
  else for (const option of picks) option.selected = true;
  const labels = chosen(select);
  announceChange(select);
  return labels;
}

let showing = new WeakSet<Element>();
let wasOffered = new WeakSet<Element>();
let wordsBefore = new Set<string>();
let picked: { option: Element; states: string; look: string } | undefined;

const isLeaf = (el: Element): boolean => [...el.childNodes].some(node => node instanceof Text && !!node.data.trim());
const leaves = (): Element[] => [...deepAll('body *,:host *')].filter(el => isLeaf(el) && el.checkVisibility({ visibilityProperty: true, opacityProperty: true }));

const widgetOf = (control: Element | undefined): Element[] => lineage(control ?? null).slice(0, 3).filter(el => el !== document.body);

/** Notes what is on show before a dropdown opens, since its options are what appears. */
export function beforeOpening(control: Element): void {
  showing = new WeakSet([...leaves(), ...deepAll('input')].filter(shown));
  wasOffered = new WeakSet(declared(control));
  wordsBefore = new Set(widgetOf(control).flatMap(el => textRuns(el, 40)).concat(control instanceof HTMLInputElement ? control.value : []));
  picked = undefined;
}

function declared(control: Element): Element[] {
  const owners = [control, ...control.querySelectorAll('[aria-controls],[aria-owns]')];
  const lists = [control, ...owners.flatMap(el => [...referenced(el, 'aria-controls'), ...referenced(el, 'aria-owns')])];
  return [...new Set(lists.flatMap(list => [...deepAll(OPTIONS, list)]).filter(shown))];
}

function offered(control: Element): Element[] {
  const options = declared(control);
  if (options.length) return options;
  const fresh = leaves().filter(el => !showing.has(el) && shown(el));
  return [...new Set(fresh.map(el => {
    const item = closest(el, `${OPTIONS},li,${CONTROLS}`);
    return item && !within(control, item) ? item : el;
  }))];
}

/** Its declared options are on show, or the option last pressed still is. */
export const isOpen = (control: Element): boolean => declared(control).length > 0 || (!!picked?.option.isConnected && shown(picked.option));

/** A list that was on show before we came is part of the page, and Escape would close what is around it. */
export const staysOpen = (control: Element): boolean => offered(control).some(option => !wasOffered.has(option)) && (isOpen(control) || !picked);

/** Selects the text of the search field that has the focus, if it belongs to the dropdown. */
export function prepareSearch(control: Element): boolean {
  const field = focused();
  if (!(field instanceof HTMLInputElement) || !/^(text|search)$/.test(field.type) || field.readOnly) return false;
  const belongs = within(field, control) || !showing.has(field) || within(field, parentOf(control) ?? control);
  if (belongs) field.select();
  return belongs;
}

/** The option to press in an open dropdown. */
export function findOption(control: Element, wanted: string): Element {
  const options = offered(control);
  const found = searchIn(options, el => [visibleText(el), ...textRuns(el, 1)], el => el.getAttribute('data-value'))(wanted);
  const [option] = found;
  if (!option) throw noSuchOption(wanted, options.slice(0, 500).map(el => visibleText(el)));
  if (found.length > 1) throw new Refusal('no such option', `has ${found.length} options called ${JSON.stringify(wanted)}; click the right one`);
  picked = { option, states: stateOf(option), look: visibleText(option) };
  return option;
}

const stateOf = (option: Element): string => statesOf(option, 'option').filter(state => state === 'checked' || state === 'selected').join();

/** The option was chosen before we came, so in a list of several choices a press would take it off. */
export function alreadyChosen(option: Element): boolean {
  const toggles = option.matches('[role=menuitemcheckbox],[aria-multiselectable=true] *,.checked');
  return (toggles && stateOf(option) !== '') || !!option.querySelector('input:checked');
}

/** The dropdown shows the option that was pressed as its choice, or the option shows itself as chosen. */
export function showsChoice(control: Element | undefined, label: string): boolean {
  if (!picked) return false;
  const { option, states, look } = picked;
  const names = [label, look, ...(option.isConnected ? textRuns(option, 1) : [])].map(fold).filter(Boolean);
  const list = (el: Element): boolean => el === option || el.matches(`${OPTIONS},[role=listbox],[role=menu]`) || (el.contains(option) && !el.contains(control ?? null));
  // The choice may be drawn beside the control, as a chip. Words that stood there before count only if they are it.
  const texts = widgetOf(control).map(el => textRuns(el, 40, list));
  const values = control && !isOpen(control) ? [control, ...control.querySelectorAll('input')].filter(el => el.matches('input')).map(el => valueOf(el, 'input', '')) : [];
  if ([...texts.flat(), ...values].some(text => !wordsBefore.has(text) && names.some(name => fold(text).includes(name)))) return true;
  // A button may show its choice as an icon.
  const called = control ? nameOf(control, 'button', visibleText(control, list)) : '';
  if ([...texts.slice(0, 2).flat(), ...values, called].some(text => names.includes(fold(text)))) return true;
  return (stateOf(option) !== '' && stateOf(option) !== states) || !!option.querySelector('input:checked');
}
