import { CuteError } from '../../algebra/error.ts';
import { type Dialect, NotationReader } from '../../algebra/notation.ts';
import type { Term } from '../../algebra/term.ts';
import { type Tree, isTuple } from '../../algebra/tree.ts';
import { cppValue } from '../../languages/cpp/syntax/spelling.ts';
import { type Line, linesOf } from '../../languages/notation/log/lines.ts';

/** C++ for a part of a line. `type` is set if it can also be a template argument. */
class Code {
  constructor(
    readonly value: string,
    readonly type?: string,
  ) {}
}

type Read = Tree<Term | Code>;

function valueOf(read: Read): string {
  if (read instanceof Code) return read.value;
  return isTuple(read) ? `make_tile(${listOf(read)})` : cppValue(read);
}

const listOf = (reads: readonly Read[]): string => reads.map(valueOf).join(', ');

function templated(name: string, args: readonly Read[]): string {
  const spelled = args.map((arg) =>
    typeof arg === 'number' ? arg : (arg instanceof Code && arg.type) || `decltype(${valueOf(arg)})`,
  );
  return args.length > 0 ? `${name}<${spelled.join(', ')}>` : name;
}

function translate(line: Line, dialect: Dialect, names: ReadonlyMap<string, string>): string {
  const reader = new NotationReader<Code>(line.expression, dialect, {
    name(name, templateArgs, args) {
      const own = templateArgs.length === 0 ? names.get(name) : undefined;
      if (!args)
        return own ? new Code(own) : new Code(`${templated(name, templateArgs)}{}`, templated(name, templateArgs));
      // `at` is the one function that C++ has no name for.
      if (name === 'at' && !own) return new Code(`${valueOf(args[0])}(${listOf(args.slice(1))})`);
      return new Code(`${own ?? templated(name, templateArgs)}(${listOf(args)})`);
    },
    call: (target, member, templateArgs, args) =>
      new Code(
        `${valueOf(target)}${member === undefined ? '' : `.${templated(member, templateArgs)}`}(${listOf(args)})`,
      ),
    operate: (op, left, right) => new Code(`(${valueOf(left)} ${op} ${valueOf(right)})`),
  });
  return valueOf(reader.readAll());
}

/**
 * Plain notation as a C++ program with the same line numbers. Each line prints its value under its number.
 * The lines in `skipped` are left out, and so is what uses them.
 */
export function notationProgram(text: string, dialect: Dialect, skipped: ReadonlySet<number>): string {
  const rows: string[] = [];
  const names = new Map<string, string>();
  const lost = new Set<string>();
  for (const line of linesOf(text, '')) {
    const number = line.nameSpan.line;
    try {
      const value = translate(line, dialect, names);
      if (skipped.has(number) || value.match(/\bvalue_\d+\b/g)?.some((name) => lost.has(name)))
        lost.add(`value_${number}`);
      else rows[number - 1] = `auto value_${number} = ${value}; cutescope::show<${number}, false>(value_${number});`;
    } catch (error) {
      if (!(error instanceof CuteError)) throw error;
      lost.add(`value_${number}`);
    }
    if (line.name !== undefined) names.set(line.name, `value_${number}`);
  }
  return `using namespace cute; int main() { ${Array.from(rows, (row) => row ?? '').join('\n')}\n}\n`;
}
