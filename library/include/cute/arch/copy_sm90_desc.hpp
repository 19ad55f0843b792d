namespace cute {
using TmaDescriptor = CUtensorMap;
void initialize_barrier(uint64_t& barrier, int arrivals = 1) { __mbarrier_init(&barrier, arrivals); }
void set_barrier_transaction_bytes(uint64_t& barrier, uint32_t bytes) { __mbarrier_arrive_expect_tx(&barrier, bytes); }
void wait_barrier(uint64_t& barrier, int parity) { __mbarrier_wait(&barrier, parity); }
void arrive_barrier(uint64_t& barrier) { __mbarrier_arrive(&barrier); }

// Grouped kernels copy an atom's tensor map into shared memory, edit it there, and publish it in global memory.
void tma_descriptor_replace_addr_in_global_mem(TmaDescriptor const* map, void const* start) {
  asm volatile("tensormap.replace.tile.global_address.b1024.b64 [%0], %1;" ::"l"(map), "l"(start));
}
void tma_descriptor_replace_addr_in_shared_mem(TmaDescriptor& map, void const* start) {
  tma_descriptor_replace_addr_in_global_mem(&map, start);
}
void tma_descriptor_replace_dims_strides_in_shared_mem(TmaDescriptor& map, auto const& extents, auto const& strides) {
  for (int i = 0; i < 5; ++i)
    asm volatile("tensormap.replace.tile.global_dim.b1024.b32 [%0], %1, %2;" ::"l"(&map), "r"(i), "r"(extents[i]));
  for (int i = 0; i < 4; ++i)
    asm volatile("tensormap.replace.tile.global_stride.b1024.b64 [%0], %1, %2;" ::"l"(&map), "r"(i),
                 "l"(strides[i + 1]));
}
void tma_descriptor_cp_fence_release(TmaDescriptor const* to, TmaDescriptor& map) {
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta [%0], [%1], 128;" ::"l"(to), "l"(&map));
}
void tma_descriptor_fence_release() {}
void tma_descriptor_fence_acquire(TmaDescriptor const* map) {}
void tma_desc_commit_group() { asm volatile("cp.async.bulk.commit_group;"); }
void tma_desc_wait_group() { asm volatile("cp.async.bulk.wait_group.read 0;"); }
}  // namespace cute

namespace cute::detail {
// Modes that share a dimension of the map are spanned by steps of their strides' greatest common divisor.
void fill_tma_gmem_shape_stride(auto const& atom, auto const& global, auto& extents, auto& strides) {
  int i = 0;
  for_each(__tma_axes(atom), [&](auto axes) {
    uint64_t step = 0, span = 0;
    for_each(flatten_to_tuple(axes), [&](auto axis) {
      uint64_t extent = basis_get(axis, shape(global)), stride = basis_get(axis, global.stride());
      span += (extent - 1) * stride;
      step = step == 0 ? stride : gcd(step, stride);
      extents[i] = rank(axes) == 1 || step == 0 ? extent : span / step + 1;
    });
    strides[i++] = step;
  });
}
}  // namespace cute::detail

namespace cute::TMA {
enum class CacheHintSm90 : uint64_t {
  EVICT_NORMAL = 0x1000000000000000,
  EVICT_FIRST = 0x12F0000000000000,
  EVICT_LAST = 0x14F0000000000000
};
enum class CacheHintSm100 : uint64_t {
  EVICT_NORMAL = 0x1000000000000000,
  EVICT_FIRST = 0x12F0000000000000,
  EVICT_LAST = 0x14F0000000000000
};
}  // namespace cute::TMA
