#include <cute/container/array.hpp>

namespace cutlass {
template <class T, int N, int Bits = sizeof_bits_v<T> * N> using __Storage =
    conditional_t<(sizeof_bits_v<T> >= 32), T,
                  conditional_t<Bits % 32 == 0, uint32_t, conditional_t<Bits % 16 == 0, uint16_t, uint8_t>>>;
template <class T, int N, bool RegisterSized = (sizeof_bits_v<T> >= 32)> struct alignas(alignof(__Storage<T, N>))
    Array {
  __ARRAY_MEMBERS
  using Storage = __Storage<T, N>;
  using reference = T;
  using const_reference = T;
  using pointer = T*;
  static constexpr size_t kStorageElements = (N * sizeof_bits_v<T> + 8 * sizeof(Storage) - 1) / (8 * sizeof(Storage));
  Storage* raw_data() { return (Storage*)elements; }
  static constexpr size_t max_size() { return N; }
  auto rbegin() { return std::__reversed<T>{end()}; }
  auto rend() { return std::__reversed<T>{begin()}; }
  Array operator-() const { return __each<T, N>(negate<T>{}, *this); }
  friend Array operator+(Array const& a, auto const& b) { return __each<T, N>(plus<T>{}, a, b); }
  friend Array operator+(T const& a, Array const& b) { return __each<T, N>(plus<T>{}, a, b); }
  friend Array operator-(Array const& a, auto const& b) { return __each<T, N>(minus<T>{}, a, b); }
  friend Array operator-(T const& a, Array const& b) { return __each<T, N>(minus<T>{}, a, b); }
  friend Array operator*(Array const& a, auto const& b) { return __each<T, N>(multiplies<T>{}, a, b); }
  friend Array operator*(T const& a, Array const& b) { return __each<T, N>(multiplies<T>{}, a, b); }
  friend Array operator/(Array const& a, auto const& b) { return __each<T, N>(divides<T>{}, a, b); }
  friend Array operator/(T const& a, Array const& b) { return __each<T, N>(divides<T>{}, a, b); }
  friend ostream& operator<<(ostream& out, Array const& a) {
    for (int i = 0; i < N; ++i) out << (i ? ", " : "") << a[i];
    return out;
  }
};
template <class T, int N, int Alignment = (sizeof_bits_v<T> * N + 7) / 8> struct alignas(Alignment) AlignedArray
    : Array<T, N> {};
template <class T, int N, int Align = 16> struct alignas(Align) AlignedBuffer {
  __ARRAY_MEMBERS
  using Storage = uint8_t;
  using pointer = T*;
  static constexpr int kCount = N, kAlign = Align, kBytes = (sizeof_bits_v<T> * N + 7) / 8;
  Storage* raw_data() { return (Storage*)elements; }
  static constexpr size_t max_size() { return N; }
};
template <class T> auto make_Array(T first, auto... rest) { return Array<T, 1 + sizeof...(rest)>{first, rest...}; }
template <class T> auto __item(T const& x, int i) {
  if constexpr (__is_number(x) || is_complex<T>::value)
    return x;
  else
    return x[i];
}
template <class T, int N> Array<T, N> __each(auto f, auto const&... operands) {
  Array<T, N> result;
  if (__takes_unknown(result, operands...)) return result;
  for (int i = 0; i < N; ++i) result[i] = f(__item(operands, i)...);
  return result;
}
}  // namespace cutlass
