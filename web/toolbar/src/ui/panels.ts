// The contents of the three panels that open from the bar.
import { requestRepair } from '../incidents';
import { isOpen, type Notebook } from '../notebook';
import type { Sync } from '../sync/sync';
import type { Incident, Item, Note } from '../types';
import { button, h, icon, iconButton, set, type Child } from './dom';
import { isHere } from './pins';
import { repliesOf, sourceChip, statusChip } from './words';

export type PanelName = 'Notes' | 'Issues' | 'Settings';

export interface Controls {
  notebook: Notebook;
  sync?: Sync;
  capturing(): boolean;
  reveal(note: Note): void;
  remove(...items: Item[]): void;
  copy(items?: Item[]): void;
  say(text: string): void;
}

const openFirst = <T extends Item>(items: T[]) => items.toSorted((a, b) => +isOpen(b) - +isOpen(a) || a.createdAt - b.createdAt);

function heading(name: PanelName, items: Item[], controls: Controls): HTMLElement {
  const closed = items.filter(item => !isOpen(item));
  return h('header', '', h('strong', '', name), closed.length && button('plain', 'clear', () => controls.remove(...closed), `Clear ${closed.length} closed`));
}

function noteRow(note: Note, controls: Controls): HTMLElement {
  const { evidence, status } = note;
  const answer = note.replies.findLast(reply => reply.role === 'agent');
  return button(`row${isOpen(note) ? '' : ' closed'}`, note.id, () => controls.reveal(note),
    h('span', { class: 'pin', 'data-status': status }, status === 'resolved' ? icon('check') : `${evidence.index}`),
    h('span', 'body',
      h('span', 'comment', evidence.comment),
      answer && h('span', 'answer', icon('spark'), h('span', '', answer.text)),
      h('span', 'meta', status !== 'pending' && statusChip(status), sourceChip(note) ?? h('span', '', evidence.elementName), !isHere(note) && h('span', '', new URL(evidence.url).pathname))));
}

function incidentRow(incident: Incident, controls: Controls): HTMLElement {
  const { notebook, sync } = controls;
  const { id, evidence } = incident;
  const repair = notebook.repairOf(incident);
  const repairing = repair && isOpen(repair) && isOpen(incident);
  const steps = evidence.reproSteps.split('\n').map(step => h('li', '', step.replace(/^\d+\. /, '').replace(location.origin, '')));
  const ask = () => {
    if (!sync) return controls.copy([incident]);
    requestRepair(notebook, incident);
    controls.say(sync.connected ? 'Repair requested' : 'Not in sync yet');
  };
  return h('div', `row${isOpen(incident) ? '' : ' closed'}`,
    h('span', 'count', `${evidence.count}×`),
    h('div', 'body',
      h('p', 'comment words', evidence.symptom),
      h('ol', 'steps', ...steps.slice(-4)),
      ...repliesOf([...incident.replies, ...(repair?.replies ?? [])].sort((a, b) => a.createdAt - b.createdAt).slice(-2)),
      h('div', 'meta',
        isOpen(incident) && !repairing && button('primary', `repair ${id}`, ask, icon('spark'), sync ? 'Ask for a repair' : 'Copy repair request'),
        (repairing || incident.status !== 'open') && statusChip(repairing && incident.status === 'open' ? repair.status : incident.status),
        sourceChip(incident))),
    iconButton('trash', 'Delete', () => controls.remove(incident), `delete ${id}`));
}

function settings({ notebook, sync, capturing }: Controls): Child[] {
  const row = (title: string, text: string, control?: HTMLElement) => h('div', 'setting', h('div', '', h('strong', '', title), h('small', '', text)), control);
  const capture = button('switch', 'Capture errors', () => notebook.configure({ stability: !capturing() }));
  return [
    h('header', '', h('strong', '', 'Settings')),
    row('Capture errors', 'Script errors and failed requests', set(capture, { role: 'switch', 'aria-checked': capturing(), 'aria-label': 'Capture errors' })),
    !sync ? row('Sync is off', 'Notes stay in this browser.') : row(sync.problem ? 'Not in sync' : 'Connected', sync.problem ?? sync.link.name),
    row('Keyboard', 'Alt+A to annotate, arrows and Enter to pick, Alt+N for the notes.'),
  ];
}

export function panel(name: PanelName, controls: Controls): Child[] {
  if (name === 'Settings') return settings(controls);
  const { notes, incidents } = controls.notebook;
  const rows = name === 'Notes' ? openFirst(notes).map(note => noteRow(note, controls)) : openFirst(incidents).map(incident => incidentRow(incident, controls));
  const nothing = h('p', 'empty', name === 'Notes' ? 'No notes yet. Press Annotate, then click what should change.' : 'Script errors and failed requests will show up here.');
  return [heading(name, name === 'Notes' ? notes : incidents, controls), ...(rows.length ? rows : [nothing])];
}
