namespace cub {
// Each thread places one value, and each thread of the first warp then rakes through a segment of them.
template <class T, int Threads> struct BlockRakingLayout {
  static constexpr int SEGMENT_LENGTH = (Threads + 31) / 32;
  static constexpr int RAKING_THREADS = (Threads + SEGMENT_LENGTH - 1) / SEGMENT_LENGTH;
  static constexpr int pitch = SEGMENT_LENGTH + (SEGMENT_LENGTH % 2 == 0 && SEGMENT_LENGTH > 2);
  struct alignas(16) TempStorage {
    T buff[RAKING_THREADS * pitch];
  };
  static T* PlacementPtr(TempStorage& grid, int thread) {
    return grid.buff + thread / SEGMENT_LENGTH * pitch + thread % SEGMENT_LENGTH;
  }
  static T* RakingPtr(TempStorage& grid, int thread) { return grid.buff + thread * pitch; }
  static T __rake(TempStorage& grid, int thread, int valid, auto op) {
    T* segment = RakingPtr(grid, thread);
    T total = segment[0];
    for (int i = 1; i < SEGMENT_LENGTH; ++i)
      if (thread * SEGMENT_LENGTH + i < valid) total = op(total, T(segment[i]));
    return total;
  }
};
}  // namespace cub
