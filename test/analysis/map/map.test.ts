import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { KernelMap } from '../../../src/analysis/map/map.ts';
import type { RunOptions } from '../../../src/machine/report.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { DETAILS, fitted, layOut } from '../../../src/views/map-layout.ts';
import '../../support/python.ts';

const example = (file: string) => readFileSync(new URL(`../../../examples/${file}`, import.meta.url), 'utf8');

function lastMap(text: string, options?: RunOptions): KernelMap {
  const inspection = inspectNow(text, options);
  return inspection.map(inspection.report().launches.length - 1);
}

/** `~>` is an inferred edge, and `!` a conflict. */
function edgesOf({ nodes, edges }: KernelMap): string[] {
  const name = (i: number) => nodes[i].name.split(' m')[0];
  return edges.map(({ from, to, instructions, verdicts, isInferred }) => {
    const mark = verdicts.some(({ tone }) => tone === 'conflict') ? '!' : '';
    return `${name(from)} ${isInferred && from !== to ? '~>' : '->'} ${name(to)} ${instructions.join(', ')}${mark}`.trim();
  });
}

const pipelined = (load: string, store: string, space = 'm') => [
  `${space}A -> sA cp.async 16 B`,
  `${space}B -> sB cp.async 16 B`,
  `sA -> tMrA ${load}`,
  `sB -> tMrB ${load}`,
  'tMrA -> mma',
  'tMrB -> mma',
  'mma -> tMrC',
  `tMrC -> ${space}C ${store}`,
];

test.each(
  Object.entries({
    'pipelined-gemm.cu': pipelined('ldmatrix.x4', 'st 4 B'),
    'pipelined-gemm.py': pipelined('ldmatrix.x4', 'st 4 B'),
    'producer-consumer.cu': pipelined('ldmatrix.x4', 'st 4 B'),
    'ldmatrix-conflict.cu': pipelined('ldmatrix.x4!', 'st 8 B', 'g'),
    'hopper-gemm.cu': [
      'mA -> sA TMA 16 KiB',
      'mB -> sB TMA 16 KiB',
      'sA -> wgmma descriptor',
      'sB -> wgmma descriptor',
      'wgmma -> tMrC',
      'tMrC -> mC st 4 B',
    ],
    'ptx-hopper.cu': [
      ...['map_a -> tile_a TMA 8 KiB', 'map_b -> tile_b TMA 2 KiB'],
      ...['tile_a -> wgmma descriptor', 'tile_b -> wgmma descriptor', 'wgmma -> d', 'd -> c st 8 B'],
    ],
    'ptx-mma.cu': [
      ...['a -> tile_a cp.async 16 B', 'b -> tile_b cp.async 16 B'],
      ...['tile_a -> left ldmatrix.x4', 'tile_b -> right ldmatrix.x2'],
      ...['left -> mma', 'right -> mma', 'mma -> sums', 'sums -> c st 8 B'],
    ],
    'wmma-gemm.cu': [
      ...['a -> tile_a ld 16 B, st 16 B', 'b -> tile_b ld 16 B, st 16 B'],
      ...['tile_a -> left ldmatrix.x4!', 'tile_b -> right ldmatrix.x4'],
      ...['left -> wmma', 'right -> wmma', 'wmma -> sums', 'sums -> c st 8 B'],
    ],
    'predicated-gemm.cu': [
      ...['sA -> sA st 4 B', 'mA -> sA ld 4 B, st 4 B', 'sB -> sB st 4 B', 'mB -> sB ld 4 B, st 4 B'],
      ...['sA -> fma ld 4 B', 'sB -> fma ld 4 B', 'fma -> tMrC', 'tMrC -> mC st 4 B'],
    ],
    'volta-iterator.cu': ['zeros -> tile st 16 B', 'tile -> frag ld 16 B', 'sum -> out st 4 B', 'frag ~> sum'],
    'ldmatrix-conflict.py': pipelined('ldmatrix.x4!', 'st 8 B', 'g'),
    'kernel-alone.cu': ['mIn -> sT ld 2 B, st 2 B', 'sT -> mOut ld 2 B, st 2 B'],
    'transpose-conflict.cu': [
      'in -> value ld 4 B',
      'value -> tile st 4 B',
      'tile -> value ld 4 B!',
      'value -> out st 4 B',
    ],
    'attention.cu': [
      ...['Q', 'K', 'V'].map((x) => `g${x} -> s${x} cp.async 16 B`),
      ...['sQ -> tSrQ ldmatrix.x4', 'sK -> tSrK ldmatrix.x4', 'sV -> tOrV ldmatrix.x4.trans'],
      ...['tSrQ -> mma', 'tSrK -> mma', 'mma -> tSrS', 'tSrP -> mma', 'tOrV -> mma', 'mma -> tOrO'],
      ...['tOrO -> gO st 8 B', 'tSrS ~> tSrP'],
    ],
  }),
)('the map of %s', (file, edges) => {
  const map = lastMap(example(file));
  expect(edgesOf(map)).toEqual(edges);
  const { nodes } = layOut(map);
  const upward = map.edges.filter(({ from, to }) => from !== to && nodes[from].y + nodes[from].height >= nodes[to].y);
  expect(upward).toEqual([]);
  expect(map.nodes.filter(({ kind, shape, thumbnail }) => kind !== 'mma' && !(shape && thumbnail))).toEqual([]);
});

test('a long kernel is drawn dense, so that all of it is on a small screen', () => {
  const map = lastMap(example('attention.cu'));
  const layouts = DETAILS.map((detail) => layOut(map, { detail }));
  const [full, dense, outline] = layouts;
  const { layout, zoom } = fitted(layouts, { width: 680, height: 540 });
  expect([layout === dense, zoom > 0.9, layout.height * zoom <= 540.001]).toEqual([true, true, true]);
  expect(layout.edges[0].lines).toEqual([{ tone: 'clean', text: '✓ cp.async 16 B' }]);
  expect(fitted(layouts, { width: 680, height: 760 }).layout).toBe(full);
  const small = fitted(layouts, { width: 400, height: 380 });
  expect([small.layout === outline, small.zoom > 0.75, outline.height * small.zoom <= 380.001]).not.toContain(false);
});

test('a node has its shape, bytes and swizzle, and shared memory its stages', () => {
  const { nodes, buffers, sharedBytes } = lastMap(example('pipelined-gemm.cu'));
  expect(nodes[1]).toMatchObject({ name: 'sA', shape: '64×32×3 half_t', bytes: 12288, swizzle: 'Sw<2,3,3>' });
  expect([buffers.map(({ bytes, stages }) => [bytes, stages]), sharedBytes]).toEqual([
    [
      [12288, 3],
      [12288, 3],
    ],
    24576,
  ]);
});

test('outside CuTe, tensor maps, fragments and MMAs have their shapes and types', () => {
  const described = (file: string) =>
    lastMap(example(file)).nodes.map(({ name, shape, swizzle }) => `${name}: ${shape} ${swizzle ?? ''}`.trim());
  expect(described('ptx-hopper.cu')).toEqual(
    expect.arrayContaining(['map_b: 16×64 half_t', 'tile_b: 1024 __half Sw<3,4,3>', 'wgmma m64n16k16: half_t → float']),
  );
  expect(described('wmma-gemm.cu')).toEqual(expect.arrayContaining(['left: 16 __half', 'sums: 8 float']));
});

test('a tile that uses the last stage of another again is in a second row of the bar', () => {
  const { nodes, buffers } = lastMap(`#include <cute/tensor.hpp>
using namespace cute;
__global__ void k() {
  __shared__ float all[192];
  Tensor ring = make_tensor(make_smem_ptr(all), Shape<_8, _8, _3>{});
  Tensor out = make_tensor(make_smem_ptr(all + 128), Shape<_8, _4>{});
  ring(threadIdx.x) = 0;
  out(threadIdx.x) = 1;
}
int main() { k<<<1, 32>>>(); }`);
  expect(buffers.map((buffer) => ({ ...buffer, nodes: buffer.nodes.map((i) => nodes[i].name) }))).toEqual([
    { nodes: ['ring'], start: 0, bytes: 768, stages: 3, row: 0 },
    { nodes: ['out'], start: 512, bytes: 128, stages: 1, row: 1 },
  ]);
});

const launched = (body: string, shared = 0) =>
  `__global__ void k(float* a, float* b, float* c) { int t = threadIdx.x;\n${body}\n}
int main() { float *a, *b, *c; cudaMalloc(&a, 1 << 20); cudaMalloc(&b, 1 << 20); cudaMalloc(&c, 1 << 20); k<<<1, 32, ${shared}>>>(a, b, c); }`;

test.each([
  [
    'two values that wait in variables go their own ways',
    '__shared__ float x[32], y[32]; float p = a[t], q = b[t]; y[t] = q;\nx[t] = p;',
    ['a -> p ld 4 B', 'b -> q ld 4 B', 'q -> y st 4 B', 'p -> x st 4 B'],
  ],
  [
    'a sum is computed from the fragments that were loaded',
    'float x[2], y[2], sum[2] = {};\nfor (int i = 0; i < 2; i++) x[i] = a[t + 32 * i];\nfor (int i = 0; i < 2; i++) y[i] = b[t + 32 * i];\nfor (int i = 0; i < 2; i++) sum[i] += x[i] * y[i];\nc[t] = sum[0] + sum[1];',
    ['a -> x ld 4 B', 'b -> y ld 4 B', 'sum -> c st 4 B', 'x ~> sum', 'y ~> sum'],
  ],
  [
    'each result comes from the values that its statements name',
    'float p = a[t], q = a[t + 32];\nfloat first = p * 2, second = q * 3;\nb[t] = first;\nc[t] = second;',
    ['a -> p ld 4 B', 'a -> q ld 4 B', 'first -> b st 4 B', 'second -> c st 4 B', 'p ~> first', 'q ~> second'],
  ],
  [
    'a term that is new in each round has no node, and a store of a constant no source',
    'float sum = 0, idle = c[t];\nfor (int i = 0; i < 2; i++) { float p = a[t + 32 * i], q = b[t];\nfloat term = p; term += q; sum += term; }\nfloat half = sum / 2; a[t] = half;\nint flag = t; b[t + 32] = flag;',
    [
      ...['c -> idle ld 4 B', 'a -> p ld 4 B', 'b -> q ld 4 B', 'p ~> sum', 'q ~> sum', 'sum ~> half'],
      ...['half -> a st 4 B', 'b -> b st 4 B'],
    ],
  ],
  ...[
    'if constexpr (N > 1) r = q; else r = p * 2;',
    'r = p * 2; if (N > 1 && t < 4) r += q * 2;',
    'r = N == 1 ? p * 2 : q;',
  ].map((choice): [string, string, string[]] => [
    `an arm that the compiler leaves out gives no arrow: ${choice}`,
    `constexpr int N = 1; float p = a[t], q = b[t], r;\n${choice}\nc[t] = r;`,
    ['a -> p ld 4 B', 'b -> q ld 4 B', 'r -> c st 4 B', 'p ~> r'],
  ]),
  [
    'an arm that another block may take gives an arrow',
    'float p = a[t], q = b[t], r;\nr = blockIdx.x > 0 ? p * 2 : q;\nc[t] = r;',
    ['a -> p ld 4 B', 'b -> q ld 4 B', 'r -> c st 4 B', 'p ~> r', 'q ~> r'],
  ],
  ['a variable is initialised in braces', 'float const p{a[t]};\nb[t] = p;', ['a -> p ld 4 B', 'p -> b st 4 B']],
  [
    'a lambda loads into an array of the function around it',
    'float r[4]; auto load = [&] { reinterpret_cast<float4*>(&r[0])[0] = ((float4*)a)[t]; };\nload();\nb[t] = r[1];',
    ['a -> r ld 16 B', 'r -> b st 4 B'],
  ],
  [
    'an update in place stays in its node',
    '__shared__ float s[64]; s[t] = a[t]; s[t + 32] = 0; __syncthreads();\ns[t] += s[t + 32];\nc[t] = s[t];',
    ['a -> s ld 4 B, st 4 B', 's -> s st 4 B, ld 4 B', 's -> c ld 4 B, st 4 B'],
  ],
  [
    'an address that went through an integer is still in its member of a struct',
    `struct Both { float x[32], y[32]; }; extern __shared__ char all[]; float* y = ((Both*)all)->y; float v;
asm("ld.shared.f32 %0, [%1];" : "=f"(v) : "r"((unsigned)__cvta_generic_to_shared(y) + 4 * t));
c[t] = v;`,
    ['y -> v ld 4 B', 'v -> c st 4 B'],
  ],
  [
    'dynamic shared memory is cut where its pointers start',
    'extern __shared__ float all[]; float* x = all; float* y = all + 32;\nx[t] = a[t];\ny[t] = b[t];',
    ['a -> x ld 4 B, st 4 B', 'b -> y ld 4 B, st 4 B'],
  ],
])('in plain CUDA, %s', (_, body, edges) => {
  expect(edgesOf(lastMap(launched(body, 256))).sort()).toEqual(edges.sort());
});

test.each([
  ['a named result', 'float p = a[t];\nfloat r = 2 * p;\na[t] = r;', ['a -> p ld 4 B', 'r -> a st 4 B', 'p ~> r']],
  [
    'an integer result',
    'float p = a[t];\nint r = t; if (t > 99) r = p;\na[t] = r;',
    ['a -> p ld 4 B', 'p ~> a st 4 B'],
  ],
  [
    'registers that are used again',
    'float x[1], sum[1] = {}; x[0] = a[t];\nsum[0] += x[0] * x[0];\nx[0] = sum[0];\nb[t] = x[0];',
    ['a -> x ld 4 B', 'x ~> sum', 'x -> b st 4 B', 'sum ~> x'],
  ],
])('what is filled from itself is a second node: %s', (_, body, edges) => {
  const map = lastMap(launched(body));
  expect(edgesOf(map).sort()).toEqual(edges.sort());
  expect(map.nodes).toHaveLength(edges.length + 1);
});

test('inline PTX has a map too', () => {
  const text =
    launched(`__shared__ __align__(16) float s[256]; s[t] = a[t]; unsigned x0, x1, x2, x3, y[2] = {}; float d[4] = {};
asm("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(x0), "=r"(x1), "=r"(x2), "=r"(x3) : "r"((unsigned)__cvta_generic_to_shared(s + 4 * t)));
asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
  : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(x0), "r"(x1), "r"(x2), "r"(x3), "r"(y[0]), "r"(y[1]));
c[t] = d[0];`);
  expect(edgesOf(lastMap(text))).toEqual([
    'a -> s ld 4 B, st 4 B',
    's -> x0 … x3 ldmatrix.x4',
    'x0 … x3 -> mma',
    'y -> mma',
    'mma -> d',
    'd -> c st 4 B',
  ]);
});

const verdictsOf = ({ edges }: KernelMap) =>
  edges.flatMap(({ verdicts }) => verdicts).map(({ tone, text }) => `${tone}: ${text}`);

test.each([
  ['__shared__ float s[32][N + 1]; s[threadIdx.x % 32][0] = 1;', /^guessed: no conflict, as guessed$/],
  ['__shared__ float s[32][N]; s[threadIdx.x % 32][0] = 1;', /^conflict: \d+ wavefronts, ideal 1, as guessed$/],
  ['a[threadIdx.x + N] = 1;', /^guessed: coalesced, as guessed$/],
  ['a[threadIdx.x * N] = 1;', /^wasteful: \d+ sectors, ideal 4, as guessed$/],
])('a count that rests on a guess says so: %s', (body, verdict) => {
  const map = lastMap(`template <int N> __global__ void k(float* a) { ${body} }`);
  expect(verdictsOf(map)).toEqual([expect.stringMatching(verdict)]);
  expect(map.notes).toEqual([expect.stringMatching(/“as guessed” holds if .*N = \d+/)]);
});

test('the default arguments of a program are no guess', () => {
  expect(verdictsOf(lastMap(example('pipelined-gemm.cu'))).join()).not.toContain('guessed');
});

test('constant memory is named, and counted by its addresses', () => {
  const text = `__constant__ float w[32], x[32];\n${launched('float p = w[3], q = x[t % 8]; a[t] = p + q;')}`;
  const map = lastMap(text);
  expect(map.nodes.filter(({ kind }) => kind === 'constant').map(({ name }) => name)).toEqual(['w', 'x']);
  expect(verdictsOf(map)).toEqual(['clean: broadcast', 'wasteful: 8 addresses, ideal 1', 'clean: coalesced']);
  expect(inspectNow(text).report().accesses[1]).toMatchObject({ space: 'constant', addresses: 8 });
});

test('an accumulator that is never loaded or stored has its node, through calls and lambdas too', () => {
  const helpers = `__device__ void outer(float* sum, const float* x, const float* y) { for (int i = 0; i < 2; i++) sum[i] += x[i] * y[i]; }
__device__ float twice(float v, float unused) { return 2 * v; }\n`;
  const body = `float x[2], y[2], acc[2] = {}, count = 0;
for (int i = 0; i < 2; i++) { x[i] = a[t + 32 * i]; y[i] = b[t + 32 * i]; count += x[i]; }
auto multiply = [&] { outer(acc, x, y); };
multiply();
float old = c[t];
float scaled = twice(acc[0] + acc[1], x[0]);
old = scaled + old;
c[t] = old;`;
  expect(edgesOf(lastMap(helpers + launched(body))).sort()).toEqual([
    ...['a -> x ld 4 B', 'acc ~> old', 'b -> y ld 4 B', 'c -> old ld 4 B', 'old -> c st 4 B'],
    ...['x ~> acc', 'y ~> acc'],
  ]);
});

test.each([
  [
    '__shared__ float s[8][16];\nfor (int i = 0; i < 4; i++) s[t / 16 + 2 * i][t % 16] = 0;',
    '((16,2),4):((8,1),2) on a 8×16 tile',
  ],
  ['\n*(float4*)&a[t / 4 * 512 + t % 4 * 4] = float4{};', '((4,8),4):((32,1),8) on a 8×16 tile'],
  ['__shared__ float s[4][8];\ns[t / 8][t % 8 ^ t / 8] = 0;', 'Sw<2,0,-2> o 0 o ((8,4),1):((4,1),0) on a 4×8 tile'],
  ['\na[t * t] = 0;', 'No thread-value layout equals this'],
])('the threads of %j', (body, layout) => {
  const { notes, grids } = inspectNow(launched(body)).threads({ access: 0 });
  expect(notes[0]).toContain(layout);
  expect(new Set(grids[0].holders?.thread).size).toBe(32);
});

const folder = join(process.env.FLASH_ATTENTION_SRC ?? '', 'csrc/flash_attn/src');

test.skipIf(!existsSync(folder))('flash-attention’s forward kernel (skipped without $FLASH_ATTENTION_SRC)', () => {
  const names = readdirSync(folder).filter((name) => /\.(h|cuh)$/.test(name));
  const file = 'flash_fwd_kernel.h';
  const { [file]: text, ...files } = Object.fromEntries(
    names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );
  const entry = 'compute_attn_1rowblock<Flash_fwd_kernel_traits<96,128,64,4>>';
  const map = lastMap(text, { file, files, entry, defines: ['__CUDA_ARCH__=800'] });
  expect(edgesOf(map)).toEqual(
    expect.arrayContaining([
      'sV -> tOrVt ldmatrix.x4.trans',
      'acc_s ~> rP',
      'acc_o ~> rO',
      'acc_s ~> row_max',
      'row_sum ~> lse',
      'rO -> sO st 4 B',
      'tOrO -> mO st 16 B',
    ]),
  );
  expect(edgesOf(map).filter((edge) => edge.startsWith('seed_offset'))).toEqual([]);
  expect(map.title).toBe('compute_attn_1rowblock<…>');
  expect(map.nodes.filter(({ shape }) => shape.includes('bool'))).toEqual([]);
  expect(map.buffers.map(({ nodes }) => nodes.map((i) => map.nodes[i].name))).toEqual([['sQ', 'sO'], ['sK'], ['sV']]);
});

test('stages that are cut by hand stand once, and an epilogue that uses their bytes again has its own name', () => {
  const stages = [0, 1, 2];
  const map = lastMap(`extern __shared__ char storage[];
    __global__ __launch_bounds__(32) void k(short const* in, float* out) {
      short* a0 = (short*)storage;
      short* a1 = a0 + 32;
      short* a2 = a1 + 32;
      float* sums = (float*)storage;
      int t = threadIdx.x;
      ${stages.map((i) => `a${i}[t] = in[t + ${32 * i}];`).join('\n')}
      __syncthreads();
      float sum = 0;
      ${stages.map((i) => `sum += a${i}[31 - t];`).join('\n')}
      __syncthreads();
      sums[t] = sum;
      __syncthreads();
      out[t] = sums[31 - t];
    }`);
  const shared = map.nodes.filter(({ kind }) => kind === 'shared').map(({ name, bytes }) => `${name} ${bytes}`);
  expect([shared, map.sharedBytes]).toEqual([['a0 … a2 192', 'sums 128'], 192]);
  expect(map.buffers).toMatchObject([
    { start: 0, bytes: 192, stages: 3, row: 0 },
    { start: 0, bytes: 128, stages: 1, row: 1 },
  ]);
});

const fetching = `__device__ void fetch(float* to, const float* from) {
  asm("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from));
}\n`;

test('a copy that only another block runs keeps its source', () => {
  const body = `__shared__ float s[32]; fetch(s + t, a + t);\nif (blockIdx.x == 5) fetch(s + t, a + 32 + t);\nc[t] = s[t];`;
  const map = lastMap(fetching + launched(body).replace('<<<1,', '<<<8,'));
  expect(edgesOf(map)).toEqual(['a -> s cp.async 4 B', 's -> c ld 4 B, st 4 B']);
  expect(map.edges[0].sites).toHaveLength(2);
});

test('the prologue for the next tile is the same edge as that for the first', () => {
  const body = `__shared__ float s[32]; float x[1], sum[1] = {};
auto start = [&] { fetch(s + t, a + t); x[0] = s[t]; };
start();
sum[0] += x[0] * x[0];
s[t] = sum[0];
c[t] = s[31 - t];
start();`;
  expect(edgesOf(lastMap(fetching + launched(body))).sort()).toEqual([
    ...['a -> s cp.async 4 B', 's -> c ld 4 B, st 4 B', 's -> x ld 4 B', 'sum -> s st 4 B', 'x ~> sum'],
  ]);
});

test('a shared array that is given a second global one is a second node', () => {
  const { nodes, edges } = lastMap(
    launched('__shared__ float s[32]; s[t] = a[t];\nc[t] = s[t];\ns[t] = b[t];\nc[t + 32] = s[t];'),
  );
  expect(nodes.map(({ name }) => name).join()).toBe('a,s,c,b,s');
  expect(edges.map(({ from, to }) => `${from}${to}`).join()).toBe('01,12,34,42');
});

test('a sum that is only computed has the thumbnail of the store that it leads to', () => {
  const { nodes } = lastMap(
    launched(
      'float sum = 0;\nfor (int i = 0; i < 2; i++) { float p = a[t + i]; sum += p; }\nfloat r = 2 * sum;\nc[t] = r;',
    ),
  );
  const [sum, r] = ['sum', 'r'].map((name) => nodes.find((node) => node.name === name)?.thumbnail);
  expect(sum).toBeDefined();
  expect(sum).toEqual(r);
});

test('tensor memory has a thumbnail of the warps that reach its lanes', () => {
  const text = readFileSync(
    new URL('../../languages/async-atoms/kernels/tcgen05-pipeline.cu', import.meta.url),
    'utf8',
  );
  const { columns = 0, cells = [] } = lastMap(text).nodes.find(({ kind }) => kind === 'tmem')?.thumbnail ?? {};
  expect([...cells].filter((_, i) => i % columns === 0)).toEqual([0, 0, 1, 1, 2, 2, 3, 3]);
});

test('arrays that only methods name, and pointers in a struct of parameters, have their own nodes', () => {
  const map = lastMap(`struct Params { float* x; float* y; };
struct Tiles { float left[32], right[32]; __device__ void load(Params p) {
  asm("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"((unsigned)__cvta_generic_to_shared(left + threadIdx.x)), "l"(p.x + threadIdx.x));
  asm("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"((unsigned)__cvta_generic_to_shared(right + threadIdx.x)), "l"(p.y + threadIdx.x)); } };
__global__ void k(Params p) { extern __shared__ char all[]; ((Tiles*)all)->load(p); }
int main() { float *a, *b; cudaMalloc(&a, 128); cudaMalloc(&b, 128); k<<<1, 32, 256>>>(Params{a, b}); }`);
  expect(edgesOf(map)).toEqual(['p.x -> left cp.async 4 B', 'p.y -> right cp.async 4 B']);
  expect(map.nodes[0].shape).toBe('32 float');
});

test('the address of a tensor map is not taken for one in a buffer of unknown size', () => {
  const map = lastMap(`__global__ void k(float* out, const __grid_constant__ CUtensorMap tiles) {
  __shared__ alignas(128) float s[32]; __shared__ uint64_t full;
  asm("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0}], [%2];"
    :: "r"((unsigned)__cvta_generic_to_shared(s)), "l"((uint64_t)&tiles), "r"((unsigned)__cvta_generic_to_shared(&full)));
}`);
  expect(edgesOf(map)).toEqual(['tiles -> s TMA']);
});

test('in the DSL, an update in place is inferred from what was loaded', () => {
  const map = lastMap(`import cutlass
import cutlass.cute as cute
@cute.kernel
def kernel(c: cute.Tensor):
    t, _, _ = cute.arch.thread_idx()
    old = cute.make_rmem_tensor(4, cutlass.Float32)
    new = cute.make_rmem_tensor(4, cutlass.Float32)
    cute.autovec_copy(c[t, None], old)
    new.store(2.0 * old.load())
    cute.autovec_copy(new, c[t, None])
@cute.jit
def start():
    c = cute.make_tensor(cute.make_ptr(cutlass.Float32, 1024, cute.AddressSpace.gmem), cute.make_layout((32, 4), stride=(4, 1)))
    kernel(c).launch(grid=(1, 1, 1), block=(32, 1, 1))
start()`);
  expect(edgesOf(map).map((edge) => edge.split(' ', 3).join(' '))).toEqual(['c -> old', 'new -> c', 'old ~> new']);
});
