// TMA on a bare tensor map. cutescope's PTX takes the rank from the coordinates, so the opcodes leave it out.

#define __AT(i) "r"(at[i])
#define __ISSUE(before, list, after)                                                                               \
  asm volatile(before list after ::"l"(map), "l"(tile), __AT(0), __AT(1), __AT(2), __AT(3), __AT(4), "l"(barrier), \
               "h"(mask))
#define __EACH_RANK(before, after)                                                \
  int32_t at[] = {int32_t(coordinates)..., 0, 0, 0, 0};                           \
  if constexpr (sizeof...(Ints) == 1) __ISSUE(before, "{%2}", after);             \
  if constexpr (sizeof...(Ints) == 2) __ISSUE(before, "{%2, %3}", after);         \
  if constexpr (sizeof...(Ints) == 3) __ISSUE(before, "{%2, %3, %4}", after);     \
  if constexpr (sizeof...(Ints) == 4) __ISSUE(before, "{%2, %3, %4, %5}", after); \
  if constexpr (sizeof...(Ints) == 5) __ISSUE(before, "{%2, %3, %4, %5, %6}", after);
#define __RANKS(name, form) \
  using name##_1D = form;   \
  using name##_2D = form;   \
  using name##_3D = form;   \
  using name##_4D = form;   \
  using name##_5D = form;

namespace cute {
// A pair of blocks reports to the barrier of the even one, whose address lacks bit 24.
template <bool IsPair> struct __tma_multicast {
  template <class... Ints>
  static void copy(void const* map, uint64_t* own, uint16_t mask, uint64_t hint, void* tile, Ints... coordinates) {
    size_t barrier = IsPair ? size_t(own) & 0xfeffffff : size_t(own);
    if constexpr (IsPair) {
      __EACH_RANK("cp.async.bulk.tensor.cta_group::2.shared::cluster.global.multicast::cluster [%1], [%0, ",
                  "], [%7], %8;")
    } else {
      __EACH_RANK("cp.async.bulk.tensor.shared::cluster.global.multicast::cluster [%1], [%0, ", "], [%7], %8;")
    }
  }
};

template <bool IsPair> struct __tma_load {
  template <class... Ints>
  static void copy(void const* map, uint64_t* own, uint64_t hint, void* tile, Ints... coordinates) {
    size_t barrier = IsPair ? size_t(own) & 0xfeffffff : size_t(own), mask = 0;
    __EACH_RANK("cp.async.bulk.tensor.shared::cluster.global [%1], [%0, ", "], [%7];")
  }
};

template <bool Adds> struct __tma_store {
  template <class... Ints> static void copy(void const* map, void const* tile, Ints... coordinates) {
    size_t barrier = 0, mask = 0;
    if constexpr (Adds) {
      __EACH_RANK("cp.reduce.async.bulk.tensor.global.shared::cta.add [%0, ", "], [%1];")
    } else {
      __EACH_RANK("cp.async.bulk.tensor.global.shared::cta [%0, ", "], [%1];")
    }
  }
};

__RANKS(SM90_TMA_LOAD, __tma_load<false>)
__RANKS(SM90_TMA_LOAD_MULTICAST, __tma_multicast<false>)
__RANKS(SM100_TMA_2SM_LOAD, __tma_load<true>)
__RANKS(SM100_TMA_2SM_LOAD_MULTICAST, __tma_multicast<true>)
__RANKS(SM90_TMA_STORE, __tma_store<false>)
__RANKS(SM90_TMA_REDUCE_ADD, __tma_store<true>)
}  // namespace cute

#undef __AT
#undef __ISSUE
#undef __EACH_RANK
#undef __RANKS
