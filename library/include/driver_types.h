// clang-format off
constexpr int cudaSuccess = 0, cudaErrorInvalidValue = 1, cudaErrorMemoryAllocation = 2, cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidPitchValue = 12, cudaErrorInvalidDevice = 101, cudaErrorCooperativeLaunchTooLarge = 720,
  cudaErrorNoDevice = 100, cudaErrorNotReady = 600, cudaErrorIllegalAddress = 700, cudaErrorLaunchOutOfResources = 701,
  cudaErrorAssert = 710, cudaErrorNotSupported = 801, cudaErrorInvalidClusterSize = 912, cudaErrorUnknown = 999;
// clang-format on
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14
};
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated };
constexpr int cudaStreamLegacy = 1, cudaStreamPerThread = 2;
constexpr unsigned cudaStreamDefault = 0, cudaStreamNonBlocking = 1;

#define __FACT(name) name = __device_fact(#name)
#define __FACTS2(name) name[2] = {__device_fact(#name), __device_fact(#name)}
#define __FACTS3(name) name[3] = {__device_fact(#name), __device_fact(#name), __device_fact(#name)}
#define __AXES(name, fact) name[3] = {__device_fact(fact "X"), __device_fact(fact "Y"), __device_fact(fact "Z")}
struct cudaUUID_t {
  char bytes[16];
};
// The last line has those that CUDA 13 dropped.
struct cudaDeviceProp {
  char const* name = "the assumed GPU";
  cudaUUID_t uuid;
  char luid[8];
  size_t __FACT(totalGlobalMem), __FACT(totalConstMem), __FACT(sharedMemPerBlock), __FACT(sharedMemPerBlockOptin),
      __FACT(sharedMemPerMultiprocessor), __FACT(reservedSharedMemPerBlock), __FACT(memPitch), __FACT(textureAlignment),
      __FACT(texturePitchAlignment), __FACT(surfaceAlignment);
  int __FACT(major), __FACT(minor), __FACT(warpSize), __FACT(multiProcessorCount), __FACT(maxThreadsPerBlock),
      __AXES(maxThreadsDim, "BlockDim"), __AXES(maxGridSize, "GridDim"), __FACT(maxThreadsPerMultiProcessor),
      __FACT(maxBlocksPerMultiProcessor), __FACT(regsPerBlock), __FACT(regsPerMultiprocessor), __FACT(l2CacheSize),
      __FACT(persistingL2CacheMaxSize), __FACT(accessPolicyMaxWindowSize), __FACT(memoryBusWidth);
  int __FACT(maxTexture1D), __FACT(maxTexture1DMipmap), __FACTS2(maxTexture2D), __FACTS2(maxTexture2DMipmap),
      __FACTS3(maxTexture2DLinear), __FACTS2(maxTexture2DGather), __FACTS3(maxTexture3D), __FACTS3(maxTexture3DAlt),
      __FACT(maxTextureCubemap), __FACTS2(maxTexture1DLayered), __FACTS3(maxTexture2DLayered),
      __FACTS2(maxTextureCubemapLayered), __FACT(maxSurface1D), __FACTS2(maxSurface2D), __FACTS3(maxSurface3D),
      __FACTS2(maxSurface1DLayered), __FACTS3(maxSurface2DLayered), __FACT(maxSurfaceCubemap),
      __FACTS2(maxSurfaceCubemapLayered);
  int __FACT(integrated), __FACT(canMapHostMemory), __FACT(concurrentKernels), __FACT(ECCEnabled), __FACT(pciBusID),
      __FACT(pciDeviceID), __FACT(pciDomainID), __FACT(tccDriver), __FACT(asyncEngineCount), __FACT(unifiedAddressing),
      __FACT(streamPrioritiesSupported), __FACT(globalL1CacheSupported), __FACT(localL1CacheSupported),
      __FACT(managedMemory), __FACT(isMultiGpuBoard), __FACT(multiGpuBoardGroupID), __FACT(hostNativeAtomicSupported),
      __FACT(pageableMemoryAccess), __FACT(concurrentManagedAccess), __FACT(computePreemptionSupported),
      __FACT(canUseHostPointerForRegisteredMem), __FACT(cooperativeLaunch),
      __FACT(pageableMemoryAccessUsesHostPageTables), __FACT(directManagedMemAccessFromHost),
      __FACT(hostRegisterSupported), __FACT(sparseCudaArraySupported), __FACT(hostRegisterReadOnlySupported),
      __FACT(timelineSemaphoreInteropSupported), __FACT(memoryPoolsSupported), __FACT(gpuDirectRDMASupported),
      __FACT(gpuDirectRDMAWritesOrdering), __FACT(deferredMappingCudaArraySupported), __FACT(ipcEventSupported),
      __FACT(clusterLaunch), __FACT(unifiedFunctionPointers), __FACT(deviceNumaConfig), __FACT(deviceNumaId),
      __FACT(mpsEnabled), __FACT(hostNumaId), __FACT(hostNumaMultinodeIpcSupported);
  unsigned __FACT(luidDeviceNodeMask), __FACT(gpuDirectRDMAFlushWritesOptions), __FACT(memoryPoolSupportedHandleTypes),
      __FACT(gpuPciDeviceID), __FACT(gpuPciSubsystemID);
  int __FACT(clockRate), __FACT(memoryClockRate), __FACT(deviceOverlap), __FACT(kernelExecTimeoutEnabled),
      __FACT(computeMode), __FACT(maxTexture1DLinear), __FACT(singleToDoublePrecisionPerfRatio),
      __FACT(cooperativeMultiDeviceLaunch);
};

struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeClusterSchedulingPolicyPreference,
  cudaLaunchAttributeProgrammaticStreamSerialization,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributePreferredClusterDimension = 11
};
struct cudaLaunchAttributeValue {
  uint3 clusterDim, preferredClusterDim;
  int cooperative, clusterSchedulingPolicyPreference, programmaticStreamSerializationAllowed, priority;
};
struct cudaLaunchAttribute {
  int id;
  cudaLaunchAttributeValue val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  int stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPos {
  size_t x, y, z;
};
struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};
struct cudaMemcpy3DParms {
  int srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  int dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  int kind;
};
struct cudaMemsetParams {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};
struct cudaHostNodeParams {
  void (*fn)(void*);
  void* userData;
};
struct cudaKernelNodeParams {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
