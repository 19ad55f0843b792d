import { words } from './token.ts';

export const fundamentalWords = words('void bool char short int long signed unsigned float double');

/** Those that the tree keeps. */
export const specifierWords = words(
  `virtual static extern constexpr mutable explicit __no_unique_address__
  __global__ __device__ __host__ __shared__ __constant__ __managed__`,
);

/** Words that can begin nothing but a declaration. */
export const declarationWords = words(`
  ${[...specifierWords].join(' ')} const inline consteval constinit typedef friend struct class union enum
  alignas __align__ __packed__ __launch_bounds__ __cluster_dims__`);

export const typeWords = words(`
  ${[...fundamentalWords].join(' ')} auto const typename decltype struct class union enum`);

export const castWords = words('static_cast reinterpret_cast const_cast dynamic_cast');

export const keywords = words(`
  ${[...declarationWords, ...typeWords, ...castWords].join(' ')}
  alignof asm break case catch continue default delete do else false for goto if namespace new noexcept nullptr
  operator private protected public requires return sizeof static_assert switch template this throw true try using
  while`);

export const otherSpellings: ReadonlyMap<string, string> = new Map(
  Object.entries({
    and: '&&',
    or: '||',
    not: '!',
    xor: '^',
    bitand: '&',
    bitor: '|',
    compl: '~',
    not_eq: '!=',
    and_eq: '&=',
    or_eq: '|=',
    xor_eq: '^=',
    __asm: 'asm',
    __asm__: 'asm',
    __alignof: 'alignof',
    __alignof__: 'alignof',
    __typeof: 'decltype',
    __typeof__: 'decltype',
    __inline: 'inline',
    __inline__: 'inline',
    _Static_assert: 'static_assert',
  }),
);
