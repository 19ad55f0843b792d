import { format } from '../../algebra/format.ts';
import { type AnyLayout, ComposedLayout, plainPart } from '../../algebra/layout.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { cppType, cppValue } from '../../languages/cpp/syntax/spelling.ts';
import { elementSpelling } from '../element.ts';
import { PlanError } from '../layouts.ts';
import { type Design, type Names, code, forInputs } from './section.ts';

const GMMA_SWIZZLES = ['INTER', 'SW32', 'SW64', 'SW128'];

/** wgmma and TMA swizzle byte addresses, so they need CuTe's own atoms, which say so in their type. */
function hardwareAtom({ plan, layouts }: Design, { input, X }: Names): string {
  const { smemAtom, type } = layouts[input];
  const vector = 128 / type.bits;
  const isK = plan[input].major === 'k';
  const found = GMMA_SWIZZLES.find((_name, bits) => {
    const run = vector << bits;
    const rows = isK ? `(_8,_${run}):(_${run},_1)` : `(_${run},_8):(_1,_${run})`;
    const isUnswizzled = bits === 0 && format(smemAtom) === rows;
    return isUnswizzled || format(smemAtom) === `Sw<${bits},${Math.log2(vector)},3> o _0 o ${rows}`;
  });
  if (found) return `GMMA::Layout_${isK ? 'K' : 'MN'}_${found}_Atom<T${X}>{}`;
  throw new PlanError(
    `${input}.smem`,
    'wgmma and TMA take eight rows of 16, 32, 64 or 128 bytes, with the swizzle that goes with that length',
  );
}

function plainAtom(atom: AnyLayout): string {
  const isSwizzled = atom instanceof ComposedLayout && atom.outer instanceof Swizzle;
  return isSwizzled ? `composition(${cppValue(atom.outer)}, ${cppValue(plainPart(atom))})` : cppValue(atom);
}

function sharedLayout(design: Design, names: Names): string {
  const { X, rows } = names;
  const isForHardware = design.usesTma || design.layouts.family === 'wgmma';
  return code`
using Smem${X} = decltype(tile_to_shape(
    ${isForHardware ? hardwareAtom(design, names) : plainAtom(design.layouts[names.input].smemAtom)},
    Shape<Tile${rows}, TileK, Stages>{}));`;
}

function tiledCopy({ plan, layouts }: Design, { input, X }: Names): string {
  const { copy } = layouts[input];
  const { op, bits } = plan[input].copy;
  if (!copy) return '';
  return code`
using Fetch${X} = decltype(make_tiled_copy(
    Copy_Atom<${op}<uint${bits}_t>, T${X}>{},
    ${cppValue(copy.threads)},
    ${cppValue(copy.values)}));`;
}

function stride(isSecondContiguous: boolean): string {
  return isSecondContiguous ? 'Stride<int64_t, _1>' : 'Stride<_1, int64_t>';
}

/** Everything that is fixed at compile time. */
export function declarations(design: Design): string {
  const { plan, layouts, usesTma, cluster } = design;
  const { op, atomLayout, permutation } = layouts.mma;
  return code`
${forInputs(({ input, X }) => `using T${X} = ${elementSpelling(plan[input].type)};`)}
using TC = ${elementSpelling(plan.c.type)};
using Sum = ${elementSpelling(plan.mma.accumulator)};

${forInputs(({ input, X }) => `using Stride${X} = ${stride(plan[input].major === 'k')};`)}
using StrideC = ${stride(plan.c.major === 'n')};

// A block computes one tile of C, and walks along K a tile at a time.
${plan.tile.map((extent, i) => `using Tile${'MNK'[i]} = ${cppType(extent)};`).join('\n')}
using Stages = ${cppType(plan.stages)};
${cluster && `using Cluster = ${cppType([...cluster, 1])};`}
constexpr int kRaster = ${plan.raster};

// The stages in shared memory: (rows, K, stage).
${forInputs((names) => sharedLayout(design, names))}

${!usesTma && '// Global to shared memory: one instruction, the threads, and what each takes.'}
${forInputs((names) => tiledCopy(design, names))}

using Mma = decltype(make_tiled_mma(
    ${op.name}{},
    ${cppValue(atomLayout)},
    ${cppValue(permutation, 'Tile')}));
constexpr int kMmaThreads = size(Mma{});
constexpr int kThreads = kMmaThreads${usesTma && ' + 32;  // One more warp issues the loads.'}${!usesTma && ';'}

struct SharedStorage {
  ${forInputs(({ input, X }) => `alignas(${usesTma || layouts.family === 'wgmma' ? 1024 : 128}) T${X} ${input}[cosize_v<Smem${X}>];`)}
  ${usesTma && 'uint64_t full[Stages::value];   // The stage has landed.'}
  ${usesTma && 'uint64_t empty[Stages::value];  // Every warp has finished with the stage.'}
};`;
}
