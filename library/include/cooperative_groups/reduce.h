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
}  // namespace cooperative_groups
