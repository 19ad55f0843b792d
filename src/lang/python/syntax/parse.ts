import type { ParsePython } from '../../../wasm-bridge/python-parser.ts';
import { LIMITS } from '../../runtime/limits.ts';
import type { Program } from './ast.ts';
import { Reader } from './reader.ts';
import { readBlock } from './statement.ts';

const MOST_CHARACTERS = LIMITS.sourceCharacters;
const MOST_DEPTH = 400;

/** Hides from the grammar what it would misread. Every character keeps its place. */
function masked(source: string): string {
  return (
    source
      // A statement that starts with `type(x)` is not an alias.
      .replace(/^([ \t]*)type(?=[([.])/gm, '$1Type')
      // A notebook's `%magic` and `!command` lines.
      .replace(/^[%!](?=[%a-z])/gm, '#')
  );
}

export function parse(parser: ParsePython, text: string, file: string): Program {
  const source = text.replace(/\r\n?/g, '\n').replace(/^\uFEFF/, ' ');
  const tree = source.length > MOST_CHARACTERS ? undefined : parser(masked(source), MOST_DEPTH);
  const reader = new Reader(source, file);
  if (tree) return { body: readBlock(reader, tree), problems: reader.problems };
  const message =
    source.length > MOST_CHARACTERS
      ? `the text is past the limit of ${MOST_CHARACTERS.toLocaleString('en')} characters`
      : `expressions or blocks nest more than ${MOST_DEPTH} deep in this text, which is the limit`;
  return { body: [], problems: [{ message, span: reader.span({ start: 0, end: 0 }) }] };
}
