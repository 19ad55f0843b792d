import { CuteError } from '../../src/algebra/error.ts';
import { format } from '../../src/algebra/format.ts';
import { type Dialect, type Extension, NotationReader } from '../../src/algebra/notation.ts';
import type { Major } from '../../src/algebra/stride.ts';
import type { Term } from '../../src/algebra/term.ts';
import { type Operand, algebraFunctions } from '../../src/cute/algebra-table/table.ts';

const functions = new Map(algebraFunctions.map((f) => [f.name, f]));
const majors = new Map<string, Major>([
  ['LayoutLeft', 'left'],
  ['LayoutRight', 'right'],
]);

export interface Outcome {
  readonly value: Term;
  readonly text: string;
  readonly warnings: readonly string[];
  readonly advice: readonly string[];
}

/** Evaluates an expression in CuTe's printed notation with the table of functions alone. `edit` sees each argument. */
export function evaluate(expression: string, dialect: Dialect = 'cpp', edit = (arg: Term): Term => arg): Outcome {
  const warnings: string[] = [];
  const advice: string[] = [];
  const run = (name: string, templateArgs: readonly unknown[], given: readonly unknown[]): Term => {
    const f = functions.get(name);
    if (!f) throw new CuteError(`${name} is not in the table`);
    const args = (given as Operand[]).map((arg) => (typeof arg === 'string' ? arg : edit(arg)));
    const indices = templateArgs as number[];
    const result = f.call(args, indices);
    warnings.push(...(f.check?.(args, indices, result) ?? []));
    advice.push(...(f.advise?.(args, indices, result) ?? []));
    return result;
  };
  const extension: Extension<Major> = {
    name: (name, templateArgs, args) => majors.get(name) ?? run(name, templateArgs, args ?? []),
    call: (target, member, templateArgs, args) => run(member ? `.${member}` : 'at', templateArgs, [target, ...args]),
    operate: (op) => {
      throw new CuteError(`${op} is not in the table`);
    },
  };
  const value = new NotationReader(expression, dialect, extension).readAll() as Term;
  return { value, text: format(value), warnings, advice };
}
