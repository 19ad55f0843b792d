import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { binding, execute, messages } from '../support/program.ts';

const inKernel = (body, n) => `__global__ void k(int n) { ${body} }\nint main() { k<<<1, 64>>>(${n}); }`;
const valueAfter = (body, n, thread = 0) => {
  const { kind, text } = binding(inspectNow(inKernel(body, n)).report(thread), 'result');
  return kind === 'unknown' ? 'unknown' : text;
};

describe('what inspect knows after a loop', () => {
  test.each([
    ['a short one runs whole', 'int s = 0; for (int i = 0; i < n; ++i) s += i; int result = s;', 10, '45'],
    [
      'a long one forgets what it assigns',
      'int s = 0; for (int i = 0; i < n; ++i) s += i; int result = s;',
      1e6,
      'unknown',
    ],
    ['its counter ends where it would', 'int i = 0; for (; i < n; i += 7) {} int result = i;', 1e6, '1000006'],
    ['its last round runs', 'int s = 0; for (int i = n; i >= 3; --i) s = i * 2; int result = s;', 1e6, '6'],
    [
      'what it leaves alone stays known',
      'int s = 5, t = 0; for (int i = 0; i < n; ++i) t += s; int result = s;',
      1e6,
      '5',
    ],
    [
      'a skipped round could assign',
      'int s = 5; for (int i = 0; i < n; ++i) if (i == 5000) s = 6; int result = s;',
      1e6,
      'unknown',
    ],
    [
      'so could a lambda',
      'int s = 5; auto f = [&] { s = 6; }; for (int i = 0; i < n; ++i) if (i == 5000) f(); int result = s;',
      1e6,
      'unknown',
    ],
    [
      'and an array element',
      'int a[1] = {5}; for (int i = 0; i < n; ++i) if (i == 5000) a[0] = 6; int result = a[0];',
      1e6,
      'unknown',
    ],
    ['an early break is found', 'int i = 0; for (; i < n; ++i) if (i == 20) break; int result = i;', 1e6, '20'],
    [
      'a bound with side effects is not looked at twice',
      'int c = 0; auto next = [&] { ++c; return 8; }; for (int i = 0; i < next(); ++i) {} int result = c;',
      0,
      '9',
    ],
    ['an endless one is left', 'int s = 0; while (true) ++s; int result = s;', 0, 'unknown'],
  ])('%s', (_name, body, n, result) => expect(valueAfter(body, n)).toBe(result));

  test('each thread has its own last round', () => {
    const body = 'int last = 0; for (int i = threadIdx.x; i < n; i += 64) last = i; int result = last;';
    expect([valueAfter(body, 100_000, 0), valueAfter(body, 100_000, 40)]).toEqual(['99968', '99944']);
  });
});

test('a launch in a timing loop runs once', () => {
  const text = '__global__ void k() {}\nint main() { for (int i = 0; i < 1000; ++i) k<<<4, 32>>>(); }';
  expect(inspectNow(text).report().launches).toHaveLength(1);
});

test('a larger problem records no more than a smaller one', () => {
  const body = '__shared__ float s[64]; for (int i = 0; i < n; ++i) { int j = (i + threadIdx.x) % 64; s[j] = i; }';
  const [small, large] = [5120, 5_120_000].map((n) => inspectNow(inKernel(body, n)).outcome.trace);
  expect(large.accesses[0].instructions).toHaveLength(small.accesses[0].instructions.length);
});

test('a range-for walks over a string', () => {
  expect(execute('int main() { std::string s = "ab"; for (char c : s) printf("%d ", c); }').output).toBe('97 98 ');
});

test('execute runs every round', () => {
  const { output, diagnostics } = execute(
    'int main() { long s = 0; for (int i = 0; i < 50000; ++i) s += i; printf("%ld", s); }',
  );
  expect([output, messages(diagnostics, 'error')]).toEqual(['1249975000', []]);
});
