#define __BOTH(name, value)               \
  constexpr double CUDART_##name = value; \
  constexpr float CUDART_##name##_F = value
__BOTH(INF, INFINITY);
__BOTH(NAN, NAN);
__BOTH(ZERO, 0.0);
__BOTH(NEG_ZERO, -0.0);
__BOTH(ONE, 1.0);
__BOTH(THIRD, 1.0 / 3);
__BOTH(PI, M_PI);
__BOTH(PIO2, M_PI / 2);
__BOTH(PIO4, M_PI / 4);
__BOTH(3PIO4, 3 * M_PI / 4);
__BOTH(2_OVER_PI, 2 / M_PI);
__BOTH(SQRT_TWO, sqrt(2.0));
__BOTH(SQRT_HALF, sqrt(0.5));
__BOTH(L2E, M_LOG2E);
__BOTH(L2T, log2(10.0));
__BOTH(LG2, log10(2.0));
__BOTH(LGE, 0.43429448190325182765);
__BOTH(LN2, M_LN2);
__BOTH(LNT, log(10.0));
__BOTH(LNPI, log(M_PI));
constexpr double CUDART_SQRT_2PI = 2.50662827463100050242, CUDART_SQRT_2OPI = 0.79788456080286535588;
constexpr float CUDART_SQRT_2_OVER_PI_F = CUDART_SQRT_2OPI, CUDART_MAX_NORMAL_F = FLT_MAX, CUDART_MIN_DENORM_F = 0x1p-149;

#define __NARROW(T, suffix, least, most)                                                             \
  constexpr T CUDART_INF_##suffix = INFINITY, CUDART_NAN_##suffix = NAN, CUDART_ZERO_##suffix = 0.f, \
              CUDART_NEG_ZERO_##suffix = -0.f, CUDART_ONE_##suffix = 1, CUDART_MIN_DENORM_##suffix = least, \
              CUDART_MAX_NORMAL_##suffix = most
__NARROW(half, FP16, 0x1p-24, 65504);
__NARROW(nv_bfloat16, BF16, 0x1p-133, 0x1.fep127);
