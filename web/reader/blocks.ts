// Turns the rendered tree into blocks and whole runs of text.
import { cellOf, markupOf } from './markup';
import type { Rendered } from './rendered';
import type { CapturedNode, Font, Markup, Span } from './types';

const TELLING_TAGS = new Set(['img', 'time', 'button', 'label', 'sup', 'cite', 'input', 'select', 'textarea', 'video', 'iframe']);
const KEPT_WHEN_EMPTY = new Set(['td', 'th', 'tr', 'hr', 'video', 'iframe', 'input', 'select', 'textarea']);

export function blockOf(rendered: Rendered): CapturedNode | undefined {
  const { element, style } = rendered;
  const lines = new Lines(element.localName === 'pre');
  lines.addContent(rendered);
  lines.endRun();
  const markup = markupOf(element);
  if (!lines.nodes.length && !markup.role && !markup.href && !KEPT_WHEN_EMPTY.has(element.localName)) return undefined;
  const { left, top, width, height } = element.getBoundingClientRect();
  return {
    ...markup,
    box: { x: Math.round(left + scrollX), y: Math.round(top + scrollY), w: Math.round(width), h: Math.round(height) },
    pinned: style.position === 'fixed' || undefined,
    cell: cellOf(element),
    rowCount: parseInt(element.ariaRowCount ?? '', 10) | 0 || undefined,
    children: lines.nodes,
  };
}

/** Collects the children of one block. */
class Lines {
  readonly nodes: CapturedNode[] = [];
  private text = '';
  private spans: Span[] = [];
  /** The inline elements that are open, with their text in the run. */
  private open: { markup: Markup; text: string }[] = [];
  private lettersByStyle = new Map<CSSStyleDeclaration, number>();
  /** Kept beside the text, since reading the end of a growing string copies it. */
  private afterSpace = true;

  /** In a <pre>, line breaks stay in the run and only an empty line ends it. */
  constructor(private readonly keepsBreaks: boolean) {}

  addContent({ content, style }: Rendered): void {
    for (const item of content) {
      if (typeof item === 'string') this.addText(item, style);
      else if (item.element.localName === 'br') this.endRun();
      else if (item.block) this.addBlock(item);
      else this.addInline(item);
    }
  }

  endRun(): void {
    for (const span of this.open) {
      this.addSpan(span.markup, span.text.trim());
      span.text = '';
    }
    const text = this.text.trimEnd();
    if (text || this.spans.length) this.nodes.push({ text, font: this.mainFont(), spans: this.spans.length ? this.spans : undefined });
    this.text = '';
    this.spans = [];
    this.afterSpace = true;
    this.lettersByStyle.clear();
  }

  private addBlock(rendered: Rendered): void {
    this.endRun();
    const block = blockOf(rendered);
    if (block) this.nodes.push(block);
  }

  private addInline(rendered: Rendered): void {
    const markup = markupOf(rendered.element);
    if (!markup.names && !markup.href && !markup.value && !TELLING_TAGS.has(rendered.element.localName)) return this.addContent(rendered);
    const span = { markup, text: '' };
    this.open.push(span);
    this.addContent(rendered);
    this.open.pop();
    this.addSpan(markup, span.text.trim());
  }

  private addSpan(markup: Markup, text: string): void {
    if (text || markup.href || TELLING_TAGS.has(markup.tag ?? '')) this.spans.push({ ...markup, text });
  }

  private addText(data: string, style: CSSStyleDeclaration): void {
    const collapse = data.includes('\n') || data.includes('  ') ? style.getPropertyValue('white-space-collapse') : 'collapse';
    if (collapse === 'collapse') return this.append(this.collapsed(data), style);
    if (this.keepsBreaks) return this.addVerbatim(data, style);
    data.split('\n').forEach((line, i) => {
      if (i > 0) this.endRun();
      this.append(collapse === 'preserve-breaks' ? this.collapsed(line) : line, style);
    });
  }

  private addVerbatim(data: string, style: CSSStyleDeclaration): void {
    data.split(/\n(?:[ \t]*\n)+/).forEach((part, i) => {
      if (i > 0) this.endRun();
      this.append(part, style);
    });
  }

  private collapsed(data: string): string {
    const text = data.replace(/[ \t\n\r\f]+/g, ' ');
    return this.afterSpace && text.startsWith(' ') ? text.slice(1) : text;
  }

  private append(text: string, style: CSSStyleDeclaration): void {
    if (!text) return;
    this.text += text;
    for (const span of this.open) span.text += text;
    this.afterSpace = text.endsWith(' ');
    this.lettersByStyle.set(style, (this.lettersByStyle.get(style) ?? 0) + text.length);
  }

  private mainFont(): Font | undefined {
    let main: CSSStyleDeclaration | undefined;
    let most = 0;
    for (const [style, letters] of this.lettersByStyle) if (letters > most) [main, most] = [style, letters];
    return main && { size: parseFloat(main.fontSize), bold: Number(main.fontWeight) >= 600 || undefined, italic: main.fontStyle !== 'normal' || undefined };
  }
}
