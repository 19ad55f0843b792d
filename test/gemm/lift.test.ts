import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { cudaSource } from '../../src/gemm/cuda/source.ts';
import { planLayouts } from '../../src/gemm/layouts.ts';
import { liftPlan } from '../../src/gemm/lift/lift.ts';
import { allOffsets } from '../../src/gemm/offsets.ts';
import { predictHolders } from '../../src/gemm/ownership.ts';
import { INPUTS, type Plan } from '../../src/gemm/plan.ts';
import { reviewPlan } from '../../src/gemm/review/problems.ts';
import { IMPORTS } from '../support/python.ts';
import { cutlassSource, needsCutlassSource } from '../support/reference.ts';
import { PLANS } from './plans.ts';

function lift(text: string, options = {}) {
  return liftPlan(inspectNow(text, options).outcome);
}

function planOf(text: string, options = {}): Plan {
  const lifted = lift(text, options);
  if ('obstacle' in lifted) throw new Error(lifted.obstacle);
  expect(reviewPlan(lifted.plan).problems).toEqual([]);
  return lifted.plan;
}

/** What a plan does, however its layouts are spelled. */
function behaviour(plan: Plan) {
  const layouts = planLayouts(plan);
  const { problem, alpha, beta, tile, stages, c, mma } = plan;
  const inputs = INPUTS.map((input) => {
    const { type, major, load, copy } = plan[input];
    const copied = layouts[input].copy && [copy.bits, predictHolders(plan, layouts, input, 'copy').join()];
    return [type, major, load, copy.op, copied, allOffsets(layouts[input].smem).join()];
  });
  return [problem, alpha, beta, tile, stages, c, mma.op, predictHolders(plan, layouts, 'c', 'mma').join(), inputs];
}

// With one element, no mode is more contiguous than another.
test.each(Object.entries(PLANS).filter(([, { problem }]) => problem[0] > 1))(
  'the source of %s gives that plan back',
  (_name, plan) => {
    expect(behaviour(planOf(cudaSource(plan), { arch: `sm_${plan.cc}` }))).toEqual(behaviour(plan));
  },
);

const kernel = (body: string): string => `#include <cute/tensor.hpp>
using namespace cute;
__global__ void product(float* a, float* b, float* c) {
  __shared__ float smem[2][128];
  auto gA = make_tensor(make_gmem_ptr(a), Layout<Shape<_16, _8>>{});
  auto gB = make_tensor(make_gmem_ptr(b), Layout<Shape<_16, _8>>{});
  auto gC = make_tensor(make_gmem_ptr(c), Layout<Shape<_16, _16>>{});
  auto sA = make_tensor(make_smem_ptr(smem[0]), Layout<Shape<_16, _8>>{});
  auto sB = make_tensor(make_smem_ptr(smem[1]), Layout<Shape<_16, _8>>{});
  Layout<Shape<_8, _4>, Stride<_4, _1>> threads;
  auto fetch = [&](auto from, auto to) { copy(local_partition(from, threads, threadIdx.x), local_partition(to, threads, threadIdx.x)); };
  auto rows = [&](auto tile) { return local_partition(tile, threads, threadIdx.x, Step<_1, X>{}); };
  auto columns = [&](auto tile) { return local_partition(tile, threads, threadIdx.x, Step<X, _1>{}); };
  auto sums = make_tensor_like(local_partition(gC, threads, threadIdx.x));
  ${body}
}
int main() { float* p[3]; for (int i = 0; i < 3; ++i) cudaMalloc(&p[i], 1024); product<<<1, 32>>>(p[0], p[1], p[2]); }`;

const FETCH = 'fetch(gA, sA); fetch(gB, sB); __syncthreads();';
const GEMM = 'gemm(rows(sA), columns(sB), sums);';

test('partitions by local_partition become a tiled copy and a tiled MMA', () => {
  expect(planOf(kernel(FETCH + GEMM))).toMatchObject({
    problem: [16, 16, 8],
    b: { major: 'mn', smem: '(16,8)', copy: { threads: '(8,4):(4,1)', values: '(1,1)' } },
    c: { major: 'm' },
    mma: { op: 'UniversalFMA', atoms: '(8,4):(4,1)' },
  });
});

test.each([
  [FETCH, /makes no call of gemm/],
  [`fetch(gA, sA); sB(threadIdx.x) = gB(threadIdx.x); ${GEMM}`, /no call of copy fills the shared tile of B/],
  [`${FETCH} ${GEMM} auto more = make_tensor_like(sums); gemm(rows(sA), columns(sB), more);`, /a second product/],
  [
    'auto x = make_tensor_like(rows(gA)); auto y = make_tensor_like(columns(gB)); copy(rows(gA), x); gemm(x, y, sums);',
    /takes A straight from global memory/,
  ],
])('%s is no plan', (body, obstacle) => {
  expect(lift(kernel(body))).toMatchObject({ obstacle: expect.stringMatching(obstacle), line: expect.any(Number) });
});

test('a Python kernel is lifted as a C++ one is', () => {
  const text = `${IMPORTS}
@cute.kernel
def product(mA, mB, mC, copy, mma):
    thread, _, _ = cute.arch.thread_idx()
    allocator = cutlass.utils.SmemAllocator()
    sA = allocator.allocate_tensor(cutlass.Float32, cute.make_layout((16, 8), stride=(1, 20)), 16)
    sB = allocator.allocate_tensor(cutlass.Float32, cute.make_layout((16, 8)), 16)
    mine = copy.get_slice(thread)
    cute.copy(copy, mine.partition_S(cute.local_tile(mA, (16, 8), (0, 0))), mine.partition_D(sA))
    cute.copy(copy, mine.partition_S(cute.local_tile(mB, (16, 8), (0, 0))), mine.partition_D(sB))
    cute.arch.sync_threads()
    share = mma.get_slice(thread)
    x, y = mma.make_fragment_A(share.partition_A(sA)), mma.make_fragment_B(share.partition_B(sB))
    sums = mma.make_fragment_C(share.partition_C(cute.local_tile(mC, (16, 16), (0, 0))))
    cute.autovec_copy(share.partition_A(sA), x)
    cute.autovec_copy(share.partition_B(sB), y)
    cute.gemm(mma, sums, x, y, sums)

@cute.jit
def launch(a, b, c):
    atom = cute.make_copy_atom(cute.nvgpu.CopyUniversalOp(), cutlass.Float32, num_bits_per_copy=32)
    copy = cute.make_tiled_copy_tv(atom, cute.make_layout((4, 8), stride=(8, 1)), cute.make_layout((1, 1)))
    mma = cute.make_tiled_mma(cute.nvgpu.MmaUniversalOp(cutlass.Float32), cute.make_layout((8, 4, 1)))
    product(a, b, c, copy, mma).launch(grid=(3, 2, 1), block=(32, 1, 1), smem=2048)

launch(*[from_dlpack(torch.zeros(shape, device="cuda")) for shape in [(48, 24), (32, 24), (48, 32)]])
`;
  expect(planOf(text, { language: 'python' })).toMatchObject({
    problem: [48, 32, 24],
    tile: [16, 16, 8],
    a: { major: 'k', smem: '(16,8):(1,20)', copy: { threads: '(4,8):(8,1)' } },
    mma: { op: 'UniversalFMA', atoms: '(8,4,1)' },
  });
});

describe.skipIf(!cutlassSource)(`CUTLASS's own kernels${needsCutlassSource}`, () => {
  test.each([
    ['sgemm_1.cu', { tile: [128, 128, 8], mma: { atoms: '(16,16)' } }],
    ['sgemm_2.cu', { a: { smem: '(128,8):(1,129)' } }],
    ['sgemm_sm70.cu', { a: { copy: { op: 'UniversalCopy', bits: 32 } } }],
    ['sgemm_sm80.cu', { stages: 3, a: { smem: 'Sw<3,3,3> o (8,(8,8)):(8,(1,64))', load: 'SM75_U32x4_LDSM_N' } }],
    ['hopper/wgmma_sm90.cu', { mma: { op: 'SM90_64x64x16_F16F16F16_SS' }, b: { smem: 'Sw<3,3,3> o (8,64):(64,1)' } }],
    ['hopper/wgmma_tma_sm90.cu', { cluster: [2, 1, 1], a: { copy: { op: 'SM90_TMA_LOAD' } } }],
  ])('%s', (file, expected) => {
    const text = readFileSync(join(cutlassSource!, 'examples/cute/tutorial', file), 'utf8');
    expect(planOf(text, { args: ['512', '256', '1024', 'T', 'N'] })).toMatchObject({
      problem: [512, 256, 1024],
      ...expected,
    });
  });
});
