// The driver's tensor maps and memory.

using cuuint32_t = uint32_t;
using cuuint64_t = uint64_t;
enum CUresult { CUDA_SUCCESS = 0, CUDA_ERROR_INVALID_VALUE = 1 };

struct alignas(64) CUtensorMap {
  uint64_t opaque[16];
};

enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
  CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B
};
enum CUtensorMapInterleave {
  CU_TENSOR_MAP_INTERLEAVE_NONE,
  CU_TENSOR_MAP_INTERLEAVE_16B,
  CU_TENSOR_MAP_INTERLEAVE_32B
};
enum CUtensorMapSwizzle {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B_FLIP_8B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B
};
enum CUtensorMapL2promotion {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
};
enum CUtensorMapFloatOOBfill { CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA };

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                cuuint64_t const* extents, cuuint64_t const* strides, cuuint32_t const* box,
                                cuuint32_t const* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  return CUresult(__encode_tensor_map(map->opaque, type, rank, address, extents, strides, box, steps, interleave,
                                      swizzle, promotion, fill));
}

using CUdeviceptr = unsigned long long;
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  void* memory = nullptr;
  CUresult status = CUresult(cudaMalloc(&memory, bytes));
  return *address = CUdeviceptr(memory), status;
}
CUresult cuMemFree(CUdeviceptr address) { return CUresult(cudaFree((void*)address)); }
CUresult cuMemcpy(auto to, auto from, size_t bytes) { return CUresult(cudaMemcpy((void*)to, (void*)from, bytes)); }
CUresult cuMemcpyHtoD(CUdeviceptr to, void const* from, size_t bytes) { return cuMemcpy(to, from, bytes); }
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) { return cuMemcpy(to, from, bytes); }
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) { return cuMemcpy(to, from, bytes); }
CUresult cuMemsetD8(CUdeviceptr to, int byte, size_t count) { return CUresult(cudaMemset((void*)to, byte, count)); }
CUresult cuMemsetD32(CUdeviceptr to, unsigned word, size_t count) { return __fill((unsigned*)to, count, word), CUDA_SUCCESS; }
CUresult cuMemsetD8Async(CUdeviceptr to, int byte, size_t count, int stream) {
  return CUresult(cudaMemsetAsync((void*)to, byte, count, stream));
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned word, size_t count, int stream) {
  return CUresult(__enqueue(stream, "the fill", [=] { cuMemsetD32(to, word, count); }));
}

CUresult cuInit(unsigned flags) { return CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult status, char const** name) {
  *name = status == CUDA_SUCCESS ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE";
  return CUDA_SUCCESS;
}
CUresult cuGetErrorString(CUresult status, char const** text) {
  *text = status == CUDA_SUCCESS ? "no error" : "invalid argument";
  return CUDA_SUCCESS;
}

// A program that does not link the driver asks the runtime for its functions.
using PFN_cuTensorMapEncodeTiled = decltype(&cuTensorMapEncodeTiled);
using PFN_cuTensorMapEncodeTiled_v12000 = PFN_cuTensorMapEncodeTiled;
enum cudaDriverEntryPointQueryResult { cudaDriverEntryPointSuccess, cudaDriverEntryPointSymbolNotFound };
enum cudaGetDriverEntryPointFlags { cudaEnableDefault, cudaEnableLegacyStream, cudaEnablePerThreadDefaultStream };

template <class Target> cudaError_t cudaGetDriverEntryPoint(char const* name, Target function, uint64_t flags,
                                                            cudaDriverEntryPointQueryResult* status = nullptr) {
  if (strcmp(name, "cuTensorMapEncodeTiled") == 0)
    *function = &cuTensorMapEncodeTiled;
  else
    *function = __unknown("this function of the driver is not modelled");
  if (status) *status = cudaDriverEntryPointSuccess;
  return cudaSuccess;
}
template <class Target>
cudaError_t cudaGetDriverEntryPointByVersion(char const* name, Target function, unsigned version, uint64_t flags,
                                             cudaDriverEntryPointQueryResult* status = nullptr) {
  return cudaGetDriverEntryPoint(name, function, flags, status);
}
