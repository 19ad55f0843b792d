namespace cutlass {
struct KernelHardwareInfo {
  int device_id = 0, sm_count = 0, max_active_clusters = 0;
  static int query_device_multiprocessor_count(int device = 0) {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, device);
    return properties.multiProcessorCount;
  }
};
}  // namespace cutlass
