// Collects what the page shows in answer to an action, even for a moment or off screen.
import { overlaps, viewport } from './box';
import { hasWords, lineage, tidy } from './dom';
import { ask } from './hook';
import { type Message, messageAround, messagesIn } from './messages';
import { nameOf } from './names';
import { noteAction } from './refs';
import { CONTROLS, roleOf } from './roles';
import { boxOf, shown, visibleText } from './visibility';

const MAX_RECORDS = 60;
const MAX_NOTE_CHARS = 200;
const MAX_NOTES = 3;
export const BUSY_WORDS = /^\W*(loading|saving|please wait|one moment|working|processing|fetching|searching|sending|lade|wird geladen|chargement|cargando|caricamento|carregando|загрузка|加载中|読み込み中)|^[a-z]+ing\b.{0,24}(…|\.\.\.)$/i;

/** Hands news to Go at once, since the document may be gone by the end of the action. */
declare const pilothouseReport: (json: string) => void;

const observer = new MutationObserver(noteMutations);
const written = new Map<Element, string>();
const reported = new Set<string>();
let standing = new Set<string>();
let records = 0;

export const watch = { changes: 0, loading: true, scrolled: false, animations: new Set<Animation>() };

function report(message: Message): void {
  if (reported.has(message.text) || BUSY_WORDS.test(message.text)) return;
  reported.add(message.text);
  pilothouseReport(JSON.stringify({ message }));
}

// A notice that fades in starts out transparent.
const laidOut = (el: Element): boolean => el.checkVisibility({ visibilityProperty: true });

function noteMutation(record: MutationRecord): void {
  const target = record.target instanceof Element ? record.target : record.target.parentElement;
  if (!target?.isConnected) return;
  const added = [...record.addedNodes].slice(0, 5);
  const wrote = record.type === 'characterData' || added.some(node => node instanceof Text);
  const holder = messageAround(target);
  const touched = [...(wrote || (record.type === 'attributes' && holder) ? [target] : []), ...added.filter(node => node instanceof Element)];
  for (const el of touched) {
    if (!el.isConnected || !laidOut(el)) continue;
    const fresh = messagesIn(holder ?? el, record.type === 'attributes' ? shown : laidOut).filter(message => (wrote && holder) || !standing.has(message.text));
    fresh.forEach(report);
    if (holder || fresh.length || el.childElementCount > 3 || (el.textContent?.length ?? 0) > MAX_NOTE_CHARS || el.closest(CONTROLS)) continue;
    const [text, earlier] = [visibleText(el), written.get(el)];
    if (earlier && earlier !== text && /\d/.test(earlier)) written.set(el, ''); // A counter, not a notice.
    else if (hasWords(text) && earlier === undefined) written.set(el, text);
  }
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
  ask('begin');
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  addEventListener('invalid', noteInvalid, true);
  addEventListener('input', noteInput, true);
  addEventListener('scroll', noteScroll, true);
  navigation.addEventListener('navigate', noteDownload);
}

/** Mutations inside a shadow tree reach only an observer of that tree. */
export function watchTreesAround(el: Element): void {
  for (const root of new Set(lineage(el).map(each => each.getRootNode()))) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  }
}

/** Stops watching, and reports the few words that came and went or that stand off screen. */
export function end(): boolean {
  if (written.size <= MAX_NOTES) {
    for (const [el, text] of written) {
      const gone = !el.isConnected || !shown(el) || !tidy(el.textContent);
      if (text && (gone ? !document.body?.textContent?.includes(text) || el.isConnected : !overlaps(boxOf(el), viewport()) && visibleText(el) === text)) report({ text });
    }
  }
  observer.disconnect();
  written.clear();
  reported.clear();
  records = 0;
  watch.loading = false;
  ask('end');
  return watch.changes > 0 || watch.scrolled;
}
