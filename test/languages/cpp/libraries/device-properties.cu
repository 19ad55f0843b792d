#include <cstdio>

#define SHOW(member) printf("%s %ld\n", #member, (long)properties.member);
#define ATTRIBUTE(name) cudaDeviceGetAttribute(&value, cudaDevAttr##name, 0), printf("%s %d\n", #name, value);

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int value;
  SHOW(major) SHOW(minor) SHOW(warpSize) SHOW(multiProcessorCount) SHOW(maxThreadsPerBlock) SHOW(maxThreadsDim[2])
  SHOW(maxGridSize[0]) SHOW(maxGridSize[1]) SHOW(maxThreadsPerMultiProcessor) SHOW(maxBlocksPerMultiProcessor)
  SHOW(sharedMemPerBlock) SHOW(sharedMemPerBlockOptin) SHOW(sharedMemPerMultiprocessor) SHOW(reservedSharedMemPerBlock)
  SHOW(regsPerBlock) SHOW(regsPerMultiprocessor) SHOW(totalConstMem) SHOW(l2CacheSize) SHOW(memPitch)
  SHOW(textureAlignment) SHOW(texturePitchAlignment) SHOW(surfaceAlignment) SHOW(integrated) SHOW(canMapHostMemory)
  SHOW(concurrentKernels) SHOW(unifiedAddressing) SHOW(managedMemory) SHOW(concurrentManagedAccess) SHOW(cooperativeLaunch)
  SHOW(clusterLaunch) SHOW(memoryPoolsSupported) SHOW(streamPrioritiesSupported) SHOW(globalL1CacheSupported)
  ATTRIBUTE(ComputeCapabilityMajor) ATTRIBUTE(MultiProcessorCount) ATTRIBUTE(MaxSharedMemoryPerBlock)
  ATTRIBUTE(MaxSharedMemoryPerBlockOptin) ATTRIBUTE(MaxSharedMemoryPerMultiprocessor) ATTRIBUTE(L2CacheSize)
  ATTRIBUTE(MaxRegistersPerBlock) ATTRIBUTE(MaxBlockDimZ) ATTRIBUTE(MaxBlocksPerMultiprocessor) ATTRIBUTE(ComputeMode)
}
