// What to call a control.
import { classesOf, countIn, hasWords, lineage, parentOf, referenced, tidy } from './dom';
import { memo } from './memo';
import { CONTROLS, FIELDS, holdsValue, isCanvas, isToggle } from './roles';
import { shown, textRuns, visibleText } from './visibility';

const MAX_BESIDE_CHARS = 80;
const ICON_CLASS = /(?:^|\s)(?:fa|bi|mdi|ti|ri|la|icon|ico|glyphicon|octicon|codicon|lucide|feather|ion|pi)[-_]+(?!(?:fw|lg|sm|xs|\dx|solid|regular|light|brands|only|button|btn)(?:\s|$))([a-z][\w-]*)/i;

// An element's own `labels` searches the whole document, which is quadratic on a long form.
const labelIndex = memo((root: Node) => {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of (root as ParentNode).querySelectorAll('label')) {
    if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
  }
  return index;
});

export const labelsOf = (el: Element): HTMLLabelElement[] => (el.localName === 'a' ? [] : (labelIndex(el.getRootNode()).get(el) ?? []));

const isField = (el: Element): boolean => el.matches(FIELDS);
export const labelText = (el: Element): string => (labelsOf(el).length ? tidy([...new Set(labelsOf(el).map(label => visibleText(label, isField)))].join(' ')).replace(/\s*:$/, '') : '');

export function ariaLabel(el: Element): string {
  if (!el.hasAttribute('aria-labelledby')) return tidy(el.getAttribute('aria-label'));
  const sources = referenced(el, 'aria-labelledby').filter(source => source !== el);
  return tidy(sources.map(source => visibleText(source, isField) || source.textContent).join(' ')) || tidy(el.getAttribute('aria-label'));
}

/** What a person reads comes first; a label for screen readers adds to it. */
function combine(seen: string, label: string): string {
  if (!label || seen.toLowerCase().includes(label.toLowerCase())) return seen;
  if (!/\p{L}\p{L}|\p{N}|\p{Ideographic}/u.test(seen) || label.toLowerCase().includes(seen.toLowerCase())) return label;
  return seen.length > 30 ? seen : `${seen} (${label})`;
}

function tooltip(el: Element): string {
  for (const name of ['placeholder', 'aria-placeholder', 'data-placeholder', 'title', 'alt', 'data-tooltip-content', 'data-tooltip', 'data-title']) {
    const text = tidy(el.getAttribute(name));
    if (text) return text;
  }
  return '';
}

function pictured(el: Element): string {
  const inner = el.querySelector('img[alt]:not([alt=""]),[aria-label],[title],title');
  return inner ? tidy(inner.getAttribute('aria-label')) || tooltip(inner) || tidy(inner.textContent) : '';
}

/** Words that a style sheet puts in. */
const generated = (el: Element): string =>
  el.firstChild ? '' : (['::before', '::after'].map(pseudo => /^"(\p{L}{2}[^"]*)"$/u.exec(getComputedStyle(el, pseudo).content)?.[1]).find(Boolean) ?? '');

/** The short text next to a control, as long as no other control stands between them. */
function beside(el: Element): string {
  const directions = isToggle(el) ? (['nextSibling', 'previousSibling'] as const) : (['previousSibling'] as const);
  for (const start of lineage(el).slice(0, 4)) {
    for (const direction of directions) {
      for (let node = start[direction]; node; node = node[direction]) {
        if (node instanceof Element && !shown(node)) continue;
        if (node instanceof Element && (node.matches(`${CONTROLS},a,h1,h2`) || node.querySelector(`${CONTROLS},a`))) return '';
        const text = node instanceof Element ? visibleText(node) : node instanceof Text ? tidy(node.data) : '';
        if (hasWords(text)) return text.length <= MAX_BESIDE_CHARS ? text.replace(/\s*:$/, '') : '';
      }
    }
    if (parentOf(start)?.matches('tr,li,form,body')) break;
  }
  return '';
}

/** A label that stands before a widget and is tied to nothing that a person can use, or to the widget's hidden part. */
function looseLabel(el: Element): string {
  for (const { previousElementSibling: label } of lineage(el).slice(0, 3)) {
    if (label instanceof HTMLLabelElement && !(label.control && shown(label.control)) && shown(label)) return visibleText(label).replace(/\s*:$/, '');
  }
  return '';
}

const looksGenerated = (id: string): boolean => /\d{2}|^[:_«]|^(radix|headlessui|mui|ember|react)|[a-z]\d[a-z\d]*[a-z]/i.test(id);

const ownID = (el: Element): string => ['id', 'name', 'data-testid'].map(name => el.getAttribute(name)).find(id => id && !looksGenerated(id))?.replace(/^id_/, '') ?? '';

function codeName(el: Element): string {
  if (ownID(el)) return ownID(el);
  for (const each of [el, ...el.querySelectorAll('i,svg,span,use')].slice(0, 6)) {
    const icon = ICON_CLASS.exec(classesOf(each))?.[1] ?? (each.localName === 'use' && each.getAttribute('href')?.split('#')[1]);
    if (icon) return icon;
  }
  return el instanceof HTMLImageElement && !el.src.startsWith('data:') ? (/([a-z][\w-]*)\.\w+$/i.exec(el.src.split('?')[0] ?? '')?.[1] ?? '') : '';
}

function className(el: Element): string {
  return [...el.classList].filter(name => !looksGenerated(name)).sort((a, b) => b.length - a.length)[0] ?? '';
}

// Thousands of controls may share a group or a row, so the words of each are read once.
const groupWords = memo((group: Element) => (hasWords(group.textContent ?? '') ? visibleText(group).slice(0, MAX_BESIDE_CHARS) : undefined));
const rowWords = memo((row: Element) => textRuns(row, 3).find(hasWords)?.slice(0, 500));

/** A shape of a diagram is known by the words of its group, and by what its class calls it. */
function shapeName(el: Element): string {
  const group = lineage(el).slice(1, 4).find(each => each.localName === 'g' && groupWords(each) !== undefined);
  const parent = el.parentElement?.localName === 'g' && countIn(el.parentElement) === 1 ? className(el.parentElement) : '';
  return tidy(`${group ? groupWords(group) : ''} ${parent || className(el)}`);
}

function rowName(el: Element): string {
  const row = el.closest('tr,li,[role=row]');
  return (row && rowWords(row)) ?? '';
}

function buttonText(el: HTMLInputElement): string {
  return el.type === 'image' ? el.alt : el.value || { submit: 'Submit', reset: 'Reset' }[el.type] || '';
}

/** `content` is the text that a person sees inside the element. */
export function nameOf(el: Element, role: string, content: string): string {
  if (isCanvas(el)) return ariaLabel(el) || tooltip(el) || ownID(el) || (el instanceof HTMLElement && el.localName !== 'canvas' && textRuns(el, 1)[0]) || ownID(el.parentElement ?? el);
  const labelled = holdsValue(role) || isToggle(el);
  const own = el instanceof HTMLInputElement && role === 'button' ? tidy(buttonText(el)) : content;
  const stated = combine(labelled ? labelText(el) : own || labelText(el), ariaLabel(el));
  if (hasWords(stated)) return stated;
  // The box that ticks every row is not named by the column beside it.
  if (isToggle(el) && el.closest('thead') && !hasWords(el.closest('th,td')?.textContent ?? '')) return tooltip(el) || ownID(el) || 'all rows';
  if (labelled) {
    const hidden = labelsOf(el).map(label => tidy(label.textContent) || pictured(label)).find(Boolean) ?? '';
    const host = (el.getRootNode() as ShadowRoot).host as Element | undefined;
    const outer = host && (ariaLabel(host) || tidy(host.getAttribute('label')));
    return outer || (isToggle(el) ? '' : hidden || looseLabel(el) || tooltip(el)) || beside(el) || hidden || tooltip(el) || rowName(el) || (role === 'combobox' && content) || codeName(el);
  }
  const hidden = el instanceof HTMLElement ? tidy(el.innerText) : ''; // Words for screen readers alone.
  const described = tooltip(el) || pictured(el) || (hasWords(hidden) && hidden.length <= MAX_BESIDE_CHARS ? hidden : '') || generated(el);
  if (described || /[^\p{Co}\s]/u.test(stated)) return described || stated;
  if (el instanceof SVGElement && el.localName !== 'svg') return shapeName(el);
  if (role === 'a' && /^[^#]/.test(el.getAttribute('href') ?? '')) return ''; // Its target says more than a class would.
  return (/checkbox|radio|switch/.test(role) && (beside(el) || rowName(el))) || codeName(el) || className(el);
}
