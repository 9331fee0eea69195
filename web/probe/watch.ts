// Collects what the page shows in answer to an action, even for a moment or off screen.
import { overlaps, viewport } from './box';
import { hasWords, lineage, rootsRead, shadowOf, tidy } from './dom';
import { ask } from './hook';
import { type Message, messageAround, messagesIn } from './messages';
import { nameOf } from './names';
import { noteAction } from './refs';
import { CONTROLS, roleOf } from './roles';
import { boxOf, shown, visibleText } from './visibility';

const MAX_RECORDS = 60;
const MAX_NOTE_CHARS = 200;
const MAX_NOTES = 3;
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };
export const BUSY_WORDS = /^\W*(loading|saving|please wait|one moment|working|processing|fetching|searching|sending|lade|wird geladen|chargement|cargando|caricamento|carregando|загрузка|加载中|読み込み中)|^[a-z]+ing\b.{0,24}(…|\.\.\.)$/i;

/** Hands news to Go at once, since the document may be gone by the end of the action. */
declare const pilothouseReport: (json: string) => void;

const observer = new MutationObserver(noteMutations);
const written = new Map<Element, string>();
const reported = new Set<string>();
let standing = new Set<string>();
let records = 0;
let actedOn: Element | undefined;

export const watch = { changes: 0, loading: true, scrolled: false, animations: new Set<Animation>() };

function report(message: Message): void {
  if (reported.has(message.text) || BUSY_WORDS.test(message.text)) return;
  reported.add(message.text);
  pilothouseReport(JSON.stringify({ message }));
}

// A notice that fades in starts out transparent.
const laidOut = (el: Element): boolean => el.checkVisibility({ visibilityProperty: true });

/** A script has taken away what hid the element. */
function unhides({ attributeName, target }: MutationRecord): boolean {
  return target instanceof HTMLElement && (attributeName === 'hidden' || (attributeName === 'style' && /^display: \w+;$/.test(target.getAttribute('style') ?? '')));
}

/** Notes the notices in an element that has just changed, or else its few words. `holder` is the notice around it. */
function noteText(el: Element, holder: Element | undefined, visible: (el: Element) => boolean, rewritten: boolean): void {
  if (!el.isConnected || !laidOut(el)) return;
  const fresh = messagesIn(holder ?? el, visible).filter(message => rewritten || !standing.has(message.text));
  fresh.forEach(report);
  if (holder || fresh.length || el.childElementCount > 3 || (el.textContent?.length ?? 0) > MAX_NOTE_CHARS) return;
  const control = el.closest(CONTROLS);
  if (control && !(control === actedOn && control.localName === 'button')) return;
  const [text, earlier] = [visibleText(el), written.get(el)];
  if (earlier && earlier !== text && /\d/.test(earlier)) written.set(el, ''); // A counter, not a notice.
  else if (hasWords(text) && earlier === undefined) written.set(el, text);
}

function noteMutation(record: MutationRecord): void {
  const target = record.target instanceof Element ? record.target : record.target.parentElement;
  const added = [...record.addedNodes].slice(0, 5);
  const wrote = record.type === 'characterData' || added.some(node => node instanceof Text);
  const holder = target?.isConnected ? messageAround(target) : undefined;
  const elements = added.filter(node => node instanceof Element).flatMap(el => [el, ...[...(shadowOf(el)?.children ?? [])].slice(0, 5)]);
  const touched = target && (wrote || (record.type === 'attributes' && (holder ?? unhides(record)))) ? [target, ...elements] : elements;
  for (const el of touched) noteText(el, holder, record.type === 'attributes' ? shown : laidOut, wrote && !!holder);
}

/** A popover opens and closes with no change to the document. */
function notePopover({ target }: Event): void {
  if (!(target instanceof HTMLElement) || !target.popover || ask('status').ambient) return;
  watch.changes++;
  noteText(target, undefined, laidOut, false);
}

function noteMutations(batch: MutationRecord[]): void {
  if (ask('status').ambient) return;
  watch.changes++;
  // A redraw of a whole list holds no lone notice, and the page's own are read afterwards anyway.
  for (const record of batch.slice(-20)) if (records++ < MAX_RECORDS * 10) noteMutation(record);
}

function noteInvalid({ target }: Event): void {
  if (!(target instanceof Element) || !('validationMessage' in target) || watch.loading || ask('status').checking) return;
  report({ text: `${nameOf(target, roleOf(target) ?? 'input', '')}: ${String(target.validationMessage)}`, problem: true });
}

/** The browser announces a download only a moment after the link to it was followed. */
function noteDownload(event: Event): void {
  if (typeof (event as NavigateEvent).downloadRequest === 'string') pilothouseReport(JSON.stringify({ download: true }));
}

const noteInput = (): void => void watch.changes++;
const noteScroll = (): void => void (watch.scrolled = true);

let scrolledFrom = 0;

/** The scroll event comes only with the next frame, so the position counts too. */
export const hasScrolled = (): boolean => !watch.loading && (watch.scrolled || scrollY !== scrolledFrom);

export function rememberMessages(messages: Message[]): void {
  standing = new Set(messages.map(message => message.text));
}

/** Starts to watch for what an action causes. `id` is the control that it is aimed at. */
export function begin({ id }: { id?: number }): void {
  end();
  Object.assign(watch, { changes: 0, loading: false, scrolled: false, animations: new Set(document.getAnimations()) });
  scrolledFrom = scrollY;
  noteAction(id);
  actedOn = undefined;
  ask('begin');
  observer.observe(document, EVERYTHING);
  for (const root of rootsRead) observer.observe(root, EVERYTHING);
  rootsRead.clear();
  addEventListener('invalid', noteInvalid, true);
  addEventListener('input', noteInput, true);
  addEventListener('scroll', noteScroll, true);
  addEventListener('toggle', notePopover, true);
  navigation.addEventListener('navigate', noteDownload);
}

/** Names the control that the action is on. Mutations inside a shadow tree reach only an observer of that tree. */
export function watchTreesAround(el: Element): void {
  actedOn = el;
  for (const root of new Set(lineage(el).map(each => each.getRootNode()))) observer.observe(root, EVERYTHING);
}

/** Stops watching, and reports the few words that came and went or that stand off screen. */
export function end(): boolean {
  if (written.size <= MAX_NOTES) {
    for (const [el, text] of written) {
      const gone = !el.isConnected || !shown(el) || !tidy(el.textContent) || (!!el.closest('button') && visibleText(el) !== text);
      if (text && (gone ? el.isConnected || !document.body?.innerText.includes(text) : !overlaps(boxOf(el), viewport()) && visibleText(el) === text)) report({ text });
    }
  }
  observer.disconnect();
  written.clear();
  reported.clear();
  records = 0;
  watch.loading = false;
  ask('end');
  // What is drawn on a canvas leaves no trace in the document.
  return watch.changes > 0 || watch.scrolled || actedOn?.localName === 'canvas';
}
