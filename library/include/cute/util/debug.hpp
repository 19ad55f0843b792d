namespace cute {
unsigned __thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
bool block(int index) {
  if (!__on_device()) return true;
  if (index == 0) return blockIdx.x == 0 && blockIdx.y == 0 && blockIdx.z == 0;
  return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z) == index;
}
bool thread(int index, int in_block = 0) { return !__on_device() || (__thread_rank() == index && block(in_block)); }
bool thread0() { return thread(0); }
bool block0() { return block(0); }
bool elect_one_sync() { return __thread_rank() % 32 == 0; }
}  // namespace cute

size_t __cvta_generic_to_shared(void const* p) { return (size_t)p; }
unsigned cast_smem_ptr_to_uint(void const* p) { return (unsigned)(size_t)p; }
