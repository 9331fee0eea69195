// Turns the frames of a stack, which point into generated code, into places in the app's own source.
import { ownFetch } from '../page/faults';
import { excerpt } from '../page/redact';
import type { Hint } from '../types';
import { originalPosition, type SourceMap } from './sourcemap';

export interface Frame {
  name: string;
  url: string;
  line: number;
  column: number;
}

export function parseStack(stack: string): Frame[] {
  return stack.split('\n').flatMap(text => {
    const match = /^\s*at (?:(.*?) \()?(.+?):(\d+):(\d+)\)?$/.exec(text) ?? /^(.*?)@(.+?):(\d+):(\d+)$/.exec(text);
    return match ? { name: match[1] ?? '', url: match[2]!, line: +match[3]!, column: +match[4]! } : [];
  });
}

export const isLibrary = (file: string): boolean => /node_modules|\/\.vite\/|\/@vite\/|\/@react-refresh|\[turbopack\]|^<anonymous>|^node:/.test(file);

async function get(url: string, init?: RequestInit): Promise<Response> {
  const response = await ownFetch(url, { ...init, signal: AbortSignal.timeout(8000) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

function hint(via: string, file: string, line: number, column: number, content?: string | null): Hint {
  return { via, file, line, column, code: excerpt(content?.split('\n', line)[line - 1], 200) || undefined };
}

/** A path as a workspace might have it: bundlers put schemes and prefixes of their own before it. */
function pathOf(source: string, base: string): string {
  const bundled = /^(?:webpack|turbopack)[\w-]*:\/\/[^/]*\/(?:\[project\]\/|\(.*?\)\/)?(.*)/.exec(source)?.[1];
  return (bundled ?? decodeURIComponent(new URL(source, base).pathname)).replace(/^\/@fs|^\.\/|\?.*/g, '');
}

async function fromSourceMap({ url, line, column }: Frame, via: string): Promise<Hint | undefined> {
  // The browser's cache holds the code that is running, even when the file has been edited since.
  const script = await (await get(url, { cache: 'force-cache' })).text();
  const link = [...script.matchAll(/\/\/[#@] sourceMappingURL=(\S+)\s*$/gm)].pop()?.[1];
  if (!link) return hint(via, pathOf(url, url), line, column, script);
  const inline = /^data:.*?base64,(.*)/.exec(link)?.[1];
  const mapUrl = inline ? url : new URL(link, url).href;
  const map: SourceMap = inline
    ? JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(inline), character => character.charCodeAt(0))))
    : await (await get(mapUrl)).json();
  const original = originalPosition(map, line - 1, column - 1);
  return original && hint(via, pathOf(original.source, mapUrl), original.line + 1, original.column + 1, original.content);
}

/** Next.js keeps the maps of server components, and of all code under webpack, in its dev server. */
async function fromNext({ name, url, line, column }: Frame, via: string): Promise<Hint | undefined> {
  const file = url.replace(/^(?:rsc|about):\/\/React\/[^/]+\/(.*?)(?:\?\d+)?$/, (_, inner: string) => decodeURI(inner));
  const basePath = /^(.*?)\/_next\//.exec(document.querySelector('script[src*="/_next/"]')?.getAttribute('src') ?? '')?.[1];
  if (basePath === undefined) return;
  const response = await get(`${basePath}/__nextjs_original-stack-frames`, {
    method: 'POST',
    body: JSON.stringify({
      frames: [{ file, methodName: name, line1: line, column1: column, arguments: [] }],
      isServer: file !== url,
      isEdgeServer: false,
      isAppDirectory: true,
    }),
  });
  const original = (await response.json())[0]?.value?.originalStackFrame;
  return original?.line1 && !original.ignored && original.file !== file ? hint(via, original.file, original.line1, original.column1) : undefined;
}

/** Gives nothing for a frame in a library, or one that cannot be traced. */
export async function traceFrame(frame: Frame, via: string): Promise<Hint | undefined> {
  // A frame in an inline script names the page itself, and asking for that again could repeat what it did.
  if (isLibrary(frame.url) || frame.url === location.href.split('#')[0]) return;
  const found = await (/^https?:/.test(frame.url) ? fromSourceMap : fromNext)(frame, via).catch(() => undefined);
  return found && !isLibrary(found.file) ? found : undefined;
}

/** The first places of a stack that lie in the app's own code. */
export async function traceStack(stack: string): Promise<Hint[]> {
  const frames = parseStack(stack).filter(frame => !isLibrary(frame.url)).slice(0, 3);
  return (await Promise.all(frames.map(frame => traceFrame(frame, 'stack')))).filter(found => !!found);
}
