// Keeps the notebook and the server alike. Sending an item twice does no harm, so a lost answer is simply retried.
import { isOpen, type Notebook } from '../notebook';
import { briefOf } from '../packet/build';
import type { Item } from '../types';
import type { Link } from './link';

const BATCH = 10;
const MAX_RETRY_MS = 8000;

interface Answer {
  revision: number;
  items: Item[];
  /** The reason for each item that the server would not take. */
  refused?: Record<string, string>;
  error?: string;
}

export class Sync {
  readonly #notebook: Notebook;
  readonly #onChange: () => void;
  readonly #signal: AbortSignal;
  /** Why notes are not reaching the server, if they are not. */
  problem?: string;
  connected = false;
  /** The server's revision that the notebook has caught up with. At 0 the server sends everything. */
  #since = 0;
  #sending = false;
  #again = false;
  #retryMs = 500;
  #timer?: number;
  #connection?: AbortController;
  readonly #refused = new Map<string, string>();

  constructor(readonly link: Link, notebook: Notebook, onChange: () => void, signal: AbortSignal) {
    this.#notebook = notebook;
    this.#onChange = onChange;
    this.#signal = signal;
    notebook.addEventListener('change', () => this.#unsent().length && !this.#lost && void this.#exchange(), { signal });
    document.addEventListener('visibilitychange', () => this.#connect(), { signal });
    signal.addEventListener('abort', () => this.#connect());
    this.#connect();
  }

  get #lost() {
    return !this.connected && !!this.problem;
  }

  #unsent() {
    return this.#notebook.unsent.filter(([, mark]) => !this.#refused.has(mark));
  }

  /** A hidden tab lets go of its connection, since a browser allows only six to one host. */
  #connect() {
    clearTimeout(this.#timer);
    this.#connection?.abort();
    if (this.#signal.aborted || document.hidden) return;
    this.#connection = new AbortController();
    this.#since = 0;
    this.link.listen(() => void this.#exchange(), () => this.#lose(), this.#connection.signal);
  }

  #lose(problem = `Notes wait here until the bridge at ${this.link.name} answers.`) {
    [this.connected, this.problem] = [false, problem];
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, MAX_RETRY_MS);
    this.#onChange();
  }

  async #exchange() {
    this.#again = true;
    if (this.#sending) return;
    this.#sending = true;
    while (this.#again && !this.#signal.aborted) {
      this.#again = false;
      const notebook = this.#notebook;
      const since = this.#since;
      const sent = this.#unsent().slice(0, BATCH);
      const answer = await this.link.send(JSON.stringify({
        version: 1,
        origin: location.origin,
        since,
        packet: briefOf(notebook.items.filter(isOpen)),
        items: sent.map(([item]) => item),
      })).catch(() => undefined) as Answer | undefined;
      if (!answer?.items) {
        this.#lose(answer?.error);
        break;
      }
      for (const [{ id }, mark] of sent) if (answer.refused?.[id]) this.#refused.set(mark, answer.refused[id]);
      this.#since = this.#since === since ? answer.revision : 0;
      [this.connected, this.#retryMs] = [true, 500];
      const open = () => notebook.items.filter(isOpen).map(item => item.id).join();
      const described = open();
      notebook.accept(sent.filter(([, mark]) => !this.#refused.has(mark)), answer.items, since === 0);
      // The packet that went with this request is out of date.
      if (open() !== described) this.#again = true;
      this.problem = notebook.unsent.map(([, mark]) => this.#refused.get(mark)).find(Boolean);
      this.#onChange();
    }
    this.#sending = false;
  }
}
