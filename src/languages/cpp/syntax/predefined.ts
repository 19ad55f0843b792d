import { type Macro, defineFromText } from './macro.ts';

/** What the unread headers of CUDA and CUTLASS would define, as far as it shapes the code that uses them. */
const definitions = [
  '__cplusplus 201703L',
  'CUDA_VERSION 13000',
  'CUDART_VERSION 13000',
  '__CUDA_RUNTIME_H__',
  '__DRIVER_TYPES_H__',
  'CUTE_HOST_DEVICE __host__ __device__',
  'CUTE_DEVICE __device__',
  'CUTE_HOST __host__',
  'CUTE_HOST_RTC __host__',
  'CUTE_INLINE_CONSTANT static constexpr',
  'CUTE_UNROLL',
  'CUTE_NO_UNROLL',
  'CUTE_GRID_CONSTANT',
  'CUTE_GCC_UNREACHABLE',
  'CUTE_ALIGNAS(n) alignas(n)',
  'CUTE_STL_NAMESPACE std',
  'CUTE_STATIC_ASSERT static_assert',
  'CUTE_STATIC_ASSERT_V static_assert',
  'CUTE_STATIC_V(...) decltype(__VA_ARGS__)::value',
  'CUTE_INVALID_CONTROL_PATH(message) assert(0 && message)',
  '__CUTE_REQUIRES(...) typename cute::enable_if<(__VA_ARGS__)>::type* = nullptr',
  '__CUTE_REQUIRES_V(...) typename cute::enable_if<decltype((__VA_ARGS__))::value>::type* = nullptr',
  'CUTLASS_HOST_DEVICE __host__ __device__',
  'CUTLASS_DEVICE __device__',
  'CUTLASS_HOST __host__',
  'CUTLASS_GLOBAL __global__ static',
  'CUTLASS_GRID_CONSTANT',
  'CUTLASS_PRAGMA_UNROLL',
  'CUTLASS_PRAGMA_NO_UNROLL',
  'CUTLASS_GEMM_LOOP',
  'CUTLASS_THREAD_LOCAL',
  'CUTLASS_LAMBDA_FUNC_INLINE',
  'CUTLASS_GCC_UNREACHABLE',
  'CUTLASS_CONSTEXPR_IF_CXX17 constexpr',
  'CUTLASS_CXX17_OR_LATER 1',
  'CUTLASS_STL_NAMESPACE std',
  'CUTLASS_CMATH_NAMESPACE std',
  'CUTLASS_ASSERT(...) assert(__VA_ARGS__)',
  'CUTLASS_UNUSED(...)',
  'offsetof(type, field) __offset_of<type>(#field)',
  'CUTLASS_TRACE_HOST(...)',
];

const macros = new Map<string, Macro>();
for (const definition of definitions) defineFromText(macros, definition);

export const predefined: ReadonlyMap<string, Macro> = macros;
