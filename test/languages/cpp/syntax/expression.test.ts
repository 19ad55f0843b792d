import { expect, test } from 'vitest';
import { parseExpression } from '../../../../src/languages/cpp/syntax/parse.ts';
import { options, show } from './tree.ts';

const trees = [
  ['size<0>(a) * size<1>(a)', '(* (call size<0> a) (call size<1> a))'],
  ['i < size<2>(a)', '(< i (call size<2> a))'],
  ['f(size<0>(a), size<1>(a))', '(call f (call size<0> a) (call size<1> a))'],
  ['a < b && c > (d)', '(&& (< a b) (> c d))'],
  ['a<b && c>(d)', '(&& (< a b) (> c d))'],
  ['M < N && K > 0', '(&& (< M N) (> K 0))'],
  ['f(a < b, c > d)', '(call f (< a b) (> c d))'],
  ['f(a < b, c > (d))', '(call f (< a b) (> c d))'],
  ['i < params.n', '(< i (. params n))'],
  ['i < n >> 1', '(< i (>> n 1))'],
  ['a.x < b || c >= d', '(|| (< (. a x) b) (>= c d))'],
  ['foo<T>(x)', '(call foo<T> x)'],
  ['flash::gemm<true>(a)', '(call flash::gemm<true> a)'],
  ['flash::copy<A && B>(x)', '(call flash::copy<(&& A B)> x)'],
  ['mask<A || B>(x, y)', '(call mask<(|| A B)> x y)'],
  ['cutlass::gemm::GemmShape<1,2,3>', 'cutlass::gemm::GemmShape<1 2 3>'],
  ['x.template f<0>()', '(call (. x f<0>))'],
  ['x.get<0>()', '(call (. x get<0>))'],
  ['Traits::kN < 4', '(< Traits::kN 4)'],
  ['conditional_t<Traits::kN < 4, A, B>{}', 'conditional_t<(< Traits::kN 4) A B>{}'],
  ['Int<(N > 4)>{}', 'Int<(> N 4)>{}'],
  ['Int<N >= 4>{}', 'Int<(>= N 4)>{}'],
  ['Int<M * N>{}', 'Int<(* M N)>{}'],
  ['Step<_1, X,_1>{}', 'Step<_1 X _1>{}'],
  [
    'decltype(composition(A{}, Layout<Shape<_8,Int<K>>>{}))',
    '(decltype (call composition A{} Layout<Shape<_8 Int<K>>>{}))',
  ],
  ['decltype(x)::value * 2', '(* (decltype x)::value 2)'],
  ['is_same_v<T, float const*> && k', '(&& is_same_v<T (pointer (const float))> k)'],
  ['bits_v<T>==16 ? 1 : n ? 2 : 3', '(? (== bits_v<T> 16) 1 (? n 2 3))'],
  ['rank < 3', '(< rank 3)'],
  ['typename T::U{}', 'T::U{}'],
  ['unsigned(x) + Int<int(N)>{}', '(+ (call unsigned-int x) Int<(call int N)>{})'],
  ['unsigned long long const*', '(pointer (const unsigned-long-long))'],
  ['std::function<void(int, float)>', 'std::function<function>'],
  ['(Unknown*)p', '(cast (pointer Unknown) p)'],
  ['(Unknown)x', '(cast Unknown x)'],
  ['(a) * b', '(* a b)'],
  ['(a) - b', '(- a b)'],
  ['(float)-x / 2', '(/ (cast float (- x)) 2)'],
  ['(T(*)[4])p', '(cast (pointer (array T 4)) p)'],
  ['reinterpret_cast<const Foo<int>*>(p)[0]', '([] (cast (pointer (const Foo<int>)) p) 0)'],
  ['sizeof(a[0]) + sizeof(int[4]) + sizeof...(Ts)', '(+ (+ (sizeof ([] a 0)) (sizeof (array int 4))) (sizeof... Ts))'],
  ['a = b >>= c <<= 2', '(= a (>>= b (<<= c 2)))'],
  ['not a and b or c', '(|| (&& (! a) b) c)'],
  ['- - x++ - --y', '(- (- (- (x ++))) (-- y))'],
  ['k<T><<<g, b, smem<T>>>>(x)', '(launch k<T> [g b smem<T>] x)'],
  ['k << <g, b >> > (x)', '(launch k [g b] x)'],
  ['(f(xs), ...)', '(fold right , (call f xs))'],
  ['(... + xs)', '(fold left + xs)'],
  ['f(get<Is>(t)...)', '(call f (call get<Is> t)...)'],
  ['P{.x = 1, .y{2},}', 'P{.x=1 .y={2}}'],
  [
    '[&, n = 2, &m](auto i) mutable -> int { return i; }',
    '(lambda [& n=2 &m] (fn mutable operator() (i:auto) int {(return i)}))',
  ],
  ['[=] __device__ (T x) {}', '(lambda [=] (fn __device__ operator() (x:T) {}))'],
  [
    '[]<int... Is>(Seq<Is...>) { return (0 + ... + Is) * (Is * ... * 1); }',
    '(lambda [] (fn template<Is...:int> operator() (:Seq<Is...>) {(return (* (fold left + Is 0) (fold right * Is 1)))}))',
  ],
  ['new float[n]', '(new float [n])'],
  ['::cute::size<0>(x)', '(call ::cute::size<0> x)'],
  [
    "f(1'000, 0x80000000, 2147483648, 1ull, 017, 0b11u, 4_c)",
    '(call f 1000 2147483648:unsigned int 2147483648:long 1:unsigned long long 15 3:unsigned int 4_c)',
  ],
  ['f(1.5f, .5, 1e+3, 0x1.8p1, 0.1f)', '(call f 1.5:float 0.5:double 1000:double 3:double 0.10000000149011612:float)'],
  [
    'f(\'a\', \'\\n\', \'\\xff\', "a\\tb" "\\101", R"x(")\\n)x", "%" PRId64)',
    '(call f char:97 char:10 char:-1 "a\\tbA" "\\")\\\\n" "%ld")',
  ],
];

test.each(trees)('%s', (text, tree) => {
  const { expr, problems } = parseExpression(text, options);
  expect(problems).toEqual([]);
  expect(expr && show(expr)).toBe(tree);
});

test.each([
  ['', 'Expected an expression, but found the end of the text.'],
  ['1 2', "Expected the end of the expression, but found '2'."],
  ['f(1', "Expected ',' or ')', but found the end of the text."],
  ['12ab', "'12ab' is not a number."],
])('refuses %j', (text, message) => {
  expect(parseExpression(text, options)).toEqual({ problems: [expect.objectContaining({ message })] });
});
