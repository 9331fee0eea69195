// Fields that a secret was typed into. The masker knows a secret whole, but not what edits or a length limit leave of it.

interface Typed {
  text: string;
  secret: boolean;
}

const typed = new WeakMap<Element, Typed>();

/** A field stays watched after other text has replaced the secret, since an undo brings that back. */
export function noteTyping(fields: Element[], text: string, secret: boolean): void {
  for (const field of fields) if (secret || typed.has(field)) typed.set(field, { text, secret });
}

/** The field may hold a part of a secret. */
export function isConcealed(field: Element): boolean {
  const { value } = field as HTMLInputElement;
  return typed.has(field) && !!value && value !== typed.get(field)?.text;
}

export const holdsSecret = (field: HTMLInputElement): boolean => isConcealed(field) || (!!field.value && !!typed.get(field)?.secret);
