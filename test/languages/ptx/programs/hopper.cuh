#include <cuda.h>
#include <cuda_fp16.h>
#include <vector>
#include "support.cuh"

__device__ void initBarrier(uint64_t* barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(window(barrier)), "r"(arrivals));
  asm volatile("fence.mbarrier_init.release.cluster; fence.proxy.async;" ::: "memory");
}

__device__ void expectBytes(uint64_t* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(window(barrier)), "r"(bytes) : "memory");
}

__device__ void waitFor(uint64_t* barrier, int parity) {
  asm volatile("{ .reg .pred p;\nWAIT:\n mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;\n @p bra DONE;\n bra WAIT;\nDONE:\n}"
               ::"r"(window(barrier)), "r"(parity) : "memory");
}

__device__ void loadTile(void* tile, CUtensorMap const* map, int x, int y, uint64_t* barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               ::"r"(window(tile)), "l"(reinterpret_cast<uint64_t>(map)), "r"(x), "r"(y), "r"(window(barrier)) : "memory");
}

// The offsets are in bytes. A swizzle of 1 is 128 bytes wide, 2 is 64 and 3 is 32.
__device__ uint64_t descriptor(void const* start, int leading, int stride, int swizzle, int base = 0) {
  return (window(start) & 0x3ffff) >> 4 | uint64_t(leading >> 4) << 16 | uint64_t(stride >> 4) << 32 | uint64_t(base) << 49 | uint64_t(swizzle) << 62;
}

__device__ void startSums() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
#define END_SUMS "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
#define SUMS(c, d) "+" c(d[0]), "+" c(d[1]), "+" c(d[2]), "+" c(d[3]), "+" c(d[4]), "+" c(d[5]), "+" c(d[6]), "+" c(d[7])

template <int SignA = 1, int TransposeA = 0, int TransposeB = 0> __device__ void multiply(float (&d)[8], uint64_t a, uint64_t b, int accumulate) {
  startSums();
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %10, 0;\n"
               "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7}, %8, %9, p, %11, 1, %12, %13; }" END_SUMS
               : SUMS("f", d) : "l"(a), "l"(b), "r"(accumulate), "n"(SignA), "n"(TransposeA), "n"(TransposeB) : "memory");
}

template <class T, class Make> T* onDevice(int count, Make make) {
  std::vector<T> values(count);
  for (int i = 0; i < count; i++) values[i] = make(i);
  T* device;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

CUtensorMap mapOf(void* tensor, CUtensorMapDataType type, int bytes, int width, int height, int boxWidth, int boxHeight,
                  CUtensorMapSwizzle swizzle, int step = 1, CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) {
  CUtensorMap map;
  cuuint64_t extents[] = {cuuint64_t(width), cuuint64_t(height)}, strides[] = {cuuint64_t(width * bytes)};
  cuuint32_t box[] = {cuuint32_t(boxWidth), cuuint32_t(boxHeight)}, steps[] = {1, cuuint32_t(step)};
  CUresult status = cuTensorMapEncodeTiled(&map, type, 2, tensor, extents, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                                           CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
  if (status != CUDA_SUCCESS) printf("refused\n");
  return map;
}
