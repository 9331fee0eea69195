// Text as a person reads it, with each sentence whole whatever markup it runs through.
import { firstChildOf, nextAfter, tidy } from './dom';
import { legible, lookOf, styleOf, UNSHOWN } from './visibility';

/** A line for each block under an element, from its first `limit` text nodes. */
export function sentencesOf(root: Element, limit: number): string[] {
  let text = '';
  let left = limit;
  const visit = (el: Element): void => {
    for (let child = firstChildOf(el); child && left > 0; child = nextAfter(child, el)) {
      if (child instanceof Text && legible(el)) {
        text += child.data.replace(/\s+/g, ' ');
        if (/\S/.test(child.data)) left--;
      } else if (child instanceof Element && !UNSHOWN.has(child.localName) && !child.matches('textarea,select') && !lookOf(child).erased) {
        const gap = child.localName !== 'br' && /^(inline|contents)$/.test(styleOf(child).display) ? '' : '\n';
        text += gap;
        visit(child);
        text += gap;
      }
    }
  };
  visit(root);
  return text.split('\n').map(tidy).filter(Boolean);
}
