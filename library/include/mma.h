namespace nvcuda {
namespace wmma {
struct row_major {
  static constexpr bool __is_row_major = true;
};
struct col_major {
  static constexpr bool __is_row_major = false;
};
struct matrix_a {
  static constexpr int __use = 0;
};
struct matrix_b {
  static constexpr int __use = 1;
};
struct accumulator {
  static constexpr int __use = 2;
};
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32 {};
}  // namespace precision

namespace experimental {
namespace precision {
struct u4 {};
struct s4 {};
struct b1 {};
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

// An element has the format Format, and Packed of them share one Storage.
template <class T, class Storage, class Format, int Packed> struct __element_traits {
  using element_type = T;
  using storage_element_type = Storage;
  using fill_argument_type = Storage;
  using __format = Format;
  static constexpr int __packed = Packed;
};
template <class T> struct helper_traits : __element_traits<T, T, T, 1> {};
template <> struct helper_traits<precision::tf32> : __element_traits<precision::tf32, float, cutlass::tfloat32_t, 1> {};
template <> struct helper_traits<experimental::precision::u4>
    : __element_traits<experimental::precision::u4, unsigned, cutlass::uint4b_t, 8> {};
template <> struct helper_traits<experimental::precision::s4>
    : __element_traits<experimental::precision::s4, int, cutlass::int4b_t, 8> {};
template <> struct helper_traits<experimental::precision::b1>
    : __element_traits<experimental::precision::b1, unsigned, cutlass::uint1b_t, 32> {};

template <class Use, int M, int N, int K, class T, class Major = void> struct alignas(8) fragment {
  using element_type = T;
  using storage_element_type = typename helper_traits<T>::storage_element_type;
  using __format = typename helper_traits<T>::__format;
  static constexpr int num_elements = Use::__use == 2             ? M * N / 32
                                      : std::is_same_v<T, __half> ? 16
                                                                  : (Use::__use == 0 ? M : N) * K / 32;
  static constexpr int num_storage_elements = num_elements / helper_traits<T>::__packed;
  storage_element_type x[num_storage_elements];
};

float __float_to_tf32(float x) {
  asm("cvt.rna.tf32.f32 %0, %0;" : "+f"(x));
  return x;
}

template <class Use, int M, int N, int K, class T, class Major, class Value>
void fill_fragment(fragment<Use, M, N, K, T, Major>& f, Value value) {
  using Storage = typename helper_traits<T>::storage_element_type;
  constexpr int packed = helper_traits<T>::__packed;
  if constexpr (packed == 1)
    __fill(f.x, f.num_storage_elements, Storage(value));
  else
    f.x[0] = packed == 8 ? (value & 15) * 0x11111111u : (value & 1) * 0xffffffffu;
}

template <class Use, int M, int N, int K, class T, class Major, class Memory>
void load_matrix_sync(fragment<Use, M, N, K, T, Major>& f, Memory memory, unsigned stride) {
  __wmma_load<M, N, K, Use::__use, typename helper_traits<T>::__format>(f.x, memory, stride, Major::__is_row_major);
}

template <int M, int N, int K, class T, class Memory>
void load_matrix_sync(fragment<accumulator, M, N, K, T>& f, Memory memory, unsigned stride, layout_t layout) {
  __wmma_load<M, N, K, 2, T>(f.x, memory, stride, layout == mem_row_major);
}

template <int M, int N, int K, class T, class Memory>
void store_matrix_sync(Memory memory, fragment<accumulator, M, N, K, T> const& f, unsigned stride, layout_t layout) {
  __wmma_store<M, N, K, 2, T>(f.x, memory, stride, layout == mem_row_major);
}

template <int M, int N, int K, class D, class T, class MajorA, class MajorB, class C>
void mma_sync(fragment<accumulator, M, N, K, D>& d, fragment<matrix_a, M, N, K, T, MajorA> const& a,
              fragment<matrix_b, M, N, K, T, MajorB> const& b, fragment<accumulator, M, N, K, C> const& c,
              bool saturates = false) {
  __wmma_mma<M, N, K, D, typename helper_traits<T>::__format, C>(d.x, a.x, b.x, c.x, int(saturates));
}

template <class D, class A, class B>
void bmma_sync(D& d, A const& a, B const& b, D const& c, experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
               experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  __wmma_mma<8, 8, 128, int, cutlass::uint1b_t, int>(d.x, a.x, b.x, c.x, 1 + int(op));
}
}  // namespace wmma
}  // namespace nvcuda
