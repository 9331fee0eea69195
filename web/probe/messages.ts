// The notices that a page shows: ARIA's, and those that only look the part.
import { classesOf, closest, elementsIn, hasWords } from './dom';
import { FIELDS } from './roles';
import { shown, visibleText } from './visibility';

const MAX_MESSAGE_CHARS = 600;
const MAX_MESSAGES = 10;
const DECLARED = '[role=alert],[role=status],[aria-live=polite],[aria-live=assertive]';
const WORDS = ['toast', 'snackbar', 'flash', 'alert', 'notice', 'notification', 'error', 'warning', 'success', 'invalid-feedback', 'messagelist'];
const CANDIDATES = `${DECLARED},${WORDS.map(word => `[class*=${word}]`).join()}`;
const STYLED = new RegExp(`(^|[\\s_-])(${WORDS.join('|')})(s|list|note)?($|[\\s_-])`, 'i');
// Where these words give a colour or a state to something else.
const DECORATION = /(^|[\s_-])(btn|button|badge|label|icon|has|tag|pill|header|segment|preview)($|[\s_-])/;
const PROBLEM = /error|danger|warn|invalid|fail|negative/i;

export interface Message {
  text: string;
  problem?: boolean;
}

export function isMessage(el: Element): boolean {
  const classes = classesOf(el);
  const styled = STYLED.test(classes) && !DECORATION.test(classes) && !el.matches('a,button,tr,td,body,html,nav *,pre *,code *');
  if (!styled && !el.matches(DECLARED)) return false;
  return (el.textContent?.length ?? 0) < MAX_MESSAGE_CHARS * 4 && !el.querySelector(`${FIELDS},table`) && !el.matches(FIELDS);
}

function read(el: Element): Message | undefined {
  const text = visibleText(el, inner => inner.matches('button'));
  if (!hasWords(text) || text.length > MAX_MESSAGE_CHARS) return undefined;
  const classes = `${classesOf(el)} ${el.parentElement && isMessage(el.parentElement) ? classesOf(el.parentElement) : ''}`;
  const problem = PROBLEM.test(classes) || (el.role === 'alert' && !/success|info|positive/i.test(classes));
  return { text, problem: problem || undefined };
}

/** The notices under a root. A list of them counts as its items. */
export function messagesIn(root: Element, visible: (el: Element) => boolean = shown): Message[] {
  const found: Element[] = [];
  for (const el of [root, ...root.querySelectorAll(CANDIDATES)]) {
    if (found.length >= MAX_MESSAGES) break;
    if (found.at(-1)?.contains(el) || !isMessage(el) || !visible(el)) continue;
    const items = elementsIn(el).filter(child => child.localName === 'li' || isMessage(child));
    found.push(...(items.length && items.length === el.childElementCount && (items.length > 1 || el.matches('ul,ol')) ? items.filter(visible) : [el]));
  }
  return found.flatMap(el => read(el) ?? []).slice(0, MAX_MESSAGES);
}

export function messageAround(el: Element): Element | undefined {
  const candidate = closest(el, CANDIDATES);
  return candidate && isMessage(candidate) ? candidate : undefined;
}
