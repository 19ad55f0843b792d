struct cudaDeviceProp {
  char const* name = "the assumed GPU";
  int major = __target_arch() / 10, minor = __target_arch() % 10;
  int warpSize = 32, maxThreadsPerBlock = 1024;
  size_t sharedMemPerBlock = 49152;
  int multiProcessorCount = __device_fact("multiProcessorCount");
  size_t sharedMemPerBlockOptin = __device_fact("sharedMemPerBlockOptin");
};
int cudaGetDeviceProperties(cudaDeviceProp* props, int device) {
  *props = cudaDeviceProp{};
  return 0;
}
int cudaGetDevice(int* device) {
  *device = 0;
  return 0;
}
int cudaGetDeviceCount(int* count) {
  *count = 1;
  return 0;
}
int cudaDeviceGetAttribute(int* value, char const* attribute, int device) {
  *value = __device_fact(attribute);
  return 0;
}
constexpr int cudaLaunchAttributeClusterDimension = 4;
constexpr int cudaLaunchAttributeProgrammaticStreamSerialization = 6;
struct cudaLaunchAttributeValue {
  uint3 clusterDim;
  int programmaticStreamSerializationAllowed;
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
struct ClusterLaunchParams {
  dim3 grid_dims, block_dims, cluster_dims;
  int smem_size_in_bytes = 0;
  int cuda_stream = 0;
};
int cudaLaunchKernelEx(cudaLaunchConfig_t const* config, auto kernel, auto... args) {
  uint3 cluster = {1, 1, 1};
  for (unsigned i = 0; i < config->numAttrs; ++i)
    if (config->attrs[i].id == cudaLaunchAttributeClusterDimension) cluster = config->attrs[i].val.clusterDim;
  kernel<<<config->gridDim, config->blockDim, config->dynamicSmemBytes, 0, cluster>>>(args...);
  return 0;
}
cutlass::Status launch_kernel_on_cluster(ClusterLaunchParams const& params, auto kernel, auto... args) {
  kernel<<<params.grid_dims, params.block_dims, params.smem_size_in_bytes, 0, params.cluster_dims>>>(args...);
  return cutlass::Status::kSuccess;
}
