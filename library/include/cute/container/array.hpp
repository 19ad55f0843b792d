#define __ARRAY_MEMBERS                                                                          \
  using value_type = T;                                                                          \
  using element_type = T;                                                                        \
  using Element = T;                                                                             \
  using iterator = T*;                                                                           \
  static constexpr int kElements = N;                                                            \
  T elements[N];                                                                                 \
  T* data() { return elements; }                                                                 \
  T* begin() { return elements; }                                                                \
  T* end() { return elements + N; }                                                              \
  T& operator[](long i) { return elements[i]; }                                                  \
  T& at(long i) { return elements[i]; }                                                          \
  T& front() { return elements[0]; }                                                             \
  T& back() { return elements[N - 1]; }                                                          \
  T* cbegin() { return elements; }                                                               \
  T* cend() { return elements + N; }                                                             \
  bool operator==(auto const& other) const { return std::equal(begin(), end(), other.begin()); } \
  bool operator!=(auto const& other) const { return !(*this == other); }                         \
  bool operator<(auto const& other) const {                                                      \
    return std::lexicographical_compare(begin(), end(), other.begin(), other.end());             \
  }                                                                                              \
  static constexpr bool empty() { return N == 0; }                                               \
  static constexpr size_t size() { return N; }                                                   \
  void fill(T value) { __fill(elements + 0, N, value); }                                         \
  void clear() { __fill(elements + 0, N, T(0)); }

namespace cute {
template <class T, size_t N> struct array {
  __ARRAY_MEMBERS
};
template <class T, size_t N> struct array_subbyte {
  __ARRAY_MEMBERS
};
template <class T, size_t N> struct alignas(sizeof_bits_v<T> < 8 ? 1 : 16) ArrayEngine {
  __ARRAY_MEMBERS
};
template <class T, size_t N, size_t A = 16> struct alignas(A) array_aligned {
  __ARRAY_MEMBERS
};
// CuTe's functions, as they are overloaded for arrays.
template <size_t I> decltype(auto) __array_get(auto&& a) { return __part<I>(a); }
void __array_fill(auto& a, auto value) { a.fill(value); }
void __array_clear(auto& a) { a.clear(); }
auto __array_size(auto const& a) { return a.size(); }
auto __array_reverse(auto a) {
  std::reverse(a.begin(), a.end());
  return a;
}
template <size_t A, class Child = void> struct alignas(A) aligned_struct {};
}  // namespace cute
