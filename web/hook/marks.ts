// Marks the elements that listen, and the hosts of closed shadow roots. An isolated world can see neither.
import { Mark } from './protocol';
import { followPicture } from './requests';
import { apply, type Callable, listen, wrap } from './wrap';

const MARKS = new Map<unknown, string>([
  ...['click', 'dblclick', 'contextmenu', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'].map(type => [type, Mark.press] as const),
  ['drop', Mark.drop],
  // Only the root of a framework that listens for all events in one place asks for this one.
  ['animationiteration', Mark.everything],
  ...['mouseenter', 'mouseover', 'pointerenter'].map(type => [type, Mark.hover] as const),
  ...['keydown', 'keypress', 'keyup', 'beforeinput'].map(type => [type, Mark.keys] as const),
]);
const { preventDefault } = Event.prototype;
const { includes } = Array.prototype;
const confirm = (event: Event): void => apply(preventDefault, event, []);

export const facts = { marks: [] as string[], awaitsLoad: false, observes: false, checking: false };

function mark(target: EventTarget, name: string): void {
  listen(target, name, confirm);
  if (!apply(includes, facts.marks, [name])) facts.marks[facts.marks.length] = name;
}

function note(target: EventTarget, type: unknown): void {
  const name = MARKS.get(type);
  if (name) mark(target, name);
  else if (type === 'load' && target === window) facts.awaitsLoad = true;
  else if (type === 'load' && target instanceof HTMLImageElement) followPicture(target);
}

function watchHandler(owner: object, type: string): void {
  const property = Object.getOwnPropertyDescriptor(owner, `on${type}`);
  if (!property?.set) return;
  property.set = new Proxy(property.set as Callable, {
    apply(native, self: EventTarget, args: unknown[]) {
      apply(native, self, args);
      if (args[0]) note(self, type);
    },
  });
  Object.defineProperty(owner, `on${type}`, property);
}

export function markElements(): void {
  wrap<EventTarget | undefined>(EventTarget.prototype, 'addEventListener', (native, self, args) => {
    apply(native, self, args);
    note(self ?? window, args[0]);
  });
  for (const [type, name] of MARKS) {
    const owners = name === Mark.keys ? [Document.prototype, window] : [SVGElement.prototype];
    for (const owner of [HTMLElement.prototype, ...owners]) watchHandler(owner, type as string);
  }
  watchHandler(window, 'load');
  watchHandler(HTMLElement.prototype, 'load');

  for (const owner of [HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
    wrap(owner.prototype, 'checkValidity', (native, self, args) => {
      facts.checking = true;
      try {
        return apply(native, self, args);
      } finally {
        facts.checking = false;
      }
    });
  }

  wrap<Element>(Element.prototype, 'attachShadow', (native, self, args) => {
    const root = apply(native, self, args) as ShadowRoot;
    if (root.mode === 'closed') mark(self, Mark.closedRoot);
    return root;
  });
}
