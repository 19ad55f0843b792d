#include <cmath>
#include <cstdio>
#include <iostream>

// Without this, g++ does not find the real logarithm inside CUTLASS's complex one.
#ifndef __CUDACC__
namespace cutlass {
using std::log;
}
#endif

#include <cutlass/aligned_buffer.h>
#include <cutlass/array.h>
#include <cutlass/complex.h>
#include <cutlass/core_io.h>
#include <cutlass/fast_math.h>
#include <cutlass/functional.h>
#include <cutlass/numeric_conversion.h>
#include <cutlass/predicate_vector.h>
#include <cutlass/relatively_equal.h>
#include <cutlass/subbyte_reference.h>

using cutlass::Array;
using cutlass::FloatRoundStyle;
using cutlass::half_t;

template <class T, FloatRoundStyle Round> void convert(char const* name) {
  float const inputs[] = {0.1f, -2.5f, 3.5f, 1.00390625f, 6.99f};
  cutlass::NumericConverter<T, float, Round> op;
  printf("%s", name);
  for (float x : inputs) printf(" %.9g", float(op(x)));
  printf("\n");
}

template <class T, class S, int N, FloatRoundStyle Round = FloatRoundStyle::round_to_nearest> void convert_all() {
  Array<S, N> from;
  for (int i = 0; i < N; ++i) from[i] = S(i * 0.9f - 2.5f);
  Array<T, N> to = cutlass::NumericArrayConverter<T, S, N, Round>{}(from);
  for (int i = 0; i < N; ++i) printf("%g ", float(T(to[i])));
  printf("| %d %d %x\n", int(sizeof(to)), int(alignof(Array<T, N>)), unsigned(to.raw_data()[0]));
}

template <class T> void limits() {
  using L = cutlass::platform::numeric_limits<T>;
  printf("%g %g %g %g %d\n", float(L::min()), float(L::max()), float(L::lowest()), float(L::epsilon()), cutlass::sizeof_bits<T>::value);
}

void converters() {
  convert<half_t, FloatRoundStyle::round_toward_zero>("half");
  convert<cutlass::bfloat16_t, FloatRoundStyle::round_half_ulp_truncate>("bfloat16");
  convert<cutlass::tfloat32_t, FloatRoundStyle::round_to_nearest>("tfloat32");
  convert<cutlass::float_e4m3_t, FloatRoundStyle::round_toward_zero>("e4m3");
  convert<cutlass::float_ue8m0_t, FloatRoundStyle::round_to_nearest>("ue8m0");
  convert<int8_t, FloatRoundStyle::round_to_nearest>("int8");
  convert<int, FloatRoundStyle::round_toward_infinity>("int");
  convert<cutlass::int4b_t, FloatRoundStyle::round_to_nearest>("int4");
  convert_all<half_t, float, 4>();
  convert_all<cutlass::float_e2m1_t, float, 8>();
  convert_all<cutlass::float_e5m2_t, half_t, 6>();
  convert_all<int8_t, float, 4>();
  convert_all<cutlass::int4b_t, float, 8>();
  convert_all<cutlass::bfloat16_t, float, 3, FloatRoundStyle::round_toward_zero>();
  printf("%d %d %d %g\n", cutlass::NumericConverterClamp<int8_t, float>{}(300.f), cutlass::NumericConverterClamp<uint8_t, int>{}(-4),
         int(cutlass::NumericConverterClamp<cutlass::int4b_t, float>{}(2.6f)), float(cutlass::NumericConverterClamp<half_t, float>{}(1e6f)));
  limits<half_t>();
  limits<cutlass::bfloat16_t>();
  limits<cutlass::float_e4m3_t>();
  limits<cutlass::float_e3m2_t>();
  limits<cutlass::float_ue8m0_t>();
}

void halves() {
  half_t x(0.3f), y = -2.25_hf, tiny = half_t::bitcast(3);
  half_t z = x * y + half_t(1);
  z /= y;
  ++z;
  std::cout << z << " " << -x << " " << cutlass::abs(y) << " " << cutlass::sqrt(x) << " " << cutlass::copysign(x, y) << "\n";
  printf("%d %d %d %d %x\n", y.signbit(), y.exponent(), y.exponent_biased(), y.mantissa(), y.storage);
  y.storage = 0x7c00;
  printf("%d %d %d %d %d %d\n", cutlass::isinf(y), cutlass::isfinite(y), cutlass::isnan(cutlass::nanh("")), cutlass::isnormal(tiny),
         cutlass::fpclassify(tiny) == FP_SUBNORMAL, cutlass::signbit(half_t(-0.f)));
  printf("%d %d %d\n", cutlass::relatively_equal(1.f, 1.001f, 0.01f, 1e-6f), cutlass::relatively_equal(x, z, half_t(0.01f), half_t(0.001f)),
         cutlass::relatively_equal(3, 4, 9, 9));
}

void functors() {
  using Four = Array<float, 4>;
  Four a, b;
  b.fill(2);
  for (int i = 0; i < a.size(); ++i) a[i] = i + 0.5f;
  std::cout << cutlass::plus<Four>{}(a, b) << "; " << cutlass::minus<Four>{}(1.f, a) << "; " << cutlass::divides<Four>{}(a, 4.f) << "\n";
  std::cout << cutlass::multiply_add<Four>{}(a, b, a) << "; " << cutlass::multiply_add<Four, Four, Four>{}(3.f, a, b) << "\n";
  std::cout << cutlass::maximum<Four>{}(a, b) << "; " << cutlass::minimum<Four>{}(a, 1.f) << "; " << cutlass::negate<Four>{}(a) << "\n";
  std::cout << a * b + a << "; " << 2.f * a - b << "; " << -a << "; " << cutlass::make_Array(1, 2, 3) << "\n";
  cutlass::AlignedArray<half_t, 4> h;
  h.fill(half_t(0.1f));
  Array<half_t, 4> squared = cutlass::multiplies<Array<half_t, 4>>{}(h, h);
  std::cout << float(half_t(squared[3])) << " " << alignof(decltype(h)) << " " << cutlass::sizeof_bits<Array<cutlass::int4b_t, 16>>::value << "\n";
  std::cout << int(cutlass::plus<int8_t>{}(100, 100)) << " " << cutlass::xor_add<int>{}(5, 3, 1) << " " << cutlass::maximum<float>{}(NAN, 1)
            << " " << cutlass::maximum<float, true>{}(NAN, 1) << " " << cutlass::multiply_add<half_t, half_t, float>{}(h[0], h[1], 1.f) << "\n";
  using Buffer = cutlass::AlignedBuffer<cutlass::int4b_t, 50, 32>;
  printf("%d %d %d\n", Buffer::kBytes, int(sizeof(Buffer)), int(Buffer{}.size()));
}

void complexes() {
  using C = cutlass::complex<float>;
  C a(1.5f, -2), b{0.5f, 3}, one = 1.f;
  std::cout << a + b << " " << a - b << " " << a * b << " " << a / b << " " << a * 2.f << " " << conj(a) << " " << one << "\n";
  a *= b;
  a.imag() += 1;
  std::cout << a << " " << real(a) << " " << cutlass::imag(a) << " " << abs(b) << " " << arg(b) << " " << norm(b) << " " << (a == b) << "\n";
  std::cout << exp(b) << " " << cutlass::log(b) << " " << log10(b) << " " << proj(b) << " " << cutlass::polar(2.f, 0.5f) << "\n";
  std::cout << cutlass::multiply_add<C>{}(a, b, one) << " " << cutlass::multiply_add<float, C, C>{}(2, b, one) << " "
            << cutlass::norm_accumulate(b, 1.0) << " " << cutlass::from_real<C>(2.5) << " " << sizeof(cutlass::RealType<C>::Type) << "\n";
  cutlass::complex<double> wide(b);
  Array<C, 2> pair;
  pair.fill(b);
  std::cout << wide * wide << " " << cutlass::sizeof_bits<cutlass::complex<half_t>>::value << " " << cutlass::plus<Array<C, 2>>{}(pair, a)[1] << "\n";
}

void integers() {
  using namespace cutlass;
  printf("%d %d %d %d %d %d %d\n", is_pow2<48>::value, log2_up<48>::value, log2_down<48>::value, sqrt_est<64>::value,
         divide_assert<12, 4>::value, Min<3, 4>::kValue, Max<3, 4>::kValue);
  printf("%d %u %d %d %d %d %d %d\n", ispow2(64), floor_pow_2(100), round_nearest(13, 4), cutlass::gcd(-12, 18), cutlass::lcm(4, 6),
         clz(255), find_log2(33), const_max(2, 5));
  unsigned multiplier, shift;
  int quotient, remainder;
  find_divisor(multiplier, shift, 7);
  fast_divmod(quotient, remainder, 100, 7, multiplier, shift);
  printf("%u %u %d %d %u\n", multiplier, shift, quotient, remainder, FastDivmod(10).multiplier);
  printf("%d %s %d %d\n", int(Status::kErrorInvalidProblem), cutlassGetStatusString(cutlass::Status::kErrorNotSupported),
         int(FloatRoundStyle::round_half_ulp_truncate), int(ComplexTransform::kConjugate));
}

void packing() {
  using cutlass::int4b_t;
  uint8_t bytes[4] = {};
  for (int i = 0; i < 8; ++i) cutlass::SubbyteReference<int4b_t>(reinterpret_cast<int4b_t*>(bytes), i) = int4b_t(i - 4);
  cutlass::SubbyteReference<int4b_t> third(reinterpret_cast<int4b_t*>(bytes), 3);
  third.set(int4b_t(7));
  cutlass::ConstSubbyteReference<int4b_t> first(reinterpret_cast<int4b_t const*>(bytes), 0);
  printf("%02x %02x %02x %02x %d %d %d\n", bytes[0], bytes[1], bytes[2], bytes[3], third.element_offset(), int(third.get()), int(first));
  Array<cutlass::integer_subbyte<2, false>, 16> pairs;
  pairs.clear();
  pairs[5] = cutlass::uint2b_t(3);
  printf("%x %d\n", pairs.raw_data()[0], int(pairs.at(5).get()));

  cutlass::PredicateVector<10> mask(false), other;
  printf("%d ", mask.is_zero());
  for (int i = 0; i < 10; i += 3) mask.set(i);
  other.set(6, false);
  mask &= other;
  for (auto it = mask.begin(); it != mask.end(); ++it) printf("%d", *it);
  printf(" %d %d %x\n", mask[9], mask.is_zero(), reinterpret_cast<unsigned&>(mask));
}

int main() {
  converters();
  halves();
  functors();
  complexes();
  integers();
  packing();
}
