import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { type Term, atLane } from '../../algebra/term.ts';
import { modest } from '../../machine/size-limit.ts';
import { Call, type Operand } from './call.ts';

export interface AlgebraFunction {
  readonly name: string;
  readonly signature: string;
  readonly help: string;
  /** `indices` are the integer template arguments, as in `size<0,1>`. Throws a `CuteError` where CuTe refuses. */
  call(args: readonly Operand[], indices: readonly number[]): Term;
  /** Warnings that the result breaks the operation's own equation. Never throws. */
  check?(args: readonly Operand[], indices: readonly number[], result: Term): readonly string[];
  /** Run-time integers that made the result worse than static ones would have. Never throws. */
  advise?(args: readonly Operand[], indices: readonly number[], result: Term): readonly string[];
  /** The result is a bool. */
  readonly truth?: boolean;
}

/** An exact number, or the least and the most. */
type Count = number | readonly [number, number];

export const ANY: Count = [0, Infinity];

type Review = (call: Call, result: Term) => readonly string[];

interface Definition {
  /** Starts with the function's name. */
  readonly signature: string;
  readonly help: string;
  readonly args: Count;
  readonly indices?: Count;
  readonly truth?: boolean;
  readonly run: (call: Call) => Term;
  readonly check?: Review;
  readonly advise?: Review;
}

function requireCount(call: Call, given: number, wanted: Count, noun: string): void {
  const [least, most] = typeof wanted === 'number' ? [wanted, wanted] : wanted;
  if (given >= least && given <= most) return;
  const bound = least === most ? '' : given < least ? 'at least ' : 'at most ';
  call.refuse(`expected ${bound}${count(given < least ? least : most, noun)}, but got ${given}`);
}

/** A review sees the first thread's values, and is silent where its own arithmetic is refused. */
function reviewer(signature: string, review: Review): NonNullable<AlgebraFunction['check']> {
  return (args, indices, result) => {
    try {
      const first = args.map((arg) => (typeof arg === 'string' ? arg : atLane(arg, 0)));
      return review(new Call(signature, first, indices), atLane(result, 0));
    } catch (error) {
      if (error instanceof CuteError) return [];
      throw error;
    }
  };
}

export function define(definition: Definition): AlgebraFunction {
  const { signature, help, truth, run, check, advise } = definition;
  const name = signature.slice(0, signature.search(/[<(]/));
  const receivers = name.startsWith('.') ? 1 : 0;
  return {
    name,
    signature,
    help,
    truth,
    call(args, indices) {
      const call = new Call(signature, args, indices);
      requireCount(call, args.length - receivers, definition.args, 'argument');
      requireCount(call, indices.length, definition.indices ?? 0, 'template argument');
      return modest(run(call), `the result of ${name}`);
    },
    check: check && reviewer(signature, check),
    advise: advise && reviewer(signature, advise),
  };
}
