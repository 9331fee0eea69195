// Waits for what an action or a load caused, and for nothing that was going on already.
import type { Job } from '../hook/protocol';
import { hasWords } from './dom';
import { ask, scriptsRun } from './hook';
import { nextFrame, sleep, untilEvent, yieldToPage } from './pause';
import { CONTROLS } from './roles';
import { shown, textRuns } from './visibility';
import { BUSY_WORDS, watch } from './watch';

const POLL_MS = 4;
const MOVING = /^(opacity|transform|translate|scale|visibility|display|clipPath|top|left|right|bottom|(max|min)?(height|width)|margin.*|gridTemplate.*)$/i;
const MAX_ANIMATION_MS = 1000;
const BUSY = '[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow]),[class*=spinner],[class*=skeleton],[class~=loading],[class~=loader]';

/** How long to wait for each sort of work, in ms. */
interface Patience {
  /** The longest timer that counts. */
  timer: number;
  /** For work that keeps coming back. */
  loop: number;
  /** For everything together. */
  total: number;
}

const AFTER_ACTION: Patience = { timer: 1000, loop: 900, total: 5000 };
const AFTER_LOAD: Patience = { timer: 100, loop: 0, total: 2000 };
const AFTER_SPARSE_LOAD: Patience = { timer: 1000, loop: 0, total: 2000 };
/** For an action with nothing to show yet, and a page that is empty or says that it is busy. */
const UNFINISHED: Patience = { timer: 3000, loop: 3000, total: 8000 };

function patience(): Patience {
  const runs = document.body ? textRuns(document.body, watch.loading ? 40 : 200) : [];
  const busy = runs.some(run => run.length < 40 && BUSY_WORDS.test(run) && !/^[^.…]{25,}/.test(run)) || [...document.querySelectorAll(BUSY)].slice(0, 20).some(shown);
  if (!watch.loading) return watch.changes === 0 || busy ? { ...UNFINISHED, loop: busy ? UNFINISHED.loop : AFTER_ACTION.loop } : AFTER_ACTION;
  if (busy || !runs.some(hasWords)) return UNFINISHED;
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

const counts = (job: Job, limits: Patience): boolean => (job.kind !== 'picture' || limits !== AFTER_LOAD) && job.delay <= limits.timer && (job.loopAge === undefined || job.loopAge < limits.loop);

export interface Settled {
  /** False when the slice of time ran out first, and settle should be called again. */
  done: boolean;
  pending: string[];
}

/**
 * Waits at most `slice` ms. `elapsed` is how long the wait has lasted so far, for this action or load. A `passive`
 * document is a frame that the action was not aimed at.
 */
export async function settle({ slice, elapsed, passive }: { slice: number; elapsed: number; passive?: boolean }): Promise<Settled> {
  const start = performance.now();
  if (document.readyState === 'loading') await untilEvent(document, 'DOMContentLoaded', slice);
  if (!scriptsRun()) return { done: document.readyState !== 'loading', pending: [] };
  for (let quiet = false, limits: Patience | undefined, judged = 0; ; ) {
    const { changes } = watch;
    await yieldToPage();
    const { jobs, awaitsLoad } = ask('status');
    const spent = performance.now() - start;
    const parsing = document.readyState === 'loading' || (document.readyState === 'interactive' && !parsed());
    const loading = watch.loading && document.readyState !== 'complete' && (awaitsLoad || !!document.body?.hasAttribute('onload'));
    const moving = document.getAnimations().some(animation => !watch.animations.has(animation) && matters(animation));
    if ((jobs.length || loading || moving || parsing) && (!limits || spent - judged > 50)) [limits, judged] = [patience(), spent];
    const awaited = jobs.filter(job => counts(job, limits ?? AFTER_ACTION));
    if (!awaited.length && !loading && !moving && !parsing) {
      if (quiet || (changes === watch.changes && (watch.changes > 0 || watch.loading || passive))) return { done: true, pending: [] };
      // What no hook sees, such as a scroll handler or a message from another frame, shows within a frame.
      if (watch.changes === 0) await nextFrame();
      quiet = true;
      continue;
    }
    quiet = false;
    const pending = parsing ? ['the rest of the page'] : awaited.filter(job => job.kind !== 'timer' && job.kind !== 'picture' && job.loopAge === undefined).map(job => job.label);
    if (elapsed + spent > (parsing ? UNFINISHED : (limits ?? AFTER_ACTION)).total) return { done: true, pending };
    if (spent > slice) return { done: false, pending };
    await sleep(POLL_MS);
  }
}

/** Deferred scripts and modules run between "interactive" and the end of DOMContentLoaded. */
function parsed(): boolean {
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return !timing || timing.domContentLoadedEventEnd > 0;
}
