// Checks input at the moment it arrives, ahead of every listener of the page, and swallows what goes astray.
import { nameCover } from './aim';
import { elementAt, focused } from './dom';
import { scriptsRun } from './hook';
import { forget } from './memo';

const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const KEYS = ['keydown', 'keypress', 'beforeinput', 'keyup'];
// A gate that was never lifted must not lock a person out of the window.
const EXPIRY_MS = 8000;

export interface Verdict {
  /** Input arrived and was let through. */
  passed: boolean;
  /** What the swallowed input would have reached. */
  stray?: string;
}

let gate: (Verdict & { events: string[]; admits: (el: Element | null) => boolean; until: number }) | undefined;

function check(event: Event): void {
  if (!gate || !event.isTrusted || !gate.events.includes(event.type) || performance.now() > gate.until) return;
  // A press is judged where it starts; keys are judged one by one, since the focus can move between them.
  const judged = event instanceof MouseEvent ? event.type === 'pointerdown' && !gate.passed : event.type !== 'keyup';
  if (judged && gate.stray === undefined) {
    forget();
    const hit = event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : focused();
    if (gate.admits(hit)) gate.passed = true;
    else gate.stray = nameCover(hit);
  }
  if (gate.stray === undefined) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Called before the page's scripts run, so as to be first, and again in case document.open() has cleared it. */
export function installGate(): void {
  for (const type of [...PRESSES, ...KEYS]) addEventListener(type, check, true);
}

export function closeGate(input: 'press' | 'keys', admits: (el: Element | null) => boolean): void {
  installGate();
  gate = { passed: !scriptsRun(), events: input === 'press' ? PRESSES : KEYS, admits, until: performance.now() + EXPIRY_MS };
}

export function liftGate(): Verdict {
  const verdict = { passed: gate?.passed ?? false, stray: gate?.stray };
  gate = undefined;
  return verdict;
}
