namespace cutlass {
enum class FloatRoundStyle {
  round_indeterminate,
  round_toward_zero,
  round_to_nearest,
  round_to_nearest_satfinite,
  round_toward_infinity,
  round_toward_neg_infinity,
  round_half_ulp_truncate,
  round_half_ulp_trunc_dntz
};
template <class To, class From, FloatRoundStyle Round = FloatRoundStyle::round_to_nearest> struct NumericConverter {
  using result_type = To;
  using source_type = From;
  result_type operator()(source_type const& from) const { return convert(from); }
  static constexpr FloatRoundStyle round_style = Round;
  static To convert(From const& from) {
    if constexpr (__is_cast<To, From, Round>())
      return To(from);
    else
      return __converted<To, From, Round>(from);
  }
};
template <class To, class From> struct NumericConverterClamp {
  using result_type = To;
  using source_type = From;
  result_type operator()(source_type const& from) const { return convert(from); }
  static To convert(From const& from) {
    To converted = NumericConverter<To, From>::convert(from);
    if constexpr (is_same_v<To, half_t>)
      return converted;
    else
      return from < From(numeric_limits<To>::lowest()) ? numeric_limits<To>::lowest()
             : from > From(numeric_limits<To>::max())  ? numeric_limits<To>::max()
                                                       : converted;
  }
};
template <class To, class From, int N, FloatRoundStyle Round = FloatRoundStyle::round_to_nearest,
          class Transform = transform::thread::UnaryTransform::Identity>
struct NumericArrayConverter {
  using result_type = Array<To, N>;
  using source_type = Array<From, N>;
  result_type operator()(source_type const& from) const { return convert(from); }
  static constexpr FloatRoundStyle round_style = Round;
  static result_type convert(source_type const& from) {
    if constexpr (is_same_v<Transform, transform::thread::UnaryTransform::Conjugate>)
      return conjugate<result_type>{}(NumericArrayConverter<To, From, N, Round>::convert(from));
    // Arrays of small integers go through int. From there the host wraps, and a kernel's cvt.pack saturates.
    constexpr bool packs =
        N > 1 && (is_same_v<To, int8_t> || is_same_v<To, uint8_t>) || is_same_v<To, int4b_t> || is_same_v<To, uint4b_t>;
    constexpr bool isFloat = is_same_v<From, float>;
    if constexpr (packs && is_same_v<From, int> ||
                  isFloat && is_same_v<To, bfloat16_t> && Round == FloatRoundStyle::round_to_nearest_satfinite)
      if (__on_device()) return __each<To, N>(NumericConverterClamp<To, From>{}, from);
    if constexpr (isFloat && is_same_v<To, float_ue8m0_t> && Round == FloatRoundStyle::round_toward_zero)
      if (__on_device() && __target_arch() >= 100)
        return __each<To, N>(
            [](float x) { return To::bitcast(x != x ? 255 : cute::min(254u, __float_as_uint(x) >> 23 & 255)); }, from);
    if constexpr (packs && isFloat)
      return NumericArrayConverter<To, int, N>::convert(NumericArrayConverter<int, float, N, Round>::convert(from));
    else if constexpr (is_complex<To>::value || !__is_cast<To, From, Round>())
      return __each<To, N>(NumericConverter<To, From, Round>{}, from);
    else {
      result_type to;
      __copy(to.data(), from.data(), N);
      return to;
    }
  }
};
}  // namespace cutlass
