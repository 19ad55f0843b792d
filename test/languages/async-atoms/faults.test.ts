import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { example, executed } from '../../support/execution.ts';

const GEMM = 'hopper-gemm.cu';
const SMALL = { args: ['128', '128', '256'] };

describe('executing the Hopper GEMM', () => {
  test('gives the product', () => {
    expect(executed(example(GEMM), { args: ['128', '128', '72'] }).report).toMatchObject({
      comparison: { formula: 'c = tma_a·tma_bᵀ', wrong: 0 },
      faults: [],
    });
  });

  test.each([
    ['shared.full[stage].wait(k / kStages % 2);', '', /wgmma.*TMA load|TMA load.*wgmma/],
    ['warpgroup_wait<0>();', '', /wgmma.*TMA load|TMA load.*wgmma/],
    ['expect_tx(bytes)', 'expect_tx(bytes + 16)', /deadlock.*lacks 16 bytes/],
    ['shared.empty[stage].arrive();', '', /deadlock.*shared.empty/],
  ])('with %s as "%s" has a fault', (from, to, message) => {
    expect(executed(example(GEMM, [from, to]), SMALL).report.faults[0].message).toMatch(message);
  });
});

test.each([
  ['tma_a.with(arrived)', 'tma_a', /reports to an mbarrier/],
  [
    'tma_a.get_tma_tensor(make_shape(M, K))',
    'make_tensor(make_gmem_ptr((half_t*)c), make_shape(M, K))',
    /as coordinates/,
  ],
  ['make_smem_ptr(shared.a)', 'make_smem_ptr(shared.a + 8)', /16 bytes past a multiple of 128/],
  ['mA, SmemA{}(_, _, 0)', 'mA, Layout<TileA, Stride<_64, _1>>{}', /no swizzle on bytes, and the tensor has Sw<3,4,3>/],
  [
    'make_gmem_ptr(a), make_shape(M, K), LayoutRight{}',
    'make_gmem_ptr(a), make_shape(M, K), make_stride(K + 4, _1{})',
    /648 bytes/,
  ],
  ['GMMA::Major::K,', 'GMMA::Major::MN,', /no MN-major descriptor/],
  ['threadIdx.x < kMultipliers', 'threadIdx.x < 96', /only 96 of the threads 0 to 127/],
  ['partition_fragment_A(sA)', 'partition_A(sA)', /takes A as descriptors/],
])('the Hopper GEMM with %s as %s is diagnosed', (from, to, message) => {
  const { diagnostics } = inspectNow(example(GEMM, [from, to])).report();
  expect(diagnostics.find(({ severity }) => severity !== 'info')?.message).toMatch(message);
});
