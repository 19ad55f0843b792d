import { type Position, Range } from 'vscode-languageserver';
import type { Span } from '../machine/span.ts';
import type { Cursor } from '../service/choice.ts';
import type { Finding } from '../service/findings.ts';

// The engine counts lines and UTF-16 units from 1, and the protocol the same from 0. In both a line ends in LF, CRLF or CR.

export const linesIn = (text: string): string[] => text.split(/\r\n?|\n/);

export function rangeOf({ line, column, endLine, endColumn }: Span): Range {
  return Range.create(line - 1, column - 1, endLine - 1, endColumn - 1);
}

/** A place with no extent stands for the rest of its line. */
export function visibleRange(
  place: Pick<Finding, 'line' | 'column' | 'endLine' | 'endColumn'>,
  lines: readonly string[],
): Range {
  const line = Math.min(Math.max(place.line, 1), lines.length);
  const text = lines[line - 1];
  const { column = 1, endLine = line, endColumn = column } = place;
  if (endLine > line || endColumn > column) return rangeOf({ file: '', line, column, endLine, endColumn });
  const start = column > 1 && column <= text.length ? column - 1 : text.length - text.trimStart().length;
  return Range.create(line - 1, start, line - 1, text.length);
}

/** With the range of its word, if it touches one. */
export function cursorAt({ line, character }: Position, lines: readonly string[]): Cursor & { readonly range?: Range } {
  const words = (lines.at(line) ?? '').matchAll(/[\p{L}\p{N}_]+/gu);
  const found = [...words].find(({ index, 0: word }) => index <= character && character <= index + word.length);
  const range = found && Range.create(line, found.index, line, found.index + found[0].length);
  return { line: line + 1, column: character + 1, word: found?.[0], range };
}

/** The lines of `before` that an edit has touched, and how far it has moved those below. Undefined for equal texts. */
export function editedLines(before: string, after: string): { first: number; last: number; shift: number } | undefined {
  if (before === after) return undefined;
  const [old, now] = [linesIn(before), linesIn(after)];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return { first: head + 1, last: old.length - tail, shift: now.length - old.length };
}
