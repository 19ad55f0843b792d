import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { run } from '../../../src/entries/run.ts';
import type { Diagnostic } from '../../../src/machine/report.ts';
import { drain } from '../../../src/machine/signals.ts';

const PREAMBLE = `using namespace cute;
template <int N> struct Eights { static_assert(N % 8 == 0, "whole rows"); };
template <class T> void same(T, T) {}
constexpr int twice(int x) { return 2 * x; }
int main() {
  float f[64]; int n = 4;
  auto d = make_tensor(&f[0], make_shape(n, _8{})); auto s = make_tensor(&f[0], Shape<_4, _8>{});
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2>>{});
`;
const LINE = PREAMBLE.split('\n').length;

function diagnose(code: string): readonly Diagnostic[] {
  return drain(run(`${PREAMBLE}${code}\n}`, { file: 'a.cpp' }, 'execute')).trace.diagnostics;
}

function messages(code: string, severity: Diagnostic['severity']): string {
  return diagnose(code)
    .filter((found) => found.line === LINE && found.severity === severity)
    .map(({ message }) => message)
    .join('\n');
}

describe('what the compiler refuses is an error at its line', () => {
  test.each([
    ['auto x = Int<n>{};', '`n` (here 4) depends on the run-time value of `n`. Declare it constexpr'],
    ['auto x = Int<size<0>(d)>{};', 'run-time value of `d`'],
    ['static_assert(size(d) == 32);', 'static_assert needs a compile-time constant'],
    ['if constexpr (size(d) == 32) {}', 'if constexpr needs a compile-time constant'],
    ['auto x = decltype(size(d))::value;', 'no ::value at compile time'],
    ['CUTE_STATIC_ASSERT_V(size<0>(s) == size<1>(s));', 'here _4 == _8'],
    ['Eights<12> x;', 'in `Eights<12>`, at line 2: static assertion failed: whole rows'],
    ['auto x = make_fragment_like(d);', 'needs a static layout'],
    ['auto x = s(1, 2, 3);', 'has 3 modes'],
    ['auto x = get<2>(make_shape(1, 2));', 'no element 2'],
    ['auto x = Shape<2, 3>{};', 'Write Int<2>'],
    ['same(1, 2.0);', 'argument 2 has the type double'],
    ['auto x = mma.get_slice(0).partition_A(s(_, 0));', 'at least two modes'],
    ['auto x = _4{}; x = _2{};', 'type _2 does not fit the type _4'],
    ['auto x = s; x = d;', 'what is static is part of the type'],
    ['Layout<Shape<_2, _3>> x = make_layout(Shape<_3, _2>{});', 'does not fit the type (_2,_3):(_1,_2)'],
    ['Shape<_2, _3> x = make_shape(n, n);', 'does not fit the type (_2,_3)'],
    ['const int x = 3; x = 4;', 'cannot be assigned'],
    ['auto [a, b, c] = s.shape();', '2 parts'],
  ])('%s', (code, part) => expect(messages(code, 'error')).toContain(part));
});

describe('what the compiler accepts gets no diagnostic', () => {
  test.each([
    'auto x = Int<size<1>(d) * sizeof(n)>{};',
    'const int k = twice(2); auto x = Int<k * size(s)>{};',
    'constexpr auto l = make_layout(make_shape(4, 8)); static_assert(size(l) == 32);',
    'auto four = _4{}; auto x = Int<four + 1>{}; static_assert(four == 4);',
    'static_assert(rank(d) == 2 && is_same_v<decltype(n), int>);',
    'auto x = d(_, 0); x = d(_, n);',
    'int x = n > 4 ? 8 / (n - 4) : n < 0 ? f[-n * 1000000000] : 0;',
  ])('%s', (code) => expect(diagnose(code)).toEqual([]));
});

describe('what is not modelled is unknown, with the reason', () => {
  test.each([
    ['struct Op {}; using Atom = MMA_Atom<Op>;', '`Op` as an instruction'],
    ['std::vector<int> v(2); v.emplace(v.begin(), 1);', 'the method `emplace`'],
    ['std::unordered_set<int> u{1, 2}; for (int x : u) n += x;', 'the order of a hashed container'],
    ['struct Stride2 { int by; }; auto x = make_layout(_4{}, Stride2{2});', '`Stride2`'],
  ])('%s', (code, part) => {
    expect(messages(code, 'info')).toContain(part);
    expect(messages(code, 'error')).toBe('');
  });
});

test('an assert that fails in a helper is told once', () => {
  const { diagnostics } = inspectNow('void check(int n) { assert(n > 1); }\nint main() { check(1); }').report();
  expect(diagnostics).toMatchObject([{ line: 1, severity: 'error' }]);
});
