enum class CacheHintSm100 : uint64_t {
  EVICT_NORMAL = 0x1000000000000000,
  EVICT_FIRST = 0x12F0000000000000,
  EVICT_LAST = 0x14F0000000000000
};

void umma_arrive(uint64_t const* at) {
  if (elect_one_sync()) __tcgen05_commit(at);
}
void umma_arrive_multicast(uint64_t const* at, uint16_t blocks) {
  if (elect_one_sync()) __tcgen05_commit(at, blocks);
}
void umma_arrive_multicast_no_elect(uint64_t const* at, uint16_t blocks) { __tcgen05_commit(at, blocks); }
void umma_arrive_2x1SM(uint64_t const* at) {
  if (elect_one_sync()) __tcgen05_commit(at);
}
void umma_arrive_multicast_2x1SM(uint64_t const* at, uint16_t blocks) {
  if (elect_one_sync()) __tcgen05_commit(at, blocks);
}
void umma_arrive_multicast_2x1SM_no_elect(uint64_t const* at, uint16_t blocks) { __tcgen05_commit(at, blocks); }
void umma_arrive_2x1SM_sm0(uint64_t const* at) { __mbarrier_arrive(at, 1, __cluster_rank() & ~1u); }
struct Allocator1Sm {
  static constexpr int ColumnsPerAllocationSlice = 32, Sm100TmemCapacityColumns = 512;
  void allocate(int columns, uint32_t* address) { __tmem_allocate(columns, address); }
  void free(uint32_t address, int columns) { __tmem_free(address, columns); }
  void release_allocation_lock() {}
};
struct Allocator2Sm {
  static constexpr int ColumnsPerAllocationSlice = 32, Sm100TmemCapacityColumns = 512;
  void allocate(int columns, uint32_t* address) { __tmem_allocate(columns, address); }
  void free(uint32_t address, int columns) { __tmem_free(address, columns); }
  void release_allocation_lock() {}
};
using DP_b = Int<1 << 21>;
using MAX_CAPACITY_BITS = Int<128 * 512 * 32>;
template <class T = uint32_t> using DP = Int<(1 << 21) / bit_floor(sizeof_bits_v<T>)>;
template <class T> using tmem_ptr = decltype(make_tmem_ptr<T>());
