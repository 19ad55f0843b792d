namespace cutlass {
struct KernelLaunchConfiguration {
  dim3 grid, block;
  size_t dynamic_smem;
  KernelLaunchConfiguration(dim3 blocks = dim3(), dim3 threads = dim3(), size_t bytes = 0)
      : grid(blocks), block(threads), dynamic_smem(bytes) {}
};
template <class Operator>
Status kernel_launch(dim3 grid, dim3 block, size_t bytes, auto stream, auto const& params, bool early) {
  device_kernel<Operator><<<grid, block, bytes>>>(params);
  return Status::kSuccess;
}
}  // namespace cutlass
