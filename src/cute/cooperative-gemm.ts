import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { valueOf } from '../algebra/int.ts';
import { isStatic } from '../algebra/int-tuple.ts';
import { rank } from '../algebra/measure.ts';
import { findOperation } from '../atoms/catalogue/catalogue.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { type Operand, TiledMma, tileShape } from '../atoms/tiled-mma.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { Tensor } from '../tensor/tensor.ts';
import { convert, truth } from '../machine/conversion.ts';
import { load, store } from '../machine/memory.ts';
import { operate } from '../machine/operators.ts';
import { drain } from '../machine/signals.ts';
import { NOTHING, type Stored, type Value, isOperation } from '../machine/value.ts';
import { Call, type Definition, fn } from './builtin.ts';
import { when } from './copy.ts';
import { elementsOf } from './element-walk.ts';
import { cuteFunctions } from './table.ts';
import { elementType, owningTensor } from './tensors.ts';

/** One `cooperative_gemm`, put together from the library's own functions. */
class Cooperation {
  private readonly slice: Value;

  constructor(
    private readonly c: Call,
    private readonly mma: TiledMma,
    /** Whether the MMA's tiles divide the problem. If not, each element is tested and moved by itself. */
    private readonly fits: boolean,
  ) {
    this.slice = this.cute('.get_slice', mma, c.value(0));
  }

  cute<T extends Value = Tensor>(name: string, ...args: Value[]): T {
    return cuteFunctions.get(name)?.definition.call?.(new Call(this.c.m, args, [])) as T;
  }

  /** Applies the function that is argument `i`, if there is one. */
  private transformed(i: number, value: Value): Value {
    const { m, args } = this.c;
    return i < args.length ? load(m, drain(m.invoke(args[i], [value]))) : value;
  }

  fragment(operand: Operand, tile: Tensor): Tensor {
    const registers = this.cute(`.partition_fragment_${operand}`, this.slice, tile);
    this.cute<Value>('clear', registers);
    return registers;
  }

  /** Copies with the operation that is argument `i`, between a tile and registers of the tile's own type. */
  private copy(operand: Operand, i: number, tile: Tensor, registers: Tensor, stores: boolean): void {
    const op = this.c.args.at(i) ?? findOperation('DefaultCopy');
    if (op === undefined || !isOperation(op) || op.kind !== 'copy')
      throw new CuteError(`argument ${i + 1} must be a copy operation`);
    const copy = this.cute<Value>(
      `make_tiled_copy_${operand}`,
      new CopyAtom(op, elementType(this.c.m, tile)),
      this.mma,
    );
    const own = this.cute<Value>('.get_slice', copy, this.c.value(0));
    const inTile = this.cute(stores ? '.partition_D' : '.partition_S', own, tile);
    const held = this.cute(stores ? '.retile_S' : '.retile_D', own, registers);
    this.cute<Value>('copy', copy, ...(stores ? [held, inTile] : [inTile, held]));
  }

  /** Calls `visit` with the place of each of a thread's elements that lies within the tile, and its index in the fragment. */
  private walk(
    operand: Operand,
    tile: Tensor,
    like: Tensor,
    ops: { load?: number; store?: number },
    visit: (place: Stored, i: number) => void,
  ): void {
    const { m } = this.c;
    const partition = (whole: Tensor): Tensor => this.cute(`.partition_${operand}`, this.slice, whole);
    const staged = this.fits ? owningTensor(m, elementType(m, tile), like.layout) : undefined;
    const shape = this.cute<Value>('shape', tile);
    const [places, coordinates] = [
      elementsOf(m, staged ?? partition(tile)),
      staged ? undefined : elementsOf(m, partition(this.cute('make_identity_tensor', shape))),
    ];
    if (staged && ops.load !== undefined) this.copy(operand, ops.load, tile, staged, false);
    for (let i = 0; i < sizeOf(like); i++)
      when(m, coordinates ? this.cute<Value>('elem_less', load(m, coordinates(i)), shape) : 1, () =>
        visit(places(i) as Stored, i),
      );
    if (staged && ops.store !== undefined) this.copy(operand, ops.store, tile, staged, true);
  }

  /** The function for A is argument `functions` and that for B the next. Likewise their copy operations. */
  multiply(tiles: readonly [Tensor, Tensor], sums: Tensor, functions: number, copies: number): void {
    const { m } = this.c;
    const fragments = (['A', 'B'] as const).map((operand, side) => {
      const registers = this.fragment(operand, tiles[side]);
      const element = elementsOf(m, registers);
      this.walk(operand, tiles[side], registers, { load: copies + side }, (place, i) =>
        store(m, element(i) as Stored, this.transformed(functions + side, load(m, place))),
      );
      return registers;
    });
    this.cute<Value>('gemm', this.mma, ...fragments, sums);
  }

  /** `C = alpha·sums + beta·C`. With a beta of zero, C is not read. */
  finish(alpha: Value, sums: Tensor, beta: Value, tile: Tensor): void {
    const { m } = this.c;
    const [element, type, reads] = [elementsOf(m, sums), elementType(m, sums), truth(m, beta) !== 0];
    this.walk('C', tile, sums, { load: reads ? 13 : undefined, store: 14 }, (place, i) => {
      const scaled = operate(m, '*', alpha, load(m, element(i)));
      const old = reads && operate(m, '*', beta, convert(m, this.transformed(9, load(m, place)), type));
      const sum = old === false ? scaled : operate(m, '+', scaled, old);
      store(m, place, this.transformed(10, this.fits ? convert(m, sum, type) : sum));
    });
  }
}

function cooperativeGemm(c: Call): Value {
  const mma = c.instance(1, 'a TiledMMA', TiledMma);
  const inRegisters = c.args[2] instanceof Tensor;
  const [a, b, output] = (inRegisters ? [2, 3, 4] : [3, 4, 6]).map((i) => c.tensor(i));
  const tiles = inRegisters ? [a, b] : [a, b, output];
  const extents = [sizeOf(a, 0), sizeOf(b, 0), tiles.every(({ layout }) => rank(layout) === 2) ? sizeOf(a, 1) : NaN];
  if (
    Number.isNaN(extents[2]) ||
    sizeOf(b, 1) !== extents[2] ||
    (!inRegisters && [0, 1].some((i) => sizeOf(output, i) !== extents[i]))
  )
    throw new CuteError(
      `it needs tiles of M×K, N×K and M×N, and got ${tiles.map(({ layout }) => format(layout.shape)).join(', ')}`,
    );
  const fits =
    isStatic([a.layout.shape, b.layout.shape]) && tileShape(mma).every((side, i) => extents[i] % valueOf(side) === 0);
  const team = new Cooperation(c, mma, fits);
  const sums = inRegisters ? output : team.fragment('C', output);
  team.multiply([a, b], sums, inRegisters ? 5 : 7, inRegisters ? 7 : 11);
  if (!inRegisters) team.finish(c.value(2), sums, c.value(5), output);
  return NOTHING;
}

export const cooperativeGemmDefinition: Definition = fn(
  'cooperative_gemm(thread, mma, [alpha], sA, sB, [beta], C, [functions…], [copies…])',
  'C = alpha·A·Bᵀ + beta·C on whole tiles in shared memory, by the threads of the MMA. Without alpha and beta, C is a fragment.',
  cooperativeGemm,
  (args) => args[args[2] instanceof Tensor ? 4 : 6],
);
