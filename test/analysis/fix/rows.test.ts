import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../../src/analysis/fix/edits.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { type Setting, fixSource, printedBy, program } from './support.ts';

/** The edited text, which must print what the kernel did. */
function fixed(body: string, setting?: Setting): string {
  const before = program(body, setting);
  const { text } = fixSource(before);
  expect(printedBy(before)).toMatch(/^\d+\n$/);
  expect(printedBy(text)).toBe(printedBy(before));
  return text;
}

const transposed = (pitch: string): string => `
  for (int i = 0; i < 32; i++) a[i * ${pitch} + t] = in[i * 32 + t];
  __syncthreads();
  out[t] = a[t * ${pitch} + 3];`;

function withCandidate(text: string, kind: string): string {
  const [{ candidates }] = inspectNow(text).fixes();
  return applyEdits(text, candidates.find((candidate) => candidate.kind === kind).edits);
}

describe('the pitch of a flat array', () => {
  const above = '#define N 32';

  it('grows wherever it is written', () => {
    const text = fixed(`__shared__ float a[N * N]; ${transposed('N')}`, { above });
    expect(text).toContain('a[N * (N + 1)]');
    expect(text).toContain('a[t * (N + 1) + 3]');
  });

  it('grows in a variable that serves only the array, and in the argument of a macro', () => {
    const body = `__shared__ float a[N * N]; int at = t * N; ${transposed('N')} out[t + 32] = a[at + 1] + a[AT(t, 7, N)];`;
    const text = fixed(body, { above: `${above}\n#define AT(r, c, ld) r * ld + c` });
    expect(text).toContain('int at = t * (N + 1);');
    expect(text).toContain('AT(t, 7, (N + 1))');
  });

  it.each([
    ['a variable also indexes global memory', 'int at = t * N; out[at] = a[at + 1];'],
    ['a column runs into the next row', 'if (blockIdx.x == 1) out[t] = a[t / 2 * N + 40];'],
    ['an index in another block has no rows', 'if (blockIdx.x == 1) out[t] = a[t + 64];'],
    ['a macro hides it', 'if (blockIdx.x == 1) out[t] = a[ROW(t) + 1];'],
  ])('stays where %s', (_, more) => {
    const text = fixed(`__shared__ float a[N * N]; ${transposed('N')} ${more}`, {
      above: `${above}\n#define ROW(r) r * N`,
      launch: '2, 32',
    });
    expect(text).not.toContain('(N + 1)');
  });

  it('grows in a helper, unless that also gets other memory', () => {
    const helper = `template <int LD> __device__ void fill(float* to, const float* in, int t) {
      for (int i = 0; i + 2 <= 32; i += 2) to[t * LD + i] = in[i * 32 + t], to[t * LD + i + 1] = t;
    }`;
    const body = (more: string): string => `__shared__ float a[2 * N * N];
      fill<N>(a, in, t); fill<N>(a + N * N, in, t); ${more} __syncthreads();
      for (int i = 0; i < 64; i++) out[t] += a[i * N + t];`;
    const setting = { above: `${above}\n${helper}` };
    expect(fixed(body(''), setting)).toContain('to[t * (LD + 4) + i]');
    expect(fixed(body('if (blockIdx.x == 1) fill<N>(out, in, t);'), setting)).not.toContain('(LD + ');
  });

  it('moves the parts of dynamic memory that follow', () => {
    const body = `extern __shared__ float a[]; float* b = a + N * N; b[t] = t; ${transposed('N')} out[t + 32] = b[t];`;
    const text = fixed(body, { above, launch: '1, 32, 32768' });
    expect(text).toContain('b = a + N * (N + 1)');
    expect(text).toContain('32768 + 32768 / N>>>');
  });

  it('grows for one of two tiles that take turns in the same memory, unless data passes between them', () => {
    const body = (last: string): string => `__shared__ float a[N * N]; ${transposed('N')}
      __syncthreads(); a[t] = t; __syncthreads(); out[t + 32] = a[${last}];`;
    expect(fixed(body('31 - t'), { above })).toContain('a[t * (N + 1) + 3]');
    expect(fixed(body('63 - t'), { above })).not.toContain('(N + 1)');
  });
});

describe('a constant that pads the rows', () => {
  const body = `__shared__ float a[32 * (32 + PAD)]; ${transposed('(32 + PAD)')}`;

  it('gets another value, which may be smaller', () => {
    expect(fixed(body, { above: '#define PAD 0' })).toContain('#define PAD 1\n');
    expect(fixed(`constexpr int PAD = 8; ${body}`)).toContain('constexpr int PAD = 1;');
  });

  it('gets it where the kernel is launched', () => {
    const text = `template <int PAD> __global__ void k(const float* in, float* out) { int t = threadIdx.x; ${body} }
      void launch(float* in, float* out) { constexpr int SKEW = 0; k<SKEW><<<1, 32>>>(in, out); }`;
    expect(fixSource(text).text).toBe(text.replace('SKEW = 0', 'SKEW = 1'));
  });

  it('is followed into a helper in a header, which needs no change', () => {
    const header = 'template <int P> __device__ void put(float m[][32 + P], int t) { m[t][0] = t; }';
    const text = program('constexpr int PAD = 0; __shared__ float a[32][32 + PAD]; put<PAD>(a, t);', {
      above: '#include "put.h"',
    });
    const edited = fixSource(text, {}, (file) => (file === 'put.h' ? { file, text: header } : undefined));
    expect(edited.text).toBe(text.replace('PAD = 0', 'PAD = 1'));
  });

  it('is taken away if it keeps rows from being vectors', () => {
    const rows = 'for (int r = 0; r < 2; ++r) for (int i = 0; i < 4; ++i)';
    const text = fixed(`constexpr int PAD{5}; __shared__ float a[2 * (128 + PAD)];
      ${rows} a[r * (128 + PAD) + t % 32 * 4 + i] = in[r * 128 + t * 4 + i];
      __syncthreads();
      float sum = 0;
      ${rows} sum += a[r * (128 + PAD) + (31 - t % 32) * 4 + i];
      out[t] = sum;`);
    expect(text).toContain('PAD{0}');
  });

  it('asserts that rows stay aligned where the element type may be another', () => {
    const text = `template <class T> __global__ void k(float4* out) {
        constexpr int PAD = 0;
        __shared__ alignas(16) T a[32][32 + PAD];
        *(float4*)&a[threadIdx.x][0] = out[threadIdx.x];
      }
      void launch(float4* out) { k<float><<<1, 32>>>(out); }`;
    expect(withCandidate(text, 'padding')).toMatch(/PAD = 4;[^]*static_assert\(4 \* sizeof\(T\) % 16 == 0/);
  });

  it('stays if it is also used for something else', () => {
    const text = fixed(`${body} if (blockIdx.x == 1) out[PAD] = 1;`, { above: '#define PAD 0' });
    expect(text).toContain('#define PAD 0\n');
    expect(text).toContain('a[t * (32 + PAD + 1) + 3]');
  });
});

describe('addresses that are put together in steps', () => {
  const above = '__device__ int pitch() { return 32; }';

  it('are swizzled where they reach memory', () => {
    const body = `__shared__ float a[1024];
      float* p = a + t;
      for (int i = 0; i < 32; i++, p += pitch()) *p = in[i * 32 + t];
      __syncthreads();
      const float* row = &a[t * pitch()];
      out[t] = row[3];`;
    const text = fixed(body, { above });
    expect(text).toContain('*a_at(p) = in');
    expect(text).toContain('*a_at(&row[3])');
  });

  it('is swizzled behind a cast in rows of a macro, and where a postfix operator or a division needs parentheses', () => {
    const body = `__shared__ alignas(16) float p[32][W];
      *((float4*)(&p[t][0]) + t % 2) = ((const float4*)in)[t];
      __syncthreads();
      p[t][t % 2 * 4]++;
      out[t] = 5000/p[t][t % 2 * 4];`;
    const text = program(body, { above: '#define W 32' });
    const edited = withCandidate(text, 'swizzle');
    expect(edited).toMatch(/\*\(p_at\(\(float4\*\)[^]*\(\*p_at\(&.*\)\)\+\+[^]*5000\/\(\*p_at/);
    expect(printedBy(edited)).toBe(printedBy(text));
  });

  it('are left alone if a function that takes other memory too finishes them', () => {
    const body = `__shared__ float a[1024]; a[t * pitch()] = t; __syncthreads(); out[t] = at(a, t) + at(in, t);`;
    const setting = { above: `${above}\n__device__ float at(const float* p, int r) { return p[r * pitch()]; }` };
    expect(fixed(body, setting)).toBe(program(body, setting));
  });
});

it('puts no index function into a long unrolled loop to save one wavefront', () => {
  const body = `__shared__ float a[1024];
    for (int round = 0; round < 2; round++)
      for (int k = 0; k < 8; k++)
        for (int i = 0; i < 8; i++) out[t] += a[(t / 16 << 8) + 16 * i + 2 * k];`;
  const { applied, notes } = fixSource(program(body));
  expect(applied).toEqual([]);
  expect(notes.join()).toMatch(/a register for each of the 64 addresses/);
});
