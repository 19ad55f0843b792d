namespace cutlass {
struct ClusterLaunchParams {
  dim3 grid_dims, block_dims, cluster_dims;
  int smem_size_in_bytes = 0;
  int cuda_stream = 0;
};
Status launch_kernel_on_cluster(ClusterLaunchParams const& params, auto kernel, auto... args) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  kernel<<<params.grid_dims, params.block_dims, params.smem_size_in_bytes, params.cuda_stream, params.cluster_dims>>>(
      args...);
  return __launch_status() == cudaSuccess ? Status::kSuccess : Status::kInvalid;
}
}  // namespace cutlass
