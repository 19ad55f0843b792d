namespace cooperative_groups {
unsigned __volume(dim3 box) { return box.x * box.y * box.z; }
unsigned __rank_in(dim3 at, dim3 box) { return at.x + box.x * (at.y + box.y * at.z); }

struct thread_block {
  static void sync() { __syncthreads(); }
  static unsigned thread_rank() { return __thread_rank(); }
  static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned num_threads() { return size(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
  static int barrier_arrive() { return 0; }
  static void barrier_wait(int) { sync(); }
};
template <unsigned Threads = 1024> struct block_tile_memory {};
thread_block this_thread_block(auto&&...) { return {}; }

// Tiles of several warps take the named barriers from the last one down.
void __sync_tile(unsigned size) {
  if (size <= 32)
    __syncwarp((~0u >> (32 - size)) << (__thread_rank() % 32 / size * size));
  else if (size == thread_block::size())
    __syncthreads();
  else
    __barrier_sync(15 - __thread_rank() / size, size);
}

// The threads of a tile of several warps exchange values through shared memory.
template <class T> T __across_warps(unsigned size, T value, unsigned from) {
  __shared__ T tile_values[1024];
  tile_values[__thread_rank()] = value;
  __sync_tile(size);
  value = tile_values[__thread_rank() / size * size + from % size];
  __sync_tile(size);
  return value;
}

// The votes of a group of lanes, whose bits it packs by rank.
#define __VOTES                                                                                   \
  unsigned ballot(int holds) const { return __packed(__ballot_sync(__members(), holds)); }        \
  unsigned match_any(auto value) const { return __packed(__match_any_sync(__members(), value)); } \
  unsigned match_all(auto value, int& alike) const { return __packed(__match_all_sync(__members(), value, &alike)); }

template <unsigned Size, class Parent = void> struct thread_block_tile {
  unsigned parentSize = thread_block::size();
  thread_block_tile() {}
  thread_block_tile(unsigned size) : parentSize(size) {}
  template <class Other> thread_block_tile(thread_block_tile<Size, Other> const& other)
      : parentSize(other.parentSize) {}
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  static unsigned thread_rank() { return __thread_rank() % Size; }
  unsigned meta_group_size() const { return (parentSize + Size - 1) / Size; }
  unsigned meta_group_rank() const { return __thread_rank() % parentSize / Size; }
  static void sync() { __sync_tile(Size); }
  static constexpr unsigned width = Size < 32 ? Size : 32;
  static unsigned __first() { return __thread_rank() % 32 / width * width; }
  static unsigned __members() {
    return (~0u >> (32 - width)) << __first();
  }
  static unsigned __packed(unsigned bits) { return bits >> __first(); }
  auto shfl(auto value, int from) const {
    return Size > 32 ? __across_warps(Size, value, from) : __shfl_sync(__members(), value, from, width);
  }
  auto shfl_up(auto value, int by) const {
    return Size > 32 ? shfl(value, max(0, int(thread_rank()) - by)) : __shfl_up_sync(__members(), value, by, width);
  }
  int any(int holds) const {
    int inWarp = __any_sync(__members(), holds);
    return Size > 32 ? __any_sync(~0u, shfl(inWarp, __thread_rank() * 32)) : inWarp;
  }
  int all(int holds) const { return !any(!holds); }
  auto shfl_down(auto value, int by) const { return __shfl_down_sync(__members(), value, by, width); }
  auto shfl_xor(auto value, int bits) const { return __shfl_xor_sync(__members(), value, bits, width); }
  __VOTES
};
template <unsigned Size, class Parent> auto tiled_partition(Parent const& parent) {
  return thread_block_tile<Size, Parent>(parent.size());
}
thread_block_tile<1> this_thread() { return {}; }

struct coalesced_group {
  unsigned members, metaRank = 0, metaSize = 1;
  unsigned meta_group_rank() const { return metaRank; }
  unsigned meta_group_size() const { return metaSize; }
  int any(int holds) const { return __any_sync(members, holds); }
  int all(int holds) const { return __all_sync(members, holds); }
  unsigned __members() const { return members; }
  unsigned __rank_of(unsigned lane) const { return __popc(members & ((1u << lane) - 1)); }
  unsigned __packed(unsigned bits) const {
    unsigned packed = 0;
    for (unsigned lane = 0; lane < 32; ++lane) packed |= (bits >> lane & 1) << __rank_of(lane);
    return packed;
  }
  unsigned size() const { return __popc(members); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __rank_of(__thread_rank() % 32); }
  void sync() const { __syncwarp(members); }
  auto shfl(auto value, unsigned from) const {
    return __shfl_sync(members, value, __fns(members, 0, from % size() + 1));
  }
  auto shfl_up(auto value, unsigned by) const { return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0)); }
  auto shfl_down(auto value, unsigned by) const {
    return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0));
  }
  __VOTES
};
coalesced_group coalesced_threads() { return {__activemask()}; }
coalesced_group labeled_partition(auto const& parent, auto label) {
  return {__match_any_sync(parent.__members(), label)};
}
coalesced_group tiled_partition(coalesced_group const& parent, unsigned size) {
  if (parent.size() <= size) return parent;
  unsigned rank = parent.thread_rank() / size;
  return {__match_any_sync(parent.members, rank), rank, (parent.size() + size - 1) / size};
}
coalesced_group binary_partition(auto const& parent, bool side) { return labeled_partition(parent, int(side)); }

// A block, or a tile of one whose size is known only at run time.
struct thread_group {
  unsigned count;
  thread_group(unsigned size) : count(size) {}
  thread_group(thread_block block) : count(block.size()) {}
  template <unsigned Size, class Parent> thread_group(thread_block_tile<Size, Parent>) : count(Size) {}
  unsigned size() const { return count; }
  unsigned num_threads() const { return count; }
  unsigned thread_rank() const { return __thread_rank() % count; }
  void sync() const { __sync_tile(count); }
};
thread_group tiled_partition(auto const& parent, unsigned size) { return thread_group(size); }

struct cluster_group {
  static dim3 dim_blocks() { return cute::cluster_shape(); }
  static dim3 block_index() { return cute::block_id_in_cluster(); }
  static unsigned num_blocks() { return __volume(dim_blocks()); }
  static unsigned block_rank() { return __cluster_rank(); }
  static unsigned size() { return num_blocks() * thread_block::size(); }
  static unsigned num_threads() { return size(); }
  static unsigned thread_rank() { return block_rank() * thread_block::size() + __thread_rank(); }
  static void sync() { cute::cluster_sync(); }
  static int barrier_arrive() { return __cluster_barrier_arrive(), 0; }
  static void barrier_wait(auto...) { __cluster_barrier_wait(); }
  template <class T> static T* map_shared_rank(T* own, unsigned rank) {
    return (T*)__cluster_map_shared_rank(own, rank);
  }
  static unsigned query_shared_rank(void const* pointer) { return __cluster_query_shared_rank(pointer); }
};
cluster_group this_cluster() { return {}; }

struct grid_group {
  static bool is_valid() { return true; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static dim3 cluster_index() { return __clusterIdx(); }
  static unsigned long long num_clusters() { return __volume(dim_clusters()); }
  static unsigned long long cluster_rank() { return __rank_in(cluster_index(), dim_clusters()); }
  static unsigned long long num_blocks() { return __volume(gridDim); }
  static unsigned long long block_rank() { return __rank_in(blockIdx, gridDim); }
  static unsigned long long size() { return num_blocks() * thread_block::size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() { return block_rank() * thread_block::size() + __thread_rank(); }
  static void sync() { __grid_barrier(); }
};
grid_group this_grid() { return {}; }

void sync(auto const& group) { group.sync(); }
void synchronize(auto const& group) { group.sync(); }
auto thread_rank(auto const& group) { return group.thread_rank(); }
auto group_size(auto const& group) { return group.size(); }
void invoke_one(auto const& group, auto&& f, auto&&... args) {
  if (group.thread_rank() == 0) f(args...);
}
auto invoke_one_broadcast(auto const& group, auto&& f, auto&&... args) {
  decltype(f(args...)) result{};
  if (group.thread_rank() == 0) result = f(args...);
  return group.shfl(result, 0);
}
}  // namespace cooperative_groups
