import { makeLayout } from '../../algebra/construction.ts';
import { count } from '../../algebra/format.ts';
import { Layout } from '../../algebra/layout.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { LANE_STRIDE_BITS } from '../../tensor/tmem.ts';
import { fixed } from './definition.ts';
import type { CopyOperation, Definition, Identity } from './operation.ts';
import { DESCRIPTOR } from './warpgroup-mma.ts';

// Sizes are in bits. CuTe calls TMEM's lanes data paths, or dp.

const WORD = 32;
const MOST_REGISTERS = 128;
const ADDRESS = { type: UINT, count: 1 };

/** One `.shape` of `tcgen05.ld` and `tcgen05.st`. */
interface Shape {
  readonly name: string;
  readonly ptx: string;
  readonly lanes: number;
  /** What one repeat takes of each lane. */
  readonly bits: number;
  /** (thread, bit) → bit of the tile, lane after lane, where a lane has `row` bits. */
  readonly held: (row: number, repeats: number) => Layout;
}

/** Four threads share a lane, and each also holds the same columns eight lanes further on. */
function byQuads(bits: number): Shape {
  const own = bits / 4;
  const held = (row: number, repeats: number): Layout => {
    const [extent, stride] = repeats > 1 ? [[repeats], [bits]] : [[], []];
    // prettier-ignore
    return new Layout([[4, 8], [own, 2, ...extent]], [[own, row], [1, 8 * row, ...stride]]);
  };
  return { name: `16dp${bits}b`, ptx: `16x${bits}b`, lanes: 16, bits, held };
}

// prettier-ignore
const SHAPES: readonly Shape[] = [
  byQuads(256),
  byQuads(128),
  { name: '16dp64b', ptx: '16x64b', lanes: 16, bits: 64,
    held: (row, repeats) => new Layout([[2, 2, 8], repeats > 1 ? [WORD, repeats] : WORD], [[8 * row, WORD, row], repeats > 1 ? [1, 64] : 1]) },
  // Two accesses of 16 lanes by 32 bits, side by side: one for each half of the warp.
  { name: '16dp32b', ptx: '16x32bx2', lanes: 16, bits: 64, held: (row) => new Layout([[16, 2], row / 2], [[row, row / 2], 1]) },
  { name: '32dp32b', ptx: '32x32b', lanes: 32, bits: 32, held: (row) => new Layout([WARP, row], [row, 1]) },
];

/** With `packs`, a register holds the low 16 bits of each of two neighbouring columns. */
function registerCopy(
  identity: Identity,
  loads: boolean,
  shape: Shape,
  repeats: number,
  packs: boolean,
): CopyOperation {
  const { lanes } = shape;
  const row = shape.bits * repeats;
  const tile = new Layout([WARP, lanes * row], [0, 1]);
  const held = shape.held(row, repeats);
  const words = { type: UINT, count: (lanes * row) / (WARP * WORD) };
  const instruction = loads ? 'tcgen05.ld' : 'tcgen05.st';
  return {
    kind: 'copy',
    ...identity,
    instruction,
    arch: 100,
    ptx: `${instruction}.sync.aligned.${shape.ptx}.x${repeats}${packs ? `.${loads ? '' : 'un'}pack::16b` : ''}.b32`,
    summary:
      `A warp ${loads ? 'loads' : 'stores'} ${lanes} lanes by ${count(row / (packs ? 16 : WORD), 'column')} of TMEM` +
      `${packs ? ', the low 16 bits of each' : ''}, with ${count(words.count, 'register')} in each thread.`,
    thrId: makeLayout(WARP),
    src: loads ? tile : held,
    dst: loads ? held : tile,
    ref: tile,
    valId: new Layout([packs ? [16, row / 16] : row, lanes], [packs ? [1, WORD] : 1, LANE_STRIDE_BITS]),
    registers: loads ? { src: ADDRESS, dst: words } : { src: words, dst: ADDRESS },
  };
}

function reducingLoad(repeats: number): Definition {
  return fixed(`SM100_TMEM_LOAD_STAT_32dp32b${repeats}x`, (identity) => {
    const load = registerCopy(identity, true, SHAPES.at(-1)!, repeats, false);
    return {
      ...load,
      arch: 103,
      ptx: `tcgen05.ld.red.sync.aligned.32x32b.x${repeats}.max.f32`,
      summary: `${load.summary} Each thread also gets the largest of its floats.`,
    };
  });
}

/**
 * The shapes of `tcgen05.cp`: CuTe's name, PTX's, and the modes of `ValID` as (extent, lanes apart) after the lanes and
 * bits of one copy. The source is read once, and lands in each quarter or half of TMEM that those modes reach.
 */
// prettier-ignore
const BLOCK_SHAPES: readonly (readonly [name: string, ptx: string, lanes: number, bits: number, source?: Layout, apart?: readonly number[]])[] = [
  ['128dp256bit', '128x256b', 128, 256],
  ['128dp128bit', '128x128b', 128, 128],
  ['4dp256bit', '4x256b', 128, 256, new Layout([4, 256], [32, 128])],
  ['4x32dp128bit', '32x128b.warpx4', 32, 128, new Layout([32, 128, 4], [1, 32, 0]), [32]],
  ['2x64dp128bitlw0213', '64x128b.warpx2::02_13', 64, 128, new Layout([64, 128, 2], [1, 64, 0]), [64]],
  ['2x64dp128bitlw0123', '64x128b.warpx2::01_23', 32, 128, new Layout([32, 128, 2, 2], [1, 32, 4096, 0]), [64, 32]],
];

function blockCopy(
  [name, ptx, lanes, bits, source, apart = []]: (typeof BLOCK_SHAPES)[number],
  ctas: number,
): Definition {
  return fixed(`SM100_UTCCP_${name}_${ctas}cta`, (identity) => {
    const whole = makeLayout(128 * bits);
    const perBlock = (values: Layout): Layout => new Layout([ctas, values.shape], [0, values.stride]);
    const dst = perBlock(apart.length > 0 ? whole : (source ?? whole));
    const copies = apart.map((_lanes, i) => (apart[i - 1] ?? 128) / apart[i]);
    return {
      kind: 'copy',
      ...identity,
      instruction: 'tcgen05.cp',
      arch: 100,
      ptx: `tcgen05.cp.cta_group::${ctas}.${ptx}`,
      summary:
        `One thread copies ${parseInt(ptx)} rows of ${bits} bits from shared memory to TMEM` +
        `${apart.length > 0 ? `, each into ${128 / parseInt(ptx)} lanes` : ''}${ctas > 1 ? ', in both SMs of a pair' : ''}.`,
      thrId: makeLayout(ctas),
      src: perBlock(source ?? whole),
      dst,
      ref: dst,
      valId: new Layout(
        [lanes, bits, ...copies],
        [LANE_STRIDE_BITS, 1, ...apart.map((step) => step * LANE_STRIDE_BITS)],
      ),
      registers: { src: DESCRIPTOR, dst: ADDRESS },
    };
  });
}

/** The copies between TMEM and registers, and from shared memory to TMEM. */
export function* tmemCopies(): Generator<Definition> {
  for (const loads of [true, false])
    for (const shape of SHAPES)
      for (let repeats = 1; shape.lanes * shape.bits * repeats <= MOST_REGISTERS * WARP * WORD; repeats *= 2)
        for (const packs of [false, true]) {
          const name = `SM100_TMEM_${loads ? 'LOAD' : 'STORE'}_${shape.name}${repeats}x${packs ? '_16b' : ''}`;
          yield fixed(name, (identity) => registerCopy(identity, loads, shape, repeats, packs));
        }
  yield* [32, 128].map(reducingLoad);
  for (const shape of BLOCK_SHAPES) yield* [1, 2].map((ctas) => blockCopy(shape, ctas));
}
