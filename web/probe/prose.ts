// The tokens of a text node, and of a picture's description.
import { firstWhere } from './beyond';
import { type Box, copied, EVERYWHERE, overlaps } from './box';
import { tidy } from './dom';
import { memo } from './memo';
import { BREAK, SPACE, type Token } from './tokens';
import { boxOf, legible, styleOf } from './visibility';

const LONG_TEXT = 2000;
const MAX_PICTURE_CHARS = 120;
const range = new Range();

const keepsBreaks = memo((el: Element) => styleOf(el).getPropertyValue('white-space-collapse').startsWith('preserve'));

/** Of a long listing, only the lines in the clip. */
function linesWithin(node: Text, lines: string[], clip: Box): string[] {
  let offset = 0;
  const starts = lines.map(line => (offset += line.length + 1) - line.length - 1);
  const firstBelow = (y: number): number =>
    firstWhere(lines.length, i => {
      range.setStart(node, starts[i] ?? 0);
      range.setEnd(node, Math.min((starts[i] ?? 0) + 1, node.length));
      return range.getBoundingClientRect().top >= y;
    });
  return lines.slice(Math.max(firstBelow(clip.top) - 1, 0), firstBelow(clip.bottom));
}

export function addText(tokens: Token[], node: Text, parent: Element, clip: Box): void {
  const { data } = node;
  if (!/\S/.test(data)) return void tokens.push(data.includes('\n') && keepsBreaks(parent) ? BREAK : SPACE);
  if (!legible(parent)) return;
  range.selectNodeContents(node);
  const box = copied(range.getBoundingClientRect());
  if (!overlaps(box, clip)) return;
  if (!/\s\s|[^\S ]/.test(data)) return void tokens.push({ type: 'text', text: data, box });
  if (!keepsBreaks(parent)) return void tokens.push({ type: 'text', text: data.replace(/\s+/g, ' '), box });
  const lines = data.split('\n');
  for (const [i, text] of (data.length > LONG_TEXT && lines.length > 1 ? linesWithin(node, lines, clip) : lines).entries()) {
    if (i) tokens.push(BREAK);
    tokens.push({ type: 'text', text, box: lines.length > 1 ? EVERYWHERE : box });
  }
}

/** A picture counts where its description is short, as that of a tick or a status is. */
export function addPicture(tokens: Token[], el: Element): void {
  const text = tidy(el.getAttribute('alt') ?? el.getAttribute('aria-label'));
  if (text && text.length <= MAX_PICTURE_CHARS) tokens.push(SPACE, { type: 'text', text: `(picture: ${text})`, box: boxOf(el) }, SPACE);
}
