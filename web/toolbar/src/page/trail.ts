// Remembers the steps taken since the page loaded. They stay in memory until a note or an incident needs them.
import type { Step, Trail } from '../types';
import { rowOf } from './anchor';
import { attributesOf, nameOf } from './describe';
import { excerpt, isSecretField, pageAddress, redact, rememberSecret } from './redact';
import { CONTROLS, isEditable, lineage, sourceOf, styleOf, textRuns } from './tree';

const MAX_STEPS = 50;

function controlOf(element: Element): Step['control'] {
  const role = (element as HTMLElement).isContentEditable ? 'editor' : (element.getAttribute('role') ?? element.localName);
  const row = rowOf(element);
  const runs = (of?: Element | null) => (of ? textRuns(of, 300).slice(0, 12).map(run => excerpt(run, 80)) : []);
  // What a row shares with its neighbours, such as a status, does not say which row it is.
  const shared = [row?.previousElementSibling, row?.nextElementSibling].flatMap(runs);
  return {
    role,
    name: role === 'editor' ? excerpt(element.getAttribute('aria-label')) : nameOf(element),
    traits: { row: runs(row).filter(run => !shared.includes(run)), attributes: attributesOf(element) },
  };
}

/** The control that a click was meant for. A click on plain text is no step. */
function clicked(element: Element): Element | undefined {
  const line = lineage(element);
  const control = line.find(node => node.matches(`${CONTROLS},label`));
  // The browser repeats a click on a label on its field.
  if (control) return (control as HTMLLabelElement).control || (isEditable(control) && control.localName === 'select') ? undefined : control;
  const pointing = line.filter(node => styleOf(node).cursor === 'pointer').pop();
  return pointing ?? line.find(node => (node as HTMLElement).onclick && node.parentElement !== document.body && node !== document.body) ?? element;
}

export class TrailRecorder {
  #url = pageAddress();
  #steps: Step[] = [];
  #partial = false;
  #last?: { element: Element; step: Step; at: number };

  constructor(signal: AbortSignal) {
    const on = <K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K], element: Element) => void) =>
      addEventListener(type, event => {
        const element = sourceOf(event);
        if (element) listener(event, element);
      }, { capture: true, passive: true, signal });

    on('click', (event, element) => this.#click(event, element));
    on('input', (_, element) => this.#input(element));
    on('keydown', ({ key, isComposing }, element) => {
      const submits = key === 'Enter' && element.localName === 'input' && isEditable(element);
      if (!isComposing && (submits || key === 'Escape')) this.#add(element, { action: 'press', key });
    });
    // The browser's own Back button is no step that can be replayed.
    addEventListener('popstate', () => {
      if (performance.now() - (this.#last?.at ?? -Infinity) > 1000) this.#restart(this.#steps.length, true);
    }, { signal });
  }

  /** The steps so far. A sign-in cannot be replayed, so they start on the page that followed it. */
  trail(): Trail {
    const withheld = this.#steps.findLast(step => step.withheld);
    if (withheld && withheld.url !== pageAddress()) {
      const next = this.#steps.findIndex((step, i) => i > this.#steps.indexOf(withheld) && step.url !== withheld.url);
      this.#restart(next < 0 ? this.#steps.length : next, false);
    }
    return { url: this.#url, steps: structuredClone(this.#steps), partial: this.#partial, idle: Math.round(performance.now() - (this.#last?.at ?? 0)) };
  }

  #restart(from: number, partial: boolean) {
    this.#steps = this.#steps.slice(from);
    this.#url = this.#steps[0]?.url ?? pageAddress();
    this.#partial = partial;
  }

  #click(event: MouseEvent, element: Element) {
    const target = clicked(element);
    const last = this.#last;
    // Enter in a field clicks the form's button, and scripts click too: a replay brings those about by itself.
    if (!target || !event.isTrusted || (!event.detail && last?.step.key === 'Enter' && last.element.matches(':focus'))) return;
    if (target === document.body || target === document.documentElement) return;
    this.#add(target, { action: 'click' });
  }

  #input(element: Element) {
    const field = element as HTMLInputElement;
    if (element.localName === 'select') {
      return this.#add(element, { action: 'select', values: [...(element as HTMLSelectElement).selectedOptions].map(option => excerpt(option.label)) });
    }
    if (!isEditable(element)) return;
    const secret = isSecretField(element);
    if (secret) rememberSecret(field);
    const text = field.value ?? field.innerText;
    const withheld = secret || field.type === 'file' || text.length > 2000 || redact(text) !== text;
    const last = this.#last;
    // Typing replaces the field's text, so it stands for the click into the field and for the keys before it.
    if (last?.element === element && last.step === this.#steps.at(-1) && last.step.action !== 'press') this.#steps.pop();
    this.#add(element, withheld ? { action: 'type', withheld } : { action: 'type', text }, last?.element === element ? last.step.control : undefined);
  }

  #add(element: Element, what: Omit<Step, 'url'>, control?: Step['control']) {
    const step = { ...what, url: pageAddress(), control: what.action === 'press' ? undefined : (control ?? controlOf(element)) };
    this.#last = { element, step, at: performance.now() };
    if (this.#steps.push(step) > MAX_STEPS) this.#restart(Math.max(1, this.#steps.findIndex(({ url }) => url !== this.#url)), true);
  }
}

export function describeTrail({ url, steps }: Trail): string {
  const words = steps.map(({ action, control, text, values, key, withheld }) => {
    const target = control && `${control.role} ${JSON.stringify(control.name)}`;
    if (action === 'type') return `Type ${withheld ? '(not recorded)' : JSON.stringify(excerpt(text, 60))} into ${target}`;
    if (action === 'select') return `Choose ${JSON.stringify(values!.join(', '))} in ${target}`;
    return action === 'press' ? `Press ${key}` : `Click ${target}`;
  });
  return [`Open ${url}`, ...words].map((step, i) => `${i + 1}. ${step}`).join('\n');
}
