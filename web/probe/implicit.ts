// Controls that do not declare themselves: elements with only a listener, a cursor or a menu to hover.
import { height, width } from './box';
import { elementsIn, parentOf } from './dom';
import { marked } from './hook';
import { memo } from './memo';
import { invites, isCanvas, listensForDrop, listensForHover, listensForPress } from './roles';
import { BREAK, type ControlToken, textOf, type Token } from './tokens';
import { boxOf } from './visibility';

const MAX_NAME_CHARS = 240;
const MIN_DROP_PX = 24;
const MAX_CARD_PX = 240;
const MAX_HOVER_PX = 120;

const DELEGATED = '[jsaction],[data-action],[data-toggle],[data-bs-toggle],[phx-click],[role=gridcell][tabindex],.btn,[tabindex="0"]:not(pre,code,table,section,[role])';

// A form listens in order to check its fields.
const listens = memo((el: Element) => listensForPress(el) && el.localName !== 'form' && !marked(el, 'everything'));

/** It is marked for a listener somewhere above it to act on. */
const hinted = (el: Element): boolean => el.hasAttributes() && boxOf(el).height <= MAX_HOVER_PX && el.matches(DELEGATED);

/** A list or grid that takes the presses of its items. */
const delegates = memo((el: Element): boolean => {
  const first = el.firstElementChild;
  if (!first || !(listens(el) || (el.localName === 'tbody' && el.parentElement && listens(el.parentElement)))) return false;
  if (el === document.body || first.localName !== first.nextElementSibling?.localName || first.matches('td,th,script')) return false;
  const alike = (child: Element): boolean => child.localName === first.localName && child.classList[0] === first.classList[0];
  return first.matches('li,tr') || (el.childElementCount > 2 && !invites(el) && elementsIn(el).every(alike));
});

function fillsScreen(el: Element): boolean {
  const box = boxOf(el);
  return el === document.body || el === document.documentElement || (width(box) > innerWidth * 0.9 && height(box) > innerHeight * 0.8);
}

/** Makes the first words of the tokens a control's name. */
function lead(tokens: Token[], control: ControlToken): Token[] {
  const first = tokens.findIndex(token => token.type === 'text');
  const token = tokens[first];
  return token?.type === 'text' ? tokens.with(first, { ...control, content: token.text.trim(), box: token.box }) : [control, ...tokens];
}

/**
 * Given the tokens of an element's content, returns them with the element as a control, or undefined if it is
 * none. `hidesControls` says that it holds controls which a style sheet keeps out of sight.
 */
export function asImplicitControl(el: Element, inner: () => Token[], hidesControls: boolean): Token[] | undefined {
  const parent = parentOf(el);
  const invited = invites(el);
  const direct = (invited || listens(el)) && !delegates(el);
  const pressed = direct || (!!parent && delegates(parent)) || hinted(el);
  const box = boxOf(el);
  const hovered = !pressed && height(box) <= MAX_HOVER_PX && (hidesControls || listensForHover(el));
  const dropped = !pressed && height(box) > MIN_DROP_PX && listensForDrop(el);
  const drawing = el.localName === 'canvas' || (pressed && el.localName === 'svg');
  if (!drawing && (!(pressed || hovered || dropped) || fillsScreen(el) || marked(el, 'everything'))) return undefined;

  const tokens = inner();
  const control: ControlToken = { type: 'control', el, content: '', box, hover: hovered };
  if (isCanvas(el)) return el instanceof SVGElement && !drawing ? undefined : [control, BREAK, ...tokens];
  const text = textOf(tokens);
  const row = el.matches('tr,li,[role=row]');
  if (tokens.some(token => token.type === 'control' || token.type === 'frame')) {
    const card = dropped || (direct && (invited || row || height(box) <= MAX_CARD_PX || el.matches('[draggable=true]'))) || (hovered && hidesControls && row);
    return card && text ? lead(tokens, control) : undefined;
  }
  if (!text && hovered && !el.matches('img,svg,i,span')) return undefined;
  const structured = tokens.some(token => token.type === 'cell') || text.length > MAX_NAME_CHARS;
  if (structured) return invited || row || dropped ? lead(tokens, control) : undefined;
  return [{ ...control, content: text }];
}
