// Text as a person reads it, with each sentence whole whatever markup it runs through.
import { firstChildOf, nextAfter, tidy } from './dom';
import { legible, lookOf, UNSHOWN } from './visibility';

/** A line for each block under an element, from its first `limit` text nodes and at most about `blocks` blocks. */
export function sentencesOf(root: Element, limit: number, blocks = Infinity): string[] {
  let text = '';
  let [left, filled] = [limit, false];
  const visit = (el: Element): void => {
    for (let child = firstChildOf(el); child && left > 0 && blocks > 0; child = nextAfter(child, el)) {
      if (child instanceof Text && legible(el)) {
        text += child.data.replace(/\s+/g, ' ');
        if (/\S/.test(child.data)) [left, filled] = [left - 1, true];
      } else if (child instanceof Element && !UNSHOWN.has(child.localName) && child.localName !== 'textarea' && child.localName !== 'select' && !lookOf(child).erased) {
        const gap = child.localName !== 'br' && /^(inline|contents)$/.test(lookOf(child).display) ? '' : '\n';
        text += gap;
        visit(child);
        text += gap;
        if (gap && filled) [blocks, filled] = [blocks - 1, false];
      }
    }
  };
  visit(root);
  return text.split('\n').map(tidy).filter(Boolean);
}
