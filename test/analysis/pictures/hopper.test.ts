import { expect, test } from 'vitest';
import type { Grid } from '../../../src/analysis/pictures/picture.ts';
import { cellIndex } from '../../../src/views/element.ts';
import { read } from '../../../src/views/reading.ts';
import { pictureOf } from '../../support/program.ts';

const TEXT = `#include <cute/tensor.hpp>
using namespace cute;
__global__ void kernel(__grid_constant__ auto const tma, auto layout) {
  __shared__ alignas(1024) half_t smem[2 * 64 * 32];
  Tensor s = make_tensor(make_smem_ptr(smem), layout);
  Tensor g = local_tile(tma.get_tma_tensor(make_shape(40, 80)), Shape<_64, _32>{}, make_coord(0, _));
  auto [from, to] = tma_partition(tma, 1, Layout<_2>{}, group_modes<0, 2>(s), group_modes<0, 2>(g));
  auto wgmma = make_tiled_mma(SM90_64x8x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::K>{});
  Tensor descriptors = wgmma.get_slice(threadIdx.x).partition_fragment_A(s);
  Tensor second = descriptors(_, _, 1, 1);
  auto umma = make_tiled_mma(SM100_MMA_F16BF16_SS<half_t, half_t, float, 64, 8, UMMA::Major::K, UMMA::Major::K>{});
  Tensor sums = partition_fragment_C(umma, Shape<_128, _8>{});
  Tensor mine = make_tmem_copy(SM100_TMEM_LOAD_16dp256b1x{}, sums).get_slice(threadIdx.x).partition_S(sums);
}
int main() {
  half_t* a;
  cudaMalloc(&a, 2 * 40 * 80);
  auto layout = tile_to_shape(GMMA::Layout_K_SW64_Atom<half_t>{}, Shape<_64, _32, _2>{});
  Tensor whole = make_tensor(make_gmem_ptr(a), make_shape(40, 80), LayoutRight{});
  kernel<<<1, 128>>>(make_tma_atom(SM90_TMA_LOAD_MULTICAST{}, whole, layout(_, _, 0), Shape<_64, _32>{}, _2{}), layout);
}`;

function reading(grid: Grid, row: number, column: number): (string | undefined)[] {
  const { offset, part } = read({ grid, cell: cellIndex(grid, row, column) ?? -1 });
  return [offset, part];
}

// Under Sw<2,4,3>, element (2,0) of a tile with 64-byte rows moves from byte 128 to byte 144.
test.each([
  ['tma', 'boxes', 0, [2, 0], ['160', 'box 0, block 0, byte of shared memory 144']],
  ['tma', 'boxes', 1, [1, 8], ['160', 'box 0, block 0, global coordinate 2,0']],
  ['tma', 'boxes', 0, [40, 0], ['?', 'box 0, block 1, byte of shared memory 2560']],
  ['tma', 'boxes', 0, [0, 32], ['32', undefined]],
  ['tma', 'swizzle', 1, [1, 0], ['168', 'bytes 16–31, global coordinate 2,8']],
  ['from', 'boxes', 0, [32, 70], ['2630', '(_,2)']],
  ['to', 'boxes', 0, [32, 0], ['3072', '(_,1), place in the box 0,0']],
  ['descriptors', 'descriptors', 0, [2, 16], ['88', '(_,0,1,0)']],
  ['second', 'descriptors', 0, [0, 16], ['2064', '(_,0)']],
  ['second', 'descriptors', 0, [0, 0], ['2048', undefined]],
  ['sums', 'tmem', 0, [49, 3], ['25091', '(_,1,0), place in the tile 17,3']],
  ['mine', 'tmem', 0, [49, 3], ['25091', 'warp 1, instruction 1']],
])('%s, on the tab %s, has in grid %i at %j', (name, tab, grid, [row, column], wanted) => {
  const picture = pictureOf(TEXT, name, { tab });
  expect([picture.tab, reading(picture.grids[grid], row, column)]).toEqual([tab, wanted]);
});
