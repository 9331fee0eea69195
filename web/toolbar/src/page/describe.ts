// Describes an element for a person, for a search of the source, and for a comparison after the fix.
import type { Look, Markup } from '../types';
import { sameTagSiblings } from './anchor';
import { excerpt, isSecretName } from './redact';
import { boxOf, HOST_TAG, lineage, rounded, shift, styleOf, textOf } from './tree';

const TELLING_ATTRIBUTES = 'id class name type role href src for action placeholder title alt aria-label data-testid'.split(' ');
const STYLES = 'color background-color font-size font-weight font-family line-height text-align display padding margin gap border border-radius'.split(' ');
const FINER_STYLES = 'background-image box-shadow opacity position transform font-style letter-spacing text-transform text-decoration-line white-space overflow justify-content align-items cursor'.split(' ');

const NO_STYLE = /^(?:none|normal|auto|0px|rgba\(0, 0, 0, 0\)|0px none .*)$/;

export function attributesOf(element: Element, names = TELLING_ATTRIBUTES): Record<string, string> {
  return Object.fromEntries(names.filter(name => element.hasAttribute(name)).map(name => [name, excerpt(element.getAttribute(name), name === 'class' ? 1000 : 200)]));
}

export const dataAttributesOf = (element: Element): Record<string, string> =>
  attributesOf(element, element.getAttributeNames().filter(name => /^data-(?!v-|astro-|insp-)/.test(name) && !isSecretName(name)).slice(0, 8));

/** Such as `button#save` or `li.card.open`. */
export function shortSelector(element: Element): string {
  const classes = [...element.classList].filter(name => !name.startsWith('svelte-')).slice(0, 2);
  return excerpt(element.localName + (element.id ? `#${element.id}` : classes.map(name => `.${name}`).join('')), 60);
}

/** What a person would call the element. */
export function nameOf(element: Element): string {
  const root = element.getRootNode() as Document;
  const labels = element.getAttribute('aria-labelledby')?.split(/\s+/).flatMap(id => root.getElementById?.(id) ?? []);
  const from = (elements: Iterable<Element> = []) => [...elements].map(label => textOf(label, 100, element)).join(' ');
  const field = element as HTMLInputElement;
  return excerpt(
    from(labels) || element.getAttribute('aria-label') || from(field.labels ?? []) ||
    (element.matches('input[type=submit],input[type=button],input[type=reset]') ? field.value : element.localName === 'select' ? '' : textOf(element, 100)) ||
    ['alt', 'placeholder', 'title'].map(name => element.getAttribute(name)).find(Boolean) ||
    element.querySelector('img[alt]')?.getAttribute('alt'),
    100,
  );
}

export function titleOf(element: Element): string {
  const name = excerpt(nameOf(element), 40);
  return name ? `${element.localName} "${name}"` : shortSelector(element);
}

export const readablePath = (element: Element): string =>
  lineage(element).filter(node => node.localName !== 'html').slice(0, 6).reverse().map(shortSelector).join(' > ');

// In this order, a card's header in the main content is not taken for the page's.
const LANDMARKS = { Navigation: 'nav', Sidebar: 'aside,.sidebar,#sidebar', 'Main Content': 'main,[role=main]', Header: 'header,#header', Footer: 'footer,#footer' };

export function regionOf(element: Element, pageY: number): string {
  const line = lineage(element);
  for (const [region, selector] of Object.entries(LANDMARKS)) if (line.some(node => node.matches(selector))) return region;
  if (pageY < innerHeight * 0.15) return 'Top Area';
  return pageY > document.documentElement.scrollHeight - innerHeight * 0.15 ? 'Bottom Area' : 'Page Body';
}

export function markupOf(element: Element): Markup {
  const siblings = sameTagSiblings(element);
  return {
    tag: element.localName,
    attributes: attributesOf(element),
    text: textOf(element, 400),
    ownText: element.localName === 'textarea' ? '' : excerpt([...element.childNodes].map(node => (node.nodeType === 3 ? node.nodeValue : ' ')).join(''), 400),
    nth: siblings.indexOf(element),
    of: siblings.length,
    children: [...new Set([...element.children].map(child => child.localName))].filter(tag => tag !== HOST_TAG).slice(0, 10),
    ancestors: lineage(element).slice(1, 7).map(node => ({ tag: node.localName, attributes: attributesOf(node, ['id', 'class']) })),
  };
}

function stylesOf(element: Element, names: string[]): [string, string][] {
  const style = styleOf(element);
  return names.map(name => [name, excerpt(style.getPropertyValue(name))]);
}

/** The few styles that the packet shows. */
export const styleSnapshot = (look: Look): Record<string, string> =>
  Object.fromEntries(Object.entries(look.style).filter(([name, value]) => STYLES.includes(name) && value && !NO_STYLE.test(value)));

export const lookOf = (element: Element): Look => ({
  text: textOf(element, 400),
  style: Object.fromEntries(stylesOf(element, [...STYLES, ...FINER_STYLES])),
  box: rounded(shift(boxOf(element), scrollX, scrollY)),
});
