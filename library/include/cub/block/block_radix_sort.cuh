namespace cub {
// The sorts have CUB's results and its sizes of scratch memory, but not its passes: a key's rank is the number of keys before it.
template <int Threads, class Key, int Items>
void __sort(void* scratch, int thread, auto sync, int order, auto less, int valid, Key (&keys)[Items], auto&... values) {
  if (__inspecting()) return (void)__unknown("the passes of CUB's sorts are not modelled")(scratch, keys, values...);
  Key* all = (Key*)scratch;
  int ranks[Items];
  for (int i = 0; i < Items; ++i) all[i * Threads + thread] = keys[i], ranks[i] = 0;
  sync();
  for (int place = 0; place < valid; ++place) {
    Key other = all[place % Items * Threads + place / Items];
    for (int i = 0; i < Items; ++i) ranks[i] += place < thread * Items + i ? !less(keys[i], other) : less(other, keys[i]);
  }
  auto move = [&]<class T>(T(&items)[Items]) {
    auto at = [&](int place) -> T& { return ((T*)scratch)[order == __striped ? place : place % Items * Threads + place / Items]; };
    sync();
    for (int i = 0; i < Items; ++i) at(thread * Items + i < valid ? ranks[i] : thread * Items + i) = items[i];
    sync();
    for (int i = 0; i < Items; ++i) items[i] = at(__place<Threads, Items>(order, i, thread));
  };
  move(keys), (move(values), ...);
}

// The bits of a key, changed so that they are in its order as unsigned numbers.
template <class Key> unsigned long long __digits(Key key, int begin = 0, int end = 8 * sizeof(Key)) {
  using Bits = cute::uint_bit_t<8 * sizeof(Key)>;
  Bits bits = *(Bits*)&key, sign = Bits(1) << (8 * sizeof(Key) - 1);
  if constexpr (std::is_integral_v<Key>)
    bits ^= std::is_signed_v<Key> ? sign : 0;
  else
    bits = bits > sign ? Bits(~bits) : Bits(bits | sign);
  return end > begin ? (unsigned long long)bits << (64 - end) >> (64 - end + begin) : 0;
}

template <class Key, int X, int Items, class Value = NullType, int RadixBits = 4, bool Memoize = true,
          int Scan = BLOCK_SCAN_WARP_SCANS, int BankSize = 0, int Y = 1, int Z = 1, int = 0>
struct BlockRadixSort {
  static constexpr int threads = X * Y * Z;
  struct alignas(16) Ranking {
    unsigned counters[threads * ((1 << RadixBits) / 2 + 1)];
    typename BlockScan<unsigned, X, Scan, Y, Z>::TempStorage scan;
  };
  union TempStorage {
    Ranking ranking;
    typename BlockExchange<Key, X, Items, false, Y, Z>::TempStorage keys;
    typename BlockExchange<Value, X, Items, false, Y, Z>::TempStorage values;
  };
  TempStorage* scratch;
  BlockRadixSort() : scratch(&__private_storage<TempStorage>()) {}
  BlockRadixSort(TempStorage& given) : scratch(&given) {}
  void __run(int order, bool descends, int begin, int end, auto&... items) {
    auto less = [&](Key a, Key b) { return __digits(descends ? b : a, begin, end) < __digits(descends ? a : b, begin, end); };
    __sort<threads>(scratch, __thread_rank(), [] { __syncthreads(); }, order, less, threads * Items, items...);
  }
#define __SORT(name, order, descends) \
  void name(Key(&keys)[Items], int begin = 0, int end = 8 * sizeof(Key)) { __run(order, descends, begin, end, keys); } \
  void name(Key(&keys)[Items], Value(&values)[Items], int begin = 0, int end = 8 * sizeof(Key)) { \
    __run(order, descends, begin, end, keys, values); \
  }
  __SORT(Sort, __blocked, false);
  __SORT(SortDescending, __blocked, true);
  __SORT(SortBlockedToStriped, __striped, false);
  __SORT(SortDescendingBlockedToStriped, __striped, true);
};

template <class Key, class Value, int Threads, int Items, bool IsBlock> struct __merge_sort {
  union TempStorage {
    Key keys_shared[Threads * Items + 1];
    Value items_shared[Threads * Items + 1];
  };
  TempStorage* scratch;
  __merge_sort() : scratch(&__private_storage<TempStorage>()) {}
  __merge_sort(TempStorage& given) : scratch(&given) {}
  void __run(auto less, int valid, auto&... items) {
    auto sync = [] {
      if constexpr (IsBlock)
        __syncthreads();
      else
        __syncwarp(__logical_warp<Threads>().members);
    };
    __sort<Threads>(scratch, __thread_rank() % Threads, sync, __blocked, less, valid, items...);
  }
  void Sort(auto& keys, auto less) { __run(less, Threads * Items, keys); }
  void Sort(auto& keys, auto& values, auto less) { __run(less, Threads * Items, keys, values); }
  void Sort(auto& keys, auto less, int valid, Key) { __run(less, valid, keys); }
  void Sort(auto& keys, auto& values, auto less, int valid, Key) { __run(less, valid, keys, values); }
  void StableSort(auto&&... args) { Sort(args...); }
};
template <class Key, int X, int Items, class Value = NullType, int Y = 1, int Z = 1>
using BlockMergeSort = __merge_sort<Key, Value, X * Y * Z, Items, true>;
template <class Key, int Items, int Lanes = 32, class Value = NullType>
using WarpMergeSort = __merge_sort<Key, Value, Lanes, Items, false>;

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

// Both algorithms count with atomics here.
template <class T, int X, int Items, int Bins, int Algorithm = BLOCK_HISTO_SORT, int Y = 1, int Z = 1, int = 0>
struct BlockHistogram {
  struct Runs {
    typename BlockDiscontinuity<T, X, Y, Z>::TempStorage flags;
    unsigned begins[Bins], ends[Bins];
  };
  union BySort {
    typename BlockRadixSort<T, X * Y * Z, Items>::TempStorage sort;
    Runs runs;
  };
  using TempStorage = std::conditional_t<Algorithm == BLOCK_HISTO_SORT, BySort, NullType>;
  BlockHistogram() {}
  BlockHistogram(TempStorage&) {}
  void InitHistogram(auto* counts) {
    for (int bin = __thread_rank(); bin < Bins; bin += X * Y * Z) counts[bin] = 0;
  }
  void Composite(auto const& items, auto* counts) {
    for (int i = 0; i < Items; ++i) atomicAdd(counts + items[i], 1);
  }
  void Histogram(auto const& items, auto* counts) { InitHistogram(counts), __syncthreads(), Composite(items, counts); }
};
}  // namespace cub
