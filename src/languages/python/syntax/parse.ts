import { LIMITS } from '../../../machine/limits.ts';
import { MOST_FILES, type ParsePython, loadPythonParser } from '../../../wasm-bridge/python-parser.ts';
import type { Program } from './ast.ts';
import { logicalLines, withoutMagics } from './lines.ts';
import { type Functions, Reader } from './reader.ts';
import { flawIn, readBlock } from './statement.ts';

const MOST_CHARACTERS = LIMITS.sourceCharacters;
const MOST_DEPTH = 400;

/** Hides from the grammar what it would misread. Every character keeps its place. */
function masked(source: string): string {
  return (
    withoutMagics(source)
      // A statement that starts with `type(x)` is not an alias.
      .replace(/^([ \t]*)type(?=[([.])/gm, '$1Type')
      // The grammar takes `*` before a bracket only inside brackets, and `return a, *(b)` has none.
      .replace(/(, ?|= ?|return |yield | in )\*(?=[([{"'])/g, '$1~')
  );
}

/** The first line of a block cannot be read without the rest. */
const OPENS_BLOCK = /^(@|#|(async|def|class|if|elif|else|for|while|with|try|except|finally)\b)|:\s*(#.*)?$/;
const MOST_LINES = 5000;

/** Those of the last text with an error. While a statement is being typed, the others need no second look. */
let soundLines: ReadonlySet<string> = new Set();

/** The grammar lets a half-typed statement swallow those after it, so each that fails alone is hidden from it. */
function withoutFaultyLines(parser: ParsePython, source: string, file: string, key?: string): Program | undefined {
  const reader = new Reader(source, file);
  const sound = new Set<string>();
  let text = masked(source);
  for (const { start, end, unclosed } of logicalLines(source).slice(0, MOST_LINES)) {
    const own = text.slice(start, end);
    const tree = OPENS_BLOCK.test(own) || soundLines.has(own) ? undefined : parser(own);
    const flaw = tree && flawIn(tree);
    if (!flaw) {
      sound.add(own);
      continue;
    }
    const [message, from, to] =
      unclosed === undefined
        ? ['this cannot be read as Python', start + Math.min(flaw.start, own.length - 1), start + flaw.end]
        : [`this "${source[unclosed]}" is never closed`, unclosed, unclosed + 1];
    reader.problems.push({ message, span: reader.span({ start: from, end: to }) });
    reader.hidden.set(start, end);
    text = `${text.slice(0, start)}0${own.slice(1).replace(/[^\n]/g, ' ')}${text.slice(end)}`;
  }
  soundLines = sound;
  const tree = reader.hidden.size > 0 ? parser(text, key) : undefined;
  return tree && { body: readBlock(reader, tree), problems: reader.problems };
}

const lastRead = new Map<string, Functions>();

function keep(file: string, functions: Functions): void {
  lastRead.delete(file);
  if (lastRead.set(file, functions).size > MOST_FILES) lastRead.delete([...lastRead.keys()][0]);
}

function parse(parser: ParsePython, text: string, file: string, key?: string): Program {
  const source = text.replace(/\r\n?/g, '\n').replace(/^\uFEFF/, ' ');
  const tree = source.length > MOST_CHARACTERS ? undefined : parser(masked(source), key);
  const reader = new Reader(source, file, tree && key !== undefined ? lastRead.get(key) : undefined);
  if (tree) {
    reader.mayHaveFlaws = tree.hasError;
    const program = { body: readBlock(reader, tree), problems: reader.problems };
    if (key !== undefined && !tree.hasError) keep(key, reader.functions);
    return (program.problems.length > 0 && withoutFaultyLines(parser, source, file, key)) || program;
  }
  const message =
    source.length > MOST_CHARACTERS
      ? `the text is past the limit of ${MOST_CHARACTERS.toLocaleString('en')} characters`
      : `expressions or blocks nest more than ${MOST_DEPTH} deep in this text, which is the limit`;
  return { body: [], problems: [{ message, span: reader.span({ start: 0, end: 0 }) }] };
}

/** A text that `mayChange` is remembered, so that its next version costs less. */
export type Parse = (text: string, file: string, mayChange?: boolean) => Program;

export async function loadParser(): Promise<Parse> {
  const parser = await loadPythonParser(MOST_DEPTH);
  return (text, file, mayChange) => parse(parser, text, file, mayChange ? file : undefined);
}
