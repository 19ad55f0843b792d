namespace cute::TMEM {
struct Allocator1Sm {
  static constexpr int ColumnsPerAllocationSlice = 32, Sm100TmemCapacityColumns = 512;
  void allocate(int columns, uint32_t* address) { __tmem_allocate(columns, address); }
  void free(uint32_t address, int columns) { __tmem_free(address, columns); }
  void release_allocation_lock() {}
};
struct Allocator2Sm : Allocator1Sm {};
using DP_b = Int<1 << 21>;
using MAX_CAPACITY_BITS = Int<128 * 512 * 32>;
template <class T = uint32_t> using DP = Int<(1 << 21) / bit_floor(sizeof_bits_v<T>)>;
}  // namespace cute::TMEM

namespace cute {
template <class T> using tmem_ptr = decltype(make_tmem_ptr<T>());
}  // namespace cute
