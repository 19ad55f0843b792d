import { CuteError } from '../../algebra/error.ts';
import { Dynamic } from '../../algebra/int.ts';
import { NotationError, NotationReader, detectDialect } from '../../algebra/notation.ts';
import type { Term } from '../../algebra/term.ts';
import { type Tree, isTuple } from '../../algebra/tree.ts';
import { enumeratorValue } from '../../atoms/catalogue/enumeration.ts';
import { findEntry, isCatalogued } from '../../atoms/catalogue/spelled.ts';
import { isAtom } from '../../atoms/printed.ts';
import { CopyAtom } from '../../atoms/tiled-copy.ts';
import { MmaAtom } from '../../atoms/tiled-mma.ts';
import { Call, asType, constantOf, runBuiltin } from '../../cute/builtin.ts';
import { callValue } from '../../cute/elements.ts';
import { cuteFunctions } from '../../cute/table.ts';
import type { Operator } from '../../machine/arithmetic.ts';
import { LIMITS } from '../../machine/limits.ts';
import { Machine, type Mode } from '../../machine/machine.ts';
import { load } from '../../machine/memory.ts';
import { operate } from '../../machine/operators.ts';
import type { Outcome } from '../../machine/outcome.ts';
import { printed } from '../../machine/printed.ts';
import type { Diagnostic, Dialect, RunOptions } from '../../machine/report.ts';
import { Halt, type Run, UnknownOperand, Unsupported, drain } from '../../machine/signals.ts';
import { modest } from '../../machine/size-limit.ts';
import type { Span } from '../../machine/span.ts';
import { summarize } from '../../machine/summary.ts';
import { fromTerm, toTerm } from '../../machine/terms.ts';
import { isScalarType } from '../../machine/type.ts';
import {
  LAYOUT_LEFT,
  LAYOUT_RIGHT,
  NOTHING,
  Unknown,
  type Value,
  isOperation,
  isTupleValue,
} from '../../machine/value.ts';
import { scalarType } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { plainCharacters } from '../paste/typography.ts';
import { type Line, linesOf } from './log/lines.ts';
import { linesOfLog } from './log/reader.ts';
import { isCompilerMessage, isLog } from './log/signs.ts';
import { printedIterator } from './printed-iterator.ts';

export const DEFAULT_NOTATION_FILE = 'layouts.cute';
const MAX_CHARACTERS = LIMITS.sourceCharacters;

type Read = Tree<Term | Value>;

const CONSTANTS: ReadonlyMap<string, Value> = new Map(
  Object.entries({
    LayoutLeft: LAYOUT_LEFT,
    GenColMajor: LAYOUT_LEFT,
    LayoutRight: LAYOUT_RIGHT,
    GenRowMajor: LAYOUT_RIGHT,
  }),
);

/** The names and functions of plain notation. The reader deals in the algebra's integers, and the runtime in its own. */
class Notebook {
  constructor(
    readonly m: Machine,
    readonly names = new Map<string, Value>(),
  ) {}

  private toValue(x: Read): Value {
    return isTuple(x)
      ? x.map((item) => this.toValue(item as Read))
      : x instanceof Dynamic
        ? fromTerm(this.m, x)
        : (x as Value);
  }

  private toRead(x: Value): Read {
    if (x instanceof Unknown) throw new UnknownOperand(x.cause);
    if (isTupleValue(x)) return x.map((item) => this.toRead(item));
    return x instanceof Scalar && x.type.category !== 'float' ? toTerm(this.m, x) : x;
  }

  private callBuiltin(name: string, templateArgs: readonly Value[], args: readonly Value[]): Value | undefined {
    const builtin = cuteFunctions.get(name);
    if (!builtin) return undefined;
    return load(this.m, drain(runBuiltin(builtin, new Call(this.m, args, templateArgs))));
  }

  private named(name: string, templateArgs: readonly Value[]): Value | undefined {
    const [first, second] = templateArgs;
    if (name === 'Int' && templateArgs.length === 1) return constantOf(first);
    if (name === 'MMA_Atom' && isOperation(first) && first.kind === 'mma') return new MmaAtom(first);
    if (name === 'Copy_Atom' && isOperation(first) && first.kind === 'copy' && second !== undefined)
      return new CopyAtom(first, asType(second));
    const known = this.names.get(name) ?? CONSTANTS.get(name) ?? scalarType(name) ?? enumeratorValue(name);
    if (known !== undefined || !isCatalogued(name)) return known;
    const entry = findEntry(
      name,
      templateArgs.map((arg) => (isScalarType(arg) ? arg : constantOf(arg))),
    );
    return entry?.kind === 'smem' ? entry.layout : entry;
  }

  evaluate(line: Line, dialect: Dialect): Value {
    const { m } = this;
    try {
      m.span = line.spanOf(0, line.expression.length);
      if (line.make) return line.make(m);
      const printed = printedIterator(m, line.expression);
      if (!printed) return modest(this.read(line, line.expression, dialect), 'this tuple');
      const layout = this.read(
        line,
        ' '.repeat(printed.length) + line.expression.slice(printed.length).replace(/:$/, ''),
        'cpp',
      );
      return this.callBuiltin('make_tensor', [], [printed.iterator, layout]) ?? NOTHING;
    } catch (error) {
      if (error instanceof NotationError) m.span = line.spanOf(error.start, error.end);
      return m.recover(error);
    }
  }

  private read(line: Line, text: string, dialect: Dialect): Value {
    const { m } = this;
    const values = (items: readonly Read[]): Value[] => items.map((item) => this.toValue(item));
    const reader = new NotationReader<Value>(text, dialect, {
      name: (name, templateArgs, args, start, end) => {
        m.span = line.spanOf(start, end);
        const shadowed = this.names.has(name) && templateArgs.length === 0 && !(args && cuteFunctions.has(name));
        const result = args && !shadowed ? this.callBuiltin(name, values(templateArgs), values(args)) : undefined;
        if (result !== undefined) return this.toRead(result);
        const found = this.named(name, values(templateArgs));
        if (found === undefined)
          throw new CuteError(
            cuteFunctions.has(name) ? `\`${name}\` is a function. Give it arguments` : `\`${name}\` is not defined`,
          );
        return this.toRead(args ? load(m, callValue(m, found, values(args))) : found);
      },
      call: (target, member, templateArgs, args, start, end) => {
        m.span = line.spanOf(start, end);
        if (member === undefined) return this.toRead(load(m, callValue(m, this.toValue(target), values(args))));
        const result = this.callBuiltin(`.${member}`, values(templateArgs), values([target, ...args]));
        if (result === undefined) throw new CuteError(`there is no member \`${member}\``);
        return this.toRead(result);
      },
      operate: (op, left, right) => this.toRead(operate(m, op as Operator, this.toValue(left), this.toValue(right))),
    });
    return this.toValue(reader.readAll());
  }
}

function* noFunctions(): Run<Value> {
  yield 'tick';
  throw new Unsupported('plain notation has no functions to call');
}

export function* runNotation(text: string, options: RunOptions, mode: Mode): Run<Outcome> {
  const file = options.file ?? DEFAULT_NOTATION_FILE;
  const m = new Machine(mode, file, noFunctions);
  const notebook = new Notebook(m);
  const isKnown = (name: string): boolean => cuteFunctions.has(name);
  const fits = text.length <= MAX_CHARACTERS;
  const fromLog = fits && isLog(text, isKnown);
  const lines = fromLog ? linesOfLog(text, file, isKnown) : linesOf(fits ? text : '', file);
  if (fromLog)
    m.report('info', 'this is read as the output of a program or a compiler. Lines without a value are passed over');
  const dialect = options.dialect ?? detectDialect(lines.map((line) => line.expression).join('\n'));
  try {
    if (!fits) m.halt(`the text is past the limit of ${MAX_CHARACTERS.toLocaleString('en')} characters`);
    for (const [i, line] of lines.entries()) {
      m.span = line.nameSpan;
      if (i === LIMITS.notationLines)
        m.halt(`the text has more than ${LIMITS.notationLines.toLocaleString('en')} values, which is the limit`);
      if (m.spend(50)) yield 'tick';
      const value = notebook.evaluate(line, dialect);
      if (line.name !== undefined) notebook.names.set(line.name, value);
      const span: Span = line.nameSpan;
      const name = line.name ?? line.expression.trim().replace(/\s+/g, ' ').slice(0, 60);
      if (value !== NOTHING)
        m.bind(
          { name, role: line.name === undefined ? 'expression' : 'variable', span, endLine: span.endLine, scope: '' },
          value,
        );
    }
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
  }
  return {
    trace: m.trace,
    language: 'notation',
    dialect,
    arch: options.arch ?? 'sm_80',
    inputs: [],
    entries: [],
    takesArgs: false,
  };
}

/** One line, as `cute::print` gives its value. `names` holds what earlier lines have defined, and gets this one's. */
export function evaluateLine(
  text: string,
  dialect: Dialect | undefined,
  names: Map<string, Value>,
): { text: string; diagnostics: readonly Diagnostic[] } {
  const m = new Machine('execute', '', noFunctions);
  const plain = plainCharacters(text.replace(/[\r\n]+/g, ' '), false);
  const [line] = isCompilerMessage(plain) ? linesOfLog(plain, '', () => false) : linesOf(plain, '');
  const value = line ? new Notebook(m, names).evaluate(line, dialect ?? detectDialect(line.expression)) : NOTHING;
  if (line?.name !== undefined) names.set(line.name, value);
  if (value instanceof Unknown && m.trace.diagnostics.every(({ severity }) => severity !== 'error'))
    m.report('error', value.reason);
  const shown =
    value === NOTHING
      ? m.trace.output.trimEnd()
      : isAtom(value) || isOperation(value)
        ? summarize(value, 0).text
        : printed(value, 0);
  return { text: shown, diagnostics: m.trace.diagnostics };
}
