// What feedback_verify adds to the browser's probe, to look at a note's element again.
import { locate } from '../page/anchor';
import { lookOf } from '../page/describe';
import { boxOf, rounded, textRuns } from '../page/tree';
import type { Anchor, Look } from '../types';

declare const pilothouse: { extend(methods: Record<string, (args: never) => unknown>): void };

/** Scrolls the element into view, and returns its box there. */
function frame(element: Element) {
  element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return rounded(boxOf(element));
}

pilothouse.extend({
  noteLook({ anchor }: { anchor: Anchor }) {
    const element = locate(anchor);
    return element?.checkVisibility({ visibilityProperty: true }) ? lookOf(element) : null;
  },

  /** With `as`, the element first gets its earlier text and styles back, for a picture of how it was. */
  noteFrame({ anchor, as }: { anchor: Anchor; as?: Look }) {
    const element = locate(anchor) as HTMLElement | undefined;
    if (!element) return null;
    if (as) {
      const now = lookOf(element);
      element.style.setProperty('transition', 'none', 'important');
      for (const [name, value] of Object.entries(as.style)) if (value !== now.style[name]) element.style.setProperty(name, value, 'important');
      if (as.text !== now.text && (!element.childElementCount || textRuns(element, 400).length === 1)) {
        const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT, node => (node.nodeValue!.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP));
        for (let text = as.text; texts.nextNode(); text = '') texts.currentNode.nodeValue = text;
      }
    }
    return frame(element);
  },
});
