// Finds an element again. Where two would fit, it finds neither: a pin on the wrong row misleads.
import type { Anchor } from '../types';
import { redact } from './redact';
import { holderOf, insideOf, lineage, textOf } from './tree';

type Root = Document | ShadowRoot;

const GENERATED_ID = /^[:«_]|\d{3}|^(?:radix|headlessui|react|mui|ember|v)-/;

export function uniqueSelectors(element: Element): string[] {
  const root = element.getRootNode() as Root;
  return ['id', 'data-testid', 'data-test', 'data-cy', 'name']
    .flatMap(name => {
      const value = element.getAttribute(name);
      if (!value || GENERATED_ID.test(value) || redact(value) !== value) return [];
      return name === 'id' ? `#${CSS.escape(value)}` : `${element.localName}[${name}="${CSS.escape(value)}"]`;
    })
    .filter(selector => root.querySelectorAll(selector).length === 1);
}

export const sameTagSiblings = (element: Element): Element[] =>
  [...(element.parentNode?.children ?? [])].filter(sibling => sibling.localName === element.localName);

function pathOf(element: Element): string {
  const step = `${CSS.escape(element.localName)}:nth-of-type(${sameTagSiblings(element).indexOf(element) + 1})`;
  return element.parentElement ? `${pathOf(element.parentElement)}>${step}` : step;
}

const anyPosition = (path: string) => path.replace(/:nth-of-type\(\d+\)/g, '');

/** The list item, table row or card around an element: the nearest of its line that has a look-alike beside it. */
export function rowOf(element: Element): Element | undefined {
  const alike = (a: Element, b: Element | null) => b?.localName === a.localName && b.classList[0] === a.classList[0];
  return lineage(element).slice(0, 7).find((node, depth) =>
    node.matches('tr,li,article,[role=row],[role=listitem]') ||
    (depth > 0 && !node.matches('td,th') && (alike(node, node.nextElementSibling) || alike(node, node.previousElementSibling))));
}

function aroundOf(element: Element): string {
  const row = rowOf(element) ?? element.parentElement;
  return row && row !== element ? textOf(row, 80, element) : '';
}

const classesOf = (element: Element) => [...element.classList].slice(0, 20);

const sameKind = (root: Root, path: string, classes: string[]) =>
  [...root.querySelectorAll(anyPosition(path))].filter(element => element.classList[0] === classes[0]);

export function anchorOf(element: Element): Anchor {
  const within = [];
  for (let holder = holderOf(element); holder; holder = holderOf(holder)) within.unshift(uniqueSelectors(holder)[0] ?? pathOf(holder));
  const path = pathOf(element);
  const classes = classesOf(element);
  return {
    within,
    unique: uniqueSelectors(element),
    path,
    tag: element.localName,
    classes,
    text: textOf(element),
    around: aroundOf(element),
    alone: sameKind(element.getRootNode() as Root, path, classes).length === 1,
  };
}

const only = (elements: Element[]) => (elements.length === 1 ? elements[0] : undefined);

export function locate(anchor: Anchor): Element | undefined {
  let root: Root | null = document;
  for (const selector of anchor.within) {
    const holder: Element | null = root.querySelector(selector);
    root = holder && insideOf(holder);
    if (!root) return;
  }
  for (const selector of anchor.unique) {
    const found = only([...root.querySelectorAll(selector)]);
    if (found) return found;
  }
  const sameText = (element: Element) => textOf(element) === anchor.text;
  const sameAround = (element: Element) => aroundOf(element) === anchor.around;
  const sameClass = (element: Element) => element.classList[0] === anchor.classes[0];

  const atPath = root.querySelector(anchor.path);
  if (atPath && sameText(atPath) && sameAround(atPath)) return atPath;

  const byText = [...root.querySelectorAll(CSS.escape(anchor.tag))].filter(sameText);
  const moved = only(byText.filter(element => sameAround(element) && (anchor.text || sameClass(element))));
  if (moved) return moved;

  // The element or its neighbours were edited.
  const kind = sameKind(root, anchor.path, anchor.classes);
  if (!anchor.alone) return anchor.around ? only(kind.filter(element => sameAround(element) && element.matches(anchor.path.split('>').pop()!))) : undefined;
  return only(kind) ?? (anchor.text ? only(byText.filter(element => sameClass(element) || element === atPath)) : undefined)
    ?? (atPath && anchor.around && sameAround(atPath) ? atPath : undefined);
}

/** Whether an element that was found earlier still stands for the anchor, which a reused row does not. */
export const stillFits = (element: Element, anchor: Anchor): boolean =>
  element.isConnected && !!element.ownerDocument.defaultView &&
  (anchor.alone || anchor.unique.length > 0 || textOf(element) === anchor.text && aroundOf(element) === anchor.around || locate(anchor) === element);
