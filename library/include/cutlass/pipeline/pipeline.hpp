namespace cutlass {
template <uint32_t N> struct PipelineState {
  static constexpr uint32_t Stages = N;
  int index_ = 0;
  uint32_t phase_ = 0, count_ = 0;
  PipelineState() {}
  PipelineState(int index, uint32_t phase, uint32_t count) : index_(index), phase_(phase), count_(count) {}
  int index() const { return index_; }
  uint32_t phase() const { return phase_; }
  uint32_t count() const { return count_; }
  PipelineState& advance(uint32_t steps) {
    if constexpr (N > 0) {
      phase_ ^= (index_ + steps) / N % 2;
      index_ = (index_ + steps) % N;
      count_ += steps;
    }
    return *this;
  }
  void operator++() { advance(1); }
  PipelineState& operator+=(uint32_t steps) { return advance(steps); }
  static PipelineState make_pipeline_state(PipelineState from, uint32_t steps) { return from.advance(steps); }
};
template <class Pipeline> auto make_producer_start_state() { return PipelineState<Pipeline::Stages>(0, 1, 0); }
void pipeline_init_arrive_relaxed(int blocks) {
  if (blocks > 1)
    cluster_arrive();
  else
    __syncthreads();
}
void pipeline_init_wait(int blocks) {
  if (blocks > 1)
    cluster_wait();
  else
    __syncthreads();
}

enum class BarrierStatus : uint32_t { WaitAgain, WaitDone };
struct ArrivalToken {
  BarrierStatus status;
  BarrierStatus get() const { return status; }
  bool operator==(BarrierStatus other) const { return status == other; }
  bool operator!=(BarrierStatus other) const { return status != other; }
};
using ProducerToken = ArrivalToken;
using ConsumerToken = ArrivalToken;
enum class McastDirection { kRow, kCol, kRowCol };
enum class PipelineRole { NonParticipant, Producer, Consumer, ProducerConsumer };

template <int N> struct PipelineRing {
  static constexpr uint32_t Stages = N;
  using PipelineState = cutlass::PipelineState<N>;
  using ThreadCategory = PipelineRole;
  using FullBarrier = arch::ClusterTransactionBarrier;
  using EmptyBarrier = arch::ClusterBarrier;
  using ProducerBarrierType = uint64_t;
  using ConsumerBarrierType = uint64_t;
  struct SharedStorage {
    arch::ClusterTransactionBarrier full_barrier_[N];
    arch::ClusterBarrier empty_barrier_[N];
  };
  uint64_t* full;
  uint64_t* empty;
  void __attach(auto& storage) {
    full = &storage.full_barrier_[0].barrier_;
    empty = &storage.empty_barrier_[0].barrier_;
  }
  static void __init(auto& storage, int warp, uint32_t producers, uint32_t consumers) {
    if (threadIdx.x != 32 * warp) return;
    for (int i = 0; i < N; ++i) {
      storage.full_barrier_[i].init(producers);
      storage.empty_barrier_[i].init(consumers);
    }
  }
  static ArrivalToken __try(uint64_t* ring, auto state, uint32_t skips) {
    return {BarrierStatus(skips || __mbarrier_try_wait(ring + state.index_, state.phase_))};
  }
  static void __await(uint64_t* ring, auto state, ArrivalToken token) {
    if (token.status == BarrierStatus::WaitAgain) __mbarrier_wait(ring + state.index_, state.phase_);
  }
  ArrivalToken producer_try_acquire(auto state, uint32_t skips = 0) { return __try(empty, state, skips); }
  void producer_acquire(auto state, ArrivalToken token = {}) { __await(empty, state, token); }
  uint64_t* producer_get_barrier(auto state) { return full + state.index_; }
  void producer_tail(auto state) {
    for (int i = 0; i < N; ++i) {
      __await(empty, state, {});
      ++state;
    }
  }
  ArrivalToken consumer_try_wait(auto state, uint32_t skips = 0) { return __try(full, state, skips); }
  ArrivalToken consumer_test_wait(auto state, uint32_t skips = 0) { return __try(full, state, skips); }
  void consumer_wait(auto state, ArrivalToken token = {}) { __await(full, state, token); }
};

struct PipelineParams {
  PipelineRole role = PipelineRole::NonParticipant;
  uint32_t producer_arv_count = 1, consumer_arv_count = 1, dst_blockid = __cluster_rank();
  int initializing_warp = 0;
};
template <int N> struct PipelineAsync : PipelineRing<N> {
  using Params = PipelineParams;
  uint32_t target;
  static void init_barriers(auto& storage, auto params) {
    __init(storage, params.initializing_warp, params.producer_arv_count, params.consumer_arv_count);
  }
  void __start(auto& storage, auto params, bool initialises) {
    __attach(storage);
    target = params.dst_blockid;
    if (initialises) init_barriers(storage, params);
  }
  PipelineAsync() {}
  PipelineAsync(auto& storage, Params params = {}, bool initialises = true) { __start(storage, params, initialises); }
  void producer_commit(auto state) { __mbarrier_arrive(full + state.index_); }
  void producer_commit(auto state, auto arrive) {
    arrive(full + state.index_);
    __mbarrier_arrive(full + state.index_);
  }
  void consumer_release(auto state) { __mbarrier_arrive(empty + state.index_, 1, target); }
};
template <int N> struct PipelineTransactionAsync : PipelineAsync<N> {
  struct Params {
    PipelineRole role = PipelineRole::NonParticipant;
    uint32_t transaction_bytes = 0, producer_arv_count = 1, consumer_arv_count = 1, dst_blockid = __cluster_rank();
    int initializing_warp = 0;
  };
  uint32_t bytes;
  PipelineTransactionAsync(auto& storage, Params params, bool initialises = true) : bytes(params.transaction_bytes) {
    __start(storage, params, initialises);
  }
  void producer_expect_transaction(auto state) { __mbarrier_expect_tx(full + state.index_, bytes); }
  void producer_commit(auto state) { __mbarrier_arrive(full + state.index_, 1, target); }
};

struct PipelineTmaParams {
  uint32_t transaction_bytes = 0;
  PipelineRole role = PipelineRole::NonParticipant;
  uint32_t is_leader = 0, num_consumers = 0, num_producers = 1;
  int initializing_warp = 0;
};
template <int N> struct PipelineTmaRing : PipelineRing<N> {
  using Params = PipelineTmaParams;
  uint32_t bytes, leads;
  void __start(auto& storage, Params params) {
    __attach(storage);
    bytes = params.transaction_bytes;
    leads = params.is_leader;
  }
  void producer_acquire(auto state, ArrivalToken token = {}) {
    __await(empty, state, token);
    if (leads) __mbarrier_arrive_expect_tx(full + state.index_, bytes);
  }
  void producer_expect_transaction(auto state, uint32_t more) {
    if (leads) __mbarrier_expect_tx(full + state.index_, more);
  }
  void producer_commit(auto state, uint32_t bytes) {}
};
// Without a cluster every consumer arrives. In one, a thread of each warpgroup does for each block of its row and
// column.
template <int N> struct PipelineTmaAsync : PipelineTmaRing<N> {
  uint32_t target = 0;
  bool signals = true;
  static void init_barriers(auto& storage, PipelineTmaParams params, auto cluster) {
    uint32_t peers = size<0>(cluster) + size<1>(cluster) - 1;
    __init(storage, params.initializing_warp, params.num_producers,
           size(cluster) == 1 ? params.num_consumers : peers * ((params.num_consumers + 127) / 128));
  }
  PipelineTmaAsync(auto& storage, PipelineTmaParams params, auto cluster, bool initialises = true, bool aims = true) {
    __start(storage, params);
    if (initialises) init_barriers(storage, params, cluster);
    if (size(cluster) == 1) return;
    bool inGroups = params.num_consumers % 128 == 0;
    uint32_t lane = threadIdx.x % 32, quarter = lane / 8, width = size<0>(cluster);
    dim3 own = block_id_in_cluster();
    target = inGroups ? 4 * (threadIdx.x / 32 % 4 ^ quarter) + quarter : lane / 2;
    signals = lane % (inGroups ? 8 : 2) == 0 && target < size(cluster) &&
              (target % width == own.x || target / width == own.y);
  }
  void consumer_release(auto state) {
    if (signals) __mbarrier_arrive(empty + state.index_, 1, target);
  }
};
template <int N, int Unacquired = N - 1> struct PipelineTmaStore {
  static constexpr uint32_t Stages = N, UnacquiredStages = N > 0 ? Unacquired : 0;
  using PipelineState = cutlass::PipelineState<N>;
  struct Params {
    bool always_wait = false;
  };
  bool always;
  PipelineTmaStore(Params params = {}) : always(params.always_wait) {}
  void producer_acquire(auto state) {
    if (always || state.count_ > UnacquiredStages) __wait_group("bulk", UnacquiredStages);
  }
  void producer_commit(auto state) { __commit_group("bulk"); }
  void producer_tail(auto state) { __wait_group("bulk", 0); }
};

// The blocks whose MMA is in the same row or column of the cluster as this one's, or with 'both' the same MMA.
uint16_t __pipeline_peers(auto cluster, auto atom, McastDirection direction, bool both) {
  dim3 own = block_id_in_cluster();
  uint32_t width = size<0>(cluster), blocks = 0;
  for (uint32_t rank = 0; rank < width * size<1>(cluster); ++rank) {
    bool row = rank % width / size<0>(atom) == own.x / size<0>(atom),
         column = rank / width / size<1>(atom) == own.y / size<1>(atom);
    if (both ? row && column
             : (row && direction != McastDirection::kCol) || (column && direction != McastDirection::kRow))
      blocks |= 1 << rank;
  }
  return blocks;
}
template <int N, class Cluster = Shape<int, int, _1>, class Atom = Shape<_1, _1, _1>> struct PipelineTmaUmmaAsync
    : PipelineTmaRing<N> {
  using AtomThrShape_MNK = Atom;
  using McastDirection = cutlass::McastDirection;
  uint16_t peers;
  static void init_barriers(auto& storage, PipelineTmaParams params, auto cluster,
                            McastDirection direction = McastDirection::kRowCol) {
    int rows = size<0>(cluster) / size<0>(Atom{}), columns = size<1>(cluster) / size<1>(Atom{});
    __init(storage, params.initializing_warp, 1,
           direction == McastDirection::kRow   ? columns
           : direction == McastDirection::kCol ? rows
                                               : rows + columns - 1);
  }
  void init_masks(auto...) {}
  PipelineTmaUmmaAsync(auto& storage, PipelineTmaParams params, auto cluster, auto... rest) {
    auto given = make_tuple(rest..., true, true);
    constexpr bool directed = is_same_v<decltype(get<0>(given)), McastDirection>;
    McastDirection direction = directed ? McastDirection(get<0>(given)) : McastDirection::kRowCol;
    __start(storage, params);
    if (get<directed>(given)) init_barriers(storage, params, cluster, direction);
    peers = __pipeline_peers(cluster, Atom{}, direction, false);
  }
  void consumer_release(auto state) { arch::umma_arrive_multicast(empty + state.index_, peers); }
};
template <int N, class Atom> struct PipelineUmmaRing : PipelineAsync<N> {
  using AtomThrShape_MNK = Atom;
  void init_masks(auto...) {}
  void __commit(uint64_t* at) {
    arch::umma_arrive_multicast(at, __pipeline_peers(make_shape(__cluster_extent(0), __cluster_extent(1)), Atom{},
                                                     McastDirection::kRowCol, true));
  }
  void __arrive(uint64_t* at, uint32_t rank) {
    __mbarrier_arrive(at, 1, size(Atom{}) > 1 ? __cluster_rank() & ~1u : rank);
  }
};
template <int N, class Atom = Shape<_1, _1, _1>> struct PipelineUmmaAsync : PipelineUmmaRing<N, Atom> {
  PipelineUmmaAsync(auto& storage, PipelineParams params, auto cluster, bool initialises = true, bool aims = true) {
    __start(storage, params, initialises);
  }
  void producer_commit(auto state) { __commit(full + state.index_); }
  void consumer_release(auto state) { __arrive(empty + state.index_, target); }
};
template <int N, class Atom = Shape<_1, _1, _1>> struct PipelineUmmaConsumerAsync : PipelineUmmaRing<N, Atom> {
  PipelineUmmaConsumerAsync(auto& storage, PipelineParams params, auto cluster, bool initialises = true,
                            bool aims = true) {
    __start(storage, params, initialises);
  }
  void producer_commit(auto state) { __arrive(full + state.index_, __cluster_rank()); }
  void consumer_release(auto state) { __commit(empty + state.index_); }
};

template <int Depth, int Length> struct OrderedSequenceBarrier {
  static constexpr int SequenceDepth = Depth, SequenceLength = Length;
  struct SharedStorage {
    arch::ClusterBarrier barrier_[Depth][Length];
  };
  struct Params {
    uint32_t group_id, group_size;
    int initializing_warp = 0;
  };
  uint64_t* barriers;
  uint32_t group;
  PipelineState<Depth> stage;
  OrderedSequenceBarrier(auto& storage, Params params)
      : barriers(&storage.barrier_[0][0].barrier_), group(params.group_id), stage(0, params.group_id == 0, 0) {
    if (threadIdx.x == 32 * params.initializing_warp)
      for (int i = 0; i < Depth * Length; ++i) __mbarrier_init(barriers + i, params.group_size);
  }
  void wait() { __mbarrier_wait(barriers + stage.index_ * Length + group, stage.phase_); }
  void arrive() {
    __mbarrier_arrive(barriers + stage.index_ * Length + (group + 1) % Length);
    ++stage;
  }
  void advance() { ++stage; }
};
}  // namespace cutlass
