import { h } from './dom';

/** Reports whether the text really reached the clipboard. Plain HTTP has no navigator.clipboard. */
export async function copyText(text: string, inside: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = (inside.getRootNode() as ShadowRoot).activeElement ?? document.activeElement;
    const field = inside.appendChild(h('textarea', '', text));
    field.focus({ preventScroll: true });
    field.select();
    const copied = document.execCommand('copy');
    (focused as HTMLElement | null)?.focus({ preventScroll: true });
    field.remove();
    return copied;
  }
}
