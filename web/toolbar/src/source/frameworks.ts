// Reads what frameworks leave on elements in development. Hints are checked against the files later.
import { excerpt } from '../page/redact';
import { lineage } from '../page/tree';
import type { Hint } from '../types';
import { isLibrary, parseStack, traceFrame } from './stack';

interface Named {
  displayName?: string;
  name?: string;
  render?: Named;
  type?: Named;
}

/** A fiber, or the record that stands for a server component. */
interface ReactNode extends Named {
  return?: ReactNode;
  owner?: ReactNode;
  _debugOwner?: ReactNode;
  _debugSource?: { fileName: string; lineNumber: number; columnNumber?: number };
  _debugStack?: Error;
  debugStack?: Error;
}

interface VueInstance {
  type: { __file?: string; __name?: string; name?: string };
  parent?: VueInstance;
}

interface SvelteMeta {
  loc?: { file: string; line: number; column: number; char?: number };
  parent?: { type: string; file: string; parent?: SvelteMeta['parent'] };
}

interface Marked extends Element {
  __vnode?: { ctx?: VueInstance };
  __vueParentComponent?: VueInstance;
  __svelte_meta?: SvelteMeta;
  'data-insp-path'?: string;
}

interface Origin {
  /** Nearest first. */
  components: string[];
  hints(): (Hint | undefined)[] | Promise<(Hint | undefined)[]>;
}

function chain<T>(first: T | undefined, next: (link: T) => T | undefined): T[] {
  const links = [];
  for (let link = first; link && links.length < 12; link = next(link)) links.push(link);
  return links;
}

const reactName = (type?: Named): string | undefined => type && (type.displayName || type.name || reactName(type.render ?? type.type));
const fileStem = (file = '') => /([^/\\]+)\.\w+$/.exec(file)?.[1];

async function reactSite(node: ReactNode): Promise<Hint | undefined> {
  const source = node._debugSource;
  if (source) return { via: 'react', file: source.fileName, line: source.lineNumber, column: source.columnNumber };
  // React 19 makes an error where the JSX stands: its first frame is the factory, and its second is the place.
  // Past a budget it hands out a shared stand-in, whose frames lie in React and so are not traced.
  const frames = parseStack((node._debugStack ?? node.debugStack)?.stack ?? '');
  const frame = /^(?:rsc|about):/.test(frames[0]?.url ?? '') ? frames[0] : frames[1];
  return frame && traceFrame(frame, 'react');
}

function react(element: Element): Origin | undefined {
  const key = Object.keys(element).find(name => name.startsWith('__reactFiber$'));
  if (!key) return;
  const owners = chain((element as unknown as Record<string, ReactNode>)[key], node => node._debugOwner ?? node.owner);
  return {
    components: owners.slice(1).flatMap(owner => reactName(owner) ?? []),
    hints: () => Promise.all(owners.slice(0, 5).map(async (owner, depth) => {
      const site = await reactSite(owner);
      return site && { ...site, caller: depth > 0 };
    })),
  };
}

function vue(element: Marked): Origin | undefined {
  // The vnode's context is the component whose template holds the tag, which for slot content is not the parent.
  const instances = chain(element.__vnode?.ctx ?? element.__vueParentComponent, instance => instance.parent);
  if (!instances.length) return;
  const files = instances.flatMap(({ type }) => type.__file ?? []);
  return {
    components: instances.flatMap(({ type }) => type.name ?? type.__name ?? fileStem(type.__file) ?? []),
    hints: () => files.slice(0, 2).map((file, depth) => ({ via: 'vue', file, caller: depth > 0 || !instances[0]!.type.__file })),
  };
}

function svelte({ __svelte_meta: meta }: Marked): Origin | undefined {
  if (!meta?.loc) return;
  const { file, line, column, char } = meta.loc;
  const callers = chain(meta.parent, caller => caller.parent).filter(caller => caller.type === 'component');
  return {
    components: [file, ...callers.map(caller => caller.file)].flatMap(path => fileStem(path) ?? []),
    // Svelte 4, which alone sets char, counts lines from 0.
    hints: () => [{ via: 'svelte', file, line: char === undefined ? line : line + 1, column: column + 1 }],
  };
}

/** Attributes that build plug-ins stamp on elements: code-inspector's and Astro's. */
function stamped(element: Marked): Origin | undefined {
  const astro = element.getAttribute('data-astro-source-file');
  const stamp = element.getAttribute('data-insp-path') ?? element['data-insp-path'] ??
    (astro && `${astro}:${element.getAttribute('data-astro-source-loc')}`);
  const [, file, line, column] = /^(.+?):(\d+):(\d+)(?::[^:]*)?$/.exec(stamp ?? '') ?? [];
  return file ? { components: [fileStem(file)!], hints: () => [{ via: 'attribute', file, line: +line!, column: +column! }] } : undefined;
}

/** The origin of the element itself or, failing that, of the nearest element around it that has one. */
function originOf(element: Element): [Origin | undefined, own: boolean] {
  for (const node of lineage(element).slice(0, 12)) {
    const origin = stamped(node) ?? react(node) ?? svelte(node) ?? vue(node);
    if (origin) return [origin, node === element];
  }
  return [undefined, false];
}

export const componentsOf = (element: Element): string[] =>
  [...new Set(originOf(element)[0]?.components)].slice(0, 4).map(name => excerpt(String(name), 60));

export async function hintsOf(element: Element): Promise<Hint[]> {
  const [origin, own] = originOf(element);
  const hints = (await origin?.hints()) ?? [];
  return hints.flatMap(hint => (hint && !isLibrary(hint.file) ? { ...hint, caller: hint.caller || !own || undefined } : [])).slice(0, 3);
}

export const placeOf = ({ file, line, column }: Hint): string => [file, line, column].filter(Boolean).join(':');
