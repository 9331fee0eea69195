// What a page declares about itself, as it wrote it.
import type { CapturedDocument } from './types';

const MAX_VALUE = 1000;

export function metaTags(): CapturedDocument['meta'] {
  return Array.from(document.querySelectorAll<HTMLMetaElement>('meta[content]')).flatMap(meta =>
    ['property', 'name', 'itemprop']
      .flatMap(attribute => meta.getAttribute(attribute)?.toLowerCase().split(/\s+/) ?? [])
      .map(name => ({ name, content: meta.content })),
  );
}

export function linkedData(): string[] {
  return Array.from(document.querySelectorAll('script[type^="application/ld+json" i]'), script => script.textContent);
}

export function microdata(): string[] {
  return Array.from(document.querySelectorAll('[itemscope]:not([itemprop])'), scope => JSON.stringify(itemOf(scope)));
}

function itemOf(scope: Element): Record<string, unknown> {
  const properties = new Map<string, unknown[]>([['@type', [scope.getAttribute('itemtype') ?? '']]]);
  const visit = (parent: Element) => {
    for (const child of parent.children) {
      const names = child.getAttribute('itemprop')?.split(/\s+/) ?? [];
      const nested = child.hasAttribute('itemscope');
      const value = names.length > 0 && (nested ? itemOf(child) : propertyValue(child));
      for (const name of names) {
        if (!properties.has(name)) properties.set(name, []);
        properties.get(name)?.push(value);
      }
      if (!nested) visit(child);
    }
  };
  visit(scope);
  return Object.fromEntries(properties);
}

function propertyValue(element: Element): string {
  const text = element.getAttribute('content') ?? element.getAttribute('datetime') ?? (element as HTMLElement).innerText ?? '';
  return text.length > MAX_VALUE ? '' : text;
}
