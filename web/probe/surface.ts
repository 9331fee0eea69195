// The part of the page that a person presses to work a control.
import { pictureOf } from './areas';
import { height, width } from './box';
import { parentOf } from './dom';
import { labelsOf } from './names';
import { isToggle } from './roles';
import { boxOf, shown, styleOf } from './visibility';

const MIN_PRESSABLE_PX = 6;

/** The picture of an image map's area, or the card that an empty link's `::after` is stretched over. */
function borrowedBy(el: Element): Element | undefined {
  const stretched = el instanceof HTMLAnchorElement && el.checkVisibility({ visibilityProperty: true }) && getComputedStyle(el, '::after').position === 'absolute';
  const lender = stretched ? el.offsetParent : el.localName === 'area' && pictureOf(el);
  return lender && shown(lender) ? lender : undefined;
}

/** The control itself or, for one that is styled away, what is drawn in its place. Undefined if nothing is. */
export function surfaceOf(el: Element): Element | undefined {
  const box = boxOf(el);
  const pressable = width(box) >= MIN_PRESSABLE_PX && height(box) >= MIN_PRESSABLE_PX && box.right + scrollX > 0;
  const styled = isToggle(el) || el.matches('[type=file],select');
  const parent = parentOf(el);
  // The search field of a dropdown shrinks to its text, or turns transparent, inside the box that a person presses.
  if (el.matches('input[role=combobox]') && !(pressable && shown(el))) return parent && el.checkVisibility({ visibilityProperty: true }) && shown(parent) ? parent : undefined;
  if (!styled) return shown(el) ? el : borrowedBy(el);
  if (pressable && shown(el)) return el;
  const label = el.localName === 'select' ? undefined : labelsOf(el).find(shown);
  if (label) return label;
  // A transparent input laid over its picture.
  const style = styleOf(el);
  const laidOver = pressable && style.visibility === 'visible' && style.pointerEvents !== 'none' && style.position === 'absolute';
  return laidOver && parent && shown(parent) ? el : undefined;
}
