// Finds the hosts that may have a closed shadow root, which only the browser can open for us.
import { adoptRoot, shadowOf } from './dom';
import { marked } from './hook';

const HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$|-/;
const MAX_GUESSES = 300;
const examined = new WeakSet<Element>();
let suspects: Element[] = [];

/** A script's root is marked by the hook. One from markup is not, so `likely` and custom elements are tried once. */
export function consider(el: Element, likely: boolean): void {
  if (!(el instanceof HTMLElement) || !HOSTS.test(el.localName) || shadowOf(el)) return;
  const untried = ((likely && suspects.length < MAX_GUESSES) || el.localName.includes('-')) && !examined.has(el);
  if (!untried && !marked(el, 'closedRoot')) return;
  examined.add(el);
  suspects.push(el);
}

export const suspectCount = (): number => suspects.length;

export function takeSuspects(): Element[] {
  const taken = suspects;
  suspects = [];
  return taken;
}

/** Reports whether the root is news. */
export function adopt(root: ShadowRoot): boolean {
  const known = shadowOf(root.host) === root;
  adoptRoot(root);
  return !known;
}
