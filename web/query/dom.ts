// Stand-ins for the DOM's reads.
import { define } from './language';
import { Parameters } from './url';

const quoted = (text: string): string => `"${String(text).replace(/["\\]/g, '\\$&').replace(/\n/g, '\\a ')}"`;
const camel = (name: string): string => name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());

function matches(el: Element, selector: string): boolean {
  // Asking through a child takes constant time; asking the parent searches all that it holds.
  if (el.firstElementChild) return !!el.querySelector(`:scope:is(${selector}) > *`);
  return [...(el.parentNode?.querySelectorAll(selector) ?? [])].includes(el);
}

function lineage(start: Node): Node[] {
  const nodes: Node[] = [];
  for (let node: Node | null = start; node; node = node.parentNode) nodes.push(node);
  return nodes;
}

const elementsFrom = (el: Element): Element[] => lineage(el).filter(node => node instanceof Element);
const drawn = (el: Element): boolean => el.isConnected && elementsFrom(el).every(each => getComputedStyle(each).display !== 'none');

function checkVisibility(this: Element, options: CheckVisibilityOptions = {}): boolean {
  if ((options.visibilityProperty || options.checkVisibilityCSS) && getComputedStyle(this).visibility !== 'visible') return false;
  if ((options.opacityProperty || options.checkOpacity) && elementsFrom(this).some(each => getComputedStyle(each).opacity === '0')) return false;
  return drawn(this) && getComputedStyle(this).display !== 'contents';
}

function compareDocumentPosition(this: Node, other: Node): number {
  if (this === other) return 0;
  if (this.contains(other)) return Node.DOCUMENT_POSITION_CONTAINED_BY | Node.DOCUMENT_POSITION_FOLLOWING;
  if (other.contains(this)) return Node.DOCUMENT_POSITION_CONTAINS | Node.DOCUMENT_POSITION_PRECEDING;
  const branch = lineage(this).find(node => node.parentNode?.contains(other));
  for (let node = branch?.nextSibling; node; node = node.nextSibling) if (node.contains(other)) return Node.DOCUMENT_POSITION_FOLLOWING;
  return branch ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_DISCONNECTED;
}

function createTreeWalker(root: Node, show = NodeFilter.SHOW_ALL, filter?: NodeFilter | null): Pick<TreeWalker, 'root' | 'currentNode' | 'nextNode'> {
  const nodes: Node[] = [];
  const visit = (parent: Node): void => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      const wanted = !!(show & (1 << (node.nodeType - 1)));
      const verdict = !wanted ? NodeFilter.FILTER_SKIP : !filter ? NodeFilter.FILTER_ACCEPT : Number(typeof filter === 'function' ? filter(node) : filter.acceptNode(node));
      if (verdict === NodeFilter.FILTER_ACCEPT) nodes.push(node);
      if (verdict !== NodeFilter.FILTER_REJECT) visit(node);
    }
  };
  visit(root);
  let next = 0;
  return {
    root,
    currentNode: root,
    nextNode() {
      const node = nodes[next++] ?? null;
      if (node) this.currentNode = node;
      return node;
    },
  };
}

function getPropertyValue(this: CSSStyleDeclaration, name: string): string {
  if (name.startsWith('--')) throw new RangeError('a query cannot read a custom property');
  return (this as unknown as Record<string, string | undefined>)[camel(name)] ?? '';
}

/** The engine refuses a call to `super`, so this is a function that `new` can be used on. */
function formFields(form?: HTMLFormElement): Parameters {
  const fields = [...(form?.elements ?? [])].filter(field => field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement);
  const unsent = (input: HTMLInputElement): boolean => /^(submit|button|reset|image|file)$/.test(input.type) || (/^(checkbox|radio)$/.test(input.type) && !input.checked);
  const sent = fields.filter(field => field.getAttribute('name') && !field.hasAttribute('disabled') && !(field instanceof HTMLInputElement && unsent(field)));
  return new Parameters(sent.flatMap(field => (field instanceof HTMLSelectElement ? [...field.selectedOptions] : [field]).map(({ value }) => [field.getAttribute('name') ?? '', value] as const)));
}

export function standInForDOM(): void {
  for (const root of [Document, DocumentFragment]) {
    define(root.prototype, { getElementById(this: ParentNode, id: string) { return this.querySelector(`[id=${quoted(id)}]`); } });
  }
  define(Document.prototype, { createTreeWalker });
  define(Node.prototype, {
    compareDocumentPosition,
    getRootNode(this: Node) { return lineage(this).at(-1); },
    isSameNode(this: Node, other: Node | null) { return this === other; },
  });
  define(Element.prototype, {
    checkVisibility,
    matches(this: Element, selector: string) { return matches(this, selector); },
    closest(this: Element, selector: string) { return elementsFrom(this).find(el => matches(el, selector)) ?? null; },
    // One box for the whole element: enough to tell whether it is drawn, which is what it is asked for.
    getClientRects(this: Element) { return drawn(this) ? [this.getBoundingClientRect()] : []; },
  });
  define(DOMRectReadOnly.prototype, {
    toJSON(this: DOMRectReadOnly) {
      const { x, y, width, height, top, right, bottom, left } = this;
      return { x, y, width, height, top, right, bottom, left };
    },
  });
  define(CSSStyleDeclaration.prototype, { getPropertyValue });
  define(CSS, { escape: (name: string) => String(name).replace(/^\d|[^\w\u0080-\uffff-]/g, char => `\\${char.charCodeAt(0).toString(16)} `) });
  for (const list of [HTMLCollection, HTMLFormControlsCollection]) {
    define(list.prototype, { namedItem(this: Record<string, unknown>, name: string) { return this[name] ?? null; } });
  }
  define(Storage.prototype, {
    getItem(this: Record<string, string>, key: string) { return Object.keys(this).includes(String(key)) ? this[key] : null; },
    key(this: Storage, index: number) { return Object.keys(this)[index] ?? null; },
  });
  const valid = (field: Element): boolean => !(field as HTMLInputElement).willValidate || (field as HTMLInputElement).validity.valid;
  define(HTMLFormElement.prototype, { checkValidity(this: HTMLFormElement) { return [...this.elements].every(valid); } });
  for (const field of [HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) define(field.prototype, { checkValidity(this: Element) { return valid(this); } });
  define(globalThis, { FormData: formFields });
}
