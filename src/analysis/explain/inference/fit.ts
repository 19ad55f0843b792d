import { evaluator } from '../../../algebra/evaluator.ts';
import { type AnyLayout, ComposedLayout, Layout } from '../../../algebra/layout.ts';
import { bare } from '../../../algebra/plain-numbers.ts';
import { Swizzle, swizzleFunction } from '../../../algebra/swizzle.ts';
import { unwrap } from '../../../algebra/tree.ts';

/** Offsets in index order. With `rows`, they are a table's columns, one after another. */
export interface Offsets {
  readonly values: readonly number[];
  readonly rows?: number;
}

export type Fit = { readonly layout: AnyLayout } | { readonly reason: string };

/** Names an index in a reason. */
export type Namer = (index: number) => string;

type Lookup = (index: number) => number;
type Miss = { readonly why: (name: Namer) => string };

/**
 * The coalesced layout of `size` indices that are `unit` apart. Its first mode must be the longest run of equal steps,
 * its second the longest run of such runs, and so on: so if this layout does not fit, none does.
 */
function runsOf(at: Lookup, size: number, unit: number): Layout | Miss {
  const [shape, stride]: number[][] = [[], []];
  for (let position = 1; position < size;) {
    const [step, left, apart] = [at(position * unit), size / position, position * unit];
    let extent = 2;
    while (extent < left && at(extent * apart) === extent * step) extent++;
    if (left % extent !== 0) {
      return {
        why: (name) =>
          `from ${name(0)}, every ${apart === 1 ? 'index' : `${apart} indices`} the offset moves by ${step}, until ${name(extent * apart)} breaks the run. That makes a mode of ${extent}, which does not divide the ${left} steps that there are`,
      };
    }
    shape.push(extent);
    stride.push(step);
    position *= extent;
  }
  return shape.length === 0 ? new Layout(1, 0) : new Layout(unwrap(shape), unwrap(stride));
}

function plainFit(at: Lookup, { values: { length }, rows }: Offsets): Layout | Miss {
  const modes = rows === undefined ? [runsOf(at, length, 1)] : [runsOf(at, rows, 1), runsOf(at, length / rows, rows)];
  const miss = modes.find((mode) => 'why' in mode);
  if (miss) return miss;
  const [first, second] = modes as Layout[];
  const layout = second ? new Layout([first.shape, second.shape], [first.stride, second.stride]) : first;
  const offset = evaluator(layout);
  for (let index = 0; index < length; index++) {
    if (offset(index) === at(index)) continue;
    return {
      why: (name) =>
        `the steps from the first entry allow only ${bare(layout)}, which is off by ${offset(index) - at(index)} at ${name(index)}`,
    };
  }
  return layout;
}

/** Fewest bits first. A swizzle leaves the bits that it reads as they are, so they show in the offsets. */
function* swizzlesOver(values: readonly number[]): Generator<Swizzle> {
  const used = values.reduce((bits, value) => bits | value, 0);
  const isUsed = (bit: number): boolean => ((used >>> bit) & 1) === 1;
  for (let bits = 1; bits < 16; bits++) {
    for (const direction of [1, -1]) {
      for (let read = 0; read + bits < 32; read++) {
        if (!isUsed(read) || !isUsed(read + bits - 1)) continue;
        for (let shift = bits; direction > 0 ? shift <= read : read + shift + bits < 32; shift++)
          yield new Swizzle(bits, direction > 0 ? read - shift : read, shift * direction);
      }
    }
  }
}

/** A plain layout if there is one, else one under a swizzle, with or without an offset. */
export function fitLayout(offsets: Offsets, name: Namer): Fit {
  const { values } = offsets;
  const plain = plainFit((index) => values[index] - values[0], offsets);
  if (plain instanceof Layout && values[0] === 0) return { layout: plain };
  if (plain instanceof Layout) {
    return {
      reason: `a layout gives 0 at its first index, and these offsets start at ${values[0]}. Less ${values[0]}, they are ${bare(plain)}`,
    };
  }
  for (const swizzle of swizzlesOver(values)) {
    // A swizzle is its own inverse.
    const undo = swizzleFunction(swizzle);
    const origin = undo(values[0]);
    const inner = plainFit((index) => undo(values[index]) - origin, offsets);
    if (inner instanceof Layout) return { layout: new ComposedLayout(swizzle, origin, inner) };
  }
  return { reason: `${plain.why(name)}. No swizzle fixes that` };
}
