import { type Setting, program } from './support.ts';

/** For each kind of candidate: a piece of the edited text, or a pattern of the reason why it has no edit. */
export interface Case {
  readonly name: string;
  readonly text: string;
  readonly swizzle?: string | RegExp;
  readonly padding?: string | RegExp;
  /** The files that it includes. */
  readonly files?: Readonly<Record<string, string>>;
  /** Set if the text is no whole program, or calls code that is not there. */
  readonly cannotRun?: boolean;
}

/** Writes rows through one expression, and reads every other column through another, which makes no vectors. `R` and `C` stand for the coordinates. */
function transpose(declaration: string, write: string, read = write, setting?: Setting): string {
  const at = (element: string, r: string, c: string): string => element.replace(/\bR\b/g, r).replace(/\bC\b/g, c);
  return program(
    `${declaration}
  for (int i = 0; i < 32; ++i) ${at(write, 'i', 't')} = in[i * 32 + t];
  __syncthreads();
  for (int i = 0; i < 32; i += 2) out[i * 32 + t] = ${at(read, 't', 'i')};`,
    setting,
  );
}

const TILE = '__shared__ float a[32][32];';
const FLAT = '__shared__ float a[1024];';
const DYNAMIC = { launch: '1, 32, 4096' };

export const ARRAY_CASES: readonly Case[] = [
  { name: 'two subscripts', text: transpose(TILE, 'a[R][C]'), swizzle: 'a[t][i ^ (t & 31)]', padding: 'a[32][33]' },
  {
    name: 'one subscript',
    text: transpose(FLAT, 'a[R * 32 + C]'),
    swizzle: 'a[a_index(t * 32 + i)]',
    padding: 'a[1024 + 1024 / 32]',
  },
  {
    name: 'a length whose macro has no parentheses',
    text: transpose('__shared__ float a[32][W];', 'a[R][C]', undefined, { above: '#define W 1 << 5' }),
    padding: 'a[32][(W) + 1]',
  },
  {
    name: 'rows that are no power of two',
    text: transpose('__shared__ float a[32][96];', 'a[R][C]'),
    swizzle: 'a[t][i ^ (((t * 96 + i) >> 5) & 31)]',
    padding: 'a[32][97]',
  },
  {
    name: 'an array at the top of the file',
    text: transpose('', 'a[R][C]', undefined, { above: 'constexpr int N = 32;\n__shared__ float a[N][N];' }),
    swizzle: 'a[t][i ^ (t & (N % 32 == 0 ? 31 : 0))]',
    padding: 'a[N][N + 1]',
  },
  {
    name: 'a field of a struct',
    text: transpose('__shared__ Storage s;', 's.a[R][C]', undefined, {
      above: 'struct Storage { int n; float a[32][32]; };',
    }),
    swizzle: 's.a[t][i ^ (t & 31)]',
    padding: 'float a[32][33]',
  },
  {
    name: 'pointer arithmetic',
    text: transpose(FLAT, '*(a + (R * 32) + C)'),
    swizzle: '*(a + a_index((t * 32) + i))',
    padding: '*(a + (t * 33) + i)',
  },
  {
    name: 'a sum on a row',
    text: transpose(TILE, '*(a[R] + C)'),
    swizzle: '*(a[t] + (i ^ (t & 31)))',
    padding: 'a[32][33]',
  },
  {
    name: 'a flat view of two subscripts',
    text: transpose(`${TILE} float* p = &a[0][0];`, 'p[R * 32 + C]', 'a[R][C]'),
    swizzle: 'p[a_index(i * 32 + t)]',
    padding: 'p[a_index(i * 32 + t)]',
  },
  {
    name: 'a parameter that stands for the array',
    text: transpose(TILE, 'a[R][C]', 'get(a, R, C)', {
      above: '__device__ float get(float m[][32], int r, int c) { return m[r][c]; }',
    }),
    swizzle: 'm[r][c ^ (r & 31)]',
    padding: 'float m[][33]',
  },
  {
    name: 'dynamic memory',
    text: transpose('extern __shared__ float a[];', 'a[R * 32 + C]', undefined, DYNAMIC),
    swizzle: '<<<1, 32, 4096>>>',
    padding: '<<<1, 32, 4096 + 4096 / 32>>>',
  },
  {
    name: 'dynamic bytes cast to rows',
    text: transpose(
      'extern __shared__ char raw[]; float (*a)[32] = (float (*)[32])raw;',
      'a[R][C]',
      undefined,
      DYNAMIC,
    ),
    swizzle: 'a[t][i ^ (t & 31)]',
    padding: 'float (*a)[33] = (float (*)[33])raw',
  },
  {
    name: 'the first of two parts of dynamic memory',
    text: transpose(
      'extern __shared__ float all[]; float* a = all; float* b = all + 1024; b[t] = 1;',
      'a[R * 32 + C]',
      'a[R * 32 + C] + b[C]',
      { launch: '1, 32, 4224' },
    ),
    swizzle: 'a[a_index(t * 32 + i)] + b[i]',
    padding: /other arrays follow/,
  },
  {
    name: 'the last of two parts of dynamic memory',
    text: transpose(
      'extern __shared__ float b[]; float* a = &b[32]; b[t] = 1;',
      'a[R * 32 + C]',
      'a[R * 32 + C] + b[C]',
      { launch: '1, 32, 4224' },
    ),
    swizzle: 'a[a_index(t * 32 + i)] + b[i]',
    padding: '4224 + 4224 / 32',
  },
  {
    name: 'a struct in dynamic memory of a fixed size',
    text: transpose('extern __shared__ char raw[]; Storage& s = *(Storage*)raw;', 's.a[R][C]', undefined, {
      ...DYNAMIC,
      above: 'struct Storage { float a[32][32]; };',
    }),
    swizzle: 's.a[t][i ^ (t & 31)]',
    padding: /`Storage` would grow/,
  },
  {
    name: 'a vector in code that this block does not run',
    text: transpose(`${TILE} if (blockIdx.x == 1) *(float4*)&a[t][4] = float4{};`, 'a[R][C]'),
    swizzle: '*(float4*)&a[t][4 ^ ((t << 2) & 28)]',
    padding: 'a[32][36]',
  },
  {
    name: 'a function that also returns the addresses of another array',
    text: transpose(`${TILE} __shared__ float b[32]; same(b)[t] = 1;`, '*same(&a[R][C])', undefined, {
      above: '__device__ float* same(float* p) { return p; }',
    }),
    swizzle: '*same(&a[t][i ^ (t & 31)])',
  },
  {
    name: 'a side effect in one subscript',
    text: transpose(`${FLAT} int n = t - 32;`, 'a[n += 32]', 'a[R * 32 + C]'),
    swizzle: 'a[a_index(n += 32)]',
  },
  {
    name: 'a side effect in one of two subscripts',
    text: transpose(`${TILE} int n = 0;`, 'a[n++][C]', 'a[R][C]'),
    swizzle: '*a_at(&a[n++][t])',
    padding: 'a[32][33]',
  },
  {
    name: 'subscripts in a macro',
    text: transpose(TILE, 'AT(R, C)', undefined, { above: '#define AT(r, c) a[r][c]' }),
    swizzle: '*a_at(&AT(t, i))',
    padding: 'a[32][33]',
  },
  {
    name: 'a macro as the index',
    text: transpose(FLAT, 'a[AT(R, C)]', undefined, { above: '#define AT(r, c) r * 32 + c' }),
    swizzle: 'a[a_index(AT(t, i))]',
  },
  {
    name: 'a use in a branch that #if leaves out',
    text: transpose(`${TILE}\n#ifdef DEBUG\n  a[1][t] = 0;\n#endif`, 'a[R][C]'),
    swizzle: /#if leaves out/,
    padding: /#if leaves out/,
  },
  {
    name: 'a use that this block does not run',
    text: transpose(`${TILE} if (blockIdx.x == 1) a[1][t] = 0;`, 'a[R][C]'),
    swizzle: 'a[1][t ^ (1 & 31)] = 0',
  },
  {
    name: 'another variable of the same name',
    text: transpose(`${TILE} { float a[2][2]; a[1][1] = 0; }`, 'a[R][C]'),
    swizzle: 'a[1][1] = 0',
  },
  {
    name: 'a function that is also given another array',
    text: transpose(
      `${FLAT} __shared__ float b[40]; put(b, t) = 1; out[t + 32] = b[t];`,
      'put(a, R * 32 + C)',
      undefined,
      {
        above: '__device__ float& put(float* p, int i) { return p[i]; }',
      },
    ),
    swizzle: 'b[(40 + 31) / 32 * 32]; put(b, t) = 1; out[t + 32] = b[kernel_a_index(t)]',
    padding: 'b[40 + 40 / 32]',
  },
  {
    name: 'a pointer to a stage',
    text: transpose(
      '__shared__ float a[2 * TILE]; int stage = 1 - blockIdx.x % 2; float* p = a + stage * TILE;',
      'p[R * 32 + C]',
      undefined,
      {
        above: '#define TILE 1024',
      },
    ),
    swizzle: 'static_assert(TILE % 1024 == 0',
    padding: 'a + a_index(stage * TILE)',
  },
  {
    name: 'a subscript that the host can set',
    text: transpose(`${TILE} if (blockIdx.x == 1) a[1][shift] = 0;`, 'a[R][C]', undefined, {
      above: '__constant__ int shift = 0;',
    }),
    swizzle: 'a[1][shift ^ (((1 * 32 + shift) >> 5) & 31)]',
    padding: /past the end of a row/,
  },
  {
    name: 'a first row that a macro may run past',
    text: transpose(`${TILE} if (blockIdx.x == 1) a[0][LAST] = 0;`, 'a[R][C]', undefined, { above: '#define LAST 31' }),
    swizzle: 'a[0][LAST ^ ((LAST >> 5) & 31)]',
    padding: /past the end of a row/,
  },
  {
    name: 'a pointer to a row',
    text: transpose(TILE, 'a[R][C]', 'get(a[R], C)', {
      above: '__device__ float get(float* row, int c) { return row[c]; }',
    }),
    swizzle: /takes a pointer into the array/,
    padding: 'a[32][33]',
  },
  {
    name: 'a pointer that walks down a column by a fixed stride',
    text: transpose(TILE, 'down(&a[0][C], R)', 'a[R][C]', {
      above: '__device__ float& down(float* p, int r) { return p[32 * r]; }',
    }),
    swizzle: /takes a pointer into the array/,
    padding: /past the end of a row/,
  },
  {
    name: 'a pointer that goes to unknown code',
    text: transpose(`${TILE} if (blockIdx.x == 1) load_matrix(&a[0][0], 32);`, 'a[R][C]'),
    swizzle: /hands this memory to `load_matrix`/,
    padding: /hands this memory to `load_matrix`/,
  },
  {
    name: 'sizeof',
    text: transpose(`${TILE} out[0] = sizeof(a);`, 'a[R][C]'),
    swizzle: 'i ^ (t & 31)',
    padding: /takes the size/,
  },
  {
    name: 'static memory at its limit',
    text: transpose('__shared__ float a[384][32];', 'a[R][C]'),
    swizzle: 'i ^ (t & 31)',
    padding: /may have 49152/,
  },
  {
    name: 'a kernel in an included file',
    text: program('fill(in, out);', { above: '#include "fill.h"' }),
    files: { 'fill.h': `__device__ void fill(const float* in, float* out) { ${TILE} a[threadIdx.x][0] = in[0]; }` },
    swizzle: /another file/,
    padding: /another file/,
  },
  {
    name: 'an assumed size',
    text: 'template <int TILE> __global__ void kernel() { __shared__ float a[TILE][TILE]; a[threadIdx.x % TILE][0] = 1; }',
    cannotRun: true,
    swizzle: /only a guess/,
    padding: /only a guess/,
  },
  {
    name: 'a fragment',
    text: `${FLAT}\na[threadIdx.x % 32 * 32] = 1;`,
    cannotRun: true,
    swizzle: 'a[a_index(threadIdx.x % 32 * 32)]',
  },
  {
    name: 'dynamic memory with no launch',
    text: '__global__ void kernel() { extern __shared__ float a[]; a[threadIdx.x % 32 * 32 + 31] = 1; }',
    cannotRun: true,
    padding: /has no <<<…>>>/,
  },
];

const CUTE = '#include <cute/tensor.hpp>\nusing namespace cute;\n';
const ROWS = 'Layout<Shape<_32, _32>, Stride<_32, _1>>';
const TENSOR = (layout: string): string => `${FLAT} Tensor s = make_tensor(make_smem_ptr(a), ${layout});`;

function cute(declaration: string, above = '', read = 's(R, C)'): string {
  return transpose(declaration, 's(R, C)', read, { above: CUTE + above });
}

export const LAYOUT_CASES: readonly Case[] = [
  {
    name: 'a value',
    text: cute(TENSOR(`${ROWS}{}`)),
    swizzle: `composition(Swizzle<5,0,5>{}, ${ROWS}{})`,
    padding: 'a[1024 + 1024 / 32]',
  },
  {
    name: 'an alias used as a type and as a value',
    text: cute('__shared__ float a[cosize_v<L>]; Tensor s = make_tensor(make_smem_ptr(a), L{});', `using L = ${ROWS};`),
    swizzle: `using L = decltype(composition(Swizzle<5,0,5>{}, ${ROWS}{}));`,
    padding:
      'Stride<Int<33>, _1>>;\n__global__ void kernel(const float* in, float* out) {\n  int t = threadIdx.x;\n  __shared__ float a[cosize_v<L>];',
  },
  {
    name: 'a variable declared as Layout',
    text: cute(`Layout l = make_layout(Shape<_32, _32>{}, LayoutRight{}); ${TENSOR('l')}`),
    swizzle: 'auto l = composition(Swizzle<5,0,5>{}, make_layout(',
    padding: 'Layout l = make_layout(Shape<_32, _32>{}, Stride<Int<33>, _1>{})',
  },
  {
    name: 'a shape and a stride given to make_tensor',
    text: cute(TENSOR('Shape<_32, _32>{}, Stride<_32, _1>{}')),
    swizzle: 'composition(Swizzle<5,0,5>{}, make_layout(Shape<_32, _32>{}, Stride<_32, _1>{}))',
    padding: 'Stride<Int<33>, _1>{}',
  },
  {
    name: 'a wrong swizzle',
    text: cute(TENSOR(`composition(Swizzle<2,0,5>{}, ${ROWS}{})`)),
    swizzle: `(Swizzle<5,0,5>{}, ${ROWS}{})`,
    padding: 'Swizzle<0,0,5>',
  },
  {
    name: 'a swizzle of no bits',
    text: cute(TENSOR(`composition(Swizzle<0,0,5>{}, ${ROWS}{})`)),
    swizzle: `a), composition(Swizzle<5,0,5>{}, ${ROWS}{})`,
  },
  {
    name: 'a swizzle that makes the conflict',
    text: program(
      `${TENSOR('composition(Swizzle<2,0,5>{}, Layout<_1024>{})')} s(t * 33) = in[t]; out[t] = s(t * 33);`,
      { above: CUTE },
    ),
    swizzle: 'Swizzle<0,0,5>',
  },
  {
    name: 'a transposed view',
    text: cute(
      `${TENSOR(`${ROWS}{}`)} Tensor v = make_tensor(s.data(), composition(s.layout(), ${ROWS}{}));`,
      '',
      'v(C, R)',
    ),
    swizzle: `composition(s.layout(), ${ROWS}{})`,
  },
  {
    name: 'a layout that also lays out global memory',
    text: cute(
      `auto l = ${ROWS}{}; ${TENSOR('l')} Tensor g = make_tensor(make_gmem_ptr(in), l);`,
      '',
      's(R, C) + g(C, R)',
    ),
    swizzle: 'make_smem_ptr(a), composition(Swizzle<5,0,5>{}, l))',
    padding: /memory with it that is not shared/,
  },
  {
    name: 'a layout from a macro',
    text: cute(TENSOR('TILE'), `#define TILE ${ROWS}{}`),
    swizzle: 'composition(Swizzle<5,0,5>{}, TILE)',
    padding: /macro/,
  },
  {
    name: 'a swizzled layout from an included file',
    text: cute(TENSOR('L{}'), '#include "tile.h"'),
    files: { 'tile.h': `using L = decltype(composition(Swizzle<1,0,5>{}, ${ROWS}{}));` },
    swizzle: 'composition(Swizzle<5,0,5>{}, get_nonswizzle_portion(L{}))',
    padding: /another file/,
  },
  {
    name: 'memory that is also indexed without the layout',
    text: cute(TENSOR(`${ROWS}{}`), '', 's(R, C) + a[C * 32 + R]'),
    swizzle: /without the layout/,
  },
  {
    name: 'the same, in code that this block does not run',
    text: cute(`${TENSOR(`${ROWS}{}`)} if (blockIdx.x == 1) a[t + 32] = 0;`),
    swizzle: /without the layout/,
  },
  {
    name: 'a tensor that goes to TMA',
    text: cute(`${TENSOR(`${ROWS}{}`)} if (blockIdx.x == 1) tma_partition(s);`),
    swizzle: /wgmma, tcgen05 or TMA/,
  },
  {
    name: 'a swizzle of byte addresses',
    text: cute(TENSOR(`ComposedLayout<Swizzle<1,4,3>, smem_ptr_flag_bits<32>, ${ROWS}>{}`)),
    swizzle: 'ComposedLayout<Swizzle<3,4,3>, smem_ptr_flag_bits<32>',
  },
  {
    name: 'an assumed layout',
    text: `${CUTE}template <class SmemLayout> __global__ void kernel(SmemLayout layout) {
      __shared__ float a[cosize_v<SmemLayout>];
      Tensor s = make_tensor(make_smem_ptr(a), layout);
      s(threadIdx.x, 0) = 1;
    }`,
    cannotRun: true,
    swizzle: /only a guess/,
  },
];
