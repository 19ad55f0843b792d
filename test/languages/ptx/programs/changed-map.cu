#include "hopper.cuh"

// A kernel copies a map to shared memory, gives it another tensor and a third dimension, and loads through it.
__global__ void k(CUtensorMap const* model, CUtensorMap* changed, uint32_t const* other, uint32_t* out) {
  __shared__ __align__(128) CUtensorMap map;
  __shared__ __align__(128) uint32_t s[96];
  __shared__ uint64_t barrier;
  int t = threadIdx.x;
  reinterpret_cast<uint32_t*>(&map)[t] = reinterpret_cast<uint32_t const*>(model)[t];
  __syncwarp();
  if (t == 0) {
    initBarrier(&barrier, 1);
    asm volatile("tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;\n"
                 "tensormap.replace.tile.rank.shared::cta.b1024.b32 [%0], 2;\n"
                 "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 1, 3;\n"
                 "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 2, 5;\n"
                 "tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%0], 1, 1024;\n"
                 "tensormap.replace.tile.element_stride.shared::cta.b1024.b32 [%0], 2, 1;\n"
                 "tensormap.replace.tile.box_dim.shared::cta.b1024.b32 [%0], 2, 3;" ::"r"(window(&map)), "l"(other) : "memory");
  }
  __syncwarp();
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;\n"
               "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(changed), "r"(window(&map)) : "memory");
  if (t == 0) {
    expectBytes(&barrier, sizeof s);
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {4, 0, 3}], [%2];"
                 ::"r"(window(s)), "l"(changed), "r"(window(&barrier)) : "memory");
  }
  waitFor(&barrier, 0);
  for (int i = t; i < 96; i += 32) out[i] = s[i];
}

int main() {
  uint32_t *first = onDevice<uint32_t>(2048, [](int i) { return i; }), *other = onDevice<uint32_t>(2048, [](int i) { return 5000 + i; }), *out;
  CUtensorMap map = mapOf(first, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, 64, 32, 8, 4, CU_TENSOR_MAP_SWIZZLE_NONE), *maps;
  cudaMalloc(&maps, 2 * sizeof map);
  cudaMalloc(&out, 4 * 96);
  cudaMemcpy(maps, &map, sizeof map, cudaMemcpyHostToDevice);
  k<<<1, 32>>>(maps, maps + 1, other, out);
  showWords("three dimensions", out, 96);
}
