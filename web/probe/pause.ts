// Ways to let the page run. None of them waits in a document whose scripts are off, where they would never end.
import { scriptsRun } from './hook';

// A frame that is off screen gets no animation frames.
const FRAME_LIMIT_MS = 100;

function pause(start: (done: () => void) => void): Promise<void> {
  return scriptsRun() ? new Promise(start) : Promise.resolve();
}

export const sleep = (ms: number): Promise<void> => pause(done => setTimeout(done, ms));

/** Lets the tasks that are already queued run. */
export const yieldToPage = (): Promise<void> => pause(done => void scheduler.postTask(done));

/** Waits until the next frame has been laid out and its observers have been told. */
export const nextFrame = (): Promise<void> =>
  pause(done => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, FRAME_LIMIT_MS);
  });

export const untilEvent = (target: EventTarget, type: string, ms: number): Promise<void> =>
  pause(done => {
    target.addEventListener(type, () => done(), { once: true });
    setTimeout(done, ms);
  });
