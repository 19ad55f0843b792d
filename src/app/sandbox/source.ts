import { WARP } from '../../tensor/hardware.ts';
import { newWorkspace, type Workspace } from '../state/workspace.ts';
import { elementBytes, type Setup } from './setup.ts';

// The CuTe program that a setup stands for, or why there is none. The engine does all of the counting.

type Pair = readonly [rows: number, columns: number];

/** The most shared memory that a kernel may declare statically. */
const staticBytes = 48 * 1024;
const matrixRowBytes = 16;
const widestVector = 16;

/** An MMA whose A operand is four 8-row matrices of this type: 16 rows of 32 bytes. */
const mmaAtoms: Partial<Record<Setup['type'], string>> = {
  int8_t: 'SM80_16x8x32_S32S8S8S32_TN',
  half_t: 'SM80_16x8x16_F32F16F16F32_TN',
  float: 'SM80_16x8x8_F32TF32TF32F32_TN',
};

function oriented({ order }: Setup, along: number, across: number): Pair {
  return order === 'row' ? [across, along] : [along, across];
}

/** How many contiguous elements a lane moves at once. */
function vectorLength({ access, vector, type }: Setup): number {
  if (access === 'rows' || access === 'columns') return 1;
  return (access === 'ldmatrix' ? matrixRowBytes : vector) / elementBytes[type];
}

/** The warp's lanes as a grid, and which way they are numbered. Where a row or column is too short, they go on to the next. */
function laneGrid(setup: Setup): { readonly shape: Pair; readonly alongRows: boolean } {
  const { access, order, rows, columns, lanes } = setup;
  if (access === 'copy') return { shape: oriented(setup, lanes, WARP / lanes), alongRows: order === 'row' };
  const alongRows = access === 'rows' || (access === 'vectors' && order === 'column');
  const first = Math.min(WARP, alongRows ? columns : rows);
  return { shape: alongRows ? [WARP / first, first] : [first, WARP / first], alongRows };
}

function footprint(setup: Setup): Pair {
  if (setup.access === 'ldmatrix') return [16, 2 * vectorLength(setup)];
  const [lanes, values] = [laneGrid(setup).shape, oriented(setup, vectorLength(setup), 1)];
  return [lanes[0] * values[0], lanes[1] * values[1]];
}

function pitch({ order, rows, columns, padding }: Setup): number {
  return (order === 'row' ? columns : rows) + padding;
}

/** In elements. A swizzle permutes blocks of 2^(M+B), so the last block must be whole. */
export function bufferLength(setup: Setup): number {
  const { order, rows, columns, bits, base } = setup;
  const block = bits > 0 ? 2 ** (base + bits) : 1;
  return Math.ceil((pitch(setup) * (order === 'row' ? rows : columns)) / block) * block;
}

/** Why the setup is no program, with a way out. */
export function objection(setup: Setup): string | undefined {
  const { type, rows, columns, order, padding, access, vector, bits, base, shift } = setup;
  const length = vectorLength(setup);
  const bytes = length * elementBytes[type];
  const what = access === 'ldmatrix' ? 'An ldmatrix row' : 'A vector';
  if (access === 'ldmatrix' && !mmaAtoms[type])
    return `ldmatrix gives each lane 32 bits of a matrix, which is less than one ${type}. Choose a narrower type.`;
  if (access === 'ldmatrix' && order === 'column' && elementBytes[type] !== 2)
    return 'A column-major tile needs ldmatrix.trans, which transposes 16-bit elements only. Choose half_t, or row-major.';
  if (length < 1) return `One ${type} is wider than a vector of ${vector} bytes. Choose a wider vector.`;
  const [needRows, needColumns] = footprint(setup);
  if (needRows > rows || needColumns > columns)
    return `One instruction of the warp covers ${needRows} × ${needColumns} elements, which does not fit in a tile of ${rows} × ${columns}. Enlarge the tile.`;
  if (bufferLength(setup) * elementBytes[type] > staticBytes)
    return `The tile takes ${bufferLength(setup) * elementBytes[type]} bytes, and a kernel can declare ${staticBytes} at most. Choose a smaller tile.`;
  if (padding % length !== 0)
    return `${what} of ${bytes} bytes must start at a multiple of ${bytes}, and a padding of ${padding} moves the second ${order} off that. Pad by a multiple of ${length}.`;
  if (bits === 0) return undefined;
  if (shift < bits)
    return `With S = ${shift}, the ${bits} bits that are read overlap those that are changed. Make S at least ${bits}.`;
  if (2 ** base < length)
    return `${what} is ${length} elements that must stay together, and M = ${base} keeps only ${2 ** base} together. Make M at least ${Math.log2(length)}.`;
  if (!Number.isInteger(Math.log2(pitch(setup))))
    return `To partition a swizzled layout CuTe needs strides that are powers of two, and the padding makes one ${pitch(setup)}. Set either B or the padding to 0.`;
  return undefined;
}

function integers(pair: Pair): string {
  return pair.map((n) => (Number.isInteger(Math.log2(n)) && n <= 512 ? `_${n}` : `Int<${n}>`)).join(', ');
}

function laneLayout(setup: Setup): string {
  const { shape, alongRows } = laneGrid(setup);
  return `Layout<Shape<${integers(shape)}>, Stride<${integers(alongRows ? [shape[1], 1] : [1, shape[0]])}>>`;
}

/** It goes through the layout, not the buffer, so that a fix of the layout stays safe. */
function filling(setup: Setup): string[] {
  return [
    '// Something to read.',
    `using Fillers = ${laneLayout({ ...setup, access: setup.order === 'row' ? 'rows' : 'columns' })};`,
    'Tensor part = local_partition(tile, Fillers{}, threadIdx.x);',
    'clear(part);',
    '__syncthreads();',
    '',
  ];
}

function tiledCopy(setup: Setup): string[] {
  const { access, type, order, vector } = setup;
  if (access === 'ldmatrix') {
    return [
      '// ldmatrix.x4 loads the A operand of an MMA.',
      'auto tiled = make_tiled_copy_A(',
      `    Copy_Atom<${order === 'row' ? 'SM75_U32x4_LDSM_N' : 'SM75_U16x8_LDSM_T'}, T>{},`,
      `    make_tiled_mma(${mmaAtoms[type]}{}));`,
    ];
  }
  const { alongRows } = laneGrid(setup);
  const isScalar = access === 'rows' || access === 'columns';
  const unit = isScalar ? 'T' : `uint${vector * 8}_t`;
  return [
    `// Lanes run ${alongRows ? 'along a row' : 'down a column'}, ${isScalar ? 'one element' : `${vector} bytes`} each.`,
    'auto tiled = make_tiled_copy(',
    `    Copy_Atom<UniversalCopy<${unit}>, T>{},`,
    `    ${laneLayout(setup)}{},`,
    `    Layout<Shape<${integers(oriented(setup, vectorLength(setup), 1))}>>{});`,
  ];
}

/** The page is about one instruction, so narrow ones are kept apart. */
function copying(setup: Setup, from: string, to: string): string[] {
  if (vectorLength(setup) * elementBytes[setup.type] === widestVector) return [`copy(tiled, ${from}, ${to});`];
  return [
    '// Unrolled, these accesses could be merged into wider ones.',
    '#pragma unroll 1',
    'for (int n = 0; n < size<2>(mine); ++n) {',
    '  #pragma unroll 1',
    '  for (int m = 0; m < size<1>(mine); ++m)',
    `    copy(tiled, ${from}(_, m, n), ${to}(_, m, n));`,
    '}',
  ];
}

/** For a setup with no objection. */
export function sourceOf(setup: Setup): string {
  const { type, rows, columns, access, bits, base, shift } = setup;
  const plain = `Layout<Shape<${integers([rows, columns])}>, Stride<${integers(oriented(setup, 1, pitch(setup)))}>>`;
  const layout =
    bits === 0
      ? [`using SmemLayout = ${plain};`]
      : [
          '// The swizzle acts on offsets in elements.',
          'using SmemLayout = decltype(composition(',
          `    Swizzle<${bits}, ${base}, ${shift}>{},`,
          `    ${plain}{}));`,
        ];
  const fits = bufferLength(setup) <= rows * columns || bits === 0;
  const stores = access === 'copy';
  const body = [
    `__shared__ __align__(128) T buffer[${fits ? 'cosize_v<SmemLayout>' : bufferLength(setup)}];`,
    'Tensor tile = make_tensor(make_smem_ptr(buffer), SmemLayout{});',
    '',
    ...(stores ? [] : filling(setup)),
    ...tiledCopy(setup),
    'auto lane = tiled.get_slice(threadIdx.x);',
    `Tensor mine = lane.partition_${stores ? 'D' : 'S'}(tile);`,
    `Tensor values = make_tensor<T>(shape(${access === 'ldmatrix' ? 'lane.partition_D(tile)' : 'mine'}));`,
    ...(stores ? ['clear(values);', ...copying(setup, 'values', 'mine')] : copying(setup, 'mine', 'values')),
  ];
  return [
    '#include <cute/tensor.hpp>',
    'using namespace cute;',
    '',
    `using T = ${type};`,
    ...layout,
    '',
    '__global__ void one_warp() {',
    ...body.map((line) => line && `  ${line}`),
    '}',
    '',
    `int main() { one_warp<<<1, ${WARP}>>>(); }`,
    '',
  ].join('\n');
}

export function setupWorkspace(setup: Setup): Workspace {
  return newWorkspace('banks.cu', objection(setup) === undefined ? sourceOf(setup) : '');
}
