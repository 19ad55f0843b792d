namespace cub {
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

// Only thread 0 gets the result, and no barrier follows its reads of the scratch memory.
template <class T, int X, int Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
struct BlockReduce {
  static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;
  using Grid = BlockRakingLayout<T, threads>;
  struct ByWarps {
    char unused[warps];
    T warp_aggregates[warps], block_prefix;
  };
  using TempStorage =
      std::conditional_t<Algorithm == BLOCK_REDUCE_WARP_REDUCTIONS, ByWarps, typename Grid::TempStorage>;
  TempStorage* scratch;
  BlockReduce() : scratch(&__private_storage<TempStorage>()) {}
  BlockReduce(TempStorage& given) : scratch(&given) {}
  T Reduce(auto const& items, auto op, int valid = threads) {
    int thread = __thread_rank();
    T total = __fold<T>(items, op);
    if constexpr (Algorithm == BLOCK_REDUCE_WARP_REDUCTIONS) {
      total = WarpReduce<T, (threads < 32 ? threads : 32)>().Reduce(total, op, min(32, valid - thread / 32 * 32));
      if (thread % 32 == 0) scratch->warp_aggregates[thread / 32] = total;
      __syncthreads();
      if (thread == 0)
        for (int warp = 1; warp < warps; ++warp)
          if (warp * 32 < valid) total = op(total, T(scratch->warp_aggregates[warp]));
    } else {
      if constexpr (warps > 1) {
        *Grid::PlacementPtr(*scratch, thread) = total;
        __syncthreads();
        if (thread < Grid::RAKING_THREADS) total = Grid::__rake(*scratch, thread, valid, op);
      }
      int rakers = (valid + Grid::SEGMENT_LENGTH - 1) / Grid::SEGMENT_LENGTH;
      if (thread < Grid::RAKING_THREADS) total = WarpReduce<T, Grid::RAKING_THREADS>().Reduce(total, op, rakers);
    }
    return total;
  }
  T Sum(auto const& items, int valid = threads) { return Reduce(items, cub::Sum{}, valid); }
};
}  // namespace cub
