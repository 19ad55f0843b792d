import { describe, expect, test } from 'vitest';
import { launchesInView } from '../../src/machine/in-view.ts';
import { inspectNow } from '../../src/service/inspection.ts';

const KERNELS = ['a', 'b', 'c']
  .map((name) => `template <int S> __global__ void ${name}() { __shared__ float s[8192]; s[threadIdx.x * S] = 1; }\n`)
  .join('');
const [a, b, c] = ['a<1>', 'b<2>', 'c<4>'].map((instance) => `${instance}<<<1, 32>>>();`);
const costsOf = ({ accesses }) => accesses.map(({ launch, wavefronts }) => [launch, wavefronts]);

describe('a run for the launch in view', () => {
  test.each([
    ['main', `int main() { ${a} ${b} ${c} }`],
    ['a launcher each', `void f() { ${a} }\nvoid g() { ${b} }\nvoid h() { ${c} }`],
    [
      'a switch',
      `void f(int n) { if (n == 7) ${b} else if (n == 9) ${c} else if (n == 11) a<8><<<1, 32>>>(); else ${a} }`,
    ],
    ['no launcher', ''],
  ])('gives it the index and the counts that the whole run does: %s', (_, host) => {
    const whole = inspectNow(KERNELS + host).report();
    expect(whole.launches.length).toBeGreaterThan(2);
    for (const [index, launch] of whole.launches.entries()) {
      const part = inspectNow(KERNELS + host, { inView: launchesInView(whole.launches, [index]) }).report();
      expect(part.launches[index]).toEqual(launch);
      expect(costsOf(part)).toContainEqual(costsOf(whole)[index]);
      expect(new Set(part.accesses.map((access) => part.launches[access.launch].kernel)).size).toBe(1);
    }
  });

  test('looks for no further kernel, and is never clean', () => {
    const text = `${KERNELS}void f() { ${a} }\nvoid g() { ${b} }`;
    const report = inspectNow(text, { inView: [{ kernel: 'a', nth: 0 }] }).report();
    expect(report.launches).toHaveLength(1);
    expect(report).toMatchObject({ verdict: 'incomplete', isPending: true, isPartial: true, gaps: [] });
  });

  test('is whole if there is nothing else', () => {
    const text = `${KERNELS.split('\n')[0]}\nint main() { ${a} }`;
    const report = inspectNow(text, { inView: [{ kernel: 'a', nth: 0 }] }).report();
    expect([report.verdict, report.isPartial]).toEqual(['clean', undefined]);
  });
});
