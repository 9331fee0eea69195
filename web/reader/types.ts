// These mirror state/document.go, which documents each field.

export interface Markup {
  tag?: string;
  role?: string;
  names?: string;
  href?: string;
  value?: string;
}

export interface Span extends Markup {
  text?: string;
}

export interface Font {
  size: number;
  bold?: boolean;
  italic?: boolean;
}

export interface Cell {
  column?: number;
  columns?: number;
  rows?: number;
}

export interface CapturedNode extends Markup {
  box?: { x: number; y: number; w: number; h: number };
  pinned?: boolean;
  cell?: Cell;
  rowCount?: number;
  children?: CapturedNode[];
  text?: string;
  font?: Font;
  spans?: Span[];
}

export interface CapturedDocument {
  url: string;
  title: string;
  language: string;
  canonical?: string;
  meta: { name: string; content: string }[];
  linkedData: string[];
  microdata: string[];
  body: CapturedNode;
  gaps: string[];
}
