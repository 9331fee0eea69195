// Finds the hosts that may have a closed shadow root, which only the browser can open for us.
import { adoptRoot, shadowOf } from './dom';
import { marked } from './hook';

const HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$|-/;
const MAX_GUESSES = 300;
// As many as one call can take as arguments with ease.
const MAX_SUSPECTS = 20_000;
const examined = new WeakSet<Element>();
let suspects: Element[] = [];

/** A script's root is marked by the hook. One from markup is not, so `likely` and custom elements are tried once. */
export function consider(el: Element, likely: boolean): void {
  if (!(el instanceof HTMLElement) || !HOSTS.test(el.localName) || shadowOf(el) || suspects.length >= MAX_SUSPECTS) return;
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

/** Reports whether any root is news. The hosts within are suspected at once, which saves a walk for each level. */
export function adopt(...roots: ShadowRoot[]): boolean {
  const fresh = roots.filter(root => shadowOf(root.host) !== root);
  for (const root of fresh) {
    adoptRoot(root);
    for (const el of root.querySelectorAll('*')) consider(el, false);
  }
  return fresh.length > 0;
}
