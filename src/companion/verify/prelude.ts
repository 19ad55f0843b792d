import type { Dim3 } from '../../machine/report.ts';

/** The most values that one site prints for one type. */
export const MOST_RECORDS = 256;

/** The starts of a harness's buffers print as the sites from this one on. */
export const FIRST_BUFFER_SITE = 1_000_000;

export interface Printout {
  readonly site: number;
  readonly inKernel: boolean;
  readonly text: string;
  /** Of the first element of a tensor, or what a pointer points to. */
  readonly address?: bigint;
  /** Set for a tensor that holds its own elements. */
  readonly owns: boolean;
}

/** A record is `\x1e site inKernel address owns \x1f text \x1d`, among whatever else the program prints. */
export function readPrintouts(output: string): Printout[] {
  // eslint-disable-next-line no-control-regex -- ASCII's separators are what no layout contains.
  return [...output.matchAll(/\x1e(\d+) ([01]) (\d+) ([01])\x1f([^\x1d\x1e]*)\x1d/g)].map(
    ([, site, inKernel, address, owns, text]) => ({
      site: Number(site),
      inKernel: inKernel === '1',
      text,
      address: address === '0' ? undefined : BigInt(address),
      owns: owns === '1',
    }),
  );
}

/** Defines the macros that print a value. In a kernel only one thread prints at all, so nothing comes between its calls. */
export function printingPrelude(thread: number, [x, y, z]: Dim3): string {
  return String.raw`
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#ifdef __CUDACC__
#define CUTESCOPE_ANY __host__ __device__
#else
#define CUTESCOPE_ANY
#endif

namespace cutescope {
constexpr unsigned kThread = ${thread}, kBlockX = ${x}, kBlockY = ${y}, kBlockZ = ${z};
inline bool stands_in = false;

CUTESCOPE_ANY inline bool is_chosen() {
#ifdef __CUDA_ARCH__
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z) == kThread &&
         blockIdx.x == kBlockX && blockIdx.y == kBlockY && blockIdx.z == kBlockZ;
#else
  return true;
#endif
}

inline int const started = [] {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
#ifdef __CUDACC__
  if (cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 256 << 20) == cudaSuccess) std::atexit([] { cudaDeviceSynchronize(); });
#endif
  return 0;
}();
}

template <class... Args>
CUTESCOPE_ANY int cutescope_printf(char const* format, Args... args) {
  return cutescope::is_chosen() ? printf(format, args...) : 0;
}
namespace std { using ::cutescope_printf; }
#define printf cutescope_printf
#define CUTESCOPE_BUFFER(number, start) printf("\x1e%d 0 %llu 0\x1f\x1d\n", ${FIRST_BUFFER_SITE} + number, (unsigned long long)start)

#include <cute/config.hpp>
#ifndef __CUDACC__
#undef CUTE_INVALID_CONTROL_PATH
#define CUTE_INVALID_CONTROL_PATH(message)
#endif
#include <cute/tensor.hpp>

namespace cutescope {
template <class T, class = void> struct Prints : std::false_type {};
template <class T> struct Prints<T, std::void_t<decltype(cute::print(std::declval<T const&>()))>> : std::true_type {};
template <class T, class = void> struct Points : std::false_type {};
template <class T>
struct Points<T, std::enable_if_t<std::is_lvalue_reference_v<decltype(*std::declval<T const&>())> &&
                                  std::is_pointer_v<decltype(cute::raw_pointer_cast(std::declval<T const&>()))>>> : std::true_type {};
template <class T> struct Counts : std::false_type {};
template <class T> struct Counts<cute::ArithmeticTupleIterator<T>> : std::true_type {};

template <class T>
CUTESCOPE_ANY unsigned long long address_in(T const& pointer) {
  if constexpr (std::is_array_v<T> || std::is_pointer_v<T>) return (unsigned long long)pointer;
  else if constexpr (Points<T>::value) return address_in(cute::raw_pointer_cast(pointer));
  else return 0;
}

#ifdef __CUDACC__
template <int Site, class T> __device__ int device_count;
#endif
template <int Site, class T> inline int host_count;

// IsPlace is set where cutescope has the variable as a place in memory, and wants its address.
template <int Site, bool IsPlace, class T>
CUTESCOPE_ANY __attribute__((noinline)) void print_record(T const& value) {
#ifdef __CUDA_ARCH__
  int in_kernel = 1, count = device_count<Site, std::conditional_t<std::is_class_v<T>, T, void>>++;
#else
  int in_kernel = stands_in, count = host_count<Site, std::conditional_t<std::is_class_v<T>, T, void>>++;
#endif
  if (count >= ${MOST_RECORDS}) return;
  unsigned long long address = 0, own = (unsigned long long)&value;
  bool owns = false;
  if constexpr (cute::is_tensor<T>::value) {
    address = address_in(value.data());
    owns = address - own < sizeof(T);
  } else if constexpr (std::is_array_v<T> || std::is_pointer_v<T>) {
    address = address_in(value);
  } else if constexpr (IsPlace) {
    address = cute::has_dereference<T>::value ? address_in(value) : own;
  }
  printf("\x1e%d %d %llu %d\x1f", Site, in_kernel, address, int(owns));
  if constexpr (IsPlace || std::is_array_v<T> || std::is_pointer_v<T>) {
  } else if constexpr (cute::is_tensor<T>::value) {
    if constexpr (Counts<cute::remove_cvref_t<decltype(value.data())>>::value) cute::print(value);
    else cute::print(value.layout());
  } else if constexpr (std::is_unsigned_v<T>) printf("%llu", (unsigned long long)value);
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) printf("%lld", (long long)value);
  else if constexpr (Prints<T>::value) cute::print(value);
  printf("\x1d\n");
}

template <int Site, bool IsPlace, class T>
CUTESCOPE_ANY constexpr int show(T const& value) {
  if (!__builtin_is_constant_evaluated() && is_chosen()) print_record<Site, IsPlace>(value);
  return 0;
}

template <int Site, class T>
CUTESCOPE_ANY constexpr int show_type() {
  if constexpr (std::is_class_v<T>) {
    if constexpr (std::is_default_constructible_v<T>) {
      if (!__builtin_is_constant_evaluated()) show<Site, false>(T{});
    }
  }
  return 0;
}

// A call that is no constant, so that an initialiser which holds it runs when the program starts.
inline int at_start() { return started; }
template <int const*> struct Used {};
}`;
}

/** The code that prints one value. A member names its own address, which makes each instance of its class define it. */
export function showing(id: number, site: { name: string; place: string; isType: boolean }, isPlace: boolean): string {
  const call = site.isType
    ? `::cutescope::show_type<${id}, ${site.name}>()`
    : `::cutescope::show<${id}, ${isPlace}>(${site.name})`;
  if (site.place === 'local') return `(void)(${call});`;
  const definition = `static inline int cutescope_${id} = (::cutescope::at_start(), ${call});`;
  return site.place === 'global'
    ? definition
    : `${definition} static_assert(sizeof(::cutescope::Used<&cutescope_${id}>) > 0);`;
}
