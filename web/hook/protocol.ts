// The hook runs in the page's own world and the probe in an isolated one. They share only the DOM, so they
// talk through synchronous events whose details are strings.

/** Sent by the probe to `performance`, which outlives document.open(). */
export const QUESTION = 'pilothouse:question';
export const ANSWER = 'pilothouse:answer';

/** Sent to an element, and cancelled if the element carries that mark. */
export const Mark = {
  press: 'pilothouse:press',
  hover: 'pilothouse:hover',
  drop: 'pilothouse:drop',
  everything: 'pilothouse:everything',
  keys: 'pilothouse:keys',
  closedRoot: 'pilothouse:closed-root',
} as const;

export type Question = 'begin' | 'end' | 'status';

/** Work that the action caused and that has not finished. */
export interface Job {
  kind: 'request' | 'timer' | 'task' | 'picture' | 'channel';
  label: string;
  /** A timer's delay in ms. */
  delay: number;
  /** The ms since it started. */
  age: number;
  /** For work that keeps coming back, the ms since it first ran. */
  loopAge?: number;
}

export interface Status {
  jobs: Job[];
  /** The running task belongs to something that was going on before the action. */
  ambient: boolean;
  /** The marks that any element carries. */
  marks: string[];
  awaitsLoad: boolean;
  /** A script is asking whether a field is valid, which shows the person nothing. */
  checking: boolean;
  /** The page has observers of size or of sight, which learn of a change only with the next frame. */
  observes: boolean;
}
