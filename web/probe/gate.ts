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
  /** What lay under the pointer instead of the control when the press ended. */
  lost?: string;
}

type Test = (el: Element | null) => boolean;
let gate: (Verdict & { events: string[]; admits: Test; keeps: Test; until: number }) | undefined;

function check(event: Event): void {
  if (!gate || !event.isTrusted || !gate.events.includes(event.type) || performance.now() > gate.until) return;
  const { type } = event;
  if (gate.stray === undefined && (event instanceof MouseEvent ? type === 'pointerdown' || type === 'pointerup' : type !== 'keyup')) {
    forget();
    const hit = event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : focused();
    if (type === 'pointerup') gate.lost ??= gate.keeps(hit) ? undefined : nameCover(hit);
    // The second press of a double click finds a control that the first may have reworded.
    else if (type === 'pointerdown' && gate.passed ? gate.keeps(hit) : gate.admits(hit)) gate.passed = true;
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

/** `admits` judges where input starts, and `keeps` where a press that was admitted goes on. */
export function closeGate(input: 'press' | 'keys', admits: Test, keeps = admits): void {
  installGate();
  gate = { passed: !scriptsRun(), events: input === 'press' ? PRESSES : KEYS, admits, keeps, until: performance.now() + EXPIRY_MS };
}

export function liftGate(): Verdict {
  const verdict = { passed: gate?.passed ?? false, stray: gate?.stray, lost: gate?.lost };
  gate = undefined;
  return verdict;
}
