import { CuteError } from '../algebra/error.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { truth, zeroValue } from '../machine/conversion.ts';
import type { Machine } from '../machine/machine.ts';
import { load, store } from '../machine/memory.ts';
import { operate } from '../machine/operators.ts';
import type { Run } from '../machine/signals.ts';
import { NOTHING, type Result, Stored, Unknown, type Value, intValue, isTupleValue } from '../machine/value.ts';
import { type Call, type Definition, fn, pausing } from './builtin.ts';
import { walkable, when } from './copy.ts';
import { byKnownness, elementsOf } from './element-walk.ts';
import { nthElement } from './elements.ts';
import { elementType } from './tensors.ts';
import { tuplePart } from './tuples.ts';

// The algorithms that walk over the elements of a tensor or a tuple.

function assignTo(m: Machine, place: Result, value: Value): void {
  if (!(place instanceof Stored))
    throw new CuteError('this tensor only computes its elements, so they cannot be assigned');
  store(m, place, value);
}

function fill(m: Machine, tensor: Tensor, value: Value): Value {
  const element = elementsOf(m, tensor);
  for (let i = 0, count = walkable(m, tensor); i < count; i++) assignTo(m, element(i), value);
  return NOTHING;
}

function axpby(c: Call): Value {
  const { m } = c;
  const [alpha, x, beta, y] = [c.value(0), c.tensor(1), c.value(2), c.tensor(3)];
  const readsY = truth(m, beta) !== 0;
  const [xs, ys] = [elementsOf(m, x), elementsOf(m, y)];
  const update = (i: number): void => {
    const [source, target] = [xs(i), ys(i)];
    byKnownness(m, source, () => {
      const scaled = operate(m, '*', alpha, load(m, source));
      assignTo(m, target, readsY ? operate(m, '+', scaled, operate(m, '*', beta, load(m, target))) : scaled);
    });
  };
  for (let i = 0, count = walkable(m, x); i < count; i++) {
    if (c.args.length > 4) when(m, load(m, nthElement(m, c.tensor(4), i)), () => update(i));
    else update(i);
  }
  return NOTHING;
}

function itemsOf(m: Machine, value: Value): readonly Result[] {
  if (value instanceof Tensor) return Array.from({ length: walkable(m, value) }, (_, i) => nthElement(m, value, i));
  return isTupleValue(value) ? value : [value];
}

/** A function that is not called for want of its tuple may have touched memory. */
function uncalled(m: Machine, tuple: Unknown): Unknown {
  if (m.launch && !tuple.type && !m.recorder.isGap(tuple.cause)) m.recorder.notFollowed(tuple.cause);
  return tuple;
}

/** Calls the last argument on each element of the others, side by side. */
function* mapped(m: Machine, f: Value, inputs: readonly Value[], deep: boolean): Run<Value> {
  const [first] = inputs;
  if (first instanceof Unknown) return uncalled(m, first);
  if (!isTupleValue(first) && !(first instanceof Tensor)) return load(m, yield* m.invoke(f, inputs));
  const lists = inputs.map((input) => itemsOf(m, input));
  if (lists.some((list) => list.length < lists[0].length)) {
    throw new CuteError(
      `the arguments have ${lists.map((list) => list.length).join(' and ')} elements. Give them the same number`,
    );
  }
  const results: Value[] = [];
  for (let i = 0; i < lists[0].length; i++) {
    const row = lists.map((list) => list[i]);
    results.push(deep ? yield* mapped(m, f, row as Value[], true) : load(m, yield* m.invoke(f, row)));
  }
  return results;
}

function* transform(c: Call): Run<Value> {
  const [operands, f] = [c.args.slice(0, -1), c.value(Math.max(1, c.args.length - 1))];
  const output = operands.at(-1);
  if (!(output instanceof Tensor)) return yield* mapped(c.m, f, operands, false);
  const results = yield* mapped(c.m, f, operands.length > 1 ? operands.slice(0, -1) : operands, false);
  if (isTupleValue(results)) results.forEach((value, i) => assignTo(c.m, nthElement(c.m, output, i), value));
  return NOTHING;
}

function* fold(m: Machine, items: Value, start: Value, f: Value | undefined): Run<Value> {
  if (items instanceof Unknown) return uncalled(m, items);
  let total = start;
  for (const item of itemsOf(m, items)) {
    total = f === undefined ? operate(m, '+', total, load(m, item)) : load(m, yield* m.invoke(f, [total, item]));
  }
  return total;
}

function each(deep: boolean): (c: Call) => Run<Value> {
  return function* (c) {
    const [inputs, f] = [c.args.slice(0, Math.max(1, c.args.length - 1)), c.value(Math.max(1, c.args.length - 1))];
    const [first] = inputs;
    if (deep || !isTupleValue(first)) return (yield* mapped(c.m, f, inputs, deep), NOTHING);
    // The function may assign to the elements.
    for (const at of first.keys())
      yield* c.m.invoke(
        f,
        inputs.map((_, i) => tuplePart(c, i, [at])),
      );
    return NOTHING;
  };
}

export const algorithmDefinitions: readonly Definition[] = [
  fn(
    'fill(tensor, value)',
    'Sets every element.',
    (c) => fill(c.m, c.tensor(0), c.value(1)),
    (args) => args[0],
  ),
  fn(
    'clear(tensor)',
    'Sets every element to zero.',
    (c) => fill(c.m, c.tensor(0), zeroValue(c.m, elementType(c.m, c.tensor(0)))),
    (args) => args[0],
  ),
  fn(
    'axpby(alpha, x, beta, y, [pred])',
    'y = alpha·x + beta·y. With a beta of zero, y is not read.',
    axpby,
    (args) => args[3],
  ),
  { ...fn('make_tuple(values…)', 'A tuple of any values.', (c) => c.args), keepsArguments: true },
  fn('make_arithmetic_tuple(values…)', 'A tuple that adds like a vector.', (c) => c.args),
  fn(
    'conditional_return<B>(a, b)',
    'a if the condition holds, else b. The two may differ in type if the condition is static.',
    (c) => {
      const [condition, a, b] =
        c.templateArgs.length > 0 ? [c.index(0), c.value(0), c.value(1)] : [c.number(0), c.value(1), c.value(2)];
      if (Number.isNaN(condition)) return new Unknown('the condition is not the same known value in all threads');
      const chosen = condition ? a : b;
      return c.args[0] instanceof Scalar && c.args.length > 2 && a !== b && typeof chosen === 'number'
        ? intValue(chosen)
        : chosen;
    },
  ),
  pausing(
    'for_each(tuples_or_tensor…, f)',
    'Calls f on each element, or on those of several tuples side by side.',
    each(false),
  ),
  pausing('for_each_leaf(tuple, f)', 'Calls f on each leaf of a nested tuple.', each(true)),
  pausing(
    'transform(inputs…, f)',
    'On tuples, the tuple of f of their elements. On tensors, writes f of the inputs to the last one.',
    transform,
  ),
  pausing('transform_leaf(tuples…, f)', 'The nested tuple of f of the leaves.', (c) =>
    mapped(c.m, c.value(Math.max(1, c.args.length - 1)), c.args.slice(0, -1), true),
  ),
  pausing('fold(tuple, start, f)', 'f(…f(f(start, t0), t1)…)', (c) => fold(c.m, c.value(0), c.value(1), c.value(2))),
  pausing('reduce(tensor, start, [f])', 'Folds the elements of a tensor, by default with +.', (c) =>
    fold(c.m, c.value(0), c.value(1), c.args[2]),
  ),
  pausing('apply(tuple, f)', 'Calls f with the elements of the tuple as its arguments.', (c) =>
    c.m.invoke(c.value(1), itemsOf(c.m, c.value(0))),
  ),
];
