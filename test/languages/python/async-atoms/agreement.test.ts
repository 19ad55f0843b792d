import { expect, test } from 'vitest';
import { inspectNow } from '../../../../src/service/inspection.ts';
import { binding } from '../../../support/program.ts';
import { inJit, output } from '../../../support/python.ts';

const CPP = `
auto g = make_tensor(make_gmem_ptr((half_t*)nullptr), make_layout(Shape<_512,_256>{}, LayoutRight{}));
auto tile = Shape<_256,_128,_64>{};
auto wg = make_tiled_mma(SM90_64x128x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::MN>{}, Layout<Shape<_2,_1,_1>>{});
auto pair = make_tiled_mma(SM100_MMA_F16BF16_2x1SM_SS<half_t, half_t, float, 256, 128, UMMA::Major::K, UMMA::Major::MN>{});
auto rows = tile_to_shape(GMMA::Layout_K_SW128_Atom<half_t>{}, Shape<_256,_64>{});
auto tma = make_tma_atom(SM90_TMA_LOAD_MULTICAST{}, g, rows, Shape<_256,_64>{}, _2{});
auto s = make_tensor(make_smem_ptr((half_t*)nullptr), rows);
auto boxes = tma_partition(tma, _0{}, Layout<_2>{}, group_modes<0,2>(s), group_modes<0,2>(local_tile(tma.get_tma_tensor(shape(g)), Shape<_256,_64>{}, make_coord(_0{},_))));
auto sums = pair.make_fragment_C(partition_shape_C(pair, Shape<_256,_128>{}));
auto load = make_tmem_copy(SM100_TMEM_LOAD_16dp256b4x{}, sums);
`;

const PYTHON = `
from cutlass.cute.nvgpu import OperandMajorMode as Major, cpasync, tcgen05, warpgroup
from cutlass.utils import LayoutEnum, sm90, sm100
half, single, tile = cutlass.Float16, cutlass.Float32, (256, 128, 64)
g = cute.make_tensor(cute.make_ptr(half, 0, cute.AddressSpace.gmem, assumed_align=16), cute.make_layout((512, 256), stride=(256, 1)))
wg = sm90.make_trivial_tiled_mma(half, half, Major.K, Major.MN, single, (2, 1, 1), (64, 128))
pair = sm100.make_trivial_tiled_mma(half, Major.K, Major.MN, single, tcgen05.CtaGroup.TWO, (256, 128))
rows = cute.tile_to_shape(warpgroup.make_smem_layout_atom(warpgroup.SmemLayoutAtomKind.K_SW128, half), (256, 64), (0, 1))
tma, coords = cpasync.make_tiled_tma_atom(cpasync.CopyBulkTensorTileG2SMulticastOp(), g, rows, (256, 64), 2)
s = cute.make_tensor(cute.make_ptr(half, 0, cute.AddressSpace.smem, swizzle_=rows.inner), rows.outer)
boxes = cpasync.tma_partition(tma, 0, cute.make_layout(2), cute.group_modes(s, 0, 2), cute.group_modes(cute.local_tile(coords, (256, 64), (0, None)), 0, 2))
sums = pair.make_fragment_C(pair.partition_shape_C((256, 128)))
load = tcgen05.make_tmem_copy(cute.make_copy_atom(tcgen05.Ld16x256bOp(tcgen05.Repetition.x4), single), sums)
`;

// prettier-ignore
const TWINS = [
  ['UMMA::Layout_MN_SW64_Atom<half_t>{}', 'tcgen05.make_smem_layout_atom(tcgen05.SmemLayoutAtomKind.MN_SW64, half)'],
  ['wg.get_layoutC_TV()', 'wg.tv_layout_C_tiled'],
  ['pair.get_layoutB_TV()', 'pair.tv_layout_B_tiled'],
  ['tile_to_shape(GMMA::Layout_K_SW128_Atom<half_t>{}, Shape<_256,_64,_3>{})', 'sm90.make_smem_layout_a(LayoutEnum.ROW_MAJOR, tile, half, 3)'],
  ['tile_to_shape(GMMA::Layout_MN_SW128_Atom<half_t>{}, Shape<_128,_64,_3>{}, Step<_2,_1,_3>{})', 'sm90.make_smem_layout_b(LayoutEnum.COL_MAJOR, tile, half, 3)'],
  ['coalesce(UMMA::tile_to_mma_shape(UMMA::Layout_K_SW128_Atom<half_t>{}, append(partition_shape_A(pair, Shape<_256,_64>{}), _3{}), Step<_1,_2,_3>{}), Shape<Shape<_1,_1>,_1,_1,_1>{})', 'sm100.make_smem_layout_a(pair, tile, half, 3)'],
  ['tma.get_tma_tensor(shape(g)).layout()', 'coords.layout'],
  ['get<0>(boxes).layout()', 'boxes[1].layout'],
  ['get<1>(boxes).layout()', 'boxes[0].layout'],
  ['wg.make_fragment_A(wg.get_slice(0).partition_A(s)).layout()', 'wg.make_fragment_A(wg.get_slice(0).partition_A(s)).layout'],
  ['sums.layout()', 'sums.layout'],
  ['load.get_layoutD_TV()', 'load.layout_dst_tv_tiled'],
  ['load.get_slice(0).partition_S(sums).layout()', 'load.get_slice(0).partition_S(sums).layout'],
];

const report = inspectNow(CPP + TWINS.map(([cpp], i) => `auto x${i} = ${cpp};`).join('\n'), {
  language: 'cpp',
}).report();
const printed = output(inJit(PYTHON + TWINS.map(([, dsl]) => `print(${dsl})`).join('\n')));

test.each(TWINS.map(([, dsl], i) => [dsl, i] as const))('%s is what C++ gives', (_dsl, i) => {
  const inDslNotation = binding(report, `x${i}`)
    .text.replace(/smem_ptr\S+/, '0')
    .replace('Sw<', 'S<')
    .replaceAll('_', '');
  expect(printed.split('\n')[i]).toBe(inDslNotation);
});
