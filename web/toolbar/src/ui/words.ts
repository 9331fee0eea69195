// Pieces that the card and the panels share.
import type { Item, Status } from '../types';
import { h, icon } from './dom';

export const STATUS_WORDS: Record<Status, string> = {
  pending: 'Open', open: 'Open', requested: 'Repair requested',
  acknowledged: 'In progress', diagnosing: 'In progress', accepted: 'In progress',
  resolved: 'Resolved', completed: 'Resolved', dismissed: 'Dismissed', deleted: 'Deleted',
};

export const statusChip = (status: Status): HTMLElement => h('span', { class: 'chip', 'data-status': status }, STATUS_WORDS[status]);

/** The file and line of an item, such as "Button.tsx:12". */
export function sourceChip({ trace }: Item): HTMLElement | undefined {
  const hint = trace.hints[0];
  return hint && h('span', { class: 'source', title: hint.file }, hint.file.split(/[/\\]/).pop() + (hint.line ? `:${hint.line}` : ''));
}

export const repliesOf = (replies: Item['replies']): HTMLElement[] =>
  replies.map(({ role, text }) => h('div', `reply ${role}`, h('b', '', role === 'agent' && icon('spark'), role === 'agent' ? 'Agent' : 'You'), h('p', 'words', text)));
