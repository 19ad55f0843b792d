namespace cutlass {
template <int Bits, bool Signed = true> using integer_subbyte = decltype(__integer<Bits, Signed>());
template <int Bits, bool Signed = true> struct IntegerType {
  using type = integer_subbyte<Bits, Signed>;
};
template <int Exponent, int Mantissa> struct FloatType {
  using type = conditional_t<Exponent == 11, double, conditional_t<Exponent == 8, float, half_t>>;
};
template <class T> struct mx_float8_t {
  using DataType = T;
  using ScaleFactorType = float_ue8m0_t;
};
template <class T> struct mx_float6_t {
  using DataType = T;
  using ScaleFactorType = float_ue8m0_t;
};
template <class T> struct mx_float4_t {
  using DataType = T;
  using ScaleFactorType = float_ue8m0_t;
};
template <class T> struct nv_float4_t {
  using DataType = T;
  using ScaleFactorType = float_ue4m3_t;
};
template <class T> struct TypeTraits {
  using host_type = T;
  using device_type = T;
  using integer_type = conditional_t<is_unsigned_v<T>, T, integer_subbyte<cute::min(64, 8 * sizeof(T))>>;
  using unsigned_type = integer_subbyte<cute::min(64, 8 * sizeof(T)), false>;
  static T remove_negative_zero(T x) { return x + T(0); }
  static auto to_print(T x) {
    if constexpr (is_integral_v<T> && sizeof(T) == 1)
      return int(x);
    else
      return x;
  }
  static T to_device(T x) { return x; }
};
}  // namespace cutlass
