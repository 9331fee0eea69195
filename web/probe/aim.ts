// Finds a point at which a press really reaches a control.
import { boxOfArea } from './areas';
import { type Box, height, intersect, overlaps, type Point, viewport, width } from './box';
import { DIALOGS } from './context';
import { isDisabled } from './control';
import { classesOf, closest, elementAt, elementsIn, lineage, within } from './dom';
import { forget } from './memo';
import { messageAround } from './messages';
import { ariaLabel, labelsOf } from './names';
import { nextFrame, sleep } from './pause';
import { Refusal } from './refusal';
import { CONTROLS, holdsValue, isToggle, roleOf } from './roles';
import { matters } from './settle';
import { surfaceOf } from './surface';
import { boxOf, styleOf, visibleText } from './visibility';

const MAX_MOTION_MS = 3000;
const SPOTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.06, 0.5], [0.94, 0.5], [0.06, 0.1], [0.94, 0.9]] as const;
// For a ring, a curve or a polygon, which fills little of its box.
const GRID = Array.from({ length: 400 }, (_, i) => [((i % 20) + 0.5) / 20, (Math.floor(i / 20) + 0.5) / 20] as const);
const MAX_TICK_PX = 48;
// Where in the viewport to put a control that bars fixed to the edges may cover.
const HEIGHTS = [0.85, 0.15, 0.68, 0.32, 0.97];

/** A tick or a dot that is drawn over its input, and passes the press on. */
const isPictureOf = (hit: Element, toggle: Element): boolean =>
  hit.parentElement === toggle.parentElement && Math.max(boxOf(hit).width, boxOf(hit).height) <= MAX_TICK_PX && !hit.matches(CONTROLS) && !hit.textContent?.trim();

/** A press on `hit` works the control, and no other control inside it. */
export function reaches(hit: Element | null, control: Element): boolean {
  if (hit === control) return true;
  if (hit && isToggle(control) && isPictureOf(hit, control)) return true;
  // The picture or card that a link borrows holds other things too.
  const surfaces = control.matches('a,area') ? [control] : [control, surfaceOf(control), ...labelsOf(control)];
  const widget = holdsValue(roleOf(control) ?? '');
  for (const el of lineage(hit)) {
    if (surfaces.includes(el)) return true;
    if (el.matches(CONTROLS) && !(widget && within(el, control) && el.matches('input,textarea,[contenteditable],[role=textbox]'))) {
      // A wrapper that holds nothing but one control is worked through it.
      if (!within(el, control) || visibleText(el) !== visibleText(control) || control.querySelectorAll(CONTROLS).length > 1) return false;
    }
  }
  return false;
}

/** Names what lies over a control: the dialog or bar that the hit belongs to. */
export function nameCover(hit: Element | null): string {
  if (!hit) return 'the edge of the window';
  const layer = document.querySelector(':modal') ?? closest(hit, DIALOGS) ?? messageAround(hit) ?? lineage(hit).find(el => /fixed|sticky/.test(styleOf(el).position)) ?? hit;
  const words = ariaLabel(layer) || (layer === document.body || layer === document.documentElement ? '' : visibleText(layer));
  const mark = layer.hasAttribute('id') ? ` id=${layer.getAttribute('id')}` : classesOf(layer) && ` class=${layer.classList[0]}`;
  return `<${layer.matches(DIALOGS) ? 'dialog' : layer.localName}${mark}>${words && ` "${words}"`}`;
}

function boxesOf(el: Element): Box[] {
  const boxes = [...el.getClientRects()].filter(box => width(box) > 1 && height(box) > 1);
  return boxes.length ? boxes.slice(0, 4) : elementsIn(el).slice(0, 4).flatMap(boxesOf);
}

type Accepts = (hit: Element | null) => boolean;

function search(el: Element, surface: Element, accepts: Accepts): { point?: Point; cover?: Element | null } {
  let cover: Element | null | undefined;
  const isArea = el instanceof HTMLAreaElement;
  const spots = isArea || el instanceof SVGGeometryElement ? [...SPOTS, ...GRID] : SPOTS;
  for (const whole of isArea ? [boxOfArea(el, surface.getBoundingClientRect())] : [surface, ...labelsOf(el)].flatMap(boxesOf)) {
    if (!overlaps(whole, viewport())) continue;
    const box = intersect(whole, viewport());
    for (const [across, down] of spots) {
      const point = { x: Math.round(box.left + width(box) * across), y: Math.round(box.top + height(box) * down) };
      const hit = elementAt(point.x, point.y);
      if (accepts(hit)) return { point };
      cover ??= hit;
    }
  }
  return { cover };
}

async function untilStill(el: Element, byScript: boolean): Promise<void> {
  const deadline = performance.now() + MAX_MOTION_MS;
  const carries = (animation: Animation): boolean => matters(animation, MAX_MOTION_MS) && within(el, (animation.effect as KeyframeEffect).target as Element);
  while (performance.now() < deadline && document.getAnimations().some(carries) && (await sleep(8), true));
  for (let still = 0, last = ''; byScript && still < 3 && performance.now() < deadline; await nextFrame()) {
    const place = JSON.stringify(el.getBoundingClientRect());
    [still, last] = [place === last ? still + 1 : 0, place];
  }
}

/** Scrolls until `attempt` finds a point: to the middle first, then clear of bars at the edges. */
export function scrollUntil<Found extends { point?: Point }>(el: Element, attempt: () => Found, offset = (): number => height(el.getBoundingClientRect()) / 2): Found & { scrolled: boolean } {
  let found = attempt();
  if (found.point) return { ...found, scrolled: false };
  const moved = lineage(el).map(each => [each, each.scrollLeft, each.scrollTop] as const);
  el.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const pane = moved.map(([each]) => each).slice(1).find(each => /auto|scroll/.test(styleOf(each).overflowY) && each.scrollHeight > each.clientHeight && each !== document.documentElement);
  for (const share of [0.5, ...HEIGHTS]) {
    forget();
    if ((found = attempt()).point) return { ...found, scrolled: true };
    const frame = pane ? intersect(pane.getBoundingClientRect(), viewport()) : viewport();
    (pane ?? window).scrollBy({ top: el.getBoundingClientRect().top + offset() - frame.top - height(frame) * share, behavior: 'instant' });
  }
  // Sideways, a column may be stuck to an edge, and a carousel snaps back from the nearest place.
  for (const inline of [undefined, 'center', 'end', 'start'] as const) {
    if (inline) el.scrollIntoView({ block: 'center', inline, behavior: 'instant' });
    forget();
    if ((found = attempt()).point) return { ...found, scrolled: true };
  }
  for (const [each, left, top] of moved) each.scrollTo({ left, top, behavior: 'instant' });
  return { ...found, scrolled: false };
}

export interface Aim extends Point {
  scrolled: boolean;
}

/** `patient` also waits out motion by script, which costs a few frames. */
export async function aimAt(el: Element, patient: boolean, accepts: Accepts = hit => reaches(hit, el)): Promise<Aim> {
  await untilStill(el, patient);
  forget();
  const surface = surfaceOf(el);
  if (!surface) throw new Refusal('not visible', 'is hidden now');
  if (isDisabled(el) && !closest(el, '[inert]')) throw new Refusal('disabled', 'is disabled');
  const areaOffset = el instanceof HTMLAreaElement ? (): number => boxOfArea(el, viewport()).top : undefined;
  const { point, cover, scrolled } = scrollUntil(surface, () => search(el, surface, accepts), areaOffset);
  if (point) return { ...point, scrolled };
  if (!cover) throw new Refusal('not visible', 'is outside the part of the page that can be scrolled to');
  if (within(el, cover) && closest(el, '[inert]')) throw new Refusal('disabled', 'is in a part of the page that is switched off');
  if (within(el, cover) && !document.querySelector(':modal')) throw new Refusal('not visible', 'takes no pointer: it is clipped, or lets presses through');
  throw new Refusal('obscured', `is covered by ${nameCover(cover)}`);
}

/** Carries a point from a frame's viewport into this one, and checks that nothing lies over it there. */
export function aimThrough(owner: Element, inner: Point): Aim {
  const place = (): Point => {
    const box = owner.getBoundingClientRect();
    const style = getComputedStyle(owner);
    const scale = width(box) / ((owner as HTMLElement).offsetWidth || 1);
    return {
      x: box.left + (owner.clientLeft + parseFloat(style.paddingLeft) + inner.x) * scale,
      y: box.top + (owner.clientTop + parseFloat(style.paddingTop) + inner.y) * scale,
    };
  };
  if (!surfaceOf(owner)) throw new Refusal('not visible', 'is in a frame that is hidden now');
  const attempt = (): { point?: Point; cover: Element | null } => {
    const point = place();
    const cover = elementAt(point.x, point.y);
    return { point: cover === owner ? point : undefined, cover };
  };
  const { point, cover, scrolled } = scrollUntil(owner, attempt, () => place().y - owner.getBoundingClientRect().top);
  if (!point) throw new Refusal('obscured', `is in a frame covered by ${nameCover(cover)}`);
  return { ...point, scrolled };
}
