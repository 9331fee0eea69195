// The tokens of a text node, and of a picture's description.
import { firstWhere } from './beyond';
import { type Box, copied, EVERYWHERE, overlaps } from './box';
import { tidy } from './dom';
import { memo } from './memo';
import { BREAK, SPACE, type Token } from './tokens';
import { boxOf, legible, styleOf } from './visibility';

const LONG_LISTING = 2000;
const LONG_PROSE = 10_000;
const MAX_PICTURE_CHARS = 120;
const range = new Range();

const keepsBreaks = memo((el: Element) => styleOf(el).getPropertyValue('white-space-collapse').startsWith('preserve'));

/** Of a long text, only the lines in the clip. A cut within a line is marked, so that the masker can tell. */
function partWithin(node: Text, clip: Box, listing: boolean): string {
  const { data } = node;
  const starts = Array.from(data.matchAll(/\S[^\n]{0,200}\S{0,100}/gu), piece => piece.index);
  const firstBelow = (y: number): number =>
    firstWhere(starts.length, i => {
      range.setStart(node, starts[i] ?? 0);
      range.setEnd(node, Math.min((starts[i] ?? 0) + 2, data.length));
      return range.getBoundingClientRect().top >= y;
    });
  const [from = 0, to = data.length] = [starts[firstBelow(clip.top) - 1], starts[firstBelow(clip.bottom)]];
  const mark = (at: number): string => (at === data.length || at <= (starts[0] ?? 0) || (listing && !data.slice(data.lastIndexOf('\n', at) + 1, at).trim()) ? '' : '…');
  return mark(from) + data.slice(from, to) + mark(to);
}

export function addText(tokens: Token[], node: Text, parent: Element, clip: Box): void {
  let { data } = node;
  if (!/\S/.test(data)) return void tokens.push(data.includes('\n') && keepsBreaks(parent) ? BREAK : SPACE);
  if (!legible(parent)) return;
  range.selectNodeContents(node);
  const box = copied(range.getBoundingClientRect());
  if (!overlaps(box, clip)) return;
  const long = data.length > LONG_LISTING && (data.length > LONG_PROSE || keepsBreaks(parent));
  if (long && (box.top < clip.top || box.bottom > clip.bottom)) data = partWithin(node, clip, keepsBreaks(parent));
  if (!/\s\s|[^\S ]/.test(data)) return void tokens.push({ type: 'text', text: data, box });
  if (!keepsBreaks(parent)) return void tokens.push({ type: 'text', text: data.replace(/\s+/g, ' '), box });
  const lines = data.split('\n');
  for (const [i, text] of lines.entries()) {
    if (i) tokens.push(BREAK);
    tokens.push({ type: 'text', text, box: lines.length > 1 ? EVERYWHERE : box });
  }
}

/** A picture counts where its description is short, as that of a tick or a status is. */
export function addPicture(tokens: Token[], el: Element): void {
  const text = tidy(el.getAttribute('alt') ?? el.getAttribute('aria-label'));
  if (text && text.length <= MAX_PICTURE_CHARS) tokens.push(SPACE, { type: 'text', text: `(picture: ${text})`, box: boxOf(el) }, SPACE);
}
