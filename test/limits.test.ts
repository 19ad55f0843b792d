import { expect, test } from 'vitest';
import { inspectNow } from '../src/service/inspection.ts';
import { execute, messages } from './support/program.ts';
import './support/python.ts';

/** Sixty steps, each of which doubles the one before. */
const doubling = (step: (old: number, next: number) => string): string =>
  Array.from({ length: 60 }, (_, i) => step(i, i + 1)).join('\n');
const PYTHON = 'import cutlass\n';

test.each([
  ['tuples in notation', `a0 = (1,1)\n${doubling((i, j) => `a${j} = (a${i},a${i})`)}`, /16384 modes/],
  ['tuples in C++', `auto a0 = 1;\n${doubling((i, j) => `auto a${j} = make_tuple(a${i}, a${i});`)}`, /16384 modes/],
  ['tuple types', `using A0 = _1;\n${doubling((i, j) => `using A${j} = tuple<A${i}, A${i}>;`)}`, /16384 modes/],
  ['tuples in Python', `${PYTHON}a = 1\nfor i in range(60): a = (a, a)`, /16384 modes/],
  ['deep tuples', `a = (1)\n${'a = (a)\n'.repeat(300)}`, /200 deep/],
  [
    'template arguments',
    `template <class... T> struct P { using Twice = typename P<T..., T...>::Twice; }; P<int>::Twice x;`,
    /50000 characters/,
  ],
  [
    'instances',
    'template <int N, int K> constexpr int f = f<N - 1, 2 * K> + f<N - 1, 2 * K + 1>;\ntemplate <int K> constexpr int f<0, K> = 1;\nint x = f<28, 0>;',
    /10000 instances/,
  ],
  ['fields', `struct S0 { int a; };\n${doubling((i, j) => `struct S${j} { S${i} a, b; };`)}\nS60 s;`, /16384 fields/],
  [
    'bases',
    `struct S0 {};\n${doubling((i, j) => `struct A${i} : S${i} {}; struct S${j} : S${i}, A${i} {};`)}`,
    /200 bases/,
  ],
  ['strings in C++', 'int main() { std::string s = "ab"; while (true) s += s; }', /16,777,216 characters/],
  ['strings in Python', `${PYTHON}a = "x"\nfor i in range(60): a = f"{a}{a}"`, /4,194,304/],
  [
    'calls',
    `int f0() { return 1; }\n${doubling((i, j) => `int f${j}() { return f${i}() + f${i}(); }`)}\nint main() { f60(); }`,
    /100,000 calls/,
  ],
  // A slow machine reaches the time limit of a recursion first.
  [
    'calls of a recursion',
    'int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\nint main() { f(60); }',
    /100,000 calls|limit for a recursion/,
  ],
  ['lines of notation', '1\n'.repeat(10_001), /10,000 values/],
  ['characters', ' '.repeat(3e6), /2,097,152 characters/],
])('inspect refuses too many %s', { timeout: 60_000 }, (_what, text, limit) => {
  expect(messages(inspectNow(text).outcome.trace.diagnostics, 'error').join()).toMatch(limit);
});

const HUGE = 'make_layout(make_shape(1ll << 20, 1ll << 20))';

test.each([
  ['an endless loop', 'int main() { for (;;) {} }', /Is this loop endless/],
  ['an endless loop in Python', `${PYTHON}while True: pass`, /Is this loop endless/],
  ['a long loop', 'int main() { for (long i = 0; i < 1l << 40; ++i) {} }', /1,099,511,627,776 rounds/],
  ['a long loop in Python', `${PYTHON}for i in range(2 ** 40): pass`, /1,099,511,627,776 rounds/],
  [
    'short loops inside each other',
    `int main() { int n = 0; ${[...'abcde'].map((i) => `for (int ${i} = 0; ${i} < 200; ++${i})`).join(' ')} ++n; }`,
    /these 200 rounds/,
  ],
  [
    'a recursion that branches',
    'int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\nint main() { f(60); }',
    /`f` passed the limit for a recursion/,
  ],
  [
    'the same in Python',
    `${PYTHON}def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\nf(60)`,
    /`f` passed the limit for a recursion/,
  ],
  [
    'an endless loop of long rounds',
    'int main() { char* p; cudaMalloc(&p, 1 << 26); while (true) cudaMemset(p, 1, 1 << 26); }',
    /Is this loop endless/,
  ],
  ['an endless iterator', `${PYTHON}import itertools\nsum(itertools.count())`, /Is this loop endless/],
  ['a large grid', '__global__ void k() {}\nint main() { k<<<1 << 30, 1>>>(); }', /1,073,741,824 blocks/],
  [
    'a large tensor',
    `int main() { float* p; cudaMalloc(&p, 4ll << 40); clear(make_tensor(p, ${HUGE})); }`,
    /1,099,511,627,776 elements/,
  ],
])('run refuses %s', { timeout: 60_000 }, (_what, text, limit) => {
  expect(messages(execute(text).diagnostics, 'error').join()).toMatch(limit);
});

test('a long fill sets its own elements and no others', () => {
  const text = `int main() { std::vector<short> v(1000, 7); std::fill(v.begin() + 3, v.begin() + 900, 5); memset(&v[950], 0, 98);
    int sum = 0; for (short x : v) sum += x; printf("%d %d %d %d %d", v[2], v[3], v[899], v[900], sum); }`;
  expect(execute(text).output).toBe(`7 5 5 7 ${54 * 7 + 897 * 5}`);
});

test('a layout of 2^40 elements is drawn a window at a time', () => {
  const [{ rows, columns }] = inspectNow(`auto a = ${HUGE};`).picture({ binding: 0 }).grids;
  expect(rows.count * columns.count).toBe(65_536);
});
