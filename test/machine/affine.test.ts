import fc from 'fast-check';
import { expect, test } from 'vitest';
import { laneOf } from '../../src/algebra/lanes.ts';
import { onIntegers } from '../../src/machine/arithmetic.ts';
import { Machine } from '../../src/machine/machine.ts';
import { operate } from '../../src/machine/operators.ts';
import { Unknown } from '../../src/machine/value.ts';
import { INT } from '../../src/numerics/scalar-type.ts';
import { inspectNow } from '../../src/service/inspection.ts';
import { Mask } from '../../src/tensor/mask.ts';
import { Scalar } from '../../src/tensor/scalar.ts';

const LANES = 8;
const form = fc.record({
  first: fc.nat(40),
  stride: fc.constantFrom(0, 0, 1, 2, 4),
  step: fc.constantFrom(0, 0, 1, 3, 4, 8, 32, 96),
});

test('whatever the unknown is, the true result has the form that is worked out', () => {
  const m = new Machine('inspect', '', undefined);
  m.mask = Mask.all(LANES);
  const lanesOf = ({ first, stride }) => Float64Array.from({ length: LANES }, (_, t) => first + stride * t);
  const valueOf = (f) =>
    f.step ? new Unknown('any', INT, undefined, { base: lanesOf(f), step: f.step }) : new Scalar(INT, lanesOf(f));
  const operator = fc.constantFrom('+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>');
  let kept = 0;
  const holds = fc.property(operator, form, form, fc.nat(50), fc.nat(50), (op, a, b, u, v) => {
    fc.pre(a.step + b.step > 0 && b.first > 0 && (op.length === 1 || (b.first < 6 && b.stride + b.step === 0)));
    const result = operate(m, op, valueOf(a), valueOf(b));
    const found = result instanceof Scalar ? { base: result.data, step: 0 } : result.affine;
    if (!found) return;
    kept++;
    const real = lanesOf(a).map((x, t) => onIntegers(op, x + a.step * u, lanesOf(b)[t] + b.step * v));
    const shifts = [...new Set(real.map((x, t) => x - laneOf(found.base, t)))];
    expect(shifts).toHaveLength(1);
    expect(Math.abs(found.step ? shifts[0] % found.step : shifts[0])).toBe(0);
  });
  fc.assert(holds, { seed: 1, numRuns: 5000 });
  expect(kept).toBeGreaterThan(2000);
});

const LONG_LOOP = 'for (int i = 0; i < 5000; ++i)';

test.each([
  [
    'a ring index after skipped rounds',
    `int stage = 0; ${LONG_LOOP} stage = (stage + 1) % 3;\ns[stage * 1024 + 32 * t] = 1;`,
    32,
  ],
  [
    'a ring index that wraps by a test',
    `int stage = 0; ${LONG_LOOP} if (++stage == 3) stage = 0;\ns[stage * 1024 + 2 * t] = 1;`,
    2,
  ],
  ['an offset that is toggled', `int at = 4 * t; ${LONG_LOOP} at ^= 1024;\ns[at] = 1;`, 4],
  ['a pointer that moves on', `float* p = s + 8 * t; ${LONG_LOOP} p += keys[0];\n*p = 1;`, 8],
  ['a bound from memory', 'for (int i = keys[0]; i < keys[1]; ++i)\ns[i + 32 * t] = 1;', 32],
  ['a remainder that drops the unknown', 'int i = keys[0] * 64 + t;\ns[i % 32 * 16] = 1;', 16],
  ['a stage of a tensor', 'auto x = make_tensor(make_smem_ptr(s), Shape<_128, _4>{});\nx(_, keys[0])(4 * t) = 1;', 4],
  [
    'a halving loop',
    'for (int j = 1 << 20; j > 0; j >>= 1) { for (int i = 0; i < 40; ++i) __syncthreads();\ns[j == 1 ? 2 * t : t] = 1; }',
    2,
  ],
  ['a stride from memory', '\ns[t * keys[0]] = 1;', undefined],
  ['a stride that later rounds change', `int at = t; ${LONG_LOOP} if (i > 4000) at += t;\ns[at] = 1;`, 8],
  ['rounds that differ by thread', 'int at = 0; for (int i = 0; i < keys[t]; ++i) at += 32;\ns[at] = 1;', undefined],
])('the count of an access with %s', (_what, body, wavefronts) => {
  const text = `__global__ void k(int* keys) { __shared__ float s[4096]; int t = threadIdx.x; ${body} }
    int main() { int* keys; cudaMalloc(&keys, 1 << 24); k<<<1, 32>>>(keys); }`;
  const shared = inspectNow(text)
    .report()
    .accesses.filter(({ space }) => space === 'shared');
  expect(shared.map((access) => access.wavefronts)).toEqual([wavefronts]);
});
