import { describe, expect, it } from 'vitest';
import { isConflict } from '../../../src/analysis/access/summary.ts';
import { fixProgram } from '../../../src/analysis/fix/apply.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { printedBy, program } from './support.ts';

const READ = '__syncthreads(); for (int r = 0; r < 32; r += 2) out[r * 32 + t] =';
// No two columns are neighbours, so the compiler makes no vectors of them.
const LOOP = 'for (int c = 0; c < 32; c += 2)';
const KINDS = {
  rows: {
    helper: `__device__ inline void put(float m[][32], const float* in, int t) { ${LOOP} m[t][c] = in[t * 32 + c]; }`,
    body: `__shared__ float a[32][32]; put(a, in, t); ${READ} a[31 - t][r];`,
  },
  flat: {
    helper: `__device__ inline void put(float* m, const float* in, int t) { ${LOOP} m[t * 32 + c] = in[t * 32 + c]; }`,
    body: `__shared__ float a[1024]; put(a, in, t); ${READ} a[(31 - t) * 32 + r];`,
  },
  dynamic: {
    helper: `__device__ inline void put(float* m, const float* in, int t, int n) { float* row = m + t * n; ${LOOP} row[c] = in[t * 32 + c]; }`,
    body: `extern __shared__ float a[]; float* b = &a[32 * 34]; put(a, in, t, blockDim.x); put(b, in, t, blockDim.x);
      ${READ} a[(31 - t) * blockDim.x + r] + b[t * 32 + r];`,
  },
};

/** Fixes a kernel whose helper is in `put.h`, and checks that it prints the same. */
function fixed({ helper, body }: { helper: string; body: string }, others: Record<string, string> = {}) {
  const text = program(body, { above: '#include "put.h"', launch: '1, 32, 16384' });
  const options = { file: 'main.cu', files: { 'put.h': helper, ...others } };
  const result = fixProgram(
    { text, options },
    (each) => inspectNow(each.text, each.options, each.include),
    () => undefined,
  );
  expect(printedBy(result.program.text, result.program.options)).toBe(printedBy(text, options));
  return {
    header: result.files.get('put.h')?.after,
    notes: result.notes.join('\n'),
    remaining: result.after.report().accesses.filter(isConflict).length,
  };
}

describe.each(Object.entries(KINDS))('a helper in a header that takes %s memory', (_, kind) => {
  it('changes with the kernel', () => {
    expect(fixed(kind)).toMatchObject({ header: expect.any(String), remaining: 0 });
  });

  it('changes if another source only has a function of the same name', () => {
    const others = { 'b/other.cu': '#include "put.h"\nvoid f() { put(); }', 'b/put.h': 'inline void put() {}' };
    expect(fixed(kind, others).remaining).toBe(0);
  });

  it.each([
    ['calls it', kind.helper, { 'other.cu': '#include "put.h"\n__device__ void f() { put(x); }' }],
    [
      'calls it from a header of its own',
      kind.helper,
      {
        'other.cu': '#include "all.h"\n#include "use.h"',
        'all.h': '#include <put.h>',
        'use.h': 'void f() { put(x); }',
      },
    ],
    ['calls it through a macro', `${kind.helper}\n#define PUT put`, { 'other.cu': '#include "put.h"\nPUT(x);' }],
    ['may link to it', kind.helper.replace('inline ', ''), { 'other.cu': 'extern __device__ void put();' }],
  ])('stays if another source %s', (_, helper, others) => {
    const { header, notes } = fixed({ ...kind, helper }, others);
    expect(header).toBeUndefined();
    expect(notes).toMatch(/`put` in put.h would have to change, and (other.cu|use.h) may call it too/);
  });

  it("stays if it is in the kernel's own file, which another source includes to call it", () => {
    const text = program(kind.body, { above: kind.helper, launch: '1, 32, 16384' });
    const after = (other) =>
      fixProgram(
        { text, options: { file: 'main.cu', files: { 'other.cu': other } } },
        (each) => inspectNow(each.text, each.options, each.include),
        () => undefined,
      );
    expect(after('__device__ void put() {}').program.text).not.toBe(text);
    const { program: kept, notes } = after('#include "main.cu"\n__device__ void f() { put(x); }');
    expect([kept.text, notes.join()]).toEqual([text, expect.stringMatching(/other.cu may call it too/)]);
  });

  it('stays if another source calls the function that calls it', () => {
    const helper = `${kind.helper.replace('put', 'inner')}
      ${kind.helper.replace(/\{.*/, kind === KINDS.dynamic ? '{ inner(m, in, t, n); }' : '{ inner(m, in, t); }')}`;
    expect(fixed({ ...kind, helper }).remaining).toBe(0);
    expect(fixed({ ...kind, helper }, { 'other.cu': '#include "put.h"\nvoid f() { put(x); }' }).header).toBeUndefined();
  });
});

describe('an address that a helper finishes', () => {
  const { helper, body } = KINDS.dynamic;

  it.each([
    ['a call that did not run gives other memory', helper, `${body} if (blockIdx.x == 9) put(out, in, t, 32);`],
    ['a call may give other memory', helper, `${body} if (blockIdx.x == 9) put(t ? a : out, in, t, 32);`],
    ['it may take other memory', helper.replace('{', '{ if (n == 7) m = (float*)in;'), body],
    ['it is also used as it comes', helper.replace('{', '{ if (n == 7) atomicAdd(m, 1);'), body],
  ])('is not swizzled if %s', (_, helper, body) => {
    expect(fixed({ helper, body }).header).toBeUndefined();
  });
});
