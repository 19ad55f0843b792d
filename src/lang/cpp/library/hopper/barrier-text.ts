/** A method that passes the object's own word to the static function of the same name. */
function onSelf(type: string, name: string, params: string, args: string): string {
  return `${type} ${name}(${params}) const { return __${name}(&barrier_${args && `, ${args}`}); }
  static ${type} ${name}(uint64_t const* at${params && `, ${params}`}) { return __${name}(at${args && `, ${args}`}); }`;
}

/** Clusters, mbarriers, named barriers and the fences and waits of asynchronous instructions. */
export const BARRIER_TEXT = `
dim3 cluster_shape() { return dim3(__cluster_extent(0), __cluster_extent(1), __cluster_extent(2)); }
dim3 block_id_in_cluster() { dim3 n = cluster_shape(); return dim3(blockIdx.x % n.x, blockIdx.y % n.y, blockIdx.z % n.z); }
dim3 cluster_id_in_grid() { dim3 n = cluster_shape(); return dim3(blockIdx.x / n.x, blockIdx.y / n.y, blockIdx.z / n.z); }
dim3 cluster_grid_dims() { dim3 n = cluster_shape(); return dim3(gridDim.x / n.x, gridDim.y / n.y, gridDim.z / n.z); }
uint32_t block_rank_in_cluster() { return __cluster_rank(); }
void cluster_arrive() { __cluster_barrier_arrive(); }
void cluster_arrive_relaxed() { __cluster_barrier_arrive(); }
void cluster_wait() { __cluster_barrier_wait(); }
void cluster_sync() { __cluster_barrier_arrive(); __cluster_barrier_wait(); }

void initialize_barrier(uint64_t& barrier, int arrivals = 1) { __mbarrier_init(&barrier, arrivals); }
void set_barrier_transaction_bytes(uint64_t& barrier, uint32_t bytes) { __mbarrier_arrive_expect_tx(&barrier, bytes); }
void wait_barrier(uint64_t& barrier, int parity) { __mbarrier_wait(&barrier, parity); }
void arrive_barrier(uint64_t& barrier) { __mbarrier_arrive(&barrier); }

struct ClusterBarrier {
  using ValueType = uint64_t;
  uint64_t barrier_;
  static void __init(auto at, uint32_t arrivals) { __mbarrier_init(at, arrivals); }
  static void __wait(auto at, uint32_t parity) { __mbarrier_wait(at, parity); }
  static bool __try_wait(auto at, uint32_t parity) { return __mbarrier_try_wait(at, parity); }
  static bool __test_wait(auto at, uint32_t parity, uint32_t asks) { return asks && __mbarrier_try_wait(at, parity); }
  static void __arrive(auto at) { __mbarrier_arrive(at); }
  static void __arrive(auto at, uint32_t rank, uint32_t does) { if (does) __mbarrier_arrive(at, 1, rank); }
  ${onSelf('void', 'init', 'uint32_t arrivals', 'arrivals')}
  ${onSelf('void', 'wait', 'uint32_t parity', 'parity')}
  ${onSelf('bool', 'try_wait', 'uint32_t parity', 'parity')}
  ${onSelf('bool', 'test_wait', 'uint32_t parity, uint32_t asks = 1', 'parity, asks')}
  ${onSelf('void', 'arrive', '', '')}
  ${onSelf('void', 'arrive', 'uint32_t rank, uint32_t does = 1', 'rank, does')}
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
  ${onSelf('void', 'arrive_and_expect_tx', 'uint32_t bytes', 'bytes')}
  ${onSelf('void', 'arrive_and_expect_tx', 'uint32_t bytes, uint32_t rank, uint32_t does = 1', 'bytes, rank, does')}
  ${onSelf('void', 'expect_transaction', 'uint32_t bytes', 'bytes')}
  void complete_transaction(uint32_t bytes, uint32_t does = 1) const { __complete_transaction(&barrier_, __cluster_rank(), bytes, does); }
  void complete_transaction(uint32_t rank, uint32_t bytes, uint32_t does) const { __complete_transaction(&barrier_, rank, bytes, does); }
  static void complete_transaction(uint64_t const* at, uint32_t rank, uint32_t bytes, uint32_t does = 1) {
    __complete_transaction(at, rank, bytes, does);
  }
};

enum class ReservedNamedBarriers {
  EpilogueBarrier = 1, TransposeBarrier, TransformBarrier, StreamkBarrier0, StreamkBarrier1, TmemAllocBarrier,
  Sm120MainloopBarrier, FirstUserBarrier
};
struct NamedBarrier {
  static constexpr uint32_t ReservedNamedBarrierCount = 8, HardwareMaxNumNamedBarriers = 16;
  uint32_t threads, id;
  template <class Id> static uint32_t __number(Id id) {
    return uint32_t(id) + (is_same_v<Id, ReservedNamedBarriers> ? 0 : ReservedNamedBarrierCount);
  }
  NamedBarrier(uint32_t count) : threads(count), id(__number(0)) {}
  NamedBarrier(uint32_t count, auto which) : threads(count), id(__number(which)) {}
  ${['sync', 'arrive_and_wait', 'arrive_and_wait_unaligned', 'arrive', 'arrive_unaligned']
    .map((name) => [name, /^arrive(_unaligned)?$/.test(name) ? '__barrier_arrive' : '__barrier_sync'])
    .map(
      ([name, does]) => `void ${name}() const { ${does}(id, threads); }
  static void ${name}(uint32_t count, auto which) { ${does}(__number(which), count); }`,
    )
    .join('\n')}
};

void cpasync_barrier_arrive(uint64_t const* at) { __arrive_when_landed("cp.async", at, 0); }
void cpasync_barrier_arrive_noinc(uint64_t const* at) { __arrive_when_landed("cp.async", at, 1); }
void warpgroup_commit_batch() { __commit_group("wgmma"); }
template <int N> void warpgroup_wait() { __wait_group("wgmma", N); }
void tma_store_arrive() { __commit_group("bulk"); }
template <int N> void tma_store_wait() { __wait_group("bulk", N); }
template <uint32_t N> void warpgroup_reg_alloc() {}
template <uint32_t N> void warpgroup_reg_dealloc() {}
void warpgroup_fence_operand(auto&& registers) {}
void prefetch_tma_descriptor(auto map) {}
${'warpgroup_arrive tma_store_fence fence_barrier_init fence_view_async_shared fence_view_shared fence_view_async_tmem_load fence_view_async_tmem_store launch_dependent_grids wait_on_dependent_grids'
  .split(' ')
  .map((name) => `void ${name}() {}`)
  .join('\n')}
${['Sm90', 'Sm100']
  .map(
    (arch) =>
      `enum class CacheHint${arch} : uint64_t { EVICT_NORMAL = 0x1000000000000000, EVICT_FIRST = 0x12F0000000000000, EVICT_LAST = 0x14F0000000000000 };`,
  )
  .join('\n')}

${['', '_2x1SM']
  .map(
    (pair) => `void umma_arrive${pair}(uint64_t const* at) { if (elect_one_sync()) __tcgen05_commit(at); }
void umma_arrive_multicast${pair}(uint64_t const* at, uint16_t blocks) { if (elect_one_sync()) __tcgen05_commit(at, blocks); }
void umma_arrive_multicast${pair}_no_elect(uint64_t const* at, uint16_t blocks) { __tcgen05_commit(at, blocks); }`,
  )
  .join('\n')}
void umma_arrive_2x1SM_sm0(uint64_t const* at) { __mbarrier_arrive(at, 1, __cluster_rank() & ~1u); }
${[1, 2]
  .map(
    (blocks) => `struct Allocator${blocks}Sm {
  static constexpr int ColumnsPerAllocationSlice = 32, Sm100TmemCapacityColumns = 512;
  void allocate(int columns, uint32_t* address) { __tmem_allocate(columns, address); }
  void free(uint32_t address, int columns) { __tmem_free(address, columns); }
  void release_allocation_lock() {}
};`,
  )
  .join('\n')}
using DP_b = Int<1 << 21>;
using MAX_CAPACITY_BITS = Int<128 * 512 * 32>;
template <class T = uint32_t> using DP = Int<(1 << 21) / bit_floor(sizeof_bits_v<T>)>;
template <class T> using tmem_ptr = decltype(make_tmem_ptr<T>());
`;
