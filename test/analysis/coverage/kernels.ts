import type { CoverageGap } from '../../../src/machine/report.ts';

/** The body of a kernel, then how it is launched, and what comes before it. */
export type Kernel = readonly [body: string, launch?: string, before?: string];

/** The kernel has `s[4096]`, `t`, `b`, the data `in`, and the two integers of its launch. */
export function programOf([body, launch = 'k<<<4, 32>>>(in, out, 1000, 1);', before = '']: Kernel): string {
  return `${before}
__global__ void k(const int* in, float* out, int n, int p) {
  __shared__ float s[4096]; const int t = threadIdx.x, b = blockIdx.x;
  ${body}
}
int main() { int* in; float* out; cudaMalloc(&in, 1 << 24); cudaMalloc(&out, 1 << 24); ${launch} }
`;
}

const over = (grid: string, block = '32', args = '1000, 1'): string => `k<<<${grid}, ${block}>>>(in, out, ${args});`;
const BAD = 's[32 * t] = 1;';

/** Each has a conflict of that many wavefronts, which the first rounds of the first block do not show. */
export const HIDDEN: readonly (readonly [string, Kernel, number])[] = [
  ['after an early return', [`if (b == 0) return; ${BAD}`], 32],
  [
    'in what a helper leaves when it returns early',
    [
      'int q = 32; pick(q, b); s[t * q] = 1;',
      undefined,
      '__device__ void pick(int& q, int b) { if (b == 3) return; q = 1; }',
    ],
    32,
  ],
  [
    'in what a helper sets before it returns early',
    [
      'int q[1]; pick(q, b); s[t * q[0]] = 1;',
      undefined,
      '__device__ void pick(int* q, int b) { if (b == 3) { *q = 16; return; } *q = 1; }',
    ],
    16,
  ],
  ['in one block of four', [`if (b == 2) ${BAD}`], 32],
  ['in one block of many', [`if (b == 37) ${BAD}`, over('100')], 32],
  ['in the last block of a large grid', [`if (b == gridDim.x - 1) ${BAD}`, over('100000')], 32],
  ['off the diagonal', [`if (blockIdx.x == blockIdx.y) s[t] = 1; else ${BAD}`, over('dim3(64, 64)')], 32],
  ['along z', [`if (blockIdx.z > 0) ${BAD}`, over('dim3(1, 1, 2)')], 32],
  ['in an edge tile', [`if (32 * b + 32 <= n) s[t] = 1; else ${BAD}`, over('32')], 32],
  ['in the threads past the edge', [`if (32 * b + t < n) s[t] = 1; else ${BAD}`, over('32')], 24],
  ['in a stride that is the block index', ['s[t * (b + 1)] = 1;'], 4],
  ['in a stride that a ternary picks', ['s[t * (b == 3 ? 32 : 1)] = 1;'], 32],
  ['in a stride that a branch sets', ['int q = 1; if (b & 1) q = 16; s[t * q] = 1;'], 16],
  ['in a stride from a table', ['const int q[4] = {1, 33, 8, 3}; s[t * q[b]] = 1;'], 8],
  [
    'in a field that a helper sets',
    [
      'P q; q.set(b); s[t * q.v] = 1;',
      undefined,
      'struct P { int v; __device__ void set(int b) { v = b < 3 ? 1 : 2; } };',
    ],
    2,
  ],
  [
    'behind a pointer that differs by block',
    ['__shared__ float u[2048]; float* q = b ? u : s; q[b ? 32 * t : t] = 1;'],
    32,
  ],
  ['in a case of a switch', [`switch (b) { case 0: s[t] = 1; break; case 3: ${BAD} break; }`], 32],
  ['behind &&', ['out[t] = b > 1 && s[32 * t] > 0;'], 32],
  ['in an arm of a ternary', ['out[t] = b == 1 ? s[32 * t] : 0;'], 32],
  ['in a loop that block 0 does not enter', [`for (int i = 0; i < b; i++) ${BAD}`], 32],
  ['in a round that only the last block has', ['for (int i = 0; i <= b; i++) s[t * (i == 3 ? 32 : 1)] = 1;'], 32],
  [
    'in a function that block 0 does not call',
    ['if (b > 0) f(t);', undefined, '__device__ void f(int t) { __shared__ float u[1024]; u[32 * t] = 1; }'],
    32,
  ],
  ['in an arm that returns', [`if (b == 1) { ${BAD} return; } s[t] = 1;`], 32],
  ['in a middle round', [`for (int i = 0; i < n; i++) if (i == 500) ${BAD}`], 32],
  ['in every seventh round', ['for (int i = 0; i < n; i++) s[t * (i % 7 == 4 ? 32 : 1)] = 1;'], 32],
  [
    'in a stride that is the counter',
    ['for (int i = 1; i < 100; i += 1) { int q = i < 4 || i == 99 ? 1 : i; s[t * q] = 1; }'],
    32,
  ],
  [
    'in a stride that the rounds carry',
    ['int q = 1; for (int i = 0; i < n; i++) { s[t * q] = 1; q = i == 400 ? 8 : 1; }'],
    8,
  ],
  ['after a loop that counts', ['int c = 0; for (int i = 0; i < n; i++) c += i % 125 == 0; s[t * c] = 1;'], 8],
  ['behind what a loop counted', [`int c = 0; for (int i = 0; i < n; i++) c += i & 1; if (c == 500) ${BAD}`], 32],
  ['in a while loop', [`int i = 0; while (i < n) { if (i == 700) ${BAD} i++; }`], 32],
  ['in a loop that breaks', [`for (int i = 0;; i++) { if (i == 600) { ${BAD} break; } s[t] = i; }`], 32],
  ['in an inner loop', [`for (int i = 0; i < 4; i++) for (int j = 0; j < 200; j++) if (j == 77) ${BAD}`], 32],
  ['in a later round of a later block', [`for (int i = 0; i < n; i++) if (i == 300 && b == 2) ${BAD}`], 32],
  [
    'in the last rounds of a halving loop',
    [
      'for (int j = 2048; j > 0; j >>= 1) for (int u = t; u < 2048; u += 256) { int i = 2 * u - (u & (j - 1)); s[i] += s[i + j]; }',
      over('1', '256'),
    ],
    2,
  ],
  ['behind a condition on data', [`if (in[t] > 0) ${BAD}`], 32],
  ['behind a condition on data that returns', [`if (in[0]) { ${BAD} return; }`], 32],
  ['behind a switch on data', [`switch (in[0]) { case 5: ${BAD} }`], 32],
  ['in a loop whose length is data', [`for (int i = 0; i < in[0]; i++) ${BAD}`], 32],
  ['behind the answer of an unknown call', [`if (mystery()) ${BAD}`], 32],
  ['in a second launch', ['s[t * p] = 1;', `${over('1')} ${over('1', '32', '1000, 32')}`], 32],
  [
    'in a launch after repeated ones',
    ['s[t * p] = 1;', `for (int i = 0; i < 10; i++) ${over('1', '32', '1000, i < 7 ? 1 : 32')}`],
    32,
  ],
  [
    'in neighbours that an argument moves',
    ['float x = 0; for (int i = 0; i < 4; i++) x += s[4 * t + i + p]; out[t] = x;', over('1', '32', '1000, 0')],
    4,
  ],
  [
    'in neighbours whose pitch is an argument',
    ['float x = 0; for (int i = 0; i < 4; i++) x += s[p * t + i]; out[t] = x;', over('1', '32', '1000, 4')],
    4,
  ],
  [
    'in neighbours that a loop of unknown length reads',
    ['float x = 0; for (int i = 0; i < p; i++) x += s[4 * t + i]; out[t] = x;', over('1', '32', '1000, 4')],
    4,
  ],
  [
    'in neighbours that each have a condition',
    ['for (int i = 0; i < 4; i++) if (4 * t + i < n) s[4 * t + i] = 1;', over('1')],
    4,
  ],
  [
    'in a second launch with another constant',
    [
      's[t * pitch] = 1;',
      `int a = 1, c = 32; cudaMemcpyToSymbol(pitch, &a, 4); ${over('2')} cudaMemcpyToSymbol(pitch, &c, 4); ${over('2')}`,
      '__constant__ int pitch;',
    ],
    32,
  ],
  [
    'in a field that a method sets in a middle round',
    [
      'P q; for (int i = 0; i < n; i++) { s[t * q.v] = 1; q.step(i); }',
      undefined,
      'struct P { int v = 1; __device__ void step(int i) { if (i / 2 == 150) set(i % 2 ? 1 : 2); } __device__ void set(int x) { this->v = x; } };',
    ],
    2,
  ],
  [
    'in a launch of an arm that returns',
    ['s[t * p] = 1;', `${over('1')} if (mystery()) { ${over('1', '32', '1000, 32')} return 0; }`],
    32,
  ],
  [
    'in a launch for each item of a list',
    ['s[t * p] = 1;', `for (int q : {1, 1, 1, 32}) ${over('1', '32', '1000, q')}`],
    32,
  ],
  [
    'in a launch whose argument the rounds carry',
    [
      's[t * p] = 1;',
      `int q = 1, c = 0; for (int i = 0; i < 9; i++) { ${over('1', '32', '1000, q')} if (++c == 5) q = 32; }`,
    ],
    32,
  ],
  [
    'in one size of a sweep',
    ['s[t * (n == 700 ? 32 : 1)] = 1;', `for (int i = 1; i < 9; i++) ${over('i', '32', '100 * i, 1')}`],
    32,
  ],
  [
    'in a sweep over a constant',
    [
      's[t * pitch] = 1;',
      `for (int q : {1, 3, 5, 7, 9, 11, 13, 15, 17, 32}) { cudaMemcpyToSymbol(pitch, &q, 4); ${over('2', '32', 'q, 1')} }`,
      '__constant__ int pitch;',
    ],
    32,
  ],
  ['where an index wraps', ['s[(t + b * 8) % 40] = 1;'], 2],
  [
    'behind a flag in shared memory',
    [`__shared__ int last; if (t == 0) last = b; __syncthreads(); if (last == 3) ${BAD}`],
    32,
  ],
];

/** Each may have a conflict that cannot be counted. */
export const OPEN: readonly (readonly [string, Kernel, CoverageGap['kind']])[] = [
  [
    'a shift that a helper returns early to some threads',
    [
      's[t + shift(in, t)] = 1;',
      undefined,
      '__device__ int shift(const int* in, int t) { if (t < 16) { if (in[0]) return 48; } return 0; }',
    ],
    'data',
  ],
  [
    'a stride that a lambda sets unless data makes it return',
    ['int q = 32; [&] { if (in[0]) return; q = 1; }(); s[t * q] = 1;'],
    'data',
  ],
  [
    'a table that an inner branch on data changes',
    ['if (in[0]) { int q[1] = {1}; if (in[1]) q[0] = 32; s[t * q[0]] = 1; }'],
    'data',
  ],
  ['an address from data', ['s[in[t]] = 1;'], 'data'],
  ...[
    'int* q = in[0] ? &x : &y; *q = 32;',
    'int* q = &y; if (in[0]) q = &x; ++*q;',
    'int* q[] = {&x, &y}; *q[in[0]] = 32;',
    'if (in[0]) { int* q[] = {&x}; *q[0] = 32; }',
    'int& r = in[0] ? x : y; r = 32;',
    '(in[0] ? x : y) = 32;',
    'int z = 32; memcpy(in[0] ? &x : &y, &z, 4);',
    'int2 u{1, 1}, v{1, 1}; (in[0] ? &u : &v)->x = 32; x = u.x;',
  ].map((write) => [`a stride after ${write}`, [`int x = 1, y = 1; ${write} s[t * x] = 1;`], 'data'] as const),
  ['a stride from std::cin', ['s[t * p] = 1;', `int x = 1; std::cin >> x; ${over('1', '32', '1000, x')}`], 'assumed'],
  [
    'a function for each part of an unknown tuple',
    [`cute::for_each(other::parts(), [&](auto) { ${BAD} });`],
    'unknown',
  ],
  [
    'an address from what skipped rounds of the host have filled',
    [
      's[in[t]] = 1;',
      `static int h[1 << 20]; for (int i = 0; i < 1 << 20; i++) h[i] = rand(); cudaMemcpy(in, h, 1 << 22, cudaMemcpyHostToDevice); ${over('1')}`,
    ],
    'data',
  ],
  ['an address from data, as a number', ['size_t a = (size_t)s + in[t]; *(float*)(a & ~3ul) = 1;'], 'data'],
  [
    'a pointer that turns to shared memory in a middle round',
    [
      'float* q = out; for (int i = 0; i < n; i++) { q[32 * t] = 1; if (i == 500000) q = s; }',
      over('1', '32', '1000000, 1'),
    ],
    'rounds',
  ],
  ['an address from a texture', ['s[tex2D<uchar4>(0, t, 0).x] = 1;'], 'data'],
  [
    'a stride that another block writes through a table of pointers',
    [
      's[t * in[0]] = 1;',
      `int one = 1, **table; cudaMalloc(&in, 4); cudaMalloc(&table, 8); cudaMemcpy(in, &one, 4, cudaMemcpyHostToDevice);
       cudaMemcpy(table, &in, 8, cudaMemcpyHostToDevice); set<<<4, 1>>>(table); ${over('1')}`,
      '__global__ void set(int** table) { if (blockIdx.x == 3) **table = 32; }',
    ],
    'data',
  ],
  ['a stride from data', ['int q = in[0]; s[t * q] = 1;'], 'data'],
  ['an address from data in another block', ['if (b == 2) s[in[t]] = 1;'], 'data'],
  ['an address from data in a middle round', ['for (int i = 0; i < n; i++) s[i == 500 ? in[t] : t] = 1;'], 'data'],
  ['a stride in a loop whose length is data', ['for (int i = 1; i < in[0]; i++) s[t * i] = 1;'], 'data'],
  ['a call that is not followed', ['out[t] = mystery(t);'], 'unknown'],
  ['a call without a body', ['out[t] = f(t);', undefined, '__device__ float f(int t);'], 'unknown'],
  ['a call that only another block makes', ['if (b == 3) mystery();'], 'unknown'],
  ['a variable that an unknown call may take by reference', ['int q = 1; mystery(q); s[t * q] = 1;'], 'unknown'],
  [
    'a variable that a call on the host may take by reference',
    ['s[t * p] = 1;', `int q = 1; mystery(q); ${over('1', '32', '1000, q')}`],
    'assumed',
  ],
  [
    'a field that a call on the host may change',
    ['s[t * p] = 1;', `C c{1}; mystery(c); ${over('1', '32', '1000, c.q')}`, 'struct C { int q; };'],
    'assumed',
  ],
  [
    'an element that a call on the host may change',
    ['s[t * p] = 1;', `int q[2] = {1, 1}; mystery(q[1]); ${over('1', '32', '1000, q[1]')}`],
    'assumed',
  ],
  [
    'a reference of a function without a body',
    ['s[t * p] = 1;', `int q = 1; pick(q); ${over('1', '32', '1000, q')}`, 'void pick(int& q);'],
    'assumed',
  ],
  [
    'a method of an unknown object',
    ['s[t * p] = 1;', `int q = 1; Parser parser; parser.get("q", q); ${over('1', '32', '1000, q')}`],
    'assumed',
  ],
  ['a statement that cannot be read', ['s[32 * t] = 1 @ 2;'], 'unknown'],
  ['one block among too many', [`if (b * 7 % 100003 == 4242) ${BAD}`, over('100000')], 'unreached'],
  [
    'one round among too many',
    [`for (int i = 0; i < n; i++) if (i % 1000003 == 777777) ${BAD}`, over('1', '32', '1000000, 1')],
    'rounds',
  ],
  [
    'one launch among too many',
    ['s[t * p] = 1;', `for (int i = 0; i < 100000; i++) ${over('1', '32', '1000, i == 777 ? 32 : 1')}`],
    'rounds',
  ],
  ['a pointer that data picks', ['__shared__ float u[2048]; (in[0] ? s : u + 1)[32 * t] = 1;'], 'data'],
  [
    'a pointer that data picks in a helper',
    [
      '__shared__ float u[2048]; f(in[0] ? s : u, t);',
      undefined,
      '__device__ void f(float* q, int t) { q[32 * t] = 1; }',
    ],
    'data',
  ],
  [
    'a branch in a size that a sweep leaves out',
    [`if (n == 700) ${BAD} s[t] = 1;`, `for (int i = 1; i < 9; i++) ${over('i', '32', '100 * i, 1')}`],
    'rounds',
  ],
  ...['__device__ int* home;', '__constant__ int* home;'].map((before): [string, Kernel, 'data'] => [
    `a stride that another block writes through ${before}`,
    [
      's[t * in[0]] = 1;',
      `int one = 1; cudaMalloc(&in, 4); cudaMemcpy(in, &one, 4, cudaMemcpyHostToDevice); cudaMemcpyToSymbol(home, &in, 8); set<<<4, 1>>>(); ${over('1')}`,
      `${before} __global__ void set() { if (blockIdx.x == 3) *home = 32; }`,
    ],
    'data',
  ]),
  [
    'a stride behind a table of stages that the rounds change',
    [
      'float* q[] = {s, s + 32}; for (int i = 0; i < n; i++) { q[i & 1][i == 500000 ? 32 * t : t] = 1; q[i & 1] = s; }',
      over('1', '32', '1000000, 1'),
    ],
    'rounds',
  ],
  ['a kernel of another file', ['s[t] = 1;', `${over('1')} other<<<1, 32>>>(out);`], 'kernel'],
  [
    'a pointer that data picks from a table',
    ['__shared__ float u[2048]; float* q[2] = {s, u}; q[in[0]][32 * t] = 1;'],
    'data',
  ],
  ['a stride that is guessed', ['s[t * p] = 1;', over('1', '32', '1000, mystery()')], 'assumed'],
  [
    'launches of unknown number',
    ['s[t * p] = 1;', `for (int i = 1; i < mystery(); i++) ${over('1', '32', '1000, i')}`],
    'rounds',
  ],
];

/** None has a conflict, in any block or round. */
export const CLEAN: readonly (readonly [string, Kernel])[] = [
  [
    "a tile that the loop's condition assigns",
    [
      'int at = b, tile; while (next(at, tile)) s[tile % 8 * 32 + t] = 1;',
      over('100000'),
      '__device__ bool next(int& at, int& tile) { if (at >= 900000) return false; tile = at; at += gridDim.x; return true; }',
    ],
  ],
  [
    'a stage that a helper returns early for some blocks',
    [
      's[32 * stage(b) + t] = 1;',
      over('100000'),
      '__device__ int stage(int b) { if (b > 500) return 0; return b % 7; }',
    ],
  ],
  [
    'tables that are declared and filled in a branch on the block',
    ['if (b % 2) { float* at[2] = {s, s + 64}; int by[1]; by[0] = 3; at[1][t * by[0]] = 1; }', over('100000')],
  ],
  ['a plain tile', ['s[t] = in[32 * b + t]; __syncthreads(); out[32 * b + t] = s[31 - t];', over('100000')]],
  ['no shared access', ['out[32 * b + t] = in[in[t]];']],
  ['an edge tile', ['if (32 * b + t < n) s[t] = in[32 * b + t]; else s[t] = 0;', over('100000')]],
  ['a branch that no block takes', [`if (b > 3) ${BAD}`]],
  ['a branch that no block of a large grid takes', [`if (b >= n) ${BAD}`, over('100000', '32', '100000, 1')]],
  [
    'an edge that a large grid does not have',
    [`if (32 * b + t < n) s[t] = 1; else ${BAD}`, over('100000', '32', '3200000, 1')],
  ],
  ['a branch that an argument rules out', [`if (p == 2) ${BAD}`, over('100000')]],
  ['a branch that is ruled out at compile time', [`if constexpr (sizeof(float) == 8) ${BAD}`]],
  ['a branch that no round takes', [`for (int i = 0; i < n; i++) if (i > n) ${BAD}`]],
  [
    'a branch that what a loop counted rules out',
    [`int c = 0; for (int i = 0; i < n; i++) c += i & 1; if (c == 7) ${BAD}`],
  ],
  [
    'a lane from the global index',
    ['int g = b * blockDim.x + t; s[g % 32 + 32 * (t / 32)] = 1;', over('100000', '256')],
  ],
  ['a place from the global index', ['int g = b * 256 + t; s[g - b * 256] = 1;', over('100000', '256')]],
  ['a row that the block picks', ['s[32 * (b % 8) + t] = 1;', over('100000')]],
  ['one lane of each warp', ['int g = b * 256 + t; if (g % 32 == 0) s[t] = 1;', over('100000', '256')]],
  ['a long loop', ['for (int i = 0; i < n; i++) { s[t] = in[i]; __syncthreads(); }', over('1000', '32', '1000000, 1')]],
  ['two buffers in turn', ['for (int i = 0; i < n; i++) s[(i & 1) * 1024 + t] = 1;', over('1000', '32', '1000000, 1')]],
  [
    'a ring',
    [
      'int r = 0; for (int i = 0; i < n; i++) { s[r * 1024 + t] = 1; r = (r + 1) % 3; }',
      over('1000', '32', '1000000, 1'),
    ],
  ],
  [
    'a ring that wraps by a branch',
    [
      'int r = 0; for (int i = 0; i < n; i++) { s[r * 1024 + t] = 1; if (++r == 3) r = 0; }',
      over('1000', '32', '1000000, 1'),
    ],
  ],
  [
    'pointers that are swapped',
    [
      'float *x = s, *y = s + 1024; for (int i = 0; i < n; i++) { x[t] = y[t]; float* z = x; x = y; y = z; }',
      over('1000', '32', '1000000, 1'),
    ],
  ],
  ['a loop that strides over a tile', ['for (int i = t; i < 4096; i += 32) s[i / 64 * 64 + i % 64] = 0;']],
  [
    'a loop that strides over the grid',
    ['for (int i = b * 32 + t; i < n; i += 32 * gridDim.x) s[t] += in[i];', over('1000', '32', '4000000, 1')],
  ],
  ['a swizzle by the counter', ['for (int i = 0; i < 128; i++) s[32 * i + (t ^ (i % 32))] = 1;']],
  [
    'a tree reduction',
    ['for (int h = 128; h > 0; h >>= 1) { if (t < h) s[t] += s[t + h]; __syncthreads(); }', over('1000', '256')],
  ],
  ['a condition on data', ['if (in[t] > 0) s[t] = 1;']],
  ['a loop whose length is data', ['for (int i = in[b]; i < in[b + 1]; i++) s[t] += 1;']],
  ['a row that data picks for all threads', ['s[32 * in[b] + t] = 1;']],
  ['neighbours that the compiler merges', ['float x = 0; for (int i = 0; i < 4; i++) x += s[4 * t + i]; out[t] = x;']],
  [
    'an unknown call on the host that gets no variable of the launch',
    ['s[t * p] = 1;', `mystery("start", out); ${over('1')}`],
  ],
  [
    'a value that a function without a body takes by value',
    ['s[t * p] = 1;', `int q = 1; log_it(q); ${over('1', '32', '1000, q')}`, 'void log_it(int q);'],
  ],
  [
    'a constant that an unknown call gets',
    ['s[t * p] = 1;', `const int q = 1; mystery(q); ${over('1', '32', '1000, q')}`],
  ],
  ['a launch for each of many steps', ['s[t] = p;', `for (int i = 0; i < 100000; i++) ${over('1', '32', '1000, i')}`]],
  ['a size that is guessed', ['if (t < n) s[t] = 1;', over('1', '32', 'mystery(), 1')]],
  ['pointers that data holds', ['s[t] = ((float* const*)in)[b][t];']],
  [
    'two arrays in turn',
    ['__shared__ float u[32]; float* q[2] = {s, u}; for (int i = 0; i < n; i++) q[i & 1][t] = 1;'],
  ],
  [
    'a ring that only the producer warp counts',
    [
      'int r = 0; for (int i = b; i < n; i++) { if (t >= 32) for (int j = 0; j < in[i]; j++) s[r++ % 3 * 1024 + t] = 1; }',
      over('1000', '64', '1000000, 1'),
    ],
  ],
  [
    'merged neighbours that no block is seen to reach',
    ['if (b * 7 % 100003 == 4242) for (int i = 0; i < 4; i++) s[4 * t + i] = 1;', over('100000')],
  ],
  [
    'a ring whose stages are in a table',
    [
      'float* q[] = {s, s + 1024, s + 2048}; for (int i = 0; i < n; i++) q[i % 3][t] = 1;',
      over('1', '32', '1000000, 1'),
    ],
  ],
  [
    'buffers that a bit of the address switches',
    [
      '__shared__ __align__(8192) float u[2048]; unsigned a = __cvta_generic_to_shared(u + t); for (int i = 0; i < n; i++) { asm("st.shared.f32 [%0], %1;" :: "r"(a), "f"(1.f)); a ^= 4096; }',
      over('1', '1024', '1000000, 1'),
    ],
  ],
  [
    'a stage of a table that a helper gets',
    [
      'float* q[] = {s, s + 1024}; for (int i = 0; i < n; i++) f(q[i & 1], t);',
      over('1', '32', '1000000, 1'),
      '__device__ void f(float* p, int t) { p[t] = 1; }',
    ],
  ],
  [
    'an offset that moves for as long as the thread is inside',
    [
      'int g = b * 7 + 9 * t, at = t; for (int i = 0; i < 4; i++) { if (g < n) { out[g] = s[at]; g += 300; at += 32; } }',
      over('100000', '32', '500000, 1'),
    ],
  ],
  ['a shuffle without a mask', ['s[__shfl_xor(t, 1)] = __shfl_down(1.f, 2);']],
  ['values from a texture', ['s[t] = tex1Dfetch<float>(0, t); surf2Dwrite(s[t], 0, 4 * t, 0);']],
  [
    'a null pointer that an unknown call sets',
    ['s[t] = in[t];', `in = nullptr; load(&in, std::thread::hardware_concurrency()); ${over('1')}`],
  ],
  ['a timing loop', ['s[t * p] = 1;', `for (int i = 0; i < 100000; i++) ${over('1')}`]],
];
