// Says whether a button is part of a layer over the page, and what that layer says.
import { classesOf, lineage } from '../probe/dom';

declare const pilothouse: { extend(methods: object): void; resolve(id: number): Element };

const MAX_CHARS = 8000;
const MAX_STRIP_CHARS = 600;
const NAMED = /cookie|consent|gdpr|cmp|privacy/i;
/** What holds one of these is the page's own content. */
const CONTENT = 'main,[role=main],textarea,input[type=password],[contenteditable=true]';

const floats = (el: Element): boolean => el.matches('dialog,[role=dialog],[role=alertdialog]') || /fixed|sticky/.test(getComputedStyle(el).position);
/** A short strip at the top level of the page, or one that is placed by hand. */
const isStrip = (el: Element, text: string): boolean => text.length < MAX_STRIP_CHARS && !el.querySelector('h1') && (el.parentElement === document.body || getComputedStyle(el).position === 'absolute');
const isNamed = (el: Element): boolean => NAMED.test(`${el.localName} ${el.id} ${classesOf(el)} ${el.getAttribute('aria-label')}`);

/** innerText leaves shadow trees out. */
const textOf = (el: Element): string => [...(el.shadowRoot?.children ?? []), el].map(each => (each instanceof HTMLElement && each.localName !== 'style' ? each.innerText : '')).join('\n');

function bannerText({ id }: { id: number }): string {
  let text = '';
  let inLayer = false;
  for (const el of lineage(pilothouse.resolve(id))) {
    if (el.matches('tr,article')) return '';
    if (el.matches(CONTENT) || el.querySelector(CONTENT)) break;
    // A frame may be a banner as a whole.
    if (el === document.body && window === top) break;
    const more = textOf(el);
    if (more.length > MAX_CHARS) break;
    if (more.length > text.length) text = more;
    if (floats(el) || el === document.body) return text;
    inLayer ||= isNamed(el) || isStrip(el, text);
  }
  return inLayer ? text : '';
}

pilothouse.extend({ bannerText });
