import type { Affine } from '../tensor/affine.ts';
import type { Cause } from '../tensor/cause.ts';
import { Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { affineOf } from './affine-arithmetic.ts';
import type { Machine } from './machine.ts';
import { either, select } from './merge.ts';
import { among, narrowed } from './per-thread.ts';
import type { Changes } from './undo-log.ts';
import { type Cell, PerThread, Unknown, type Value } from './value.ts';

// What is left of a loop's variables after any number of its rounds. The rounds that ran suggest a form, such as
// "the thread's offset plus a multiple of 4096", and one more round from that form shows whether it holds.

/** The forms that were suggested, by variable, for each group of threads: a producer's counters are not a consumer's. */
export type Forms = ReadonlyMap<Cell, readonly (readonly [Mask, Value])[]>;

const pointerOf = (value: Value): Value => (value instanceof Tensor ? value.iterator : value);

function formOf(value: Value): Affine | undefined {
  const target = pointerOf(value);
  return target instanceof Pointer ? target.affine : affineOf(target);
}

const seenBy = (threads: Mask, value: Value): Value => (value instanceof PerThread ? narrowed(threads, value) : value);

/** What the running threads have of a variable's value, where a language keeps that in a way of its own. */
export type Seen = (value: Value) => Value;

/** What stands for all of these values. A number that all threads share and that has not changed yet may still. */
function suggested(threads: Mask, values: readonly Value[], cause: Cause): Value | undefined {
  const all = values.map((value) => seenBy(threads, value)).reduceRight((a, b) => either(a, b, cause, threads));
  const form = formOf(all);
  if (!form || form.step > 0) return form && all;
  return all instanceof Scalar && threads.uniform(all.data) !== undefined
    ? new Unknown(cause, all.type, undefined, { base: all.type.category === 'float' ? 0 : form.base, step: 1 })
    : undefined;
}

/** `before` has the variables that were just forgotten, and `mark` is where the loop began in the undo log. */
export function suggestForms(
  m: Machine,
  before: Changes['cells'],
  mark: number,
  cause: Cause,
  seen: Seen = (value) => value,
): Forms {
  const forms = new Map<Cell, (readonly [Mask, Value])[]>();
  for (const [cell, history] of m.undoLog.history(mark, before.keys())) {
    const values = history.map(seen);
    const split = values.findLast((value) => value instanceof PerThread);
    const groups = split ? among(m.mask, split.groups).map(([threads]) => threads) : [m.mask];
    for (const threads of groups) {
      const form = suggested(threads, values, cause);
      if (form === undefined) continue;
      forms.set(cell, [...(forms.get(cell) ?? []), [threads, form]]);
      cell.value = threads.count < cell.threads ? select(threads, form, cell.value) : form;
    }
  }
  return forms;
}

/** The variables that a round has taken out of their forms. */
export function brokenForms(m: Machine, forms: Forms, seen: Seen = (value) => value): Cell[] {
  const holds = (value: Value, [threads, form]: readonly [Mask, Value]): boolean =>
    formOf(either(form, seenBy(threads, value), '', threads))?.step === formOf(form)?.step;
  return [...forms].flatMap(([cell, groups]) =>
    groups.every((group) => holds(seen(cell.value), group)) ? [] : [cell],
  );
}
