import { valueOf } from '../algebra/int.ts';
import { cosize } from '../algebra/measure.ts';
import { WARP } from '../tensor/hardware.ts';
import { type ElementName, elementType } from './element.ts';
import { readSmemAtom } from './layouts.ts';
import { extentOf, isPowerOfTwo, powerWithin, swizzleOf } from './offsets.ts';
import { type Family, type Input, type OperandPlan, type Plan, ROW_MODE, familyOf } from './plan.ts';

export type Spread = 'swizzle' | 'padding' | 'none';

/** The few choices from which the rest of a plan follows. */
export interface Outline extends Pick<
  Plan,
  'problem' | 'alpha' | 'beta' | 'cc' | 'tile' | 'stages' | 'cluster' | 'raster' | 'c'
> {
  readonly family: Family;
  /** Of A and B. */
  readonly type: ElementName;
  readonly majors: readonly [OperandPlan['major'], OperandPlan['major']];
  /** `padding` and `swizzle` both aim at no bank conflicts. wgmma cannot read a padded tile, and takes it as `none`. */
  readonly spread: Spread;
}

/** Bytes: one row of banks, and the widest access. */
const [LINE, VECTOR] = [128, 16];

const bytesOf = (type: ElementName): number => elementType(type).bits / 8;

export function accumulatorOf(type: ElementName): ElementName {
  return type === 'f64' ? type : elementType(type).category === 'integer' ? 's32' : 'f32';
}

function mmaOf({ family, type, tile: [m, n] }: Outline): { mma: Plan['mma']; threads: number } {
  const accumulator = accumulatorOf(type);
  const [sum, input] = [accumulator, type].map((name) => name.toUpperCase());
  const k = 32 / bytesOf(type);
  if (family === 'wgmma') {
    const groups = m % 128 === 0 ? 2 : 1;
    const op = `SM90_64x${Math.min(n, 256)}x${k}_${sum}${input}${input}_SS${bytesOf(type) === 2 ? '' : '_TN'}`;
    return { mma: { op, accumulator, atoms: `(${groups},1,1)`, tile: '(_,_,_)' }, threads: groups * 4 * WARP };
  }
  if (family === 'mma') {
    // A warp takes up to 64×64, and there are at least four where the tile allows.
    const [down, across] = [m, n].map((extent) => powerWithin(extent / 16, Math.max(2, extent / 64)));
    const stem = type === 'f64' ? 'SM80_8x8x4' : `SM${type === 'e4m3' || type === 'e5m2' ? 89 : 80}_16x8x${k}`;
    const [op, tile] = [`${stem}_${sum}${input}${input}${sum}_TN`, `(${16 * down},${16 * across},${k})`];
    return { mma: { op, accumulator, atoms: `(${down},${across},1)`, tile }, threads: down * across * WARP };
  }
  // A thread takes runs of four rows and four columns, so that it reads shared memory in vectors.
  const [down, across] = [m, n].map((extent) => powerWithin(extent / 4, Math.max(8, extent / 8)));
  const runs = (threads: number, extent: number): string => (extent % (4 * threads) ? '_' : `(${threads},4):(4,1)`);
  const tile = `(${runs(down, m)},${runs(across, n)},_)`;
  return { mma: { op: 'UniversalFMA', accumulator, atoms: `(${down},${across},1)`, tile }, threads: down * across };
}

/** Writes a layout whose first mode is the contiguous one, with that mode where `major` has it. */
function oriented(major: OperandPlan['major'], shape: readonly number[], stride: readonly number[]): string {
  const [extents, steps] = [shape, stride].map((pair) => (major === 'k' ? pair.toReversed() : pair).join(','));
  return `(${extents}):(${steps})`;
}

function smemOf({ family, type, spread }: Outline, major: OperandPlan['major'], [rows, k]: readonly number[]): string {
  const vector = VECTOR / bytesOf(type);
  if (family === 'simt') {
    // Rows are contiguous whatever the major, so a K-major input is turned as it is stored.
    const turned = major === 'k' && spread !== 'none';
    if (turned && spread === 'swizzle' && isPowerOfTwo(rows) && rows >= 32 && k % 4 === 0) {
      const bits = Math.log2(powerWithin(k, 8));
      return `Sw<${bits},2,${Math.log2(rows) - 2}> o (${rows},${2 ** bits}):(1,${rows})`;
    }
    return `(${rows},${k}):(1,${rows + (turned ? vector : 0)})`;
  }
  const [along, across] = major === 'k' ? [k, rows] : [rows, k];
  if (spread === 'swizzle') {
    const run = powerWithin(along, LINE / bytesOf(type));
    const bits = Math.log2(Math.max(1, run / vector));
    return `${bits > 0 ? `Sw<${bits},${Math.log2(vector)},3> o ` : ''}${oriented(major, [run, 8], [1, run])}`;
  }
  if (family === 'wgmma') return oriented(major, [vector, 8], [1, vector]);
  return oriented(major, [along, across], [1, along + (spread === 'padding' ? vector : 0)]);
}

function operandOf(outline: Outline, input: Input, threads: number): OperandPlan {
  const { family, type, cc } = outline;
  const major = outline.majors[ROW_MODE[input]];
  const extents = [outline.tile[ROW_MODE[input]], outline.tile[2]];
  const [along, across] = major === 'k' ? extents.toReversed() : extents;
  const bytes = bytesOf(type);
  const turned = family === 'simt' && major === 'k';
  const vector = turned ? 1 : powerWithin(along, Math.min(VECTOR / bytes, (along * across) / threads));
  // Eight k in each of four rows make a warp's store fall in all 32 banks.
  const side = powerWithin(along / vector, turned ? Math.min(8, threads) : threads);
  const size = vector * bytes;
  const threadOp =
    cc < 80 || size < 4 ? 'UniversalCopy' : size < VECTOR ? 'SM80_CP_ASYNC_CACHEALWAYS' : 'SM80_CP_ASYNC_CACHEGLOBAL';
  const matrices =
    major === 'k' ? (bytes < 8 ? 'SM75_U32x4_LDSM_N' : undefined) : bytes === 2 ? 'SM75_U16x8_LDSM_T' : undefined;
  return {
    type,
    major,
    copy: {
      op: family === 'wgmma' ? 'SM90_TMA_LOAD' : threadOp,
      bits: (8 * size) as OperandPlan['copy']['bits'],
      threads: oriented(major, [side, threads / side], [1, side]),
      values: major === 'k' ? `(1,${vector})` : `(${vector},1)`,
    },
    smem: smemOf(outline, major, extents),
    load: (family === 'mma' && matrices) || 'DefaultCopy',
  };
}

/** Throws a CuteError if the layout cannot be read. */
export function spreadOf({ smem }: OperandPlan): Spread {
  const atom = readSmemAtom(smem);
  return swizzleOf(atom) ? 'swizzle' : valueOf(cosize(atom)) > extentOf(atom) ? 'padding' : 'none';
}

/** The usual copies, shared-memory layouts and MMA for an outline. `planLayouts` says if they fit its tile. */
export function arrange(outline: Outline): Plan {
  const { problem, alpha, beta, cc, tile, stages, cluster, raster, c } = outline;
  const { mma, threads } = mmaOf(outline);
  const [a, b] = [operandOf(outline, 'a', threads), operandOf(outline, 'b', threads)];
  return { problem, alpha, beta, cc, tile, stages, cluster, raster, a, b, c, mma };
}

export function outlineOf(plan: Plan, spread: Spread): Outline {
  const { a, b, mma, ...rest } = plan;
  return { ...rest, family: familyOf({ mma }), type: a.type, majors: [a.major, b.major], spread };
}
