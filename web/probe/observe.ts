// One observation of this document, in the shape of Go's state.Page.
import { viewport } from './box';
import { hasOpenChallenge } from './challenge';
import { describe } from './control';
import { type Line, Lines } from './lines';
import { type Message, messagesIn } from './messages';
import { ariaLabel } from './names';
import { number, resolve, sweep } from './refs';
import { suspectCount } from './shadows';
import { pageTitle } from './title';
import { shown, visibleText } from './visibility';
import { Walk } from './walk';

const SCREENS = { screen: 0, around: 1, whole: Infinity };
const MAX_HEADINGS = 20;

export interface View {
  scope: keyof typeof SCREENS;
  traits?: boolean;
  /** Reads text alone and gives out no refs: of the control numbered `under`, or else of the document. */
  textOnly?: boolean;
  under?: number;
  afterAction?: boolean;
  hasty?: boolean;
  /** The part of a frame's viewport that its parent shows. */
  window?: { top: number; bottom: number };
}

interface Extent {
  screens: number;
  controls: number;
}

export interface Observation {
  title: string;
  lines: Line[];
  above: Extent;
  below: Extent;
  truncated: boolean;
  challenge: boolean;
  headings: string[];
  messages: Message[];
  frames: { line: number; owner: number; title: string; window: { top: number; bottom: number } }[];
  /** Elements that may hide a closed shadow root. */
  suspects: number;
  /** The numbers that no longer stand for anything. */
  forgotten: number[];
}

const owners: WeakRef<Element>[] = [];
const ownerNumbers = new WeakMap<Element, number>();

/** Numbers the elements that hold frames, from 1. */
export function numberOwner(el: Element): number {
  if (!ownerNumbers.has(el)) ownerNumbers.set(el, owners.push(new WeakRef(el)));
  return ownerNumbers.get(el) ?? 0;
}

export const ownerOf = (owner: number): Element | undefined => owners[owner - 1]?.deref();

function headings(): string[] {
  const texts: string[] = [];
  for (const el of document.querySelectorAll('h1,h2,h3')) {
    if (shown(el) && texts.push(visibleText(el)) === MAX_HEADINGS) break;
  }
  return texts.filter(Boolean);
}

export function observe(view: View): Observation {
  const screens = SCREENS[view.scope];
  const root = document.documentElement as Element | null;
  const walk = new Walk(screens, { ...viewport(), ...(screens ? {} : view.window) }, !!view.textOnly, screens === Infinity && !view.hasty);
  if (root) walk.from(view.under ? resolve(view.under) : root);

  const controls = walk.tokens.filter(token => token.type === 'control');
  const ids = number(controls.map(token => token.el), !!view.afterAction);
  let next = 0;
  const { lines, frames } = new Lines(walk.tokens, token => {
    const control = describe(token.el, ids[next++] ?? 0, !!view.traits, token.content);
    if (token.hover) control.states = [...(control.states ?? []), 'hover'];
    return control;
  });

  const scroller = document.scrollingElement;
  const beyond = (pixels: number): number => Math.max(Math.round((pixels / Math.max(innerHeight, 1) - screens) * 10) / 10, 0);
  return {
    title: pageTitle(),
    lines,
    above: { controls: walk.beyond.controls.above, screens: beyond(scrollY) },
    below: { controls: walk.beyond.controls.below, screens: beyond((scroller?.scrollHeight ?? 0) - scrollY - innerHeight) },
    truncated: walk.truncated,
    challenge: hasOpenChallenge(),
    headings: headings(),
    messages: root ? messagesIn(root) : [],
    frames: frames.map(([{ el, top, bottom }, line]) => ({ line, owner: numberOwner(el), title: ariaLabel(el) || (el.getAttribute('title') ?? ''), window: { top, bottom } })),
    suspects: suspectCount(),
    forgotten: view.textOnly ? [] : sweep(),
  };
}
