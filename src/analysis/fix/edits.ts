import type { RunOptions } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import type { Edit } from './fix.ts';

/** Where each line starts. As in the lexer, a line ends in LF, CRLF or CR. */
export function lineStarts(text: string): number[] {
  return [0, ...[...text.matchAll(/\r\n?|\n/g)].map((found) => found.index + found[0].length)];
}

export function offsetsOf(starts: readonly number[], span: Span): readonly [from: number, to: number] {
  return [starts[span.line - 1] + span.column - 1, starts[span.endLine - 1] + span.endColumn - 1];
}

export function insertBefore(span: Span, text: string): Edit {
  return { span: { ...spanOf(span), endLine: span.line, endColumn: span.column }, text };
}

export function insertAfter(span: Span, text: string): Edit {
  return { span: { ...spanOf(span), line: span.endLine, column: span.endColumn }, text };
}

export function replace(span: Span, text: string): Edit {
  return { span: spanOf(span), text };
}

/** The span alone, of a token or anything else that has more fields. */
export function spanOf({ file, line, column, endLine, endColumn }: Span): Span {
  return { file, line, column, endLine, endColumn };
}

/** The options for the edited text: an entry such as `gemm:327` follows its line. */
function optionsAfter(options: RunOptions, edits: readonly Edit[]): RunOptions {
  const [, name, line] = /^(.*):(\d+)$/.exec(options.entry ?? '') ?? [];
  if (line === undefined) return options;
  const added = edits
    .filter(({ span }) => span.endLine < Number(line) || (span.endLine === Number(line) && span.endColumn === 1))
    .reduce((sum, { span, text }) => sum + lineStarts(text).length - 1 - (span.endLine - span.line), 0);
  return { ...options, entry: `${name}:${Number(line) + added}` };
}

/** All spans refer to `text` as given. Insertions at one place keep their order, and the rest stays as typed. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const starts = lineStarts(text);
  const placed = edits
    .map((edit) => ({ edit, range: offsetsOf(starts, edit.span) }))
    .sort(({ range: a }, { range: b }) => a[0] - b[0] || a[1] - b[1]);
  let result = '';
  let done = 0;
  for (const { edit, range } of placed) {
    const [from, to] = range;
    const place = `line ${edit.span.line}, column ${edit.span.column}`;
    if (!(from >= 0 && from <= to && to <= text.length))
      throw new RangeError(`the edit at ${place} is outside the text`);
    if (from < done) throw new RangeError(`two edits overlap at ${place}`);
    result += text.slice(done, from) + edit.text;
    done = to;
  }
  return result + text.slice(done);
}

/** The edits by the file that they are in. */
export function byFile(edits: readonly Edit[]): Map<string, Edit[]> {
  const files = new Map<string, Edit[]>();
  for (const edit of edits) {
    const own = files.get(edit.span.file);
    if (own) own.push(edit);
    else files.set(edit.span.file, [edit]);
  }
  return files;
}

/** The program after edits of its main text, and of any of `options.files`. */
export function afterEdits<Options extends RunOptions>(
  text: string,
  given: Options,
  edits: readonly Edit[],
): { readonly text: string; readonly options: Options } {
  const isOther = (file: string): boolean => Object.hasOwn(given.files ?? {}, file);
  const own = edits.filter(({ span }) => !isOther(span.file));
  const others = [...byFile(edits)].filter(([file]) => isOther(file));
  const edited = Object.fromEntries(others.map(([file, its]) => [file, applyEdits(given.files?.[file] ?? '', its)]));
  const files = others.length > 0 ? { files: { ...given.files, ...edited } } : {};
  return { text: applyEdits(text, own), options: { ...given, ...optionsAfter(given, own), ...files } };
}
