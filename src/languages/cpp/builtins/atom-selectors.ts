import { CuteError } from '../../../algebra/error.ts';
import { format } from '../../../algebra/format.ts';
import type { IntTuple } from '../../../algebra/int-tuple.ts';
import { rank, size } from '../../../algebra/measure.ts';
import { leaves } from '../../../algebra/tree.ts';
import { findOperation } from '../../../atoms/catalogue/catalogue.ts';
import { majorOf } from '../../../atoms/catalogue/enumeration.ts';
import { narrowName } from '../../../atoms/catalogue/narrow-mma.ts';
import type { CopyOperation, Major, OpArgument } from '../../../atoms/catalogue/operation.ts';
import {
  type MmaRequest,
  repeatTmemCopy,
  selectTmemLoad,
  selectUmma,
  selectWgmma,
} from '../../../atoms/catalogue/selector.ts';
import {
  type SwizzleMode,
  WIDEST_FIRST,
  selectSwizzle,
  smemAtom,
  tileToMmaShape,
} from '../../../atoms/catalogue/smem-atom.ts';
import { makeTiledMma } from '../../../atoms/tiled-mma.ts';
import { type ScalarType, unsignedOfBits } from '../../../numerics/scalar-type.ts';
import { type Call, type Definition, asIntTuple, constantOf, fn } from '../../../cute/builtin.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import { asValue, isScalarType, isType } from '../../../machine/type.ts';
import { LAYOUT_LEFT, LAYOUT_RIGHT, type Value, isOperation } from '../../../machine/value.ts';
import { contextOf } from '../compile/context.ts';

// The functions with which CuTe and CUTLASS choose an instruction or a shared-memory layout for a tile.

/** A struct counts as the unsigned integer of its size. */
export function asOpArgument(arg: Value): OpArgument {
  if (isScalarType(arg)) return arg;
  return (isType(arg) && typeof asValue(arg) !== 'number' && unsignedOfBits(arg.bits)) || constantOf(arg);
}

function elementType(c: Call, i: number): ScalarType {
  const type = c.type(i);
  if (isScalarType(type)) return type;
  throw new Unsupported(`it is not followed for elements of ${type.name}`);
}

function shapeArgument(c: Call, i: number): IntTuple {
  return asIntTuple(c.m, asValue(c.type(i) as Value));
}

function staticSize(shape: IntTuple, ...modes: number[]): number {
  const extent = size(shape, ...modes);
  if (typeof extent === 'number') return extent;
  throw new CuteError(`the tile ${format(shape)} has a run-time extent. Write each as Int<N>`);
}

/** The template arguments are A, B, C and the tile, and from `first` on the majors and what follows them. */
function request(c: Call, first: number): MmaRequest {
  const shape = shapeArgument(c, 3);
  if (rank(shape) !== 3) throw new CuteError(`the tile must be (M, N, K), and is ${format(shape)}`);
  const [majorA, majorB, ...rest] = c.templateArgs.slice(first).map(constantOf);
  return {
    a: elementType(c, 0),
    b: elementType(c, 1),
    c: elementType(c, 2),
    tile: [0, 1, 2].map((mode) => staticSize(shape, mode)),
    majors: { a: majorOf(majorA), b: majorOf(majorB) },
    rest,
  };
}

function hasExtendedShapes(c: Call): boolean {
  const { options, unit } = contextOf(c.m);
  const texts = [...(options.defines ?? []).map((define) => `#define ${define}`), ...unit.sources.values()];
  return texts.some((text) => /^[ \t]*#[ \t]*define[ \t]+CUTE_SM90_EXTENDED_MMA_SHAPES_ENABLED\b/m.test(text));
}

function wgmmaSelector(aInRegisters: boolean, sparse: boolean): Definition {
  return fn(
    `${aInRegisters ? 'rs' : 'ss'}_op_selector${sparse ? '_sparse' : ''}<A, B, C, TileShape, [MajorA], [MajorB]>()`,
    `The widest ${sparse ? 'sparse ' : ''}wgmma that divides the tile, with A in ${aInRegisters ? 'registers' : 'shared memory'}.`,
    (c) => selectWgmma(request(c, 4), { aInRegisters, sparse, extended: hasExtendedShapes(c) }),
  );
}

function ummaSelector(ctas: number, aInTmem: boolean): Definition {
  return fn(
    `sm100_make_${ctas}sm${aInTmem ? '_ts' : ''}_trivial_tiled_mma<A, B, C, TileShape, ClusterShape, MajorA, MajorB>()`,
    `One tcgen05.mma on ${ctas > 1 ? 'two SMs' : 'one SM'} for the whole tile, with A in ${aInTmem ? 'TMEM' : 'shared memory'}.`,
    (c) => makeTiledMma(selectUmma(request(c, 5), ctas, aInTmem)),
  );
}

function narrowSelector(sparse: boolean, scaled: boolean): Definition {
  return fn(
    `rr_${scaled ? 'blockscaled_' : ''}${sparse ? 'sparse_' : ''}op_selector_sm120<A, B, C, ${scaled ? 'SF, VS, UseF8F6F4' : 'TileShape'}>()`,
    "SM120's mma.sync for these types.",
    (c) => {
      const name = narrowName({ bits: scaled && !c.index(5) ? 4 : 8, sparse, scaled });
      return findOperation(name, c.templateArgs.slice(0, scaled ? 5 : 3).map(asOpArgument))!;
    },
  );
}

/** `mnModes` gives the swizzles that an MN-major tile may have. A K-major one may have any. */
function smemSelector(
  name: string,
  help: string,
  mnModes: (bytes: number, c: Call) => readonly SwizzleMode[],
): Definition {
  return fn(`${name}<Major, T, BLK_MN, BLK_K>()`, help, (c) => {
    const major: Major = majorOf(c.index(0));
    const { bits } = c.type(1);
    const [mn, k] = [2, 3].map((i) => staticSize(shapeArgument(c, i), 0));
    if (mn % 8 !== 0 || k % 8 !== 0)
      throw new CuteError(`the tile is ${mn}×${k}, and both extents must be multiples of 8`);
    const mode = major === 'K' ? selectSwizzle(k, bits) : selectSwizzle(mn, bits, mnModes(Math.ceil(bits / 8), c));
    return smemAtom(major, mode, bits);
  });
}

function transposableModes(bytes: number, c: Call): readonly SwizzleMode[] {
  const isTransposedB = c.templateArgs.length > 4 && c.index(4) !== 0;
  if (bytes % 4 === 0) return isTransposedB ? ['SW32'] : ['SW32', 'INTER'];
  return bytes === 1 && isTransposedB ? ['SW128'] : WIDEST_FIRST;
}

function tmemCopy(value: Value): CopyOperation {
  if (isOperation(value) && value.kind === 'copy' && value.valId) return value;
  throw new CuteError(`expected a TMEM load or store, but got ${describeKind(value)}`);
}

export const selectorDefinitions = (): readonly Definition[] => [
  ...[false, true].flatMap((first) => [false, true].map((second) => wgmmaSelector(first, second))),
  ...[false, true].flatMap((first) => [false, true].map((second) => narrowSelector(first, second))),
  ...[1, 2].flatMap((ctas) => [false, true].map((aInTmem) => ummaSelector(ctas, aInTmem))),
  smemSelector(
    'ss_smem_selector',
    'The GMMA layout atom with the widest swizzle that divides the tile.',
    () => WIDEST_FIRST,
  ),
  smemSelector(
    'rs_smem_selector',
    'The GMMA layout atom for a tile that threads also read or transpose.',
    transposableModes,
  ),
  smemSelector('sm100_smem_selector', 'The UMMA layout atom with the widest swizzle that divides the tile.', (bytes) =>
    bytes === 4 ? ['SW128_32B'] : WIDEST_FIRST,
  ),
  fn('op_repeater<Op, Bits>()', 'The most repeats of a 1x TMEM load or store that divide the bits of a lane.', (c) =>
    repeatTmemCopy(tmemCopy(asValue(c.type(0) as Value)), c.index(1)),
  ),
  fn('tmem_load_to_store(load)', 'The TMEM store with the same layouts as a load.', (c) => {
    const { name } = tmemCopy(c.value(0));
    const store = name.includes('_LOAD_') ? findOperation(name.replace('_LOAD_', '_STORE_')) : undefined;
    if (store) return store;
    throw new CuteError(`no TMEM store matches ${name}`);
  }),
  fn(
    'sm100_get_tmem_load_op<StrideD, Accumulator, D, WarpShape, BlockScaled>()',
    "The TMEM load that CUTLASS's epilogue takes for one warp's tile.",
    (c) =>
      selectTmemLoad({
        outputIsMMajor: leaves(shapeArgument(c, 0))[0] === 1,
        accumulatorBits: c.type(1).bits,
        outputBits: c.type(2).bits,
        lanes: staticSize(shapeArgument(c, 3), 0),
        columns: staticSize(shapeArgument(c, 3), 1),
      }),
  ),
  fn(
    'tile_to_mma_shape(atom, shape, [order])',
    'Repeats a layout atom over ((MMA_MN, MMA_K), repeats along MN, repeats along K, …), and keeps that shape.',
    (c) => {
      const [, , order = LAYOUT_LEFT] = c.args;
      return tileToMmaShape(
        c.anyLayout(0),
        c.intTuple(1),
        order === LAYOUT_LEFT ? 'left' : order === LAYOUT_RIGHT ? 'right' : c.intTuple(2),
      );
    },
  ),
];
