import { describe, expect, it } from 'vitest';
import { execute } from '../../support/program.ts';

/** What a kernel of one warp prints. Element i of `in` is i. */
function printed(body: string): string {
  const trace = execute(`__global__ void k(const int* in) { int t = threadIdx.x;
__shared__ half h[256]; __shared__ int s[128]; unsigned x, y, z, w, H = __cvta_generic_to_shared(h), S = __cvta_generic_to_shared(s);
for (int i = t; i < 256; i += 32) h[i] = half(float(i % 7));
for (int i = t; i < 128; i += 32) s[i] = -1;
__syncthreads();
${body}
}
int main() { int host[128]; for (int i = 0; i < 128; i++) host[i] = i;
  int* in; cudaMalloc(&in, 512); cudaMemcpy(in, host, 512, cudaMemcpyHostToDevice); k<<<1, 32>>>(in); }`);
  return [trace.output, ...trace.diagnostics.map(({ message }) => message)].join('|');
}

const SHORTS = 'for (int i = t; i < 256; i += 32) ((short*)s)[i] = i; __syncthreads();';

describe('inline PTX', () => {
  it.each([
    [
      'mul.wide',
      `unsigned long long p; asm("mul.wide.u32 %0, %1, %2;" : "=l"(p) : "r"(0xffffffffu), "r"(t + 3)); if (t == 0) printf("%llx", p);`,
      '2fffffffd',
    ],
    [
      'ldmatrix',
      `${SHORTS} asm("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];" : "=r"(x), "=r"(y) : "r"(S + 16 * t)); if (t == 6) printf("%d %d %d", x & 0xffff, x >> 16, y >> 16);`,
      '12 13 77',
    ],
    [
      'ldmatrix.trans',
      `${SHORTS} asm("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(x) : "r"(S + 16 * t)); if (t == 6) printf("%d %d", x & 0xffff, x >> 16);`,
      '33 41',
    ],
    [
      'stmatrix',
      'asm("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" :: "r"(S + 32 * t), "r"(t)); __syncthreads(); if (t == 0) printf("%d %d %d", s[3], s[4], s[9]);',
      '3 -1 5',
    ],
    [
      'cp.async with a source size',
      'asm("cp.async.cg.shared.global [%0], [%1+16], 16, %2;" :: "r"(S + 16 * t), "l"(in), "r"(8)); asm("cp.async.wait_all;"); if (t == 1) printf("%d %d %d", s[4], s[5], s[6]);',
      '4 5 0',
    ],
    [
      'a guard',
      'asm("{ .reg .pred p; setp.lt.s32 p, %1, 2; @!p st.shared.s32 [%0], %1; }" :: "r"(S + 4 * t), "r"(t)); __syncthreads(); if (t == 0) printf("%d %d", s[1], s[2]);',
      '-1 2',
    ],
    [
      'a global vector load',
      'asm("ld.global.nc.v2.u32 {%0,%1}, [%2+-8];" : "=r"(x), "=r"(y) : "l"(in + 2 * t + 2)); if (t == 3) printf("%d %d", x, y);',
      '6 7',
    ],
    ['the lane', 'asm("mov.u32 %0, %%laneid;" : "=r"(x)); if (t == 9) printf("%d", x);', '9'],
    [
      'an unknown instruction',
      'asm("vmad.u32 %0, %1;" : "=r"(x) : "r"(t));',
      '|the PTX instruction `vmad.u32` is not run, so the result is unknown',
    ],
    [
      'a cp.async.cg that is too narrow',
      'asm("cp.async.cg.shared.global [%0], [%1], 4;" :: "r"(S), "l"(in));',
      '|cp.async.cg copies 16 bytes, and not 4',
    ],
  ])('%s', (_name, body, expected) => expect(printed(body)).toBe(expected));

  it('multiplies as plain code does', () => {
    const output = printed(`float c[4] = {1, 1, 1, 1}; unsigned b0, b1;
asm("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(H + t % 16 * 32 + t / 16 * 16));
asm("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(b0), "=r"(b1) : "r"(H + t % 16 * 16));
asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
  : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(x), "r"(y), "r"(z), "r"(w), "r"(b0), "r"(b1));
if (t == 13) printf("%g", c[3]);`);
    const [row, column] = [11, 3];
    const terms = Array.from({ length: 16 }, (_, k) => ((16 * row + k) % 7) * ((8 * k + column) % 7));
    expect(output).toBe(String(terms.reduce((a, b) => a + b, 1)));
  });
});
