// C = A * B^T for one 64x16 tile and K = 64, in inline PTX:
// a tensor map, TMA, an mbarrier, matrix descriptors and wgmma.
//
// The tile is described three times: by the tensor map, by the
// barrier's byte count and by the descriptor. Change one of
// them, and cutescope says which disagree.
#include <cuda.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>

constexpr int kRows = 64;
constexpr int kColumns = 16;
constexpr int kDepth = 64;

__device__ uint32_t shared_address(void const* p) { return __cvta_generic_to_shared(p); }

// All fields count units of 16 bytes.
__device__ uint64_t describe(half const* start) {
  uint64_t address = (shared_address(start) & 0x3ffff) >> 4;
  uint64_t leading = 1;        // Unused: a swizzled row holds all of K.
  uint64_t stride = 1024 >> 4; // From eight rows to the next eight.
  uint64_t swizzle = 1;        // 128 bytes.
  return address | leading << 16 | stride << 32 | swizzle << 62;
}

__device__ void load(half* tile, CUtensorMap const* map, uint32_t barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
               "[%0], [%1, {0, 0}], [%2];"
               :: "r"(shared_address(tile)), "l"(map), "r"(barrier) : "memory");
}

__global__ void multiply(__grid_constant__ CUtensorMap const map_a,
                         __grid_constant__ CUtensorMap const map_b, float* c) {
  __shared__ __align__(1024) half tile_a[kRows * kDepth];
  __shared__ __align__(1024) half tile_b[kColumns * kDepth];
  __shared__ uint64_t full;
  uint32_t barrier = shared_address(&full);

  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" :: "r"(barrier));
    asm volatile("fence.proxy.async;" ::: "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :: "r"(barrier), "n"(sizeof tile_a + sizeof tile_b));
    load(tile_a, &map_a, barrier);
    load(tile_b, &map_b, barrier);
  }
  __syncthreads();
  asm volatile("{ .reg .pred done;\n"
               "WAIT: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], 0;\n"
               "@!done bra WAIT; }" :: "r"(barrier) : "memory");

  // A step along K only moves the start. The swizzle acts on the address.
  float d[8] = {};
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  for (int k = 0; k < kDepth; k += 16) {
    uint64_t descriptor_a = describe(tile_a + k);
    uint64_t descriptor_b = describe(tile_b + k);
    asm volatile("wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 "
                 "{%0,%1,%2,%3,%4,%5,%6,%7}, %8, %9, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]),
                   "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7])
                 : "l"(descriptor_a), "l"(descriptor_b));
  }
  asm volatile("wgmma.commit_group.sync.aligned;");
  asm volatile("wgmma.wait_group.sync.aligned 0;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]),
                 "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7]) :: "memory");

  // Each warp has 16 rows, laid out as for mma.sync.
  int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
  for (int i = 0; i < 4; ++i) {
    float* pair = c + (row + i % 2 * 8) * kColumns + i / 2 * 8 + threadIdx.x % 4 * 2;
    *(float2*)pair = make_float2(d[2 * i], d[2 * i + 1]);
  }
}

// Dimension 0 is the contiguous one, and has no stride of its own.
CUtensorMap map_of(half* matrix, uint32_t rows) {
  uint64_t extents[] = {kDepth, rows};
  uint64_t strides[] = {kDepth * sizeof(half)};
  uint32_t box[] = {kDepth, rows};
  uint32_t steps[] = {1, 1};
  void* found;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault);
  auto encode = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found);
  CUtensorMap map;
  encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, extents, strides, box, steps,
         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

int main() {
  // Small whole numbers, so that every product and sum is exact.
  half values[(kRows + kColumns) * kDepth];
  for (int i = 0; i < (kRows + kColumns) * kDepth; ++i) values[i] = half(float(i % 7 - 3));
  half* a;
  float *c, result[kRows * kColumns];
  cudaMalloc(&a, sizeof values);
  cudaMalloc(&c, sizeof result);
  cudaMemcpy(a, values, sizeof values, cudaMemcpyHostToDevice);
  multiply<<<1, 128>>>(map_of(a, kRows), map_of(a + kRows * kDepth, kColumns), c);
  cudaMemcpy(result, c, sizeof result, cudaMemcpyDeviceToHost);
  printf("C[63][15] = %g\n", result[kRows * kColumns - 1]);
}
