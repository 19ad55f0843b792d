import { CuteError } from '../../../algebra/error.ts';
import { LIMITS } from '../../../machine/limits.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Span } from '../../../machine/span.ts';
import type { Value } from '../../../machine/value.ts';
import { type Line, linesOf } from './lines.ts';
import { compilerTypes } from './compiler-type.ts';
import { fieldIn, printedAtom } from './printed-atom.ts';
import { type Found, printedValues } from './printed-value.ts';
import { isCompilerMessage } from './signs.ts';

// Picks the values out of a terminal's log or a compiler's message. The other lines are passed over.

const HEADING = /\b(Tiled ?(?:MMA|Copy)|(?:MMA|Copy)[_ ]Atom|Thr(?:MMA|Copy))\s*$/;
const LAST_FIELDS: ReadonlySet<string> = new Set(['LayoutC_TV', 'ValueType']);
const CALL = /^\s*(?:[A-Za-z]\w*\s*=\s*)?([A-Za-z]\w*)(?:<[^<>]*>)?[.(]/;
/** `size(a) = 8` and `a.layout() (_8):(_1)` are printed, though they start as a call does. */
const LABELLED = /\)\s*=|\)\s*:\s|\)\s+[(\w]|[^)\s]\s*$/;

function lineOf(name: string | undefined, expression: string, span: Span, make?: (m: Machine) => Value): Line {
  return { name, nameSpan: span, expression, spanOf: () => span, make };
}

function cutShort(): never {
  throw new CuteError('this type is cut short. Copy all of it; Clang prints it whole with -fno-elide-type');
}

/** A heading and the fields under it. */
function atomAt(rows: readonly string[], first: number, file: string): { line: Line; last: number } | undefined {
  const heading = HEADING.exec(rows[first].slice(-200));
  const fields = new Map<string, string>();
  let last = first;
  while (
    heading &&
    last + 1 < Math.min(rows.length, first + 16) &&
    ![...LAST_FIELDS].some((name) => fields.has(name))
  ) {
    const field = fieldIn(rows[++last]);
    if (!field && fields.size === 0) break;
    if (field) fields.set(...field);
  }
  const atom = fields.size > 0 ? printedAtom(fields) : undefined;
  if (!heading || !atom) return undefined;
  const label = /([A-Za-z]\w*)\W*$/.exec(rows[first].slice(-200, -heading[0].length))?.[1];
  const span = { file, line: first + 1, column: 1, endLine: last + 1, endColumn: rows[last].length + 1 };
  const make = (m: Machine): Value => {
    m.report('info', `the log does not name the instruction. It is drawn as ${atom.op.name}, which has these layouts`);
    return atom;
  };
  return { line: lineOf(label ?? heading[1].replace(' ', ''), [...fields.values()].join(), span, make), last };
}

/** `isKnown` tells CuTe's functions: a call of one, or of a value of the log, was typed by the user and is run. */
export function linesOfLog(text: string, file: string, isKnown: (name: string) => boolean): Line[] {
  const rows = text.split(/\r\n?|\n/);
  const fromCompiler = isCompilerMessage(text);
  const lines: Line[] = [];
  const [seen, names] = [new Set<string>(), new Set<string | undefined>()];
  const add = (line: Line): void => {
    // Every thread of a kernel may have printed the same, and a compiler names a type in each of its notes.
    const key = `${fromCompiler ? '' : line.name} ${line.expression}`;
    if (!seen.has(key)) lines.push(line);
    seen.add(key);
    names.add(line.name);
  };
  for (let i = 0; i < rows.length && lines.length <= LIMITS.notationLines; i++) {
    const row = rows[i];
    const callee = CALL.exec(row)?.[1];
    const atom = fromCompiler ? undefined : atomAt(rows, i, file);
    const valueAt = ({ start, end, text: expression, label }: Found): Line =>
      lineOf(
        label,
        expression,
        { file, line: i + 1, column: start + 1, endLine: i + 1, endColumn: end + 1 },
        expression === '' ? cutShort : undefined,
      );
    if (atom) {
      add(atom.line);
      i = atom.last;
    } else if (callee !== undefined && (isKnown(callee) || names.has(callee)) && !LABELLED.test(row) && !fromCompiler) {
      linesOf(row, file, i + 1).forEach(add);
    } else {
      for (const found of fromCompiler ? compilerTypes(row) : printedValues(row)) add(valueAt(found));
    }
  }
  return lines;
}
