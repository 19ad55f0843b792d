namespace cutlass::arch {
struct ClusterBarrier {
  using ValueType = uint64_t;
  uint64_t barrier_;
  static void __init(auto at, uint32_t arrivals) { __mbarrier_init(at, arrivals); }
  static void __wait(auto at, uint32_t parity) { __mbarrier_wait(at, parity); }
  static bool __try_wait(auto at, uint32_t parity) { return __mbarrier_try_wait(at, parity); }
  static bool __test_wait(auto at, uint32_t parity, uint32_t asks) { return asks && __mbarrier_try_wait(at, parity); }
  static void __arrive(auto at) { __mbarrier_arrive(at); }
  static void __arrive(auto at, uint32_t rank, uint32_t does) {
    if (does) __mbarrier_arrive(at, 1, rank);
  }
  void init(uint32_t arrivals) const { return __init(&barrier_, arrivals); }
  static void init(uint64_t const* at, uint32_t arrivals) { return __init(at, arrivals); }
  void wait(uint32_t parity) const { return __wait(&barrier_, parity); }
  static void wait(uint64_t const* at, uint32_t parity) { return __wait(at, parity); }
  bool try_wait(uint32_t parity) const { return __try_wait(&barrier_, parity); }
  static bool try_wait(uint64_t const* at, uint32_t parity) { return __try_wait(at, parity); }
  bool test_wait(uint32_t parity, uint32_t asks = 1) const { return __test_wait(&barrier_, parity, asks); }
  static bool test_wait(uint64_t const* at, uint32_t parity, uint32_t asks = 1) {
    return __test_wait(at, parity, asks);
  }
  void arrive() const { return __arrive(&barrier_); }
  static void arrive(uint64_t const* at) { return __arrive(at); }
  void arrive(uint32_t rank, uint32_t does = 1) const { return __arrive(&barrier_, rank, does); }
  static void arrive(uint64_t const* at, uint32_t rank, uint32_t does = 1) { return __arrive(at, rank, does); }
  static void invalidate(uint64_t const* at) {}
};
struct ClusterTransactionBarrier : ClusterBarrier {
  static void __arrive_and_expect_tx(auto at, uint32_t bytes) { __mbarrier_arrive_expect_tx(at, bytes); }
  static void __arrive_and_expect_tx(auto at, uint32_t bytes, uint32_t rank, uint32_t does) {
    if (does) __mbarrier_arrive_expect_tx(at, bytes, rank);
  }
  static void __expect_transaction(auto at, uint32_t bytes) { __mbarrier_expect_tx(at, bytes); }
  static void __complete_transaction(auto at, uint32_t rank, int bytes, uint32_t does) {
    if (does) __mbarrier_expect_tx(at, -bytes, rank);
  }
  void arrive_and_expect_tx(uint32_t bytes) const { return __arrive_and_expect_tx(&barrier_, bytes); }
  static void arrive_and_expect_tx(uint64_t const* at, uint32_t bytes) { return __arrive_and_expect_tx(at, bytes); }
  void arrive_and_expect_tx(uint32_t bytes, uint32_t rank, uint32_t does = 1) const {
    return __arrive_and_expect_tx(&barrier_, bytes, rank, does);
  }
  static void arrive_and_expect_tx(uint64_t const* at, uint32_t bytes, uint32_t rank, uint32_t does = 1) {
    return __arrive_and_expect_tx(at, bytes, rank, does);
  }
  void expect_transaction(uint32_t bytes) const { return __expect_transaction(&barrier_, bytes); }
  static void expect_transaction(uint64_t const* at, uint32_t bytes) { return __expect_transaction(at, bytes); }
  void complete_transaction(uint32_t bytes, uint32_t does = 1) const {
    __complete_transaction(&barrier_, __cluster_rank(), bytes, does);
  }
  void complete_transaction(uint32_t rank, uint32_t bytes, uint32_t does) const {
    __complete_transaction(&barrier_, rank, bytes, does);
  }
  static void complete_transaction(uint64_t const* at, uint32_t rank, uint32_t bytes, uint32_t does = 1) {
    __complete_transaction(at, rank, bytes, does);
  }
};

enum class ReservedNamedBarriers {
  EpilogueBarrier = 1,
  TransposeBarrier,
  TransformBarrier,
  StreamkBarrier0,
  StreamkBarrier1,
  TmemAllocBarrier,
  Sm120MainloopBarrier,
  FirstUserBarrier
};
struct NamedBarrier {
  static constexpr uint32_t ReservedNamedBarrierCount = 8, HardwareMaxNumNamedBarriers = 16;
  uint32_t threads, id;
  template <class Id> static uint32_t __number(Id id) {
    return uint32_t(id) + (is_same_v<Id, ReservedNamedBarriers> ? 0 : ReservedNamedBarrierCount);
  }
  NamedBarrier(uint32_t count) : threads(count), id(__number(0)) {}
  NamedBarrier(uint32_t count, auto which) : threads(count), id(__number(which)) {}
  void sync() const { __barrier_sync(id, threads); }
  static void sync(uint32_t count, auto which) { __barrier_sync(__number(which), count); }
  void arrive_and_wait() const { __barrier_sync(id, threads); }
  static void arrive_and_wait(uint32_t count, auto which) { __barrier_sync(__number(which), count); }
  void arrive_and_wait_unaligned() const { __barrier_sync(id, threads); }
  static void arrive_and_wait_unaligned(uint32_t count, auto which) { __barrier_sync(__number(which), count); }
  void arrive() const { __barrier_arrive(id, threads); }
  static void arrive(uint32_t count, auto which) { __barrier_arrive(__number(which), count); }
  void arrive_unaligned() const { __barrier_arrive(id, threads); }
  static void arrive_unaligned(uint32_t count, auto which) { __barrier_arrive(__number(which), count); }
};

void cpasync_barrier_arrive(uint64_t const* at) { __arrive_when_landed("cp.async", at, 0); }
void cpasync_barrier_arrive_noinc(uint64_t const* at) { __arrive_when_landed("cp.async", at, 1); }

void fence_barrier_init() {}
void fence_view_async_shared() { __fence_proxy(); }
void fence_async_shared_cta() { __fence_proxy(); }
void fence_view_shared() { __threadfence_block(); }
void fence_view_async_tmem_load() {}
void fence_view_async_tmem_store() { asm("tcgen05.wait::st.sync.aligned;"); }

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
}  // namespace cutlass::arch

namespace cutlass::arch::detail {
template <class T, uint32_t Stages> void initialize_barrier_array_aligned(auto& barriers, int arrivals) {
  if (cute::elect_one_sync())
    for (int i = 0; i < Stages; i++) __mbarrier_init((uint64_t*)&barriers[i], arrivals);
}
template <class Full, class Empty, uint32_t Stages>
void initialize_barrier_array_pair_aligned(auto& full, auto& empty, int full_arrivals, int empty_arrivals) {
  initialize_barrier_array_aligned<Full, Stages>(full, full_arrivals);
  initialize_barrier_array_aligned<Empty, Stages>(empty, empty_arrivals);
}
}  // namespace cutlass::arch::detail
