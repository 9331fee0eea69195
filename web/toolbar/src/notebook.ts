// Holds the items and the settings of one origin, in localStorage, where every tab shares them.
import type { Incident, Item, Note, Repair, Status } from './types';

const KEY = 'pilothouse:v1';
const CLOSED: Status[] = ['resolved', 'completed', 'dismissed', 'deleted'];

export interface Settings {
  stability?: boolean;
  collapsed?: boolean;
  /** Pixels from the right of the window. */
  right?: number;
}

interface Saved {
  items: Item[];
  /** For each item that the server has yet to confirm, a mark of its latest change. */
  unsent: Record<string, string>;
  settings: Settings;
}

export const isOpen = (item: Item): boolean => !CLOSED.includes(item.status);

// crypto.randomUUID is missing on plain HTTP.
export const newId = (prefix: string): string =>
  `${prefix}_${[...crypto.getRandomValues(new Uint8Array(5))].map(byte => byte.toString(16).padStart(2, '0')).join('')}`;

/** Now, or just after `time` when that is ahead of this page's clock. */
export const after = (time: number): number => Math.max(Date.now(), time + 1);

export class Notebook extends EventTarget {
  #saved: Saved = { items: [], unsent: {}, settings: {} };
  #text: string | null = null;
  /** False while changes live in memory alone, because storage is blocked or full. */
  stored = true;

  constructor(signal: AbortSignal) {
    super();
    this.#read();
    addEventListener('storage', ({ key }) => key === KEY && this.#read() && this.dispatchEvent(new Event('change')), { signal });
  }

  get settings(): Settings {
    return this.#saved.settings;
  }
  get items(): Item[] {
    return this.#saved.items.filter(item => item.status !== 'deleted');
  }
  get notes(): Note[] {
    return this.items.filter(item => item.type === 'annotation');
  }
  get incidents(): Incident[] {
    return this.items.filter(item => item.type === 'stability');
  }
  get unsent(): [Item, mark: string][] {
    return this.#saved.items.flatMap(item => (this.#saved.unsent[item.id] ? [[item, this.#saved.unsent[item.id]] as [Item, string]] : []));
  }

  find(id: string): Item | undefined {
    return this.items.find(item => item.id === id);
  }

  repairOf(incident: Incident): Repair | undefined {
    return this.items.findLast((item): item is Repair => item.type === 'repair' && item.evidence.stabilityItemId === incident.id);
  }

  configure(settings: Settings): void {
    this.#write(saved => Object.assign(saved.settings, settings));
  }

  add(item: Item): void {
    this.#write(saved => {
      item.statusAt = after(saved.items.find(({ id }) => id === item.id)?.statusAt ?? 0);
      saved.items = [...saved.items.filter(({ id }) => id !== item.id), item];
      saved.unsent[item.id] = newId('');
    });
  }

  /** Changes an item's evidence or trace. */
  edit<T extends Item>({ id }: T, change: (item: T) => void): void {
    this.#update(id, item => {
      change(item as T);
      item.updatedAt = after(item.updatedAt);
    });
  }

  setStatus(id: string, status: Status): void {
    this.#update(id, item => Object.assign(item, { status, statusAt: after(item.statusAt) }));
  }

  /** Keeps only what tells the server of the deletion. */
  remove(id: string): void {
    this.#update(id, item => Object.assign(item, { status: 'deleted', statusAt: after(item.statusAt), replies: [], evidence: undefined, trace: undefined }));
  }

  reply(id: string, text: string): void {
    this.#update(id, item => item.replies.push({ id: newId('reply'), role: 'human', text, createdAt: after(item.replies.at(-1)?.createdAt ?? 0) }));
  }

  /** Takes in the server's answer to the changes that were sent. `complete` says that it lists every item. */
  accept(sent: [Item, mark: string][], items: Item[], complete: boolean): void {
    this.#write(saved => {
      for (const [{ id }, mark] of sent) if (saved.unsent[id] === mark) delete saved.unsent[id];
      const theirs = new Map(items.map(item => [item.id, item]));
      const kept = saved.items.map(item => {
        const version = theirs.get(item.id);
        theirs.delete(item.id);
        // The server has lost it, or is another one.
        if (complete && !version) saved.unsent[item.id] ??= newId('');
        return saved.unsent[item.id] ? item : (version ?? item);
      });
      saved.items = [...kept, ...theirs.values()].filter(item => item.status !== 'deleted' || saved.unsent[item.id]);
    });
  }

  #update(id: string, change: (item: Item) => void) {
    this.#write(saved => {
      const item = saved.items.find(item => item.id === id);
      if (!item) return;
      change(item);
      saved.unsent[id] = newId('');
    });
  }

  /** Reports whether another tab has changed anything. An app that clears its storage does not clear the notes. */
  #read(): boolean {
    try {
      const text = localStorage.getItem(KEY);
      if (!text || text === this.#text || !this.stored) return false;
      const saved = JSON.parse(text) as Saved;
      if (!Array.isArray(saved.items) || !saved.unsent || !saved.settings) return false;
      [this.#text, this.#saved] = [text, saved];
      return true;
    } catch {
      return false;
    }
  }

  #write(change: (saved: Saved) => void) {
    this.#read();
    change(this.#saved);
    try {
      localStorage.setItem(KEY, (this.#text = JSON.stringify(this.#saved)));
      this.stored = true;
    } catch {
      this.stored = false;
    }
    this.dispatchEvent(new Event('change'));
  }
}
