// Groups faults into incidents, and asks for their repair.
import { fileHits, viewport } from './annotate';
import { isOpen, newId, type Notebook } from './notebook';
import { watchFaults } from './page/faults';
import { excerpt, pageAddress } from './page/redact';
import { describeTrail } from './page/trail';
import { pageContext, platformContext } from './packet/build';
import { placeOf } from './source/frameworks';
import { isLibrary, parseStack, traceStack } from './source/stack';
import type { Fault, Incident, Priority, Trail } from './types';

const MAX_OPEN_INCIDENTS = 50;
/** An error in a render loop must not cost a write for each frame. */
const GATHER_MS = 250;

interface Occurrences {
  fault: Fault;
  stack: string;
  url: string;
  trail: Trail;
  count: number;
}

/** The same fault gets the same id in every tab and after every reload. Lines move with edits, so they do not count. */
function idOf(fault: Fault, stack: string): string {
  const frame = fault.kind === 'request' ? undefined : parseStack(stack).find(({ url }) => !isLibrary(url));
  let hash = 0x811c9dc5;
  for (const character of `${location.origin} ${fault.signature} ${frame?.name} ${frame?.url.split('?')[0]}`) {
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x1000193);
  }
  return `incident_${(hash >>> 0).toString(16).padStart(8, '0')}`;
}

const severityOf = ({ kind, status = 500 }: Fault): Priority => (kind === 'request' && status < 500 ? 'medium' : 'high');

function incidentOf(id: string, { fault, url, trail, count }: Occurrences, notebook: Notebook): Incident {
  const now = Date.now();
  const notes = notebook.notes.filter(isOpen);
  return {
    id, type: 'stability', status: 'open', statusAt: now, createdAt: now, updatedAt: now, replies: [],
    evidence: {
      index: Math.max(0, ...notebook.incidents.map(incident => incident.evidence.index)) + 1,
      title: excerpt(fault.message, 100),
      severity: severityOf(fault),
      symptom: fault.message,
      count,
      reproSteps: describeTrail(trail),
      signals: Object.entries(fault).flatMap(([name, value]) => (value && !/message|signature/.test(name) ? `${name}=${value}` : [])).join('\n'),
      fixGoal: 'It no longer occurs after its steps.',
      context: {
        capturedAt: now, ...pageContext(), ...platformContext(), url,
        openAnnotationCount: notes.length,
        openAnnotationComments: notes.slice(0, 3).map(note => note.evidence.comment.slice(0, 80)),
      },
      sourceHits: [],
    },
    trace: { url, viewport: viewport(), trail, hints: [], fault },
  };
}

function record(notebook: Notebook, id: string, seen: Occurrences) {
  const known = notebook.incidents.find(incident => incident.id === id);
  if (known && known.status !== 'resolved') {
    return notebook.edit(known, ({ evidence, trace }) => {
      evidence.count += seen.count;
      // The shortest whole way to the fault is the best one to replay.
      if (!seen.trail.partial && (trace.trail.partial || seen.trail.steps.length < trace.trail.steps.length)) {
        Object.assign(trace, { url: seen.url, trail: seen.trail });
        evidence.reproSteps = describeTrail(seen.trail);
      }
    });
  }
  if (notebook.incidents.filter(isOpen).length >= MAX_OPEN_INCIDENTS) return;
  const incident = incidentOf(id, seen, notebook);
  if (known) {
    // It was resolved, and is back.
    Object.assign(incident, { createdAt: known.createdAt, replies: known.replies });
    Object.assign(incident.evidence, { index: known.evidence.index, count: known.evidence.count + seen.count });
  }
  notebook.add(incident);
  void traceStack(seen.stack).then(hints => hints.length && notebook.edit(incident, ({ trace, evidence }) => {
    trace.hints = hints;
    evidence.sourceHits = fileHits(hints);
    evidence.signals += hints.map(hint => `\nat=${excerpt(placeOf(hint), 300)}`).join('');
  }));
}

export function captureIncidents(notebook: Notebook, trail: () => Trail, signal: AbortSignal): void {
  const gathered = new Map<string, Occurrences>();
  const flush = () => {
    for (const [id, seen] of gathered) record(notebook, id, seen);
    gathered.clear();
  };
  addEventListener('pagehide', flush, { signal });

  watchFaults((fault, stack) => {
    const id = idOf(fault, stack);
    if (!gathered.size) setTimeout(flush, GATHER_MS);
    const seen = gathered.get(id);
    if (seen) seen.count++;
    else if (gathered.size < MAX_OPEN_INCIDENTS) gathered.set(id, { fault, stack, url: pageAddress(), trail: trail(), count: 1 });
  }, signal);
}

export function requestRepair(notebook: Notebook, { id, evidence, trace }: Incident): void {
  const now = Date.now();
  notebook.add({
    id: newId('repair'), type: 'repair', status: 'requested', statusAt: now, createdAt: now, updatedAt: now, replies: [],
    // The prompt is an instruction, so it holds none of the page's words.
    evidence: {
      title: `Repair stability issue ${evidence.index}`,
      severity: evidence.severity,
      prompt: `Find the cause of ${id} and fix it, so that it no longer occurs after its steps.`,
      requestedBy: 'human',
      stabilityItemId: id,
    },
    trace,
  });
}
