/** What web/probe/main.ts offers to the bundles that share its world. */
interface Probe {
  extend(methods: Record<string, (args: never) => unknown>): void;
  shadowOf(element: Element): ShadowRoot | undefined;
  isPassword(element: Element): boolean;
  isConcealed(element: Element): boolean;
}

export const probe = (globalThis as unknown as { pilothouse: Probe }).pilothouse;
