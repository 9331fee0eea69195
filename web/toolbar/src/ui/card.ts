// The card beside an element: it takes a new note, or shows one with its replies.
import { isOpen, type Notebook } from '../notebook';
import type { Box, Note } from '../types';
import { button, clamp, cover, h, iconButton, moveTo, on, repaint, set } from './dom';
import type { Host } from './host';
import { repliesOf, sourceChip, statusChip } from './words';

const MAX_COMMENT = 10_000;
const GAP = 10;

export interface Subject {
  note: Note;
  /** Where the note's element is now, if it is on the page. */
  box(): Box | undefined;
  /** Set for a note that is yet to be added. */
  add?(comment: string): void;
}

export class Card {
  readonly #host: Host;
  readonly #notebook: Notebook;
  readonly #remove: (note: Note) => void;
  readonly #outline = h('div', { class: 'outline chosen', hidden: true });
  readonly #head = h('header', '');
  readonly #thread = h('div', 'thread');
  readonly #actions = h('footer', '');
  readonly #input = h('textarea', { rows: '2', dir: 'auto' });
  readonly #element = h('section', { class: 'card surface', role: 'dialog', 'aria-label': 'Note', tabindex: '-1', hidden: true }, this.#head, this.#thread, this.#input, this.#actions);
  #subject?: Subject;
  #editing = false;
  #returnTo?: HTMLElement;
  #watching?: AbortController;
  /** What was typed and not sent, by note. A stray click must not lose it. */
  readonly #drafts = new Map<string, string>();

  constructor(host: Host, notebook: Notebook, remove: (note: Note) => void) {
    this.#host = host;
    this.#notebook = notebook;
    this.#remove = remove;
    host.layer.prepend(this.#outline);
    host.layer.append(this.#element);
    on(this.#input, {
      input: () => this.#paintActions(),
      keydown: event => {
        if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        this.#submit();
      },
    });
  }

  get openId(): string | undefined {
    return this.#subject?.note.id;
  }

  get #draftKey() {
    return this.#subject?.add ? '' : this.#subject!.note.id;
  }

  open(subject: Subject): void {
    if (this.#subject) this.#keepDraft();
    else this.#returnTo = (this.#host.root.activeElement ?? document.activeElement) as HTMLElement;
    [this.#subject, this.#editing] = [subject, false];
    this.#input.value = this.#drafts.get(this.#draftKey) ?? '';
    this.#element.hidden = false;
    this.#watching ??= new AbortController();
    for (const type of ['scroll', 'resize']) addEventListener(type, this.place, { capture: true, passive: true, signal: this.#watching.signal });
    this.paint();
    this.#input.focus({ preventScroll: true });
  }

  close(discard = false): void {
    if (!this.#subject) return;
    if (discard) this.#input.value = '';
    this.#keepDraft();
    const focused = this.#element.contains(this.#host.root.activeElement);
    this.#watching?.abort();
    this.#subject = this.#watching = undefined;
    if (focused) {
      this.#returnTo?.focus({ preventScroll: true });
      this.#input.blur();
    }
    this.#element.hidden = this.#outline.hidden = true;
  }

  paint(): void {
    const subject = this.#subject;
    const notebook = this.#notebook;
    if (!subject) return;
    const note = subject.add ? subject.note : (notebook.find(subject.note.id) as Note | undefined);
    if (!note) return this.close();
    subject.note = note;
    const { id, evidence } = note;
    repaint(this.#head,
      h('div', 'title', h('strong', '', evidence.selectedText ? `“${evidence.selectedText}”` : evidence.elementName), sourceChip(note)),
      ...(subject.add ? [] : [
        iconButton('edit', 'Edit', () => this.#edit()),
        iconButton('trash', 'Delete', () => this.#remove(note)),
        isOpen(note)
          ? iconButton('check', 'Resolve', () => notebook.setStatus(id, 'resolved'), 'status')
          : iconButton('reopen', 'Reopen', () => notebook.setStatus(id, 'pending'), 'status'),
      ]),
      iconButton('close', 'Close', () => this.close()));
    repaint(this.#thread, ...(subject.add || this.#editing ? [] : [h('p', 'words', evidence.comment), ...repliesOf(note.replies)]));
    this.#thread.scrollTop = this.#thread.scrollHeight;
    const writing = subject.add || this.#editing;
    set(this.#input, { placeholder: writing ? 'What should change?' : 'Reply…', 'aria-label': writing ? 'Comment' : 'Reply', class: writing ? '' : 'short' });
    this.#paintActions();
  }

  readonly place = (): void => {
    if (!this.#subject) return;
    const box = this.#subject.box();
    const { offsetWidth: width, offsetHeight: height } = this.#element;
    cover(this.#outline, box);
    this.#outline.classList.toggle('area', this.#subject.note.evidence.kind === 'area');
    // With no element to stand by, the card stands above the toolbar's usual corner.
    const { left, top, height: tall } = box ?? { left: innerWidth, top: innerHeight - 64, height: 64 };
    const below = top + tall + GAP;
    // Above, it leaves room for the pin.
    const above = top - height - 30;
    const y = below + height < innerHeight - 72 || above < 0 ? below : above;
    moveTo(this.#element, clamp(left, GAP, innerWidth - width - 20), clamp(y, GAP, innerHeight - height - 72));
  };

  #paintActions() {
    const { add, note } = this.#subject!;
    const { length } = this.#input.value.trim();
    const label = add ? 'Add note' : this.#editing ? 'Save' : 'Reply';
    repaint(this.#actions,
      length > MAX_COMMENT ? h('small', 'problem', `Too long by ${length - MAX_COMMENT} characters`)
        : add || this.#editing ? h('small', '', h('kbd', '', '↵'), ' to save') : statusChip(note.status),
      (add || this.#editing) && button('plain', 'cancel', () => this.close(true), 'Cancel'),
      set(button('primary', 'submit', () => this.#submit(), label), { disabled: !length || length > MAX_COMMENT }));
    this.place();
  }

  #keepDraft() {
    if (!this.#editing) this.#drafts.set(this.#draftKey, this.#input.value);
  }

  #edit() {
    this.#editing = true;
    this.#input.value = this.#subject!.note.evidence.comment;
    this.paint();
    this.#input.focus({ preventScroll: true });
  }

  #submit() {
    const notebook = this.#notebook;
    const editing = this.#editing;
    const { add, note } = this.#subject!;
    const text = this.#input.value.trim();
    if (!text || text.length > MAX_COMMENT) return;
    [this.#input.value, this.#editing] = ['', false];
    if (add) {
      this.close();
      return add(text);
    }
    if (editing) notebook.edit(note, ({ evidence }) => (evidence.comment = text));
    else notebook.reply(note.id, text);
    // More words about a closed note mean that it is not done.
    if (!isOpen(note)) notebook.setStatus(note.id, 'pending');
    this.#input.focus({ preventScroll: true });
  }
}
