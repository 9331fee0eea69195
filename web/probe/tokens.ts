// The page as a flat run of tokens in reading order, between the walk and the lines made from it.
import type { Box } from './box';

export type LineKind = 'heading' | 'row' | 'item' | 'alert' | 'region';

export interface TextToken {
  type: 'text';
  text: string;
  box: Box;
}

export interface ControlToken {
  type: 'control';
  el: Element;
  /** The text that a person sees inside it. */
  content: string;
  box: Box;
  /** It is listed only because pointing at it may bring something up. */
  hover?: boolean;
}

export interface OpenToken {
  type: 'open';
  kind: LineKind;
  level?: number;
  note?: string;
}

export interface FrameToken {
  type: 'frame';
  el: Element;
  /** The part of the frame that is in scope, in the frame's own pixels. */
  top: number;
  bottom: number;
}

export type Token = TextToken | ControlToken | OpenToken | FrameToken | { type: 'close' | 'break' | 'cell' | 'space' };

export const [BREAK, CELL, CLOSE, SPACE]: [Token, Token, Token, Token] = [{ type: 'break' }, { type: 'cell' }, { type: 'close' }, { type: 'space' }];

export function textOf(tokens: Token[]): string {
  return tokens.map(token => (token.type === 'text' ? token.text : ' ')).join('').replace(/\s+/g, ' ').trim();
}
