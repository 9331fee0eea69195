// The floating bar, with its open panel and its messages.
import { isOpen } from '../notebook';
import { button, clamp, h, icon, iconButton, on, repaint, set, type Child } from './dom';
import type { Host } from './host';
import { panel, type Controls, type PanelName } from './panels';

const EDGE = 16;

export class Bar {
  readonly #host: Host;
  readonly #controls: Controls;
  readonly #pick: (on: boolean) => void;
  readonly #sheet = h('section', { class: 'panel surface', role: 'dialog', tabindex: '-1', hidden: true });
  readonly #toast = h('div', { class: 'toast', role: 'status' });
  readonly #logo = iconButton('helm', 'Pilothouse', () => this.#fold());
  readonly #annotate: HTMLElement;
  readonly #tabs = {
    Notes: iconButton('notes', 'Notes', () => this.toggle('Notes')),
    Issues: iconButton('pulse', 'Issues', () => this.toggle('Issues')),
    Settings: iconButton('settings', 'Settings', () => this.toggle('Settings')),
  };
  readonly #bar: HTMLElement;
  readonly #dock: HTMLElement;
  #open?: PanelName;
  #picking = false;
  #message?: Child[];
  #timer?: number;

  constructor(host: Host, controls: Controls, pick: (on: boolean) => void, signal: AbortSignal) {
    this.#host = host;
    this.#controls = controls;
    this.#pick = pick;
    const { Notes, Issues, Settings } = this.#tabs;
    this.#annotate = set(button('tool', 'annotate', () => pick(!this.#picking), icon('pick'), h('span', '', 'Annotate')), { 'data-tip': 'Alt+A', 'aria-label': 'Annotate' });
    const copy = set(button('tool', 'copy', () => controls.copy(), icon('copy'), h('span', '', 'Copy to AI')), { 'aria-label': 'Copy to AI' });
    this.#bar = h('div', { class: 'bar surface', role: 'group', 'aria-label': 'Pilothouse feedback' }, this.#annotate, Notes, Issues, h('hr', ''), copy, h('hr', ''), Settings, this.#logo);
    this.#dock = host.layer.appendChild(h('div', 'dock', this.#sheet, this.#bar, this.#toast));
    this.#logo.classList.add('logo');
    on(this.#bar, { pointerdown: event => this.#drag(event) });
    addEventListener('resize', () => this.#position(), { signal });
  }

  /** Opens a panel, or closes it when it is open or none is named. Reports whether one was open. */
  toggle(name?: PanelName): boolean {
    const was = this.#open;
    const byKeyboard = this.#dock.contains(this.#host.root.activeElement);
    this.#open = name === was ? undefined : name;
    if (byKeyboard && was && !this.#open) this.#tabs[was].focus();
    this.paint();
    if (byKeyboard && this.#open) this.#sheet.focus();
    return !!was;
  }

  /** Opens the list of notes and moves the focus into it. */
  focusNotes(): void {
    this.#controls.notebook.configure({ collapsed: false });
    this.#tabs.Notes.focus();
    this.toggle('Notes');
  }

  say(...message: Child[]): void {
    clearTimeout(this.#timer);
    this.#message = message.length ? message : undefined;
    if (this.#message) this.#timer = setTimeout(() => this.say(), message.length > 1 ? 8000 : 3500);
    this.#paintToast();
  }

  paint(picking = this.#picking): void {
    this.#picking = picking;
    const { notebook, sync, capturing } = this.#controls;
    const collapsed = !!notebook.settings.collapsed && !picking;
    const notes = notebook.notes.filter(isOpen).length;
    const issues = notebook.incidents.filter(isOpen).length;
    const lost = !!sync?.problem;
    this.#bar.classList.toggle('collapsed', collapsed);
    set(this.#annotate, { 'aria-pressed': picking });
    set(this.#logo, { 'aria-expanded': !collapsed, 'data-tip': collapsed ? 'Pilothouse' : 'Minimise', 'data-count': collapsed && notes + issues ? `${notes + issues}` : undefined, 'data-lost': collapsed && lost });
    set(this.#tabs.Notes, { 'data-count': notes ? `${notes}` : undefined });
    set(this.#tabs.Issues, { 'data-count': issues ? `${issues}` : undefined, hidden: !capturing() && !notebook.incidents.length });
    set(this.#tabs.Settings, { 'data-lost': lost, 'aria-description': lost ? 'Connection lost' : undefined });
    for (const [name, tab] of Object.entries(this.#tabs)) set(tab, { 'aria-expanded': name === this.#open });
    set(this.#sheet, { hidden: !this.#open, 'aria-label': this.#open });
    repaint(this.#sheet, ...(this.#open ? panel(this.#open, this.#controls) : []));
    this.#paintToast();
    this.#position();
  }

  #paintToast() {
    const hint = this.#picking && !this.#open ? ['Click an element, select text or ', h('kbd', '', 'Shift'), ' drag an area'] : [];
    repaint(this.#toast, ...(this.#message ?? hint));
  }

  #fold() {
    const collapsed = !this.#bar.classList.contains('collapsed');
    this.#open = undefined;
    this.#pick(false);
    this.#controls.notebook.configure({ collapsed });
  }

  #position(right = this.#controls.notebook.settings.right ?? EDGE): number {
    // Measuring would lay the app's page out, which the usual corner does not need.
    if (right !== EDGE) right = clamp(right, EDGE, innerWidth - this.#bar.offsetWidth - EDGE);
    this.#dock.style.right = `${right}px`;
    return right;
  }

  /** Slides the bar along the bottom of the window. */
  #drag(start: PointerEvent) {
    const from = this.#position();
    const done = new AbortController();
    let right: number | undefined;
    addEventListener('pointermove', ({ clientX, buttons, pointerId }) => {
      if (!buttons) return done.abort();
      if (!right && Math.abs(clientX - start.clientX) < 6) return;
      // With the pointer captured, the release clicks no button.
      this.#bar.setPointerCapture(pointerId);
      right = this.#position(from + start.clientX - clientX);
    }, { capture: true, signal: done.signal });
    on(this.#bar, { pointerup: () => right && this.#controls.notebook.configure({ right }) });
  }
}
