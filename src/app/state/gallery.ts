import { exampleTexts } from './welcome.ts';
import { type AccessKey, newWorkspace, type Workspace } from './workspace.ts';

export interface Example {
  readonly file: string;
  readonly title: string;
  readonly summary: string;
  /** The value that it opens on, unless it has a map or a conflict to show first. */
  readonly show: string;
  readonly conflict?: AccessKey;
  readonly text: string;
}

const texts = import.meta.glob<string>('../../../examples/*', { query: '?raw', import: 'default', eager: true });

const rows = [
  ['welcome.cute', 'Welcome', 'What the app opens on', 'mma'],
  ['first-layout.cute', 'A first layout', 'Shape, stride and nested modes', 'blocked'],
  ['divides.cute', 'Divides', 'Cut a layout into tiles', 'by_mode'],
  ['products.cute', 'Products', 'Repeat a tile, blocked or raked', 'blocked'],
  ['swizzle.cute', 'A swizzle', 'How XOR moves the elements', 'small'],
  ['thread-value.cu', 'Thread-value layout', 'Who holds which element', 'mine'],
  ['mma-atom.cu', 'MMA atom', 'One tensor-core instruction', 'ampere'],
  ['tiled-mma.cu', 'Tiled MMA', 'Several warps, and a permutation', 'four_warps'],
  ['tiled-copy.cu', 'Tiled copy', 'Vector loads across a tile', 'tXsX'],
  ['ldmatrix.cu', 'ldmatrix', 'Row addresses in, fragments out', 'load_a'],
  ['volta-iterator.cu', 'Volta iterator', 'CUTLASS 2.x, one move at a time', 'iter'],
  ['fragment.cu', 'A fragment', 'A few lines, with the rest assumed', 'tAsA'],
  ['kernel-alone.cu', 'A kernel alone', 'A transpose with no main', 'tRsT'],
  ['transpose-conflict.cu', 'Conflict: a transpose', 'Plain CUDA, one column in one bank', 'tile'],
  ['ldmatrix-conflict.cu', 'Conflict: ldmatrix', 'A CuTe tile that needs a swizzle', 'tLsA'],
  ['ldmatrix-conflict.py', 'Conflict: ldmatrix, in Python', 'The same tile in the CuTe DSL', 'tLsA'],
  ['wmma-gemm.cu', 'Conflict: wmma', 'load_matrix_sync from unpadded rows', 'tile_a'],
  ['attention.cu', 'Attention', 'Accumulators reshaped into operand A', 'tSrS'],
  ['predicated-gemm.cu', 'Predicated GEMM', 'Tiles that hang over the edges', 'tGsA'],
  ['producer-consumer.cu', 'Producer and consumers', 'Specialised warps and mbarriers', 'tGsA'],
  ['pipelined-gemm.cu', 'Pipelined GEMM', 'cp.async, swizzles, ldmatrix, MMA', 'tGsA'],
  ['pipelined-gemm.py', 'Pipelined GEMM, in Python', 'The same kernel in the CuTe DSL', 'tGsA'],
  ['hopper-gemm.cu', 'Hopper GEMM', 'TMA boxes, descriptors and wgmma', 'tTgA'],
  ['ptx-mma.cu', 'mma.sync in PTX', 'cp.async, ldmatrix and a swizzle by hand', ''],
  ['ptx-hopper.cu', 'TMA and wgmma in PTX', 'A tensor map and descriptors by hand', 'wgmma_B'],
];

const conflicts: Readonly<Record<string, AccessKey>> = {
  'transpose-conflict.cu': { op: 'ld', buffer: 'tile', launch: 0, calls: 'transpose', nth: 0 },
  'ldmatrix-conflict.cu': { op: 'ldmatrix', buffer: 'smem_a', launch: 0, calls: 'multiply', nth: 0 },
  'ldmatrix-conflict.py': { op: 'ldmatrix', buffer: 'sA', launch: 0, calls: 'launch>multiply', nth: 0 },
  'wmma-gemm.cu': { op: 'ldmatrix', buffer: 'tile_a', launch: 0, calls: 'multiply', nth: 0 },
};

/** The whole kernels open on their maps. */
const mapped = new Set(rows.slice(rows.findIndex(([file]) => file === 'attention.cu')).map(([file]) => file));

export const gallery: readonly Example[] = rows.map(([file, title, summary, show]) => {
  return { file, title, summary, show, conflict: conflicts[file], text: texts[`../../../examples/${file}`] };
});

for (const { text } of gallery) exampleTexts.add(text);

export function exampleWorkspace({ file, text, show, conflict }: Example): Workspace {
  if (mapped.has(file)) return newWorkspace(file, text);
  return { ...newWorkspace(file, text), shown: { value: { name: show } }, access: conflict && { key: conflict } };
}
