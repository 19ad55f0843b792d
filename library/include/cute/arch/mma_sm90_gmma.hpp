void warpgroup_commit_batch() { __commit_group("wgmma"); }
template <int N> void warpgroup_wait() { __wait_group("wgmma", N); }
void tma_store_arrive() { __commit_group("bulk"); }
template <int N> void tma_store_wait() { __wait_group("bulk", N); }
template <uint32_t N> void warpgroup_reg_alloc() {}
template <uint32_t N> void warpgroup_reg_dealloc() {}
void warpgroup_fence_operand(auto&& registers) {}
void prefetch_tma_descriptor(auto map) {}
void warpgroup_arrive() {}
void tma_store_fence() {}
void fence_barrier_init() {}
void fence_view_async_shared() {}
void fence_view_shared() {}
void fence_view_async_tmem_load() {}
void fence_view_async_tmem_store() {}
void launch_dependent_grids() {}
void wait_on_dependent_grids() {}
enum class CacheHintSm90 : uint64_t {
  EVICT_NORMAL = 0x1000000000000000,
  EVICT_FIRST = 0x12F0000000000000,
  EVICT_LAST = 0x14F0000000000000
};
