import { CuteError } from '../../algebra/error.ts';
import { format } from '../../algebra/format.ts';
import { Dynamic, type Int, describeDynamic } from '../../algebra/int.ts';
import { Basis, type IntTuple, _, isInt } from '../../algebra/int-tuple.ts';
import {
  type AnyLayout,
  ComposedLayout,
  Layout,
  type Mapping,
  PointerFlag,
  type Tiler,
  isLayout,
  shapeOf,
} from '../../algebra/layout.ts';
import type { Major } from '../../algebra/stride.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import type { Term } from '../../algebra/term.ts';
import { isTuple, someLeaf } from '../../algebra/tree.ts';

/** A `Major` is `LayoutLeft` or `LayoutRight`. */
export type Operand = Term | Major;

const isLeaf = (x: unknown): boolean => isInt(x) || x instanceof Basis || x === _;

function allLeaves(x: Operand, test: (leaf: unknown) => boolean): boolean {
  return !someLeaf<unknown>(x, (leaf) => !test(leaf));
}

function describe(x: Operand): string {
  if (typeof x === 'string') return x === 'left' ? 'LayoutLeft' : 'LayoutRight';
  if (x instanceof Dynamic) return describeDynamic(x);
  if (x instanceof ComposedLayout) return `the composed layout ${format(x)}`;
  if (x instanceof Layout) return `the layout ${format(x)}`;
  if (x instanceof Swizzle) return `the swizzle ${format(x)}`;
  if (typeof x === 'number') return `the integer ${format(x)}`;
  return isTuple(x) ? `the tuple ${format(x)}` : format(x);
}

/** The arguments of one call. Each reader gives an argument as one kind of value, or refuses it. */
export class Call {
  constructor(
    private readonly signature: string,
    readonly args: readonly Operand[],
    readonly indices: readonly number[],
  ) {}

  get count(): number {
    return this.args.length;
  }

  /** Reads every argument from `start` on. */
  each<T>(read: (i: number) => T, start = 0): T[] {
    return this.args.slice(start).map((_arg, i) => read(start + i));
  }

  term(i: number): Term {
    return this.read(i, typeof this.args[i] !== 'string', 'an integer, a tuple or a layout');
  }

  int(i: number): Int {
    return this.read(i, isInt(this.args[i]), 'an integer');
  }

  staticInt(i: number): number {
    return this.read(i, typeof this.args[i] === 'number', 'a static integer such as _4');
  }

  /** An integer or a nested tuple of them, with basis strides and `_` allowed. */
  ints(i: number): IntTuple {
    return this.read(i, allLeaves(this.args[i], isLeaf), 'an integer or a tuple of integers');
  }

  /** Only for the functions that shuffle a tuple without looking into it. A layout is a leaf to them. */
  tuple(i: number): readonly Term[] {
    return this.read(i, isTuple(this.args[i]), 'a tuple');
  }

  /** A tuple or a single leaf, but no layout. */
  tree(i: number): Term {
    return this.read(i, isTuple(this.args[i]) || isLeaf(this.args[i]), 'an integer or a tuple');
  }

  /** The middle part of a composed layout. */
  offset(i: number): IntTuple | PointerFlag {
    const offset = this.args[i];
    return offset instanceof PointerFlag ? offset : this.ints(i);
  }

  order(i: number): IntTuple | Major {
    const order = this.args[i] ?? 'left';
    return typeof order === 'string' ? order : this.ints(i);
  }

  tiler(i: number): Tiler {
    const holds = allLeaves(this.args[i], (leaf) => isLeaf(leaf) || isLayout(leaf));
    return this.read(i, holds, 'an integer, a layout, or a tuple of these');
  }

  /** What a composition applies first. */
  applied(i: number): Tiler | Swizzle {
    const operand = this.args[i];
    return operand instanceof Swizzle ? operand : this.tiler(i);
  }

  shape(i: number): IntTuple {
    return shapeOf(this.tiler(i));
  }

  plain(i: number): Layout {
    const wanted = this.args[i] instanceof ComposedLayout ? 'a plain layout (see get_nonswizzle_portion)' : 'a layout';
    return this.read(i, this.args[i] instanceof Layout, wanted);
  }

  layout(i: number): AnyLayout {
    return this.read(i, this.isLayout(i), 'a layout (make_layout makes one from a shape)');
  }

  composed(i: number): ComposedLayout {
    return this.read(i, this.args[i] instanceof ComposedLayout, 'a composed layout');
  }

  mapping(i: number): Mapping {
    return this.read(i, this.isLayout(i) || this.args[i] instanceof Swizzle, 'a layout or a swizzle');
  }

  isLayout(i: number): boolean {
    return isLayout(this.args[i]);
  }

  /** For an overload that takes fewer or more arguments than the function's others. */
  expect(count: number): this {
    if (this.count !== count) this.refuse(`this form takes ${count} of its arguments, and has ${this.count}`);
    return this;
  }

  refuse(fault: string): never {
    throw new CuteError(`${fault}. Call it as ${this.signature}`);
  }

  private read<T>(i: number, holds: boolean, wanted: string): T {
    if (i >= this.count) this.refuse(`argument ${i + 1} is missing: it must be ${wanted}`);
    if (!holds) this.refuse(`argument ${i + 1} must be ${wanted}, and it is ${describe(this.args[i])}`);
    return this.args[i] as T;
  }
}
