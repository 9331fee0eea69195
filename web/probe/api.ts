// What Go can ask of a document. Each method takes one object and returns JSON.
import { type Aim, aimAt, aimThrough, reaches } from './aim';
import { intersect, type Point, viewport } from './box';
import { deepAll, elementAt, focused, within } from './dom';
import { entryOf, type Field, paste, prefill, prepare, read, type Reading, reveal, takeFocus } from './fields';
import { closeGate, liftGate } from './gate';
import { type Observation, observe, ownerOf, type View } from './observe';
import { alreadyChosen, beforeOpening, choose, chosen, findOption, isOpen, prepareSearch, showsChoice, staysOpen } from './options';
import { nextFrame } from './pause';
import { nodeOf, number, resolve } from './refs';
import { Refusal } from './refusal';
import { CODE_EDITORS, holdsValue, isCodeEditor, isToggle, roleOf } from './roles';
import { type Direction, scroll, type Scrolled } from './scroll';
import { reach } from './secrets';
import { settle } from './settle';
import { statesOf } from './control';
import { surfaceOf } from './surface';
import { focusTarget, type Target, targetOf, type Trigger } from './target';
import { shown } from './visibility';
import { begin, end, rememberMessages, watchTreesAround } from './watch';

interface ByID {
  id: number;
}

function current(id: number): Element {
  const el = nodeOf(id);
  if (!el) throw new Refusal('stale', 'is no longer on the page');
  return el;
}

function owner(number: number): Element {
  const el = ownerOf(number);
  if (!el?.isConnected) throw new Refusal('stale', 'was in a frame that is gone');
  return el;
}

/** Resolves a control for an action, whose effects may lie in the shadow trees around it. */
function subject(id: number): Element {
  const el = resolve(id);
  watchTreesAround(el);
  return el;
}

const toggleState = (el: Element | undefined): string => (el && isToggle(el) ? `${el.type} ${statesOf(el, el.type).includes('checked')}` : '');

export const api = {
  begin,
  settle,
  nextFrame,
  nextFrames: (): Promise<void> => nextFrame().then(nextFrame),
  liftGate,
  reach,

  observe(view: View): Observation & { changed: boolean } {
    const changed = !!view.afterAction && end();
    const observation = observe(view);
    rememberMessages(observation.messages);
    return { ...observation, changed };
  },

  target: ({ id, trigger, values }: ByID & { trigger: Trigger; values?: string[] }): Target => (id ? targetOf(resolve(id), id, trigger, values) : focusTarget(trigger)),

  /** Finds the point to press, and lets through only a press that reaches the control as it is now. */
  async aim({ id, patient, gated }: ByID & { patient: boolean; gated: boolean }): Promise<Aim & { toggle: string }> {
    const point = await aimAt(subject(id), patient);
    const admits = (hit: Element | null): boolean => {
      try {
        return reaches(hit, resolve(id));
      } catch {
        return false;
      }
    };
    // A menu opens on the press itself, and an option or a field may give way to something else just then.
    const keeps = (hit: Element | null): boolean => {
      const el = nodeOf(id);
      return !el || reaches(hit, el) || !surfaceOf(el) || el.matches('[aria-haspopup],[aria-expanded],[role=combobox],[role=option],input:not([type=submit],[type=button]),select,textarea');
    };
    if (gated) closeGate('press', admits, keeps);
    return { ...point, toggle: toggleState(nodeOf(id)) };
  },

  aimThrough: (args: Point & { owner: number }): Aim => aimThrough(owner(args.owner), args),
  barPresses: (): void => closeGate('press', () => false),

  /** The point to drop on, which the thing being dragged may cover. */
  async aimDrop({ id, x, y }: ByID & { x?: number | null; y?: number | null }): Promise<Aim> {
    const el = subject(id);
    const aim = await aimAt(el, false, hit => within(hit, el));
    if (typeof (x ?? y) !== 'number') return aim;
    const box = intersect(el.getBoundingClientRect(), viewport());
    const point = { x: box.left + (x ?? 0), y: box.top + (y ?? 0) };
    if (!within(elementAt(point.x, point.y), el)) throw new Refusal('not visible', `shows nothing at ${x ?? 0}, ${y ?? 0}; its visible part is ${Math.round(box.right - box.left)} by ${Math.round(box.bottom - box.top)}`);
    return { ...aim, ...point };
  },

  aimField: ({ id }: ByID): Promise<Aim> => reveal(resolve(id)),
  focusField: ({ id }: ByID): void => takeFocus(current(id), entryOf(current(id)) ?? (current(id) as HTMLElement)),
  toggleState: ({ id }: ByID): string => toggleState(nodeOf(id)),
  prepareField: ({ id, text, secret }: ByID & { text: string; secret: boolean }): Promise<Field> => prepare(subject(id), text, secret, () => nodeOf(id)),
  paste: ({ id, text }: ByID & { text: string }): boolean => paste(current(id), text),
  prefill: ({ id, text }: ByID & { text: string }): string => prefill(current(id), text),
  readField: ({ id }: ByID): Reading => read(current(id)),
  choose: ({ id, values }: ByID & { values: string[] }): Promise<string[]> => choose(subject(id) as HTMLSelectElement, values),
  chosen: ({ id }: ByID): string[] => chosen(current(id) as HTMLSelectElement),

  listKind({ id }: ByID): 'native' | 'declared' | 'supposed' {
    const el = resolve(id);
    if (el instanceof HTMLSelectElement) return 'native';
    const opens = el.matches('[aria-haspopup],[aria-expanded],[role=combobox]');
    if (!opens && (isToggle(el) || el.matches('a[href]:not([href="#"]),textarea,form [type=submit],form button:not([type])'))) throw new Refusal('wrong kind', 'is not a dropdown; use browser_click');
    beforeOpening(el);
    return opens || el.matches('input') ? 'declared' : 'supposed';
  },

  isOpen: ({ id }: ByID): boolean => isOpen(current(id)),
  blur: (): void => (focused() as HTMLElement | null)?.blur(),
  staysOpen: ({ id }: ByID): boolean => staysOpen(current(id)),
  prepareSearch: ({ id }: ByID): boolean => prepareSearch(current(id)),

  findOption({ id, value }: ByID & { value: string }): ByID & { chosen: boolean } {
    const option = findOption(current(id), value);
    return { id: number([option], false)[0] ?? 0, chosen: alreadyChosen(option) };
  },

  showsChoice: ({ id, value }: ByID & { value: string }): boolean => showsChoice(nodeOf(id), value),

  scroll: ({ id, direction }: ByID & { direction: Direction }): Scrolled => scroll(direction, id ? resolve(id) : undefined),

  /** Says how to read a control or a selector's first match; undefined when there is no match. */
  locateText({ id, selector }: ByID & { selector: string }): (ByID & { kind: 'code' | 'field' | 'text' }) | undefined {
    const matches = id ? [resolve(id)] : selector ? [...deepAll(selector)] : [document.documentElement];
    const match = matches.find(shown) ?? matches.find(el => el.closest(CODE_EDITORS) ?? el.matches('textarea'));
    if (!match) return undefined;
    const el = match.closest(CODE_EDITORS) ?? match;
    const entry = entryOf(el);
    const kind = isCodeEditor(el) ? 'code' : entry && holdsValue(roleOf(el) ?? '') ? 'field' : 'text';
    return { id: el === document.documentElement ? 0 : (number([el], false)[0] ?? 0), kind };
  },

  pixelRatio: (): number => devicePixelRatio,

  fileInput({ id }: ByID): { input: boolean; multiple: boolean } {
    const el = subject(id);
    if (el.matches(':disabled')) throw new Refusal('disabled', 'is disabled');
    return { input: el.matches('input[type=file]'), multiple: el.hasAttribute('multiple') };
  },
};
