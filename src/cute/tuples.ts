import { concatenate } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { count } from '../algebra/format.ts';
import { Basis, asCoordinate } from '../algebra/int-tuple.ts';
import { Layout } from '../algebra/layout.ts';
import { mode } from '../algebra/modes.ts';
import { wrap } from '../algebra/tree.ts';
import { convert } from '../machine/conversion.ts';
import type { Machine } from '../machine/machine.ts';
import { load } from '../machine/memory.ts';
import { operate, operateOnOne } from '../machine/operators.ts';
import { type Run, UnknownOperand } from '../machine/signals.ts';
import { fromTerm } from '../machine/terms.ts';
import { NOTHING, type Result, Unknown, type Value, isRef, isTupleValue } from '../machine/value.ts';
import { partOf } from '../machine/view.ts';
import { BOOL } from '../numerics/scalar-type.ts';
import { Call, type Definition, fn, pausing } from './builtin.ts';

// The searches and scans over tuples, and the helpers for basis strides.

function modesOf(c: Call, i: number): readonly Value[] {
  const value = c.value(i);
  if (value instanceof Unknown && !value.type) throw new UnknownOperand(value.cause);
  if (value instanceof Layout) return wrap(value.shape).map((_, n) => mode(value, n));
  return isTupleValue(value) ? value : [value];
}

/** An element of a nested tuple. It is a place if the argument is one. */
export function tuplePart(c: Call, argument: number, path: readonly number[]): Result {
  return path.reduce<[Result, Value]>(
    ([ref, whole], i) => {
      if (whole instanceof Unknown || (!isTupleValue(whole) && i === 0)) return [ref, whole];
      const modes = isTupleValue(whole) ? whole : [whole];
      if (i < 0 || i >= modes.length)
        throw new CuteError(`there is no element ${i} in a tuple of ${count(modes.length, 'element')}, counted from 0`);
      return [isRef(ref) ? partOf(ref, i, modes[i]) : modes[i], modes[i]];
    },
    [c.refs[argument], c.value(argument)],
  )[0];
}

function* apply(m: Machine, f: Value, ...args: readonly Value[]): Run<Value> {
  return load(m, yield* m.invoke(f, args));
}

function* mapModes(c: Call, f: Value): Run<Value[]> {
  const results: Value[] = [];
  for (const item of modesOf(c, 0)) results.push(yield* apply(c.m, f, item));
  return results;
}

/** The modes that only the longer one has stay as they are. */
function* mapModePairs(c: Call, f: Value): Run<Value[]> {
  const [left, right] = [modesOf(c, 0), modesOf(c, 1)];
  const results: Value[] = [];
  for (const [i, item] of left.slice(0, right.length).entries()) results.push(yield* apply(c.m, f, item, right[i]));
  return [...results, ...left.slice(results.length), ...right.slice(results.length)];
}

/** A static answer that settles it gives a static result, as with CuTe's own `||`. */
function anyHolds(m: Machine, answers: readonly Value[]): Value {
  if (answers.some((answer) => typeof answer === 'number' && answer !== 0)) return 1;
  const runTime = answers.filter((answer) => typeof answer !== 'number').map((answer) => convert(m, answer, BOOL));
  return runTime.length === 0
    ? 0
    : convert(
        m,
        runTime.reduce((a, b) => operate(m, '|', a, b)),
        BOOL,
      );
}

function quantifier(name: string, help: string, wanted: boolean, negated: boolean): Definition {
  return pausing(`${name}(tuple, f)`, help, function* (c) {
    const answers = yield* mapModes(c, c.value(1));
    const found = anyHolds(c.m, wanted ? answers : answers.map((answer) => operateOnOne(c.m, '!', answer)));
    return negated ? operateOnOne(c.m, '!', found) : found;
  });
}

function firstHolding(answers: readonly Value[]): Value {
  const at = answers.findIndex((answer) => answer !== 0);
  if (at < 0 || typeof answers[at] === 'number') return at < 0 ? answers.length : at;
  const answer = answers[at];
  if (answer instanceof Unknown) throw new UnknownOperand(answer.cause);
  throw new CuteError(
    `the search is made at compile time, and the answer for element ${at} is run-time. Make it static`,
  );
}

function scan(name: string, help: string, inclusive: boolean): Definition {
  return pausing(`${name}(tuple, start, f)`, help, function* (c) {
    const totals = [c.value(1)];
    for (const item of modesOf(c, 0)) totals.push(yield* apply(c.m, c.value(2), totals[totals.length - 1], item));
    return inclusive ? totals.slice(1) : totals.slice(0, -1);
  });
}

function replaceEdge(name: string, at: 0 | -1): Definition {
  return fn(`${name}(tuple, x)`, `Puts x in place of the ${at ? 'last' : 'first'} element.`, (c) =>
    isTupleValue(c.value(0)) ? modesOf(c, 0).with(at, c.value(1)) : c.value(1),
  );
}

export const tupleDefinitions: readonly Definition[] = [
  quantifier('any_of', 'Whether f holds for some element.', true, false),
  quantifier('none_of', 'Whether f holds for no element.', true, true),
  quantifier('all_of', 'Whether f holds for every element.', false, true),
  pausing('find_if(tuple, f)', 'The index of the first element for which f holds, or else the rank.', function* (c) {
    return firstHolding(yield* mapModes(c, c.value(1)));
  }),
  fn('find(tuple, x)', 'The index of the first element that equals x, or else the rank.', (c) =>
    firstHolding(modesOf(c, 0).map((item) => operate(c.m, '==', item, c.value(1)))),
  ),
  pausing('filter_tuple(tuple, f)', 'Joins the tuples that f gives for the elements.', function* (c) {
    const parts = yield* mapModes(c, c.value(1));
    return parts.find((part) => part instanceof Unknown) ?? parts.flatMap((part) => part);
  }),
  pausing('transform_apply(tuples…, f, g)', 'g(f(t0), f(t1), …)', function* (c) {
    const lists = c.args.slice(0, -2).map((_, i) => modesOf(c, i));
    const results: Value[] = [];
    for (const i of modesOf(c, 0).keys())
      results.push(yield* apply(c.m, c.value(lists.length), ...lists.map((list) => list[i] ?? NOTHING)));
    return yield* apply(c.m, c.value(lists.length + 1), ...results);
  }),
  pausing('transform_layout(layout, other?, f)', 'The layout whose modes are f of those of one or two.', function* (c) {
    const modes = new Call(c.m, yield* c.args.length > 2 ? mapModePairs(c, c.value(2)) : mapModes(c, c.value(1)), []);
    return concatenate(modes.args.map((_, i) => modes.layout(i)));
  }),
  pausing('fold_first(tuple, f)', 'f(…f(f(t0, t1), t2)…)', function* (c) {
    const [first = NOTHING, ...rest] = modesOf(c, 0);
    let total = first;
    for (const item of rest) total = yield* apply(c.m, c.value(1), total, item);
    return total;
  }),
  scan('iscan', 'The running totals under f, each with its own element.', true),
  scan('escan', 'The running totals under f, each without its own element.', false),
  replaceEdge('replace_front', 0),
  replaceEdge('replace_back', -1),
  fn('basis_value(stride)', 'The factor of a basis stride.', (c) => {
    const stride = c.value(0);
    return stride instanceof Basis ? fromTerm(c.m, stride.scale) : stride;
  }),
  fn('basis_get(stride, tuple)', 'The element of the tuple that a basis stride points along.', (c) => {
    const stride = c.term(0);
    return tuplePart(c, 1, stride instanceof Basis ? stride.path : []);
  }),
  fn('as_arithmetic_tuple(x)', 'A basis stride as a coordinate.', (c) => fromTerm(c.m, asCoordinate(c.intTuple(0)))),
];
