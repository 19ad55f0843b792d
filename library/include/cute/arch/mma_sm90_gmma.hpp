namespace cute {
void warpgroup_commit_batch() { __commit_group("wgmma"); }
template <int N> void warpgroup_wait() { __wait_group("wgmma", N); }
void tma_store_arrive() { __commit_group("bulk"); }
template <int N> void tma_store_wait() { __wait_group("bulk", N); }
void warpgroup_fence_operand(auto&& registers) {}
void prefetch_tma_descriptor(auto map) {}
void warpgroup_arrive() { __wgmma_fence(); }
void tma_store_fence() { __fence_proxy(); }
}  // namespace cute
