import { valueOf } from '../../algebra/int.ts';
import { cosize, size } from '../../algebra/measure.ts';
import { typeSpelling } from '../../atoms/catalogue/definition.ts';
import { dslSpelling } from '../../atoms/catalogue/dsl-spelling.ts';
import type { CopyOperation, MmaOperation } from '../../atoms/catalogue/operation.ts';
import { headerOf } from '../../atoms/catalogue/record.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';
import { OPERAND_MODES } from '../../atoms/tiled-mma.ts';
import { dataTypeOf } from '../../numerics/data-type.ts';
import { unsignedOfBits } from '../../numerics/scalar-type.ts';
import { staticType } from '../explain/transcript/cpp.ts';
import { widthArgument } from '../explain/transcript/python.ts';
import { elementBits } from './copy-sheet.ts';
import { type Pairing, modeNames, movedType } from './pairing.ts';
import { ONE_ATOM, type Tiling, isOneAtom, tileExtents, tiledMmaOf } from './tiling.ts';

// What the Atoms page shows, as a program for the workbench.

export interface Source {
  readonly file: string;
  readonly text: string;
  /** The values to draw. */
  readonly shown: readonly string[];
}

const statics = (numbers: readonly number[]): string => numbers.map(staticType).join(', ');
const indented = (lines: readonly string[], by = '  '): string[] => lines.map((line) => line && by + line);

export function hasCpp(entry: Entry): boolean {
  return entry.kind === 'smem' || !entry.dslOnly;
}

function cppFile(entries: readonly Entry[], body: readonly string[], shown: readonly string[]): Source {
  const headers = [...new Set(entries.map(headerOf))];
  const extra = headers
    .map((header) => header?.replace('_ext', ''))
    .filter((header) => /sparse|sm1\d\d|tma/.test(header ?? ''));
  const lines = [
    ...(headers.some((header) => header?.includes('_ext')) ? ['#define CUTE_SM90_EXTENDED_MMA_SHAPES_ENABLED'] : []),
    ...['cute/tensor.hpp', ...extra].map((header) => `#include <${header}>`),
    'using namespace cute;',
    '',
    ...body,
    '',
  ];
  return { file: 'atom.cu', text: lines.join('\n'), shown };
}

function tiledMma(op: MmaOperation, tiling: Tiling, name: string): string[] {
  if (isOneAtom(tiling)) return [`auto ${name} = make_tiled_mma(${op.name}{});`];
  return [
    `auto ${name} = make_tiled_mma(`,
    `    ${op.name}{},`,
    `    Layout<Shape<${statics(tiling.atoms)}>>{},  // atoms along M, N and K`,
    `    Tile<${statics(tileExtents(op, tiling))}>{});`,
  ];
}

/** A TMA atom needs tensors, so this makes some up. */
function tmaAtom(op: CopyOperation, name: string): string[] {
  if (op.name.includes('BULK'))
    return [
      `auto ${name} = Copy_Atom<Copy_Traits<${op.name}${op.name.endsWith('AUTO') ? '' : ', Int<1024>'}>, half_t>{};`,
    ];
  const [global, shared, mma] = ['global', 'shared', 'mma'].map((part) => `${name}_${part}`);
  const multicasts = op.name.includes('MULTICAST');
  const lines = [
    `half_t* ${name}_data;`,
    `cudaMalloc(&${name}_data, 512 * 256 * sizeof(half_t));`,
    `auto ${global} = make_tensor(make_gmem_ptr(${name}_data), make_shape(512, 256), LayoutRight{});`,
  ];
  if (valueOf(size(op.thrId)) === 1) {
    return [
      ...lines,
      `auto ${shared} = tile_to_shape(GMMA::Layout_K_SW128_Atom<half_t>{}, Shape<_64, _64>{});`,
      `auto ${name} = make_tma_copy(${op.name}{}, ${global}, ${shared}${multicasts ? ', _2{}' : ''});`,
    ];
  }
  return [
    ...lines,
    `auto ${mma} = make_tiled_mma(SM100_MMA_F16BF16_2x1SM_SS<half_t, half_t, float, 128, 64, UMMA::Major::K, UMMA::Major::K>{});`,
    `auto ${shared} = UMMA::tile_to_mma_shape(UMMA::Layout_K_SW128_Atom<half_t>{}, partition_shape_A(${mma}, Shape<_128, _64>{}));`,
    `auto ${name} = make_tma_atom_A_sm100(${op.name}{}, ${global}, ${shared}, Shape<_128, _64, _64>{}, ${mma},`,
    `    Layout<Shape<_2, _1, ${multicasts ? '_2' : '_1'}, _1>>{});`,
  ];
}

function declaration(entry: Entry, tiling: Tiling, name: string): string[] {
  if (entry.kind === 'smem') return [`auto ${name} = ${entry.name}{};`];
  if (entry.kind === 'mma')
    return entry.defect ? [`auto ${name} = MMA_Atom<${entry.name}>{};`] : tiledMma(entry, tiling, name);
  if (entry.instruction === 'tma') return tmaAtom(entry, name);
  return [
    entry.instruction === 'auto-async'
      ? `auto ${name} = ${entry.name}{};`
      : `auto ${name} = Copy_Atom<${entry.name}, uint${elementBits(entry)}_t>{};`,
  ];
}

const nameOf = (entry: Entry): string => ({ mma: 'mma', copy: 'atom', smem: 'smem_atom' })[entry.kind];

/** One atom, or two to compare. */
export function cppSource(entries: readonly Entry[], tiling: Tiling = ONE_ATOM): Source {
  const names = entries.map((entry, i) => (entries.length > 1 ? ['first', 'second'][i] : nameOf(entry)));
  const body = entries.flatMap((entry, i) => [
    ...declaration(entry, tiling, names[i]),
    ...(entry.name === 'AutoCopyAsync' ? [] : [`print(${names[i]});`]),
  ]);
  return cppFile(entries, ['int main() {', ...indented(body), '}'], names);
}

/** A kernel that moves the operand, so that the workbench also counts its bank conflicts. */
export function pairingSource(pairing: Pairing, copy: CopyOperation): Source {
  const { op, tiling, operand, contiguous } = pairing;
  const extents = OPERAND_MODES[operand].map((mode) => tileExtents(op, tiling)[mode]);
  const type = movedType(pairing, copy);
  const words = (extents[0] * extents[1] * type.bits) / 32;
  const [tile, registers] = [`s${operand}`, `tCr${operand}`];
  const moves =
    operand === 'C'
      ? [
          `Tensor ${registers} = make_tensor<T>(partition_shape_C(mma, shape(${tile})));`,
          `clear(${registers});`,
          `copy(tiled_copy, lane.retile_S(${registers}), lane.partition_D(${tile}));`,
        ]
      : [
          `Tensor ${registers} = mma.get_slice(threadIdx.x).partition_fragment_${operand}(${tile});`,
          `copy(tiled_copy, lane.partition_S(${tile}), lane.retile_D(${registers}));`,
        ];
  const body = [
    ...tiledMma(op, tiling, 'mma'),
    `auto tiled_copy = make_tiled_copy_${operand}(Copy_Atom<${copy.name}, T>{}, mma);`,
    '',
    `__shared__ __align__(128) uint32_t words[${words}];`,
    ...(operand === 'C'
      ? []
      : [`for (int i = threadIdx.x; i < ${words}; i += blockDim.x) words[i] = 0;`, '__syncthreads();']),
    `Tensor ${tile} = make_tensor(make_smem_ptr<T>(words), SmemLayout{});`,
    '',
    'auto lane = tiled_copy.get_slice(threadIdx.x);',
    ...moves,
  ];
  const lines = [
    `using T = ${typeSpelling(type)};`,
    `// ${modeNames(operand).join('×')}, ${modeNames(operand)[contiguous]}-major.`,
    `using SmemLayout = Layout<Shape<${statics(extents)}>, Stride<${statics(contiguous ? [extents[1], 1] : [1, extents[0]])}>>;`,
    '',
    '__global__ void move_operand() {',
    ...indented(body),
    '}',
    '',
    `int main() { move_operand<<<1, ${valueOf(cosize(tiledMmaOf(op, tiling).threads))}>>>(); }`,
  ];
  return cppFile([op, copy], lines, ['tiled_copy']);
}

function dslValue(entry: Entry, spelled: string, tiling: Tiling): string {
  if (entry.kind === 'smem') return spelled;
  if (entry.kind === 'mma') {
    const tiled = isOneAtom(tiling)
      ? ''
      : `, (${tiling.atoms.join(', ')}), permutation_mnk=(${tileExtents(entry, tiling).join(', ')})`;
    return `cute.make_tiled_mma(${spelled}${tiled})`;
  }
  const width = widthArgument(entry, spelled);
  return `cute.make_copy_atom(${spelled}, cutlass.${dataTypeOf(unsignedOfBits(Math.min(elementBits(entry), entry.maxVectorBits ?? 32))!)?.dsl}${width})`;
}

/** Undefined if the DSL lacks one of the atoms, or needs tensors to make it. `pairing` adds the tiled copy. */
export function dslSource(
  entries: readonly Entry[],
  tiling: Tiling = ONE_ATOM,
  pairing?: readonly [Pairing, CopyOperation],
): Source | undefined {
  const all = [...entries, ...(pairing ? [pairing[1]] : [])];
  const spellings = all.flatMap((entry) =>
    entry.kind === 'copy' && entry.instruction === 'tma' ? [] : (dslSpelling(entry) ?? []),
  );
  if (spellings.length < all.length) return undefined;
  const names = entries.map((entry, i) => (entries.length > 1 ? ['first', 'second'][i] : nameOf(entry)));
  const body = entries.flatMap((entry, i) => [
    `${names[i]} = ${dslValue(entry, spellings[i], tiling)}`,
    `print(${names[i]})`,
  ]);
  if (pairing) {
    const type = movedType(...pairing);
    const atom = `cute.make_copy_atom(${spellings.at(-1)}, cutlass.${dataTypeOf(type)?.dsl ?? dataTypeOf(pairing[0].op.elements.a)?.dsl})`;
    body.push(`tiled_copy = cute.make_tiled_copy_${pairing[0].operand}(${atom}, mma)`, 'print(tiled_copy)');
  }
  const used = new Set(
    spellings
      .join(' ')
      .match(/(?<![\w.])(?:warp|warpgroup|tcgen05|cpasync|OperandMajorMode|LoadCacheMode|\w+UniversalOp)\b/g),
  );
  const imports = [
    'import cutlass',
    'import cutlass.cute as cute',
    `from cutlass.cute.nvgpu import ${[...used].sort().join(', ')}`,
  ];
  const lines = [...imports, '', '', '@cute.jit', 'def main():', ...indented(body, '    '), '', '', 'main()', ''];
  return { file: 'atom.py', text: lines.join('\n'), shown: pairing ? ['tiled_copy'] : names };
}
