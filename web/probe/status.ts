// Tells a row's status, which may change, from the words that say which record it is.
import { classesOf, lineage, tidy } from './dom';

const STATUSES = new RegExp(
  `^(not |un|in)?(${[
    'new|open|draft|pending|queued|waiting|scheduled|starting|running|processing|progress|review|syncing|uploading|building|paused',
    'active|idle|busy|away|online|offline|connected|available|ready|read|paid|overdue|sent|shipped|delivered',
    'done|finished|completed?|closed|resolved|approved|rejected|cancell?ed|expired|stopped|failed|error|passed|success|succeeded|ok|healthy',
  ].join('|')})\\W*$`,
  'i',
);
const MARK = /\b(status|state|badge|pill|progress|presence|stand|zustand|estado|statut|stato)|état|статус|状态|状態/i;

export const isStatusWord = (text: string): boolean => STATUSES.test(text.replace(/^in /i, ''));

function columnHead(el: Element): string {
  const cell = el.closest('td');
  return cell?.closest('table')?.rows[0]?.cells[cell.cellIndex]?.closest('th')?.textContent ?? '';
}

/** The text is a status by its words, its markup or its column. */
export function isStatusIn(row: Element, text: string): boolean {
  const path = lineage([...row.querySelectorAll('*')].findLast(el => tidy(el.textContent) === text) ?? row);
  const holders = path.slice(0, path.indexOf(row));
  return isStatusWord(text) || holders.some(el => MARK.test(`${classesOf(el)} ${el.role} ${columnHead(el)}`));
}
