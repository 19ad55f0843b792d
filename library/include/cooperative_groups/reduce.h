namespace cooperative_groups {
#define __OPERATOR(name, result)                    \
  template <class T> struct name {                  \
    T operator()(T a, T b) const { return result; } \
  };
__OPERATOR(plus, a + b)
__OPERATOR(less, b < a ? b : a)
__OPERATOR(greater, a < b ? b : a)
__OPERATOR(bit_and, a& b)
__OPERATOR(bit_or, a | b)
__OPERATOR(bit_xor, a ^ b)

template <class T> T inclusive_scan(auto const& group, T value, auto op) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    T other = group.shfl_up(value, by);
    if (by <= group.thread_rank()) value = op(value, other);
  }
  return value;
}
template <class T> T inclusive_scan(auto const& group, T value) { return inclusive_scan(group, value, plus<T>{}); }
template <class T> T exclusive_scan(auto const& group, T value, auto... op) {
  T before = group.shfl_up(inclusive_scan(group, value, op...), 1);
  return group.thread_rank() == 0 ? T{} : before;
}

template <class T> T reduce(coalesced_group const& group, T value, auto op) {
  return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
}
template <class T, unsigned Size, class Parent>
T reduce(thread_block_tile<Size, Parent> const& group, T value, auto op) {
  if constexpr (Size <= 32) {
    for (unsigned bits = Size / 2; bits > 0; bits /= 2) value = op(value, group.shfl_xor(value, bits));
    return value;
  } else {
    __shared__ T tile_memory[32];
    unsigned thread = __thread_rank();
    value = reduce(thread_block_tile<32>(), value, op);
    if (thread % 32 == 0) tile_memory[thread / 32] = value;
    group.sync();
    value = tile_memory[thread / Size * (Size / 32) + thread % (Size / 32)];
    group.sync();
    return reduce(thread_block_tile<Size / 32>(), value, op);
  }
}

// One thread combines the group's total with an atomic, and all get what that held before.
template <class T, class Op> T __update(auto const& group, auto&& atomic, T total, Op op) {
  T old{};
  if (group.thread_rank() == 0) {
    if constexpr (std::is_same_v<Op, plus<T>>)
      old = atomic.fetch_add(total, cuda::memory_order_relaxed);
    else
      for (old = atomic.load(); !atomic.compare_exchange_weak(old, op(old, total)););
  }
  return group.shfl(old, 0);
}
void reduce_update_async(auto const& group, auto&& atomic, auto value, auto op) {
  __update(group, atomic, reduce(group, value, op), op);
}
template <class T> void reduce_store_async(auto const& group, T* to, T value, auto op) {
  value = reduce(group, value, op);
  if (group.thread_rank() == 0) *to = value;
}
template <class T, class Op = plus<T>> T inclusive_scan_update(auto const& group, auto&& atomic, T value, Op op = {}) {
  return op(__update(group, atomic, reduce(group, value, op), op), inclusive_scan(group, value, op));
}
template <class T, class Op = plus<T>> T exclusive_scan_update(auto const& group, auto&& atomic, T value, Op op = {}) {
  T old = __update(group, atomic, reduce(group, value, op), op), before = exclusive_scan(group, value, op);
  return group.thread_rank() == 0 ? old : op(old, before);
}
}  // namespace cooperative_groups
