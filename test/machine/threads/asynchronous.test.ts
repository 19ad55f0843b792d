import { expect, test } from 'vitest';
import { execute } from '../../support/program.ts';

const faultsOf = (text: string, file = 'k.cu'): string[] =>
  execute(text, { file }).diagnostics.map(({ severity, message }) => `${severity}: ${message}`);

const HAND_OVER = `__global__ void k(unsigned* out) {
  __shared__ unsigned start;
  unsigned value = threadIdx.x, warp = value / 32;
  if (warp == 0) asm("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" :: "r"((unsigned)__cvta_generic_to_shared(&start)));
  __syncthreads();
  if (warp == 0) asm("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};" :: "r"(start), "r"(value));
  asm("tcgen05.wait::st.sync.aligned;");
  __syncthreads();
  if (warp == 4) asm("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(value) : "r"(start));
  out[threadIdx.x] = value; __syncthreads();
  if (warp == 0) asm("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 32;" :: "r"(start));
}
int main() { unsigned* out; cudaMalloc(&out, 1024); k<<<1, 256>>>(out); }`;

test('tensor memory needs the wait for a store, and a barrier before it is freed', () => {
  expect(faultsOf(HAND_OVER)).toEqual([]);
  expect(faultsOf(HAND_OVER.replace('wait::st', 'wait::ld')).at(0)).toMatch(/race .* no wait for that tcgen05.st/);
  expect(faultsOf(HAND_OVER.replace('value; __syncthreads();', 'value;'))).toEqual([
    expect.stringMatching(/race .* by tcgen05.dealloc on line 11, and thread 128 reads it on line 9/),
  ]);
});

const MULTIPLY = `__global__ void k(float* out) {
  __shared__ __align__(1024) int tile[2048];
  for (int i = threadIdx.x; i < 2048; i += 128) tile[i] = 0;
  asm("fence.proxy.async;"); __syncthreads();
  uint64_t described = __cvta_generic_to_shared(tile) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62;
  float a = 0, b = 0, c = 0, d = 0;
  asm("wgmma.fence.sync.aligned;");
  for (int i = 0; i < 2; ++i)
    asm("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;"
        : "+f"(a), "+f"(b), "+f"(c), "+f"(d) : "l"(described));
  asm("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
  out[threadIdx.x] = d;
}
int main() { float* out; cudaMalloc(&out, 512); k<<<1, 128>>>(out); }`;

test('a wgmma needs its wait for single variables too, and a proxy fence that covers shared memory', () => {
  expect(faultsOf(MULTIPLY)).toEqual([]);
  expect(faultsOf(MULTIPLY.replace('aligned 0', 'aligned 1'))).toEqual([
    expect.stringMatching(/too early.*`d` on line 12/),
  ]);
  expect(faultsOf(MULTIPLY.replace('proxy.async', 'proxy.async.global'))).toEqual([
    expect.stringMatching(/proxy fence/),
  ]);
});

const store = (guard: string): string => `import torch, cutlass, cutlass.cute as cute
from cutlass.cute.nvgpu import cpasync
@cute.kernel
def k(atom: cute.CopyAtom, coords: cute.Tensor, layout: cute.Layout):
    t, _, _ = cute.arch.thread_idx()
    tile = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, layout, 128)
    tile[t] = 1.0
    cute.arch.fence_proxy("async.shared", space="cta")
    cute.arch.sync_threads()
    src, dst = cpasync.tma_partition(atom, 0, cute.make_layout(1), cute.group_modes(tile, 0, 2), cute.group_modes(coords, 0, 2))
    if ${guard}:
        cute.copy(atom, src, dst)
    cute.arch.cp_async_bulk_commit_group()
    cute.arch.cp_async_bulk_wait_group(0)
@cute.jit
def start(x: cute.Tensor):
    layout = cute.make_layout((8, 8), stride=(8, 1))
    atom, coords = cpasync.make_tiled_tma_atom(cpasync.CopyBulkTensorTileS2GOp(), x, layout, (8, 8))
    k(atom, coords, layout).launch(grid=(1, 1, 1), block=(64, 1, 1))
start(cute.runtime.from_dlpack(torch.zeros(8, 8, device="cuda"), assumed_align=16))`;

test("the DSL's TMA copy takes a whole warp", () => {
  expect(faultsOf(store('t < 32'), 'k.py')).toEqual([]);
  expect(faultsOf(store('t == 0'), 'k.py')).toEqual([expect.stringMatching(/^error: this copy elects one thread/)]);
});
