import { makeLayout } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { valueOf } from '../algebra/int.ts';
import { Underscore } from '../algebra/int-tuple.ts';
import { type AnyLayout, ComposedLayout, Layout, type Tiler, plainPart, shapeOf } from '../algebra/layout.ts';
import { cosize, dynamicParts, rank, size } from '../algebra/measure.ts';
import { parse, parseLayout } from '../algebra/notation.ts';
import { tileToShape } from '../algebra/product.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { isTuple, leaves } from '../algebra/tree.ts';
import { findOperation } from '../atoms/catalogue/catalogue.ts';
import type { CopyOperation, MmaOperation, OpArgument } from '../atoms/catalogue/operation.ts';
import { CopyAtom, type TiledCopy, makeOperandCopy, makeTiledCopy } from '../atoms/tiled-copy.ts';
import { type TiledMma, makeTiledMma, tileShape } from '../atoms/tiled-mma.ts';
import { type ScalarType, unsignedOfBits } from '../numerics/scalar-type.ts';
import { elementType } from './element.ts';
import { allOffsets, extentOf } from './offsets.ts';
import { type Family, INPUTS, type Input, type Plan, ROW_MODE, familyOf } from './plan.ts';

/** A plan that cannot work. `field` is the path of the part to change, such as `a.smem`. */
export class PlanError extends CuteError {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

export interface OperandLayouts {
  readonly type: ScalarType;
  /** The block's tile: M or N, and K. */
  readonly extents: readonly [number, number];
  readonly smemAtom: AnyLayout;
  /** (row, k, stage) → element of shared memory. */
  readonly smem: AnyLayout;
  /** Of all stages. */
  readonly smemBytes: number;
  /** Global to shared memory; absent for TMA. */
  readonly copy?: { readonly threads: Layout; readonly values: Layout; readonly tiled: TiledCopy };
  /** Shared memory to registers; absent unless it is an ldmatrix. */
  readonly load?: TiledCopy;
}

/** A plan's text, read and put together by the algebra. */
export interface PlanLayouts {
  readonly family: Family;
  readonly mma: TiledMma;
  /** The threads of the tiled MMA. */
  readonly threads: number;
  readonly a: OperandLayouts;
  readonly b: OperandLayouts;
}

const MAX_THREADS = 1024;
/** Each is several times what a GPU has room for, and keeps the pictures and checks quick. */
const [MAX_OFFSET, MAX_SUMS, MAX_FRAGMENTS] = [2 ** 19, 1024, 2 ** 21];

/** Runs `body`, and blames `field` for a refusal. */
export function inField<T>(field: string, body: () => T): T {
  try {
    return body();
  } catch (error) {
    throw error instanceof CuteError && !(error instanceof PlanError) ? new PlanError(field, error.message) : error;
  }
}

function requireSmall(layout: AnyLayout): void {
  const { shape, stride } = plainPart(layout);
  const fits = (least: number) => (leaf: unknown) => typeof leaf === 'number' && leaf >= least;
  if (dynamicParts(layout).length > 0 || !leaves(shape).every(fits(1)) || !leaves(stride).every(fits(0)))
    throw new CuteError(`${format(layout)} needs positive extents, and strides that are not negative`);
  if (Math.max(valueOf(size(layout)), valueOf(cosize(layout))) > MAX_OFFSET)
    throw new CuteError(`${format(layout)} spans more than ${MAX_OFFSET} elements, which is the limit`);
}

/** A bare shape stands for its column-major layout. */
function readLayout(text: string, ranks: readonly number[]): Layout {
  const layout = text.includes(':') ? parseLayout(text, 'dsl') : makeLayout(parseShape(text));
  requireSmall(layout);
  if (!ranks.includes(rank(layout))) throw new CuteError(`${text} must have ${ranks.join(' or ')} modes`);
  return layout;
}

function parseShape(text: string): Layout['shape'] {
  const shape = parse(text, 'dsl');
  if (leaves<unknown>(shape).every((leaf) => typeof leaf === 'number')) return shape as Layout['shape'];
  throw new CuteError(`expected a layout such as (4,8):(1,4), but found ${format(shape)}`);
}

export function readSmemAtom(text: string): AnyLayout {
  const atom = text.includes(':') ? parse(text, 'dsl') : readLayout(text, [2]);
  const swizzled =
    atom instanceof ComposedLayout &&
    atom.outer instanceof Swizzle &&
    atom.offset === 0 &&
    atom.inner instanceof Layout;
  if (!(atom instanceof Layout || swizzled) || rank(atom) !== 2)
    throw new CuteError(`expected a layout of two modes, such as Sw<3,3,3> o (8,64):(64,1), but found ${format(atom)}`);
  requireSmall(atom);
  return atom;
}

function readPermutation(text: string): Tiler {
  const tile = parse(text, 'dsl');
  const isMode = (mode: unknown): boolean =>
    mode instanceof Underscore || mode instanceof Layout || (typeof mode === 'number' && mode > 0);
  if (!isTuple(tile) || tile.length !== 3 || !tile.every(isMode))
    throw new CuteError(`expected an extent, a layout or _ for each of M, N and K, but found ${format(tile)}`);
  for (const mode of tile) if (mode instanceof Layout) requireSmall(mode);
  return tile as Tiler;
}

function mmaArguments(plan: Plan): OpArgument[] {
  const [a, b, sum] = [plan.a.type, plan.b.type, plan.mma.accumulator].map(elementType);
  if (plan.mma.op === 'UniversalFMA') return [sum, a, b];
  // Only the 16-bit forms of wgmma take majors; the others end in _TN.
  const takesMajors = familyOf(plan) === 'wgmma' && !plan.mma.op.includes('_TN');
  return takesMajors ? INPUTS.map((input) => Number(plan[input].major === 'mn')) : [];
}

function mmaOperation(plan: Plan): MmaOperation {
  const op = findOperation(plan.mma.op, mmaArguments(plan));
  if (op?.kind !== 'mma') throw new CuteError(`"${plan.mma.op}" is not an MMA operation`);
  if (op.sources.c !== 'registers' || op.sparsity || op.scale || !['multiply', 'saturate'].includes(op.arithmetic))
    throw new CuteError(
      `a plan takes dense MMAs of real numbers with their sums in registers, and ${op.family} is not one`,
    );
  for (const input of INPUTS) {
    if (op.majors?.[input] === 'K' && plan[input].major !== 'k')
      throw new CuteError(
        `${op.family} needs ${input.toUpperCase()} contiguous along K. Only its 16-bit forms can transpose`,
      );
  }
  const given = { a: plan.a.type, b: plan.b.type, c: plan.mma.accumulator };
  for (const operand of ['a', 'b', 'c'] as const) {
    if (op.types[operand] === elementType(given[operand])) continue;
    const role = operand === 'c' ? 'sums' : operand.toUpperCase();
    throw new CuteError(`${op.family} takes ${op.types[operand].name} for ${role}, and the plan has ${given[operand]}`);
  }
  return op;
}

function copyAtom(name: string, args: readonly OpArgument[], type: ScalarType): CopyAtom {
  return new CopyAtom(findOperation(name, args) as CopyOperation, type);
}

function requireDivides(what: string, part: Tiler, extents: readonly number[]): void {
  const parts = extents.map((_extent, i) => valueOf(size(shapeOf(part), i)));
  if (parts.some((extent, i) => extents[i] % extent !== 0))
    throw new CuteError(`${what} covers ${parts.join('×')}, which does not divide the tile of ${extents.join('×')}`);
}

function operandLayouts(plan: Plan, input: Input, mma: TiledMma): OperandLayouts {
  const operand = plan[input];
  const type = elementType(operand.type);
  const extents = [plan.tile[ROW_MODE[input]], plan.tile[2]] as const;
  const smemAtom = inField(`${input}.smem`, () => readSmemAtom(operand.smem));
  const smem = inField(`${input}.smem`, () => {
    requireDivides('the layout', smemAtom, extents);
    const stages = tileToShape(smemAtom, [...extents, plan.stages]);
    requireSmall(stages);
    return stages;
  });
  const readCopy = (): OperandLayouts['copy'] => {
    const [threads, values] = (['threads', 'values'] as const).map((part) =>
      inField(`${input}.copy.${part}`, () => readLayout(operand.copy[part], [2])),
    );
    const atom = inField(`${input}.copy.bits`, () => {
      if (operand.copy.bits < type.bits) throw new CuteError(`one ${operand.type} has ${type.bits} bits`);
      return copyAtom(operand.copy.op, [unsignedOfBits(operand.copy.bits)!], type);
    });
    const tiled = inField(`${input}.copy.values`, () => makeTiledCopy(atom, threads, values));
    return inField(`${input}.copy.threads`, () => {
      if (size(threads) !== size(mma.threads))
        throw new CuteError(`the copy has ${extentOf(threads)} threads, and the MMA ${extentOf(mma.threads)}`);
      requireDivides('the copy', tiled.tiler, extents);
      return { threads, values, tiled };
    });
  };
  const readLoad = (): TiledCopy => makeOperandCopy(copyAtom(operand.load, [], type), mma, input === 'a' ? 'A' : 'B');
  return {
    type,
    extents,
    smemAtom,
    smem,
    smemBytes: (valueOf(cosize(smem)) * type.bits) / 8,
    copy: operand.copy.op === 'SM90_TMA_LOAD' ? undefined : readCopy(),
    load: operand.load === 'DefaultCopy' || familyOf(plan) === 'wgmma' ? undefined : inField(`${input}.load`, readLoad),
  };
}

/** Throws a PlanError where the parts do not fit together. */
export function planLayouts(plan: Plan): PlanLayouts {
  const op = inField('mma.op', () => mmaOperation(plan));
  const atoms = inField('mma.atoms', () => readLayout(plan.mma.atoms, [2, 3]));
  const mma = inField('mma.tile', () => makeTiledMma(op, atoms, readPermutation(plan.mma.tile)));
  const threads = valueOf(size(mma.threads));
  if (threads > MAX_THREADS)
    throw new PlanError('mma.atoms', `the MMA has ${threads} threads, and a block has at most ${MAX_THREADS}`);
  if (new Set(allOffsets(mma.threads).filter((thread) => thread < threads)).size < threads)
    throw new PlanError(
      'mma.atoms',
      `the atoms take the threads ${format(mma.threads)}, and not each of 0 to ${threads - 1} once`,
    );
  if (size(mma.threads, 3) !== 1)
    throw new PlanError(
      'mma.atoms',
      'atoms laid along K each hold a part of the sum, and a plan has no step that adds them',
    );
  inField('mma.tile', () => {
    const covered = op.shape.map((extent, i) => extent * valueOf(size(mma.threads, i + 1)));
    const tile = tileShape(mma).map(valueOf);
    if (covered.some((extent, i) => tile[i] % extent !== 0))
      throw new CuteError(`the atoms cover ${covered.join('×')}, which does not divide the MMA's ${tile.join('×')}`);
    requireDivides('the MMA', tile, plan.tile);
  });
  const [m, n, k] = plan.tile;
  if (m * n > MAX_SUMS * threads)
    throw new PlanError(
      'tile',
      `each of the ${threads} threads would hold ${(m * n) / threads} sums, and the limit is ${MAX_SUMS}`,
    );
  const fragments = k * (m * valueOf(size(mma.threads, 2)) + n * valueOf(size(mma.threads, 1)));
  if (fragments > MAX_FRAGMENTS)
    throw new PlanError(
      'tile',
      `the threads would read ${fragments} values of each K tile, and the limit is ${MAX_FRAGMENTS}`,
    );
  return { family: familyOf(plan), mma, threads, a: operandLayouts(plan, 'a', mma), b: operandLayouts(plan, 'b', mma) };
}
