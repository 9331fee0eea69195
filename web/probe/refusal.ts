export type Reason = 'stale' | 'obscured' | 'not visible' | 'disabled' | 'read-only' | 'wrong kind' | 'no such option' | 'no focus';

/** Nothing was done. The detail continues a sentence that starts with the control's ref. */
export class Refusal extends Error {
  constructor(readonly reason: Reason, readonly detail: string) {
    super(detail);
  }
}
