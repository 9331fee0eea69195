// The probe's side of the line to the hook in the page's own world.
import { ANSWER, Mark, QUESTION, type Question, type Status } from '../hook/protocol';
import { memo } from './memo';

const SILENT: Status = { jobs: [], ambient: false, marks: Object.values(Mark), awaitsLoad: false, observes: false, checking: false };
let answer: string | undefined;
performance.addEventListener(ANSWER, event => (answer = (event as CustomEvent<string>).detail));

/** False in a sandboxed document, where no listener or timer ever fires. */
export function scriptsRun(): boolean {
  answer = undefined;
  performance.dispatchEvent(new CustomEvent(ANSWER, { detail: '' }));
  return answer !== undefined;
}

export function ask(question: Question): Status {
  answer = undefined;
  performance.dispatchEvent(new CustomEvent(QUESTION, { detail: question }));
  try {
    const status = JSON.parse(answer ?? '') as Status;
    return Array.isArray(status.jobs) && Array.isArray(status.marks) ? status : SILENT;
  } catch {
    return SILENT; // The page has broken the built-ins that the hook needs.
  }
}

const inUse = memo((mark: keyof typeof Mark) => ask('status').marks.includes(Mark[mark]));

// An event that was not cancelled can be sent again, which saves making one for each element.
const unanswered = new Map<string, Event>();

export function marked(target: EventTarget, mark: keyof typeof Mark): boolean {
  if (!inUse(mark)) return false;
  const event = unanswered.get(mark) ?? new Event(Mark[mark], { cancelable: true });
  const answered = !target.dispatchEvent(event);
  if (answered) unanswered.delete(mark);
  else unanswered.set(mark, event);
  return answered;
}
