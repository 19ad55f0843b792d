namespace cute {
using TmaDescriptor = CUtensorMap;
void initialize_barrier(uint64_t& barrier, int arrivals = 1) { __mbarrier_init(&barrier, arrivals); }
void set_barrier_transaction_bytes(uint64_t& barrier, uint32_t bytes) { __mbarrier_arrive_expect_tx(&barrier, bytes); }
void wait_barrier(uint64_t& barrier, int parity) { __mbarrier_wait(&barrier, parity); }
void arrive_barrier(uint64_t& barrier) { __mbarrier_arrive(&barrier); }
}  // namespace cute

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
