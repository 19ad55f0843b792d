import { expect, test } from 'vitest';
import { execute } from '../support/program.ts';

const through = (type, value) =>
  execute(`#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
using T = ${type};
__global__ void k(const T* in, T* out) {
  __shared__ T s[8];
  int t = threadIdx.x;
  T v;
  if (t & 1) v = in[t]; else v = in[t];
  s[t] = ${value};
  out[t] = s[t];
}
int main() {
  unsigned words[4] = {0x7f800001, 0xff80fc7f, 0x7ff00001, 0xfff07c01}, *in, *out;
  cudaMalloc(&in, 16);
  cudaMalloc(&out, 16);
  cudaMemcpy(in, words, 16, cudaMemcpyHostToDevice);
  k<<<1, 16 / sizeof(T)>>>((T*)in, (T*)out);
  cudaMemcpy(words, out, 16, cudaMemcpyDeviceToHost);
  for (unsigned word : words) printf("%x ", word);
}`).output;

test.each(['float', 'float4', 'half', 'half2', '__nv_bfloat162'])(
  'a copy through %s keeps the bits of a NaN',
  (type) => {
    expect(through(type, 'v')).toBe('7f800001 ff80fc7f 7ff00001 fff07c01 ');
  },
);

test('arithmetic drops them', () => {
  expect(through('float', 'v + 1')).toMatch(/^([7f]fc00000 ){4}$/);
});
