import { composition } from '../../algebra/composition.ts';
import { valueOf } from '../../algebra/int.ts';
import { type AnyLayout, Layout, compose, plainPart } from '../../algebra/layout.ts';
import { cosize } from '../../algebra/measure.ts';
import { Swizzle, upcastSwizzle } from '../../algebra/swizzle.ts';
import { mapLeaves } from '../../algebra/tree.ts';
import { extentOf, isPowerOfTwo, offsetFunction, swizzleOf } from '../offsets.ts';
import { type Spread, spreadOf } from '../arrangement.ts';
import { type Input, type Plan, ROW_MODE } from '../plan.ts';
import { type Indices, offsetText, swizzleText } from './indices.ts';
import { type Lines, plus } from './text.ts';
import type { Tuning } from './tuning.ts';

/** One step's tile of A or B in a fast shader's workgroup memory. */
export interface Stage {
  readonly input: Input;
  readonly rows: number;
  /** (row, k) → element. */
  readonly layout: AnyLayout;
  /** The mode along which elements are contiguous. */
  readonly along: 'rows' | 'k';
  /** Elements in one entry of the array. */
  readonly width: number;
  /** Entries. */
  readonly size: number;
}

/** Entries of 16 bytes in one row of banks. */
const LINE = 8;

/** A K-major input with its rows made contiguous. The threads that store at once differ in k / 4. */
function turnedLayout(rows: number, depth: number, spread: Spread): AnyLayout {
  const [plain, quads] = [new Layout([rows, depth], [1, rows]), depth / 4];
  if (spread === 'none' || quads === 1) return plain;
  if (spread === 'padding' || rows < 4 * LINE || !isPowerOfTwo(rows * depth))
    return new Layout([rows, [4, quads]], [1, [rows, 4 * rows + 4 * Math.ceil(LINE / quads)]]);
  const bits = Math.log2(Math.min(quads, LINE));
  return compose(new Swizzle(bits, 5 - bits, Math.log2(4 * rows) - (5 - bits)), 0, plain);
}

export function stageOf(plan: Plan, input: Input, { depth, matrix }: Pick<Tuning, 'depth' | 'matrix'>): Stage {
  const [rows, spread] = [plan.tile[ROW_MODE[input]], spreadOf(plan[input])];
  const kMajor = plan[input].major === 'k';
  const width = matrix ? 8 : 4;
  const stage = (layout: AnyLayout, along: Stage['along']): Stage => ({
    input,
    rows,
    layout,
    along,
    width,
    size: Math.ceil(valueOf(cosize(layout)) / width),
  });
  if (matrix) {
    // A subgroup matrix is loaded by a stride, so padding stands in for a swizzle.
    const pad = spread === 'none' ? 0 : width;
    return stage(new Layout([rows, depth], kMajor ? [depth + pad, 1] : [1, rows + pad]), kMajor ? 'k' : 'rows');
  }
  return stage(kMajor ? turnedLayout(rows, depth, spread) : new Layout([rows, depth], [1, rows]), 'rows');
}

/** The entries that a thread reaches from its own first element. */
export interface Cursor {
  readonly setup: Lines;
  /** The entry that lies `row` and `k` further on. These must not carry into the thread's own coordinates. */
  at(row: number, k: number): string;
}

/** `threads` maps `index` to a column-major index into the stage. `shift` is a number of entries, before the swizzle. */
export function cursor(
  name: string,
  stage: Stage,
  threads: Layout,
  index: string,
  indices: Indices,
  shift?: string,
): Cursor {
  const { layout, width, rows, size } = stage;
  const elements = composition(plainPart(layout), threads);
  const entries = new Layout(
    elements.shape,
    mapLeaves(elements.stride, (stride) => (stride as number) / width),
  );
  const found = swizzleOf(layout);
  const swizzle = found && upcastSwizzle(width, found);
  const meaning = `${index} → its first entry of ${stage.input}_tile, in units of ${width} elements`;
  indices.note(name, swizzle ? compose(swizzle, 0, entries) : entries, meaning);
  const first = plus(offsetText(entries, index), shift ?? 0);
  const offset = offsetFunction(layout);
  return {
    setup: swizzle
      ? [`let ${name}_plain = ${first};`, `let ${name} = ${swizzleText(swizzle, `${name}_plain`)};`]
      : `let ${name} = ${first};`,
    at(row, k) {
      const entry = offset(row + rows * k) / width;
      if (!swizzle) return plus(name, entry);
      // A swizzle is linear in the bits, so only the few bits that it changes need an XOR. The rest is a constant
      // offset, and `min` shows the compiler that no bounds check is needed.
      const [flipped, rest] = [entry & swizzle.writeMask, entry & ~swizzle.writeMask];
      const most = Math.min(
        size - 1 - rest,
        shift ? size : offsetFunction(entries)(extentOf(entries) - 1) | swizzle.writeMask,
      );
      return plus(`min(${flipped ? `${name} ^ ${flipped}u` : name}, ${most}u)`, rest);
    },
  };
}
