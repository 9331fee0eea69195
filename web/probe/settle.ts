// Waits for what an action or a load caused, and for nothing that was going on already.
import type { Job } from '../hook/protocol';
import { hasWords } from './dom';
import { ask, scriptsRun } from './hook';
import { nextFrame, sleep, untilEvent, yieldToPage } from './pause';
import { CONTROLS } from './roles';
import { shown, textRuns } from './visibility';
import { BUSY_WORDS, hasScrolled, watch } from './watch';

const POLL_MS = 2;
const JUDGE_EVERY_MS = 100;
const MOVING = /^(opacity|transform|translate|scale|visibility|display|clipPath|top|left|right|bottom|(max|min)?(height|width)|margin.*|gridTemplate.*)$/i;
const MAX_ANIMATION_MS = 1000;
const BUSY = '[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow]),[class*=spinner],[class*=skeleton],[class~=loading],[class~=loader]';

/** How long to wait for each sort of work, in ms. */
interface Patience {
  /** The longest timer that counts. */
  timer: number;
  /** For work that keeps coming back. */
  loop: number;
  /** For each request, and for all the work together. */
  each: number;
  total: number;
}

const AFTER_ACTION: Patience = { timer: 1000, loop: 900, each: 5000, total: 10_000 };
const AFTER_FRUITLESS_ACTION: Patience = { ...AFTER_ACTION, timer: 2000 };
const AFTER_LOAD: Patience = { timer: 100, loop: 0, each: 1500, total: 4000 };
const AFTER_SPARSE_LOAD: Patience = { timer: 1000, loop: 0, each: 2500, total: 10_000 };
const WHILE_BUSY: Patience = { timer: 3000, loop: 3000, each: 8000, total: 10_000 };

/** A page that is empty, says that it is busy, or has nothing to show for the action yet is given longer. */
function patience(): Patience {
  const runs = document.body ? textRuns(document.body, watch.loading ? 40 : 200) : [];
  const saysBusy = (run: string): boolean => run.length < 30 && BUSY_WORDS.test(run);
  if (runs.some(saysBusy) || [...document.querySelectorAll(BUSY)].slice(0, 20).some(shown)) return WHILE_BUSY;
  if (!watch.loading) return watch.changes ? AFTER_ACTION : AFTER_FRUITLESS_ACTION;
  if (!runs.some(hasWords) && !document.querySelector(`${CONTROLS},iframe,img,canvas`)) return WHILE_BUSY;
  return runs.join().length < 200 ? AFTER_SPARSE_LOAD : AFTER_LOAD;
}

/** It will soon have moved or revealed something that can be read or pressed. */
export function matters(animation: Animation, limit = MAX_ANIMATION_MS): boolean {
  const { effect } = animation;
  if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return false;
  const { endTime, localTime } = effect.getComputedTiming();
  if (Number(endTime) - Number(localTime) > limit || !(animation.timeline instanceof DocumentTimeline)) return false;
  const moves = effect.getKeyframes().some(frame => Object.keys(frame).some(property => MOVING.test(property)));
  return moves && (!!effect.target.textContent?.trim() || effect.target.matches(CONTROLS) || !!effect.target.querySelector(CONTROLS));
}

function counts(job: Job, limits: Patience): boolean {
  if (job.kind === 'picture' && limits === AFTER_LOAD) return false;
  if (job.kind === 'channel') return (limits === WHILE_BUSY || limits === AFTER_FRUITLESS_ACTION) && job.age < limits.timer;
  return job.delay <= limits.timer && (job.loopAge ?? -1) < limits.loop;
}

/** Deferred scripts and modules run between "interactive" and the end of DOMContentLoaded. */
function parsing(): boolean {
  if (document.readyState === 'complete') return false;
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // A blank document that a script has written to and never closed is "loading" for ever.
  return timing?.domContentLoadedEventEnd === 0 && timing.name !== 'about:blank';
}

const refreshesSoon = (): boolean => parseFloat(document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? '') <= 1;

/** What is left of a load, as a job: its event, when the page has a use for it, or a refresh that follows it. */
function loadEvent(awaited: boolean): Job[] {
  const eventDue = document.readyState !== 'complete' && (awaited || document.body?.hasAttribute('onload'));
  if (!watch.loading || !(eventDue || refreshesSoon())) return [];
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return [{ kind: 'timer', label: 'load', delay: 0, age: performance.now() - (timing?.domContentLoadedEventEnd ?? 0) }];
}

export interface Settled {
  /** False when the slice of time ran out first, and settle should be called again. */
  done: boolean;
  pending: string[];
}

export interface Wait {
  /** The longest that this call may take, in ms. */
  slice: number;
  /** How long the wait for this action or load has lasted so far. */
  elapsed: number;
  /** The document is a frame that the action was not aimed at. */
  passive?: boolean;
}

export async function settle({ slice, elapsed, passive }: Wait): Promise<Settled> {
  const start = performance.now();
  if (parsing()) await untilEvent(document, 'DOMContentLoaded', slice);
  let [limits, judged, quiet] = [AFTER_ACTION, -Infinity, !scriptsRun()];
  for (;;) {
    const { changes } = watch;
    await yieldToPage();
    if (parsing()) return { done: elapsed > WHILE_BUSY.total, pending: ['the rest of the page'] };
    const status = ask('status');
    const jobs = [...status.jobs, ...loadEvent(status.awaitsLoad)];
    const spent = performance.now() - start;
    if (jobs.length && spent - judged > JUDGE_EVERY_MS) [limits, judged] = [patience(), spent];
    const open = jobs.filter(job => counts(job, limits));
    const pending = open.filter(job => (job.kind === 'request' || job.kind === 'task') && job.loopAge === undefined).map(job => job.label);
    const waits = open.some(job => job.age < limits.each) || document.getAnimations().some(animation => !watch.animations.has(animation) && matters(animation));
    if (elapsed + spent > limits.total) return { done: true, pending };
    if (waits) {
      if (spent > slice || !scriptsRun()) return { done: !scriptsRun(), pending };
      quiet = false;
      await sleep(POLL_MS);
    } else if (quiet) {
      return { done: true, pending };
    } else {
      // What no hook sees shows within a frame: a scroll handler, an observer, a message from another frame.
      const idle = watch.changes === 0 && !watch.loading && !passive;
      if (idle || hasScrolled() || (status.observes && watch.changes > 0)) await nextFrame();
      else if (changes === watch.changes) return { done: true, pending };
      quiet = true;
    }
  }
}
