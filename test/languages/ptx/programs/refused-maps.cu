#include <cuda.h>
#include <cstdio>

struct Request {
  int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, rank = 2, offset = 0, interleave = 0, swizzle = 0, fill = 0;
  cuuint64_t extents[5] = {256, 256, 4, 1, 1}, strides[4] = {512, 131072, 524288, 524288};
  cuuint32_t box[5] = {64, 64, 1, 1, 1}, steps[5] = {1, 1, 1, 1, 1};
};

#define TRY(change) \
  { \
    Request r; \
    change; \
    printf("%s: %d\n", #change, int(encode(&map, CUtensorMapDataType(r.type), r.rank, tensor + r.offset, r.extents, r.strides, r.box, r.steps, \
           CUtensorMapInterleave(r.interleave), CUtensorMapSwizzle(r.swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE, CUtensorMapFloatOOBfill(r.fill)))); \
  }

int main() {
  char* tensor;
  cudaMalloc(&tensor, 1 << 19);
  void* found = nullptr;
  cudaDriverEntryPointQueryResult status;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault, &status);
  auto encode = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found);
  CUtensorMap map;
  TRY(r.rank = 5) TRY(r.rank = 1) TRY(r.rank = 0) TRY(r.rank = 6) TRY(r.offset = 16) TRY(r.offset = 8) TRY(r.type = 20)
  TRY(r.extents[1] = 0) TRY(r.extents[1] = 1ull << 32) TRY(r.extents[1] = (1ull << 32) + 1) TRY(r.extents[0] = 16)
  TRY(r.strides[0] = 520) TRY(r.strides[0] = 16) TRY(r.strides[0] = 0) TRY(r.strides[0] = 1ull << 40)
  TRY(r.box[1] = 256) TRY(r.box[1] = 257) TRY(r.box[1] = 0) TRY(r.box[0] = 4) TRY(r.box[0] = 72)
  TRY(r.steps[1] = 8) TRY(r.steps[1] = 9) TRY(r.steps[0] = 0) TRY(r.steps[0] = 2)
  TRY(r.swizzle = 3) TRY(r.swizzle = 2) TRY(r.swizzle = 3; r.box[0] = 72) TRY(r.swizzle = 1; r.box[0] = 8)
  TRY(r.interleave = 1) TRY(r.interleave = 1; r.rank = 3) TRY(r.interleave = 2; r.rank = 3) TRY(r.interleave = 2; r.rank = 3; r.swizzle = 1)
  TRY(r.fill = 1) TRY(r.fill = 1; r.type = 1)
  TRY(r.rank = 3; r.box[0] = r.box[1] = 256) TRY(r.rank = 3; r.box[0] = 256; r.box[1] = 227; r.box[2] = 2)
  TRY(r.rank = 3; r.box[0] = 256; r.box[1] = 228; r.box[2] = 2) TRY(r.rank = 3; r.box[0] = 256; r.box[1] = 229; r.box[2] = 2)
  TRY(r.rank = 3; r.box[0] = r.box[1] = 256; r.box[2] = 2)
}
