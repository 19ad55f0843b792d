import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { insertAfter, insertBefore } from './edits.ts';
import type { Edit } from './fix.ts';
import type { Source } from './source.ts';
import { type Program, refuse, requireWritten } from './subject.ts';

/** Adds a statement after the one that holds the node, on a line of its own where that ends its line. */
export function statementAfter(source: Source, { span }: Node, text: string): Edit {
  const file = source.file(span.file);
  const { tokens } = file;
  let at = file.tokenAt({ ...span, line: span.endLine, column: span.endColumn - 1 });
  while (tokens[at].text !== ';' && tokens[at].kind !== 'end') at++;
  const [end, next] = [tokens[at], tokens[at + 1]];
  requireWritten(source, end, ';', 'the declaration');
  const rest = file.lineText(end.line).slice(end.column);
  if (!next.startsLine || next.kind === 'end' || /\/\*|\\\s*$/.test(rest)) return insertAfter(end, ` ${text}`);
  const indent = /^\s*/.exec(file.lineText(span.line))?.[0] ?? '';
  return insertBefore({ ...end, line: end.line + 1, column: 1 }, indent + text + file.newline);
}

/** Whether the line is neither blank nor part of a directive. */
function belongsToNext(lines: (line: number) => string, line: number): boolean {
  return /^\s*[^#\s]/.test(lines(line)) && !(line > 1 && /\\\s*$/.test(lines(line - 1)));
}

/**
 * Adds a definition above the first of the nodes, with its comments and attributes, but below any directive. If that is
 * a helper in a header, the others may be in the file `caller`, which must have included it.
 */
export function definitionAbove(
  source: Source,
  nodes: readonly Node[],
  lines: readonly string[],
  caller?: string,
): Edit {
  const tops = new Set(nodes.map((node) => source.ancestorsOf(node).at(-1) ?? node));
  const index = source.body.findIndex((statement) => tops.has(statement));
  const { span } = source.body[index];
  const elsewhere = nodes.find((node) => node.span.file !== span.file && node.span.file !== caller);
  if (elsewhere) refuse(`it is also used in another file (${source.placeOf(elsewhere.span)})`);
  const file = source.file(span.file);
  const previous =
    source.body.slice(0, index).findLast((statement) => statement.span.file === span.file)?.span.endLine ?? 0;
  if (previous === span.line)
    return insertBefore(
      span,
      `${lines
        .filter((text) => !text.startsWith('//'))
        .map((text) => text.trim())
        .join(' ')} `,
    );
  const isInComment = (line: number): boolean => {
    const before = file.textOf({ ...span, line: previous + 1, column: 1, endLine: line, endColumn: 1 });
    return before.lastIndexOf('/*') > before.lastIndexOf('*/');
  };
  let { line } = span;
  while (line - 1 > previous && (isInComment(line - 1) || belongsToNext((at) => file.lineText(at), line - 1))) line--;
  return insertBefore({ ...span, line, column: 1 }, [...lines, '', ''].join(file.newline));
}

/** `wanted`, or a longer name where a file has that word. */
export function freshName(source: Source, wanted: string): string {
  const isTaken = [...source.texts.values()].some(
    (text) => text.includes(wanted) && new RegExp(`\\b${wanted}\\b`).test(text),
  );
  return isTaken ? freshName(source, `${wanted}_`) : wanted;
}

/** A name for a new function at the top of a file. Other kernels, also in other headers, may want the same one. */
export function globalName({ source, names }: Program, node: Node, wanted: string): string {
  const owner = source.ancestorsOf(node).find((above) => above.kind === 'function' || above.kind === 'struct');
  const name = owner?.name && /^\w+$/.test(owner.name) ? owner.name : undefined;
  const isOverloaded = name && names.functionsNamed(name).length + names.structsNamed(name).length > 1;
  return freshName(source, [name, wanted, isOverloaded && node.span.line].filter(Boolean).join('_'));
}
