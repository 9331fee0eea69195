// Tells the work that an action caused from what was already going on.
import type { Job } from './protocol';
import { now, whenSettled } from './wrap';

/** The number of the watch that a piece of work belongs to, or AMBIENT. */
export type Cause = number;
const AMBIENT = 0;

const INPUT_EVENT = /^(click|dblclick|auxclick|contextmenu|key|pointer|mouse|focus|blur|input|beforeinput|change|submit|paste|drop|drag)/;
// Enough turns of the microtask queue for the awaits that follow a callback.
const MICROTASK_TURNS = 24;
const MAX_SIGNATURES = 500;
// So many requests in a row to one address, as to a GraphQL endpoint, are a chain and not yet a poll.
const MAX_CHAIN = 4;
const resolved = Promise.resolve();

let watch = 1; // A document's load is its first watch.
let watching = true;
let current: Cause | undefined;
let turnsLeft = 0;
let handovers = 0;
const open = new Set<Work>();
const background = new Set<string>();
const rounds = new Map<string, { count: number; since: number }>();
const sources = new WeakMap<object, Cause>();

export class Work {
  readonly cause: Cause;
  private readonly started = now();

  /** The signature is the same for each round of a poll or a clock. */
  constructor(private readonly job: Omit<Job, 'age'>, private readonly signature = '', private readonly repeats = false) {
    const known = runningCause();
    const caused = known === undefined ? handovers > 0 || !background.has(signature) : known === watch;
    this.cause = watching && caused ? watch : AMBIENT;
    if (this.cause !== AMBIENT) open.add(this);
    else if (signature && background.size < MAX_SIGNATURES) background.add(signature);
  }

  /** Makes the running task, and the promise reactions that follow it, part of this work. */
  resume(): void {
    if (!this.repeats) this.drop();
    if (!watching) return;
    if (this.cause === watch && this.signature) {
      const round = rounds.get(this.signature) ?? { count: 0, since: now() };
      round.count++;
      rounds.set(this.signature, round);
    }
    current = this.cause;
    const idle = turnsLeft === 0;
    turnsLeft = MICROTASK_TURNS;
    if (idle) turn();
  }

  drop(): void {
    open.delete(this);
  }

  describe(): Job {
    const round = rounds.get(this.signature);
    const loops = this.repeats || (round?.count ?? 0) > (this.job.kind === 'request' ? MAX_CHAIN : 1);
    return { ...this.job, age: now() - this.started, loopAge: loops ? now() - (round?.since ?? this.started) : undefined };
  }
}

function turn(): void {
  if (--turnsLeft > 0) whenSettled(resolved, turn);
  else current = undefined;
}

function runningCause(): Cause | undefined {
  const { event } = window;
  if (event?.isTrusted && INPUT_EVENT.test(event.type)) return watch;
  if (current !== undefined || !event?.target) return current;
  return sources.get(event.target) ?? (event.target instanceof EventSource || event.target instanceof WebSocket ? AMBIENT : undefined);
}

/** Makes the handlers of a source's events part of the work. */
export function attribute(source: object, work: Work): void {
  sources.set(source, work.cause);
}

/** Until the returned function is called, tasks of unknown origin count as caused, as a scheduler's do. */
export function handOver(): (() => void) | undefined {
  if (!watching || (runningCause() ?? (handovers > 0 ? watch : AMBIENT)) !== watch) return undefined;
  handovers++;
  return () => void handovers--;
}

export const isWatching = (): boolean => watching;
export const isAmbient = (): boolean => (runningCause() ?? watch) !== watch;
export const jobs = (): Job[] => [...open].map(work => work.describe());

export function end(): void {
  watching = false;
  open.clear();
  rounds.clear();
}

export function begin(): void {
  end();
  watch++;
  watching = true;
}
