// Makes a note of what was picked.
import { newId } from './notebook';
import { anchorOf } from './page/anchor';
import { dataAttributesOf, lookOf, markupOf, readablePath, regionOf, shortSelector, styleSnapshot, titleOf } from './page/describe';
import { excerpt, pageAddress } from './page/redact';
import { areaOf, boxOf, HOST_TAG, insideOf, lineage, overlap, rounded, shift, textOf } from './page/tree';
import { componentsOf, placeOf } from './source/frameworks';
import type { Box, Hint, Note, Size, Trail } from './types';

/** What the person picked. For text and for an area, the element is the one around it. */
export interface Pick {
  element: Element;
  /** The text's or the area's box, in the viewport. */
  box?: Box;
  text?: string;
  members?: Element[];
  /** Where the pointer was, from the left of the viewport. */
  x?: number;
}

export const viewport = (): Size => ({ width: innerWidth, height: innerHeight });

export const fileHits = (hints: Hint[]): string[] => hints.map(hint => `file:${excerpt(placeOf(hint), 300)}`);

/** Picks the outermost elements that lie mostly inside a box. */
export function pickArea(box: Box): Pick {
  const members: Element[] = [];
  const visit = (parent: ParentNode) => {
    for (const child of parent.children) {
      if (child.localName === HOST_TAG) continue;
      const own = boxOf(child);
      const shared = areaOf(overlap(own, box));
      if (shared > 0 && shared >= areaOf(own) * 0.8) members.push(child);
      // A wrapper with no size of its own may still hold positioned children.
      else if (shared > 0 || !areaOf(own)) visit(insideOf(child) ?? child);
    }
  };
  visit(document.body);
  const lines = members.slice(0, 200).map(lineage);
  const centre = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  const element = lines[0]?.find(node => lines.every(line => line.includes(node))) ?? (centre?.localName === HOST_TAG ? null : centre) ?? document.body;
  return { element, box, members };
}

export function noteOf({ element, box, text, members, x }: Pick, index: number, trail: Trail): Note {
  const own = boxOf(element);
  const rect = rounded(box ?? own);
  const pageY = Math.round(rect.top + scrollY);
  const anchor = anchorOf(element);
  const look = lookOf(element);
  const components = componentsOf(element);
  const url = pageAddress();
  const now = Date.now();
  return {
    id: newId('note'), type: 'annotation', status: 'pending', statusAt: now, createdAt: now, updatedAt: now, replies: [],
    evidence: {
      index,
      kind: members ? 'area' : text ? 'text' : 'element',
      comment: '',
      url,
      elementName: members ? `Area with ${members.length} element${members.length === 1 ? '' : 's'}` : titleOf(element),
      elementPath: readablePath(element),
      region: regionOf(element, pageY),
      depth: lineage(element).length - 1,
      selectedText: text && excerpt(text, 500),
      nearbyText: anchor.around || textOf(element.parentElement ?? element) || undefined,
      relatedElements: members?.slice(0, 12).map(titleOf),
      matchCount: members?.length,
      pageX: Math.round(rect.left + scrollX),
      pageY,
      rect,
      context: {
        cssClasses: anchor.classes.map(name => excerpt(name)),
        selectorCandidates: [...new Set([...anchor.unique, shortSelector(element)])],
        nearbyElements: [element.previousElementSibling, element.nextElementSibling]
          .flatMap(sibling => (sibling && !sibling.matches(`script,style,${HOST_TAG}`) ? titleOf(sibling) : [])),
        componentHints: components,
        sourceHints: [],
        computedStyleSnapshot: styleSnapshot(look),
        dataAttributes: dataAttributesOf(element),
      },
      sourceHits: components.map(name => `component:${name}`),
    },
    trace: {
      url, viewport: viewport(), dark: matchMedia('(prefers-color-scheme: dark)').matches, trail, hints: [], components, anchor, markup: markupOf(element), look,
      scrollbar: innerWidth - document.documentElement.clientWidth,
      // On a wide element, a pin in the corner would seem to mean something else.
      pinAt: x && own.width > 240 ? (x - own.left) / own.width : 1,
      area: box && rounded(shift(box, -own.left, -own.top)),
    },
  };
}

export function addHints({ trace, evidence }: Note, hints: Hint[]): void {
  trace.hints = hints;
  evidence.sourceHits.unshift(...fileHits(hints));
  evidence.context.sourceHints = hints.map(hint => excerpt(placeOf(hint), 300));
}
