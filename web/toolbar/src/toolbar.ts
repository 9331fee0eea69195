// Puts the toolbar together.
import { addHints, noteOf, type Pick } from './annotate';
import { captureIncidents } from './incidents';
import { isOpen, Notebook } from './notebook';
import { markdownOf } from './packet/markdown';
import { TrailRecorder } from './page/trail';
import { boxOf, isEditable, shift, sourceOf } from './page/tree';
import { hintsOf } from './source/frameworks';
import type { Link } from './sync/link';
import { Sync } from './sync/sync';
import type { Item, Note } from './types';
import { Bar } from './ui/bar';
import { Card } from './ui/card';
import { copyText } from './ui/clipboard';
import { button, on } from './ui/dom';
import { Host } from './ui/host';
import type { Controls } from './ui/panels';
import { Picker, pickSelection } from './ui/picker';
import { isHere, Pins } from './ui/pins';

export class Toolbar implements Controls {
  readonly #stability: boolean;
  readonly #signal: AbortSignal;
  readonly notebook: Notebook;
  readonly sync?: Sync;
  readonly #host: Host;
  readonly #recorder: TrailRecorder;
  readonly #picker: Picker;
  readonly #pins: Pins;
  readonly #bar: Bar;
  readonly #card: Card;
  #capture?: AbortController;
  /** The look-ups of source that are under way. A copy waits for them. */
  #tracing: Promise<unknown> = Promise.resolve();

  constructor(link: Link | undefined, stability: boolean, signal: AbortSignal) {
    this.#stability = stability;
    this.#signal = signal;
    // The host listens first, so that the recorder never sees a use of the toolbar.
    const host = (this.#host = new Host(signal));
    this.#recorder = new TrailRecorder(signal);
    this.notebook = new Notebook(signal);
    this.#picker = new Picker(host, pick => this.#compose(pick), () => this.#escape());
    this.#pins = new Pins(host, id => (this.#card.openId === id ? this.#card.close() : this.reveal(this.notebook.find(id) as Note)), signal);
    this.#bar = new Bar(host, this, active => this.#pick(active), signal);
    this.#card = new Card(host, this.notebook, note => this.remove(note));
    this.sync = link && new Sync(link, this.notebook, () => this.#bar.paint(), signal);
    this.#pins.onPlaced = this.#card.place;

    on(host.layer, { keydown: event => this.#shortcut(event, true) });
    addEventListener('keydown', event => this.#shortcut(event, false), { capture: true, signal });
    addEventListener('pointerdown', () => this.#card.close(), { capture: true, passive: true, signal });
    this.notebook.addEventListener('change', () => this.#paint(), { signal });
    signal.addEventListener('abort', () => {
      this.#picker.stop();
      this.#card.close();
      this.#capture?.abort();
    });
    this.#paint();
    const show = () => host.show();
    if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', show, { signal });
    else show();
  }

  readonly capturing = (): boolean => this.notebook.settings.stability ?? this.#stability;

  say(text: string): void {
    this.#bar.say(text);
  }

  reveal(note: Note): void {
    const element = this.#pins.elementOf(note.id);
    element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    this.#bar.toggle();
    this.#card.open({ note, box: () => this.#pins.boxOf(note.id) });
    if (element) return;
    if (isHere(note)) this.say('That element is not on the page now');
    else this.#bar.say('This note is on another page', button('plain', 'go', () => location.assign(note.trace.url), 'Go there'));
  }

  remove(...items: Item[]): void {
    const { notebook } = this;
    const repairs = notebook.items.filter(other => other.type === 'repair' && items.some(({ id }) => id === other.evidence.stabilityItemId));
    const removed = structuredClone([...items, ...repairs]);
    for (const { id } of removed) notebook.remove(id);
    this.#bar.say('Deleted', button('plain', 'undo', () => {
      for (const item of removed) notebook.add(item);
      this.#bar.say();
    }, 'Undo'));
  }

  async copy(chosen?: Item[]): Promise<void> {
    await this.#tracing;
    const items = chosen ?? this.notebook.items.filter(isOpen);
    const { length } = items.filter(item => item.type !== 'repair');
    if (!length) return this.say('Nothing to copy yet. Add a note first.');
    const copied = await copyText(markdownOf(items), this.#host.layer);
    this.say(copied ? `Copied ${length} item${length > 1 ? 's' : ''}. Paste into your agent.` : 'Not copied: the browser refused the clipboard');
  }

  #paint() {
    const { notebook } = this;
    if (this.capturing() !== !!this.#capture) {
      this.#capture?.abort();
      this.#capture = this.#capture ? undefined : new AbortController();
      if (this.#capture) captureIncidents(notebook, () => this.#recorder.trail(), this.#capture.signal);
    }
    this.#pins.show(notebook.notes, !!notebook.settings.collapsed && !this.#picker.active);
    this.#bar.paint(this.#picker.active);
    this.#card.paint();
  }

  #pick(active: boolean) {
    if (active === this.#picker.active) return;
    this.#card.close();
    this.#bar.toggle();
    this.#bar.say();
    if (active) this.#picker.start();
    else this.#picker.stop();
    // The arrow keys go to the page from here on.
    if (active) (this.#host.root.activeElement as HTMLElement | null)?.blur();
    this.#paint();
    const selected = active && pickSelection(document);
    if (selected) this.#compose(selected);
  }

  #compose(pick: Pick) {
    const { notebook } = this;
    const { element } = pick;
    const note = noteOf(pick, 0, this.#recorder.trail());
    const { area } = note.trace;
    const traced = hintsOf(element).then(hints => {
      if (this.#signal.aborted || !hints.length) return;
      if (notebook.find(note.id)) return notebook.edit(note, kept => addHints(kept, hints));
      addHints(note, hints);
      this.#card.paint();
    });
    this.#tracing = Promise.allSettled([this.#tracing, traced]);
    this.#bar.toggle();
    this.#card.open({
      note,
      box() {
        const box = element.isConnected ? boxOf(element) : undefined;
        return box && area ? shift(area, box.left, box.top) : box;
      },
      add: comment => {
        Object.assign(note.evidence, { comment, index: Math.max(0, ...notebook.notes.map(({ evidence }) => evidence.index)) + 1 });
        if (pick.text) element.ownerDocument.getSelection()?.removeAllRanges();
        notebook.add(note);
        if (!notebook.stored && !this.sync?.connected) this.say('Storage is full: copy your notes before you reload');
      },
    });
  }

  /** Closes the innermost thing that is open, and reports whether there was one. */
  #escape(): boolean {
    if (this.#card.openId) this.#card.close();
    else if (this.#bar.toggle()) return true;
    else if (this.#picker.active) this.#pick(false);
    else return false;
    return true;
  }

  #shortcut(event: KeyboardEvent, inToolbar: boolean) {
    if (event.isComposing) return;
    if (event.key === 'Escape' && inToolbar) {
      // Escape would also close the app's dialog.
      if (this.#escape()) event.preventDefault();
      return;
    }
    // With Option, these keys type letters on a Mac.
    if (!event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || isEditable(sourceOf(event))) return;
    if (event.code === 'KeyA') this.#pick(!this.#picker.active);
    else if (event.code === 'KeyN') this.#bar.focusNotes();
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
