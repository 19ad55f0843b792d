import type { Affine } from '../tensor/affine.ts';
import { Buffer } from '../tensor/buffer.ts';
import type { Cause } from '../tensor/cause.ts';
import { Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { affineOf } from './affine-arithmetic.ts';
import type { Machine } from './machine.ts';
import { either, select } from './merge.ts';
import { among, narrowed } from './per-thread.ts';
import { type Cell, PerThread, Struct, Unknown, type Value } from './value.ts';
import { originOf } from './view.ts';

// What is left of a loop's variables after any number of its rounds. The rounds that ran suggest a form, such as
// "the thread's offset plus a multiple of 4096", and one more round from that form shows whether it holds.

/** The forms that were suggested, by variable, for each group of threads: a producer's counters are not a consumer's. */
export type Forms = ReadonlyMap<Cell, readonly (readonly [Mask, Value])[]>;

const pointerOf = (value: Value): Value => (value instanceof Tensor ? value.iterator : value);

function formOf(value: Value): Affine | undefined {
  const target = pointerOf(value);
  return target instanceof Pointer ? target.affine : affineOf(target);
}

/** The variables and the memory that an object is made of. */
export function partsOf(target: Cell | Buffer): (Cell | Buffer)[] {
  if (target instanceof Buffer) return [target];
  if (target.constant) return [];
  if (target.memory) return [target.memory.buffer];
  return target.value instanceof Struct ? [...target.value.fields.values()].flatMap(partsOf) : [originOf(target)];
}

/** Whether it is a thread's own, and can only be kept whole or forgotten. */
export const hasNoForm = (part: Cell | Buffer): boolean =>
  part instanceof Buffer ? part.space === 'register' : part.value instanceof Tensor || !formOf(part.value);

const seenBy = (threads: Mask, value: Value): Value => (value instanceof PerThread ? narrowed(threads, value) : value);

/** What the running threads have of a variable's value, where a language keeps that in a way of its own. */
export type Seen = (value: Value) => Value;

/**
 * What stands for all of these values. One that has not changed yet may still, so it is kept only if a round that stands
 * for every other will check that.
 */
function suggested(threads: Mask, values: readonly Value[], cause: Cause, isChecked: boolean): Value | undefined {
  const all = values.map((value) => seenBy(threads, value)).reduceRight((a, b) => either(a, b, cause, threads));
  const form = formOf(all);
  if (!form || form.step > 0 || (isChecked && !(all instanceof Tensor))) return form && all;
  return all instanceof Scalar && threads.uniform(all.data) !== undefined
    ? new Unknown(cause, all.type, undefined, { base: all.type.category === 'float' ? 0 : form.base, step: 1 })
    : undefined;
}

/** `history` has the values that the loop has given each variable. */
export function suggestForms(
  m: Machine,
  history: ReadonlyMap<Cell, readonly Value[]>,
  cause: Cause,
  isChecked: boolean,
  seen: Seen = (value) => value,
): Forms {
  const forms = new Map<Cell, (readonly [Mask, Value])[]>();
  for (const [cell, all] of history) {
    const values = all.map(seen);
    const split = values.findLast((value) => value instanceof PerThread);
    const groups = split ? among(m.mask, split.groups).map(([threads]) => threads) : [m.mask];
    for (const threads of groups) {
      const form = suggested(threads, values, cause, isChecked);
      if (form !== undefined) forms.set(cell, [...(forms.get(cell) ?? []), [threads, form]]);
    }
  }
  return forms;
}

/** Gives the variables, which were just forgotten, their forms. */
export function takeForms(forms: Forms): void {
  for (const [cell, groups] of forms)
    for (const [threads, form] of groups)
      cell.value = threads.count < cell.threads ? select(threads, form, cell.value) : form;
}

/** The forms to try next, if a round has taken a variable out of its own. Each step divides the last, so this ends. */
export function widenedForms(forms: Forms, cause: Cause, seen: Seen = (value) => value): Forms | undefined {
  let isBroken = false;
  const widened = [...forms].map(([cell, groups]) => {
    const kept = groups.flatMap((group): (readonly [Mask, Value])[] => {
      const [threads, form] = group;
      const both = either(form, seenBy(threads, seen(cell.value)), cause, threads);
      const [was, is] = [formOf(form), formOf(both)];
      if (is?.step === was?.step) return [group];
      isBroken = true;
      return is ? [[threads, both]] : [];
    });
    return [cell, kept] as const;
  });
  return isBroken ? new Map(widened) : undefined;
}
