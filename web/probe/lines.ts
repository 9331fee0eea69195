// Turns tokens into lines, in the shape of Go's state.Line.
import { type Box, height } from './box';
import type { Control } from './control';
import { hasWords } from './dom';
import type { ControlToken, FrameToken, LineKind, OpenToken, Token } from './tokens';

const MAX_JOINED_PX = 64;

export interface Part {
  text?: string;
  control?: Control;
  cell?: boolean;
}

export interface Line {
  kind?: LineKind;
  level?: number;
  note?: string;
  depth?: number;
  parts: Part[];
}

/** Blocks that a person reads as one line: the second stands to the right of the first. */
function sideBySide(a: Box, b: Box): boolean {
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return b.left >= a.right - 2 && Math.max(height(a), height(b)) <= MAX_JOINED_PX && shared > Math.min(height(a), height(b)) * 0.6;
}

export class Lines {
  readonly lines: Line[] = [];
  /** Each frame with the index of the line that opens it. */
  readonly frames: [FrameToken, number][] = [];
  private readonly open: OpenToken[] = [];
  /** For each open token, the one that shapes the lines inside it: a row, or else the innermost in its region. */
  private readonly blocks: (OpenToken | undefined)[] = [];
  private line: Line | undefined;
  private last: Box | undefined;
  private broken = false;
  private itemStarts = false;
  /** Kept beside the text, since reading the end of a growing string copies it. */
  private afterSpace = false;

  constructor(tokens: Token[], describe: (token: ControlToken) => Control) {
    for (const token of tokens) {
      if (token.type === 'text') this.text(token.text, token.box);
      else if (token.type === 'control') this.control(describe(token), token.box);
      else if (token.type === 'frame') this.frames.push([token, this.region('frame')]);
      else if (token.type === 'open') this.enter(token);
      else if (token.type === 'close') this.leave();
      else if (token.type === 'cell') this.cell();
      else if (token.type === 'break' && !this.inOneLine()) this.broken = true;
      else this.space();
    }
    for (const line of this.lines) {
      for (const part of line.parts) part.text &&= part.text.trim();
      line.parts = line.parts.filter(part => part.text || part.control || (part.cell && line.kind === 'row'));
    }
  }

  private block(): OpenToken | undefined {
    return this.blocks.at(-1);
  }

  private inOneLine(): boolean {
    return this.block()?.kind === 'row' || this.block()?.kind === 'heading';
  }

  private enter(token: OpenToken): void {
    if (token.kind === 'region') this.region(token.note ?? '');
    else if (this.block()?.kind === 'row') this.space();
    else if (token.kind === 'item') this.itemStarts = this.broken = true;
    else this.line = undefined;
    const outer = this.block();
    this.blocks.push(token.kind === 'region' ? undefined : outer?.kind === 'row' || token.kind === 'item' ? outer : token);
    this.open.push(token);
  }

  private leave(): void {
    const token = this.open.pop();
    this.blocks.pop();
    if (token?.kind === 'item') this.itemStarts = false;
    else if (token?.kind === 'region' || this.block()?.kind !== 'row') this.line = undefined;
  }

  private start(line: Omit<Line, 'parts'>): Line {
    const depth = this.open.filter(token => token.kind === 'region').length;
    this.line = { ...line, depth: depth || undefined, parts: [] };
    this.lines.push(this.line);
    return this.line;
  }

  private region(note: string): number {
    this.start({ kind: 'region', note });
    this.line = undefined;
    return this.lines.length - 1;
  }

  /** The line that content at this place belongs to. */
  private lineFor(box?: Box): Line {
    const joins = this.broken && box && this.last && sideBySide(this.last, box);
    let { line } = this;
    if (!line || (this.broken && !joins)) {
      const block = this.block();
      line = this.start({ kind: block?.kind ?? (this.itemStarts ? 'item' : undefined), level: block?.level });
    } else if (joins) {
      line.parts.push({ text: '', cell: true });
    }
    this.broken = this.itemStarts = false;
    this.last = box;
    return line;
  }

  private cell(): void {
    if (this.block()?.kind === 'row') this.lineFor().parts.push({ text: '', cell: true });
    else this.broken = true;
  }

  private space(): void {
    const part = this.line?.parts.at(-1);
    if (part?.text && !this.afterSpace) part.text += ' ';
    this.afterSpace = true;
  }

  private text(text: string, box: Box): void {
    if (!text.trim()) return this.space();
    const { parts } = this.lineFor(box);
    const part = parts.at(-1);
    if (part?.text === undefined) parts.push({ text });
    else part.text += this.afterSpace ? text.replace(/^ /, '') : text;
    this.afterSpace = text.endsWith(' ');
  }

  private control(control: Control, box: Box): void {
    const before = this.lines.at(-1);
    const label = before?.parts.findLast(part => part.text !== '');
    // The words that name a field from beside it would otherwise appear twice.
    if (label?.text && before?.kind !== 'heading' && before?.kind !== 'row' && hasWords(control.name) && label.text.replace(/\s*:?\s*$/, '').trim() === control.name) {
      label.text = '';
    }
    const { parts } = this.lineFor(box);
    const part = parts.at(-1);
    if (part?.text === '' && part.cell) parts[parts.length - 1] = { control, cell: true };
    else parts.push({ control });
  }
}
