import { describe, expect, it } from 'vitest';
import { type AnalysedReport, costOf } from '../../../src/analysis/access/summary.ts';
import { rankedConflicts, verdictLine } from '../../../src/analysis/coverage/verdict.ts';
import { drain } from '../../../src/machine/signals.ts';
import { inspectNow, startInspection } from '../../../src/service/inspection.ts';
import { CLEAN, HIDDEN, type Kernel, OPEN, programOf } from './kernels.ts';

const reportOn = (text: string): AnalysedReport => inspectNow(text, { file: 'k.cu' }).report();
const report = (kernel: Kernel): AnalysedReport => reportOn(programOf(kernel));

describe('a conflict that hides', () => {
  it.each(HIDDEN)('%s', (_name, kernel, wavefronts) => {
    const { verdict, accesses } = report(kernel);
    expect([verdict, Math.max(...accesses.map((access) => costOf(access)?.wavefronts ?? 0))]).toEqual([
      'conflicts',
      wavefronts,
    ]);
  });
});

describe('what is left open', () => {
  it.each(OPEN)('%s', (_name, kernel, kind) => {
    const { verdict, gaps } = report(kernel);
    expect(verdict).toBe('incomplete');
    expect(gaps.map((gap) => gap.kind)).toContain(kind);
  });
});

describe('a clean kernel', () => {
  it.each(CLEAN)('%s', (_name, kernel) => {
    expect(report(kernel)).toMatchObject({ verdict: 'clean', gaps: [] });
  });
});

describe('the verdict', () => {
  it('is not clean before the other blocks have been looked at', () => {
    const inspection = drain(startInspection(programOf(['s[t] = 1;']), { file: 'k.cu' }));
    expect(inspection.report()).toMatchObject({ verdict: 'incomplete', isPending: true });
    drain(inspection.survey());
    expect(verdictLine(inspection.report())).toBe('1 of 1 kernel, 1 of 1 shared access: no conflict');
  });

  it('names the block of a conflict, and draws it', () => {
    const inspection = inspectNow(programOf(['if (b == 2) s[32 * t] = 1;']), { file: 'k.cu' });
    const { accesses, diagnostics } = inspection.report();
    expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining('(block 2,0,0)')]);
    expect(accesses).toMatchObject([{ isUnreached: true }]);
    expect(inspection.banks({ access: 0 }).wavefronts).toBe(32);
  });

  it('gives an upper bound under a condition on data', () => {
    const { diagnostics, gaps } = report(['if (in[t] > 0) s[32 * t] = 1;']);
    expect(diagnostics[0].message).toContain('up to 32 wavefronts');
    expect(gaps).toMatchObject([{ kind: 'data' }]);
  });

  it('names the guess that a count rests on', () => {
    const text = 'template <int BK> __global__ void k() { __shared__ float s[256 * BK]; s[threadIdx.x * BK] = 1; }';
    const { diagnostics, gaps } = reportOn(text);
    expect(diagnostics.map(({ message }) => message)).toContainEqual(expect.stringMatching(/ideal of 1, if BK = \d+/));
    expect(gaps).toContainEqual(
      expect.objectContaining({ kind: 'assumed', reason: expect.stringContaining('--let BK=') }),
    );
  });

  it('rests on a few launches of a sweep whose sizes move no address', () => {
    const sweep = 'for (int i = 1; i <= 64; i++) k<<<i, 32>>>(in, out, 32 * i, 1);';
    const { verdict, launches } = report(['if (32 * b + t < n) s[t] = 1;', sweep]);
    expect([verdict, launches.length]).toEqual(['clean', 3]);
  });

  it('does so where the sizes are in a struct', () => {
    const text = `struct P { int n; float* out; };
      __global__ void k(P p) { __shared__ float s[32]; if (threadIdx.x < p.n) s[threadIdx.x] = 1; }
      int main() { float* out; cudaMalloc(&out, 128); for (int n = 1; n <= 64; n++) k<<<n, 32>>>(P{n, out}); }`;
    const { verdict, launches } = reportOn(text);
    expect([verdict, launches.length]).toEqual(['clean', 3]);
  });

  it('counts a cp.async with the sources of other blocks', () => {
    const worst = (step: number) => {
      const copy = `asm("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"((unsigned)__cvta_generic_to_shared(s + 4 * t)), "l"(in + b * ${step} + 4 * t));`;
      return report([copy]).accesses.find(({ space }) => space === 'shared')?.wavefronts;
    };
    expect([worst(32), worst(16)]).toEqual([4, 8]);
  });

  it('tells the worst of the instances that have a conflict on one line', () => {
    const kernel = 'template <int S> __global__ void k() { __shared__ float s[1024]; s[threadIdx.x * S] = 1; }';
    const { diagnostics } = reportOn(
      `${kernel} int main() { k<2><<<1, 32>>>(); k<8><<<1, 32>>>(); k<4><<<1, 32>>>(); }`,
    );
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringMatching(/8 wavefronts.*worst of 3 instances/),
    ]);
  });

  it('ranks the main loop before a worse epilogue', () => {
    const { accesses } = report(['for (int i = 0; i < n; i++) s[2 * t] = i;\nout[t] = s[32 * t];']);
    expect(rankedConflicts(accesses).map(({ access, excess }) => [access.op, excess])).toEqual([
      ['st', 4000],
      ['ld', 124],
    ]);
  });

  it.each([
    ['s[2 * t] = 1; // cutescope: accept', 'clean'],
    ['\n// cutescope: accept 2\ns[2 * t] = 1;', 'clean'],
    ['s[4 * t] = 1; // cutescope: accept 2', 'conflicts'],
    ['s[4 * t] = 1; // cutescope: accept up to 2', 'conflicts'],
    ['s[4 * t] = 1; // cutescope: accept(2)', 'conflicts'],
    ['s[2 * t] = 1; printf("// cutescope: accept");', 'conflicts'],
    ['s[2 * t] = 1; // cutescope: accept\ns[4 * t] = 1;', 'conflicts'],
    ['s[t * (b == 3 ? 32 : 2)] = 1; // cutescope: accept 2', 'conflicts'],
  ])('of %j is %s', (body, verdict) => {
    expect(report([body]).verdict).toBe(verdict);
  });

  it.each([
    ['#include "config.h"', 'FAST', 's[32 * threadIdx.x] = 1;', 'incomplete'],
    ['', 'FAST', 's[32 * threadIdx.x] = 1;', 'clean'],
    ['#include "config.h"', '_WIN32', 's[32 * threadIdx.x] = 1;', 'clean'],
    ['#include "config.h"', 'FAST', 'printf("here");', 'clean'],
  ])('after %j, with #ifdef %s around %j, is %s', (include, macro, code, verdict) => {
    const text = `${include}\n__device__ void f(float* s) {\n#ifdef ${macro}\n${code}\n#endif\n}
      __global__ void k() { __shared__ float s[1024]; s[threadIdx.x] = 0; f(s); }
      int main() { k<<<1, 32>>>(); }`;
    expect(reportOn(text).verdict).toBe(verdict);
  });

  it.each([
    ['int main() { auto layout = make_layout(8); }', 'clean'],
    ['#include "kernels.h"\ntemplate void run<float>(float*);', 'incomplete'],
    ['int main() { int n = 4; run_all(n); }', 'incomplete'],
  ])('without a kernel, of %j is %s', (text, verdict) => {
    expect(reportOn(text).verdict).toBe(verdict);
  });
});
