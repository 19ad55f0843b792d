#include "hopper.cuh"

// Shows shared memory as a load leaves it.
__global__ void load(__grid_constant__ CUtensorMap const map, int x, int y, int bytes, int offset, uint32_t* out) {
  __shared__ __align__(1024) uint32_t s[640];
  __shared__ uint64_t barrier;
  for (int i = threadIdx.x; i < 640; i += 32) s[i] = ~0u;
  if (threadIdx.x == 0) initBarrier(&barrier, 1);
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0) {
    expectBytes(&barrier, bytes);
    loadTile(s + offset, &map, x, y, &barrier);
  }
  waitFor(&barrier, 0);
  for (int i = threadIdx.x; i < 640; i += 32) out[i] = s[i];
}

__global__ void store(CUtensorMap const* map) {
  __shared__ __align__(1024) uint32_t s[256];
  for (int i = threadIdx.x; i < 256; i += 32) s[i] = 1000 * i;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x > 0) return;
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {48, 28}], [%1];" ::"l"(map), "r"(window(s)) : "memory");
  asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group [%0, {0, 0}], [%1];" ::"l"(map), "r"(window(s)) : "memory");
  asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.min.tile.bulk_group [%0, {4, 16}], [%1];" ::"l"(map), "r"(window(s)) : "memory");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

int main() {
  uint32_t *in = onDevice<uint32_t>(64 * 32, [](int i) { return i; }), *out;
  cudaMalloc(&out, 4 * 640);
  auto words = [&](int width, int height, CUtensorMapSwizzle swizzle, int step = 1) {
    return mapOf(in, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, 64, 32, width, height, swizzle, step);
  };
  auto run = [&](char const* name, CUtensorMap const& map, int x, int y, int bytes, int offset = 0) {
    load<<<1, 32>>>(map, x, y, bytes, offset, out);
    showWords(name, out, 640);
  };
  run("no swizzle", words(12, 5, CU_TENSOR_MAP_SWIZZLE_NONE), 4, 3, 240);
  run("32 bytes", words(8, 16, CU_TENSOR_MAP_SWIZZLE_32B), 8, 1, 512);
  run("64 bytes", words(16, 16, CU_TENSOR_MAP_SWIZZLE_64B), 16, 2, 1024);
  run("128 bytes", words(32, 16, CU_TENSOR_MAP_SWIZZLE_128B), 32, 0, 2048);
  run("off a multiple of 1024", words(32, 8, CU_TENSOR_MAP_SWIZZLE_128B), 0, 0, 1024, 96);
  run("a row narrower than the swizzle", words(16, 16, CU_TENSOR_MAP_SWIZZLE_128B), 0, 0, 1024);
  run("over the edges", words(16, 8, CU_TENSOR_MAP_SWIZZLE_NONE), 56, -3, 512);
  run("every third row", words(8, 8, CU_TENSOR_MAP_SWIZZLE_NONE, 3), 0, 1, 96);
  run("NaN", mapOf(in, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, 64, 32, 8, 4, CU_TENSOR_MAP_SWIZZLE_NONE, 1, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA), -4, 30, 128);
  run("tf32", mapOf(onDevice<uint32_t>(2048, [](int i) { return 0x3f800000 + 0x800 * i; }), CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 4, 64, 32, 8, 4, CU_TENSOR_MAP_SWIZZLE_NONE), 0, 0, 128);
  CUtensorMap map = words(32, 8, CU_TENSOR_MAP_SWIZZLE_128B), *inMemory;
  cudaMalloc(&inMemory, sizeof map);
  cudaMemcpy(inMemory, &map, sizeof map, cudaMemcpyHostToDevice);
  store<<<1, 32>>>(inMemory);
  showWords("stores", in, 64 * 32);
}
