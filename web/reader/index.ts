// Captures the rendered page for reading. It only records: what counts as an article or a table is decided in Go.
import { blockOf } from './blocks';
import { linkedData, metaTags, microdata } from './metadata';
import { MAX_DEPTH, MAX_ELEMENTS, Renderer } from './rendered';
import type { CapturedDocument } from './types';

/** Returns a state.Document as JSON text, which crosses the protocol faster than an object and at any depth. */
export function capture(root: Element = document.body ?? document.documentElement): string {
  const renderer = new Renderer();
  const rendered = renderer.render(root);
  const captured: CapturedDocument = {
    url: location.href,
    title: document.title,
    language: document.documentElement.lang,
    canonical: document.querySelector<HTMLLinkElement>('link[rel~="canonical" i][href]')?.href,
    meta: metaTags(),
    linkedData: linkedData(),
    microdata: microdata(),
    body: (rendered && blockOf(rendered)) ?? { tag: 'body' },
    gaps: renderer.truncated ? [`the page has more than ${MAX_ELEMENTS} elements or ${MAX_DEPTH} levels, and the rest was not read`] : [],
  };
  return JSON.stringify(captured);
}
