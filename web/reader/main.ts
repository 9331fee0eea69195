// Captures the rendered page for reading. It only records: what counts as an article or a table is decided in Go.
import { pageTitle } from '../probe/title';
import { blockOf } from './blocks';
import { linkedData, metaTags, microdata } from './metadata';
import { probe } from './probe';
import { MAX_DEPTH, MAX_ELEMENTS, Renderer } from './rendered';
import { allTables } from './tables';
import type { CapturedDocument, CapturedNode } from './types';

function capture(): CapturedDocument {
  const renderer = new Renderer();
  const rendered = renderer.render(document.body ?? document.documentElement);
  return {
    url: location.href,
    title: pageTitle(),
    language: document.documentElement.lang,
    canonical: document.querySelector<HTMLLinkElement>('link[rel~="canonical" i][href]')?.href,
    meta: metaTags(),
    linkedData: linkedData(),
    microdata: microdata(),
    body: (rendered && blockOf(rendered)) ?? { tag: 'body' },
    gaps: renderer.truncated ? [`the page has more than ${MAX_ELEMENTS} elements or ${MAX_DEPTH} levels, and the rest was not read`] : [],
  };
}

/** Returns, in base64, the PDF that a page has made in memory, or nothing when the tab shows something else. */
async function blobPDF(): Promise<string | undefined> {
  if (document.contentType !== 'application/pdf') return undefined;
  const blob = await (await fetch(location.href)).blob();
  const reader = new FileReader();
  await new Promise(done => {
    reader.onloadend = done;
    reader.readAsDataURL(blob);
  });
  return String(reader.result).split(',')[1];
}

function captureTable([index, count]: [number, number]): CapturedNode | undefined {
  const tables = allTables();
  const table = tables.length === count ? tables[index] : undefined;
  const rendered = table?.checkVisibility() && new Renderer().render(table);
  return rendered ? (blockOf(rendered) ?? { tag: 'table' }) : undefined;
}

probe.extend({ capture, captureTable, blobPDF });
