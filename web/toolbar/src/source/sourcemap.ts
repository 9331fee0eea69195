// Reads one position from a source map. A library for this would be a fifth of the toolbar.

export interface SourceMap {
  sources?: string[];
  sourceRoot?: string;
  sourcesContent?: (string | null)[];
  mappings?: string;
  sections?: { offset: { line: number; column: number }; map: SourceMap }[];
}

export interface Original {
  source: string;
  line: number;
  column: number;
  content?: string | null;
}

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

function decode(segment: string): number[] {
  const values = [];
  let value = 0;
  let bits = 0;
  for (const character of segment) {
    const digit = DIGITS.indexOf(character);
    value |= (digit & 31) << bits;
    bits += 5;
    if (digit & 32) continue;
    values.push(value & 1 ? -(value >>> 1) : value >>> 1);
    value = bits = 0;
  }
  return values;
}

/** Lines and columns count from 0. */
export function originalPosition(map: SourceMap, line: number, column: number): Original | undefined {
  if (map.sections) {
    const section = map.sections.findLast(({ offset }) => offset.line < line || (offset.line === line && offset.column <= column));
    return section && originalPosition(section.map, line - section.offset.line, column - (section.offset.line === line ? section.offset.column : 0));
  }
  let [source, sourceLine, sourceColumn] = [0, 0, 0];
  let found: Original | undefined;
  for (const [index, segments] of (map.mappings ?? '').split(';', line + 1).entries()) {
    let at = 0;
    for (const segment of segments ? segments.split(',') : []) {
      const [step = 0, sourceStep, lineStep = 0, columnStep = 0] = decode(segment);
      at += step;
      source += sourceStep ?? 0;
      sourceLine += lineStep;
      sourceColumn += columnStep;
      if (index < line || sourceStep === undefined) continue;
      if (at > column && found) break;
      found = { source: (map.sourceRoot?.replace(/(?<=[^/])$/, '/') ?? '') + map.sources?.[source], line: sourceLine, column: sourceColumn, content: map.sourcesContent?.[source] };
    }
  }
  return found;
}
