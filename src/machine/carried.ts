import type { Affine } from '../tensor/affine.ts';
import type { Cause } from '../tensor/cause.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { affineOf, isUniform } from './affine-arithmetic.ts';
import type { Machine } from './machine.ts';
import { either, select } from './merge.ts';
import { narrowed } from './per-thread.ts';
import type { Changes } from './undo-log.ts';
import { type Cell, PerThread, Unknown, type Value } from './value.ts';

// What is left of a loop's variables after any number of its rounds. The rounds that ran suggest a form, such as
// "the thread's offset plus a multiple of 4096", and one more round from that form shows whether it holds.

/** The forms that were suggested, by variable. */
export type Forms = ReadonlyMap<Cell, Value>;

const pointerOf = (value: Value): Value => (value instanceof Tensor ? value.iterator : value);

function formOf(value: Value): Affine | undefined {
  const target = pointerOf(value);
  return target instanceof Pointer ? target.affine : affineOf(target);
}

const seenBy = (m: Machine, value: Value): Value => (value instanceof PerThread ? narrowed(m.mask, value) : value);

/** What the running threads have of a variable's value, where a language keeps that in a way of its own. */
export type Seen = (value: Value) => Value;

/** What stands for all of these values. A number that all threads share and that has not changed yet may still. */
function suggested(m: Machine, values: readonly Value[], cause: Cause): Value | undefined {
  const all = values.map((value) => seenBy(m, value)).reduceRight((a, b) => either(a, b, cause, m.mask));
  const form = formOf(all);
  if (!form || form.step > 0) return form && all;
  return all instanceof Scalar && isUniform(m, all)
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
  const forms = new Map<Cell, Value>();
  for (const [cell, values] of m.undoLog.history(mark, before.keys())) {
    const form = suggested(m, values.map(seen), cause);
    if (form === undefined) continue;
    forms.set(cell, form);
    cell.value = m.mask.count < cell.threads ? select(m.mask, form, cell.value) : form;
  }
  return forms;
}

/** The variables that a round has taken out of their forms. */
export function brokenForms(m: Machine, forms: Forms, seen: Seen = (value) => value): Cell[] {
  return [...forms].flatMap(([cell, form]) =>
    formOf(either(form, seenBy(m, seen(cell.value)), '', m.mask))?.step === formOf(form)?.step ? [] : [cell],
  );
}
