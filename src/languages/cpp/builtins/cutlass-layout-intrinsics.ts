import { zipLanes } from '../../../algebra/lanes.ts';
import {
  type Multiplicand,
  equivalentLayout,
  multiplicand,
  offsetFunction,
  tileOf,
} from '../../../atoms/multiplicand-layout.ts';
import { LONG } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { presentations } from '../../../machine/presentation.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { NOTHING, Struct, Unknown, type Value, intValue } from '../../../machine/value.ts';
import { contextOf } from '../compile/context.ts';
import { show } from '../compile/shown.ts';

const FEWEST_LINES = 8;

/** An argument that must be known, and the same in all threads. */
export function uniform(c: Call, i: number, what: string): number {
  const value = c.m.mask.uniform(c.scalar(i).data);
  if (value === undefined) throw new Unsupported(`${what} that differs between threads is not followed`);
  return value;
}

/** The first four arguments are the family, its two template arguments and the stride. */
function patternOf(c: Call): Multiplicand {
  return multiplicand(c.text(0), c.number(1), c.number(2), uniform(c, 3, 'a stride'));
}

function offset(c: Call): Value {
  const [contiguous, strided] = [c.scalar(4).data, c.scalar(5).data];
  if ([contiguous, strided].some((index) => c.m.mask.find(index, (n) => n < 0) >= 0))
    throw new Unsupported('a negative coordinate in a permuted layout is not followed');
  const at = offsetFunction(patternOf(c));
  return new Scalar(
    LONG,
    zipLanes(contiguous, strided, (i, j) => at(Math.abs(i), Math.abs(j))),
  );
}

/** The extent that the stride does not give: whole tiles, as many as there is room for. */
function lines(c: Call): Value {
  const [stride, room] = [c.number(3), c.number(4)];
  const period = tileOf(patternOf(c))[c.text(0).startsWith('VoltaTensorOpMultiplicandCross') ? 0 : 1];
  const fitting = Math.floor(room / stride);
  return intValue(room > 0 && stride > 0 ? fitting - (fitting % period) || fitting : Math.max(period, FEWEST_LINES));
}

/** The elements after a pointer in its array, for the thread that has fewest. 0 if that is not known. */
function room(c: Call): Value {
  if (c.args[0] instanceof Unknown) return intValue(0);
  const { at, buffer, region, type } = c.pointer(0);
  let furthest = 0;
  c.m.mask.forEach((lane) => (furthest = Math.max(furthest, typeof at === 'number' ? at : at[lane])));
  const count = Math.floor(((region ? region.start + region.bits : buffer.bits) - furthest) / type.bits);
  return new Scalar(LONG, Number.isFinite(count) ? Math.max(0, count) : 0);
}

function equivalent(c: Call): Value {
  const extent = [uniform(c, 4, 'an extent'), uniform(c, 5, 'an extent')] as const;
  if (!extent.every((length) => length > 0)) throw new Unsupported('it has no elements');
  return equivalentLayout(patternOf(c), extent, c.number(6) === 1);
}

/** A part of a parameter that the paste gives no value for. The last argument is the guess, as a number or as C++. */
function input(c: Call): Value {
  const { inputs, globals } = contextOf(c.m);
  const guess = typeof c.args[2] === 'string' ? c.text(2).replace('#', c.type(0).name) : String(c.number(2));
  return inputs.value(`${c.text(0)}.${c.text(1)}`, 'field', guess, globals);
}

/** A function that says what it writes is not run again for a derivation, which these have no place in. */
export const withoutSteps = (definition: Definition): Definition => ({ ...definition, writes: () => undefined });

export const layoutIntrinsics: readonly Definition[] = [
  fn('__offset(family, bits, width, stride, contiguous, strided)', '', offset),
  fn('__lines(family, bits, width, stride, room)', '', lines),
  withoutSteps(fn('__equivalent(family, bits, width, stride, contiguous, strided, transposed)', '', equivalent)),
  fn('__input<T>(owner, part, guess)', '', input),
  fn('__show(object)', '', (c) => {
    if (c.args[0] instanceof Struct) show(contextOf(c.m), c.args[0]);
    return NOTHING;
  }),
  fn('__room(pointer)', '', room),
  withoutSteps(
    fn('__captioned(value, note)', '', (c) => {
      presentations.set(c.value(0) as object, { note: c.text(1) });
      return c.value(0);
    }),
  ),
];
