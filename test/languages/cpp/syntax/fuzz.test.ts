import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from '../../../../src/languages/cpp/syntax/parse.ts';
import type { Span } from '../../../../src/machine/span.ts';
import { options, read } from './tree.ts';

const sample = String.raw`#define CALL(f, ...) f(#f, ##__VA_ARGS__)
#if defined(A) && A > 1
#endif
namespace demo {
enum class Kind : int { A, B = 2 };
template <class T, int N = 4, class... Ts>
struct alignas(16) Traits : Base<T> {
  using L = Layout<Shape<_4, Int<N>>>;
  Traits(int n) : size(n) {}
  T operator()(int i) const { return data[i < size ? i : 0]; }
  T data[N];
  int size;
};
}
template <class T>
__global__ void __launch_bounds__(128) kernel(T const* __restrict__ p, float (*q)[4]) {
  extern __shared__ T smem[];
  Tensor t = make_tensor(p, typename demo::Traits<T>::L{});
  auto [a, b] = shape(t);
  auto f = [&](auto... xs) -> int { return (0 + ... + xs); };
  for (int i = 0; i < size<1>(t); ++i) {
    if constexpr (sizeof(T) == 2) t(i) = (T)1.5f; else CALL(g, 'x', "y");
  }
  switch (a) { case 1: break; default: do b--; while (b); }
  asm volatile("mov %0, %1;" : "=r"(a) : "r"(b));
}
int main() {
  kernel<float><<<1, dim3(32, 4)>>>(new float[4], nullptr);
}
`;
const pieces = sample.split(/(?<=\W)|(?=\W)/);

function backwardSpans(value: unknown): Span[] {
  if (typeof value !== 'object' || value === null) return [];
  if (!('endColumn' in value)) return Object.values(value).flatMap(backwardSpans);
  const span = value as Span;
  return span.column >= 1 && (span.endLine - span.line || span.endColumn - span.column) >= 0 ? [] : [span];
}

function expectSurvival(text: string): void {
  const { body, problems } = parse(text, options);
  expect(
    problems.filter(({ message }) => /Reading stopped|tangled|limit/.test(message)),
    text,
  ).toEqual([]);
  expect(backwardSpans([body, problems]), text).toEqual([]);
}

test('the sample is whole', () => {
  expect(read(sample).problems).toEqual([]);
});

test('truncations are survived', () => {
  for (let end = 0; end < pieces.length; end += 3) expectSurvival(pieces.slice(0, end).join(''));
});

test('deleted and misplaced tokens are survived', () => {
  const edit = fc.tuple(fc.nat(pieces.length - 1), fc.oneof(fc.constant(''), fc.constantFrom(...pieces)));
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 12 }), (edits) => {
      expectSurvival(edits.reduce((all, [at, piece]) => all.with(at, piece), pieces).join(''));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a line that is half typed leaves the lines around it whole', () => {
  const line = 'auto y = make_layout(Shape<_4, Int<N * 2>>{}, thr.template get<0>(a[i], "s"));';
  for (let end = 'auto y'.length; end < line.length; end++) {
    const text = `void f() {\n  int a;\n  ${line.slice(0, end)}\n  Tensor t = g();\n}\nint b;`;
    const { tree, problems } = read(text);
    expect(tree, text).toMatch(
      /^\(fn f \(\) void \{\(var a int\) \((broken|var) y.* \(var t Tensor \(= \(call g\)\)\)\}\) \(var b int\)$/,
    );
    expect(problems, text).toEqual([expect.stringMatching(/^3:/)]);
  }
});
