import { expect, test } from 'vitest';
import { read } from './tree.ts';

const trees = [
  ['Tensor t(a, b);', '(var t Tensor (args a b))'],
  ['tCrC(i) = 0;', '(= (call tCrC i) 0)'],
  [
    'dim3 g(M * N), b(size(x), int(y));',
    '(group (var g dim3 (args (* M N))) (var b dim3 (args (call size x) (call int y))))',
  ],
  [
    'Unknown x = 1; Unknown<T> *p = q; Unknown &r = s;',
    '(var x Unknown (= 1)) (var p (pointer Unknown<T>) (= q)) (var r (ref Unknown) (= s))',
  ],
  ['M * N + 1; ok && f(x);', '(+ (* M N) 1) (&& ok (call f x))'],
  [
    'void f(Foo); Foo g(Bar* p); Foo h(Bar b) { }',
    '(fn f (:Foo) void) (fn g (p:(pointer Bar)) Foo) (fn h (b:Bar) Foo {})',
  ],
  [
    'int size = 4; bool b = size<0>(x); auto s = cute::size<0>(x);',
    '(var size int (= 4)) (var b bool (= (> (< size 0) x))) (var s auto (= (call cute::size<0> x)))',
  ],
  ['{ int rank; } auto r = rank<0>(x);', '{(var rank int)} (var r auto (= (call rank<0> x)))'],
  ['auto shape = shape<0>(x);', '(var shape auto (= (call shape<0> x)))'],
  [
    'template <class A> struct S {}; void f() { using S = S<int>; S s; }',
    '(struct template<A> S {}) (fn f () void {(alias S S<int>) (var s S)})',
  ],
  [
    'struct S { bool f() { return size<2 || n>(1); } int size; };',
    '(struct S {(fn f () bool {(return (|| (< size 2) (> n 1)))}) (var size int)})',
  ],
  [
    'namespace a::b { int n; } bool c = a::b::n<1 || m>(2, 3);',
    '(namespace a (namespace b (var n int))) (var c bool (= (|| (< a::b::n 1) (> m (, 2 3)))))',
  ],
  [
    'int a, *const b = 0, c[2][3] = {{1}}, d{4};',
    '(group (var a int) (var b (const (pointer int)) (= 0)) (var c (array (array int 3) 2) (= {{1}})) (var d int (= {4})))',
  ],
  ['extern __shared__ __align__(16) half_t smem[];', '(var extern __shared__ (align 16) smem (array half_t))'],
  ['__shared__ float t[32] __attribute__((aligned(128)));', '(var __shared__ (align 128) t (array float 32))'],
  ['float (*p)[4], (*f)(int);', '(group (var p (pointer (array float 4))) (var f (pointer function)))'],
  ['auto const& [a, b] = t;', '(bind [a b] (ref (const auto)) t)'],
  [
    'typedef struct { int x : 3, : 5; } P, *Q;',
    '(group (struct unnamed {(group (var x int) (var int))}) (alias P unnamed) (alias Q (pointer unnamed)))',
  ],
  [
    'struct alignas(16) S final : public B<T>, Bs... { union { int a; float b; }; } s;',
    '(group (struct (align 16) S (: B<T> Bs...) {(union {(var a int) (var b float)})}) (var s S))',
  ],
  [
    'struct S { S(int x) : a(x), b{2} {} ~S() = default; explicit operator bool() const; int operator()(int i) const noexcept; private: friend class T; friend S operator>>(S a, S b) { return a; } };',
    '(struct S {(fn constructor (x:int) (a (args x)) (b (= {2})) {}) (fn destructor () {}) (fn explicit conversion () bool) (fn operator() (i:int) int) (fn static friend operator>> (a:S b:S) S {(return a)})})',
  ],
  [
    'template <class T> S<T>::S() {} template <class T> int S<T>::f() const { return 0; }',
    '(fn S<T>::constructor () {}) (fn S<T>::f () int {(return 0)})',
  ],
  [
    'template <class T, int N = 4, template <class> class C, typename T::U V, class... Ts> struct S<T*, N>;',
    '(struct template<T N:int=4 C V:T::U Ts...> S<(pointer T) N>)',
  ],
  ['template <> constexpr int v<float> = 1;', '(var template<> constexpr v<float> int (= 1))'],
  [
    'template <class T, __CUTE_REQUIRES(N > 1)> CUTE_HOST_DEVICE auto f(T&& x, Ts const&... xs) -> decltype(x);',
    '(fn template<T :(pointer cute::enable_if<(> N 1)>::type)=nullptr> __host__ __device__ f (x:(rvalue T) xs...:(ref (const Ts))) (decltype x))',
  ],
  [
    'template <class T> concept C = true; template <C T> requires C<T> && (N > 1) void f(T) {}',
    '(var template<T> constexpr C bool (= true)) (fn template<T> f (:T) void {})',
  ],
  [
    'template <class T> S(T) -> S<T>; template struct S<int>; extern template void f<int>(int);',
    '(fn template<T> S guide (:T) S<T>)',
  ],
  [
    '__global__ static __launch_bounds__(128) void k(const float* __restrict__ a) {}',
    '(fn __global__ static (bounds 128) k (a:(pointer (const float))) void {})',
  ],
  [
    'extern "C" __global__ void __launch_bounds__(N, 2) __cluster_dims__(2) k([[maybe_unused]] int n = 1) {}',
    '(fn extern __global__ (bounds N 2) k (n:int=1) void {})',
  ],
  ['enum class E : uint8_t { A, B = 2, }; enum { N = 4 };', '(enum class E uint8_t {A B=2}) (enum {N=4})'],
  [
    'using namespace cute; using cute::_; namespace cg = cooperative_groups;',
    '(using-namespace cute) (using _ cute::_) (using cg cooperative_groups)',
  ],
  [
    'CUTE_UNROLL for (int i = 0; i < size<2>(a); ++i, j--) continue;',
    '(loop (var i int (= 0)) (< i (call size<2> a)) (, (++ i) (j --)) continue)',
  ],
  ['for (auto [a, b] : xs) for (int i : {1, 2}) break;', '(each (bind [a b] auto) xs (each (var i int) {1 2} break))'],
  ['if constexpr (a) x; else if (int n = f()) y; else z;', '(if constexpr a x (if (var n int (= (call f))) n y z))'],
  [
    'while (int n = f()) g(n); do x++; while (x < 4);',
    '(loop (if (var n int (= (call f))) n (call g n) break)) (do (< x 4) (x ++))',
  ],
  [
    'switch (x) { case 0: case A::B: f(); break; default: g(); }',
    '(switch x (0) (A::B (call f) break) (default (call g)))',
  ],
  [
    'asm volatile("mov %0, %1;" : "=r"(a[0]) : "r"(b), "n"(1) : "memory"); asm("x" :: "l"(p));',
    '(asm "mov %0, %1;" (=r:([] a 0)) (r:b n:1)) (asm "x" () (l:p))',
  ],
  ['try { f(); } catch (std::exception const& e) { g(); }', '{(call f)}'],
  [
    'CUTE_STATIC_ASSERT_V(size<0>(a) == Int<1>{}, "why"); assert(x);',
    '(static_assert (== (call size<0> a) Int<1>{}) "why") (call assert x)',
  ],
  ['using D = struct { char b[4]; };', '(group (struct unnamed {(var b (array char 4))}) (alias D unnamed))'],
  ['goto end; end: f();', '(goto end) end: (call f)'],
  ['k < < < 1, 2 > > > (x);', '(launch k [1 2] x)'],
  ['auto (*p) = (T(*))q;', '(var p (pointer auto) (= (cast (pointer T) q)))'],
  [
    'struct S { uint8_t : 1, a : 3; S<T>(int x) {} };',
    '(struct S {(group (var uint8_t) (var a uint8_t)) (fn constructor<T> (x:int) {})})',
  ],
  ['__device__ template <class T> T f();', '(fn template<T> __device__ f () T)'],
  [
    'template <class T> struct B { int size; }; template <class T> struct D : B<T> { int n = size<0>(x); };',
    '(struct template<T> B {(var size int)}) (struct template<T> D (: B<T>) {(var n int (= (call size<0> x)))})',
  ],
  ['auto x = 1', '(var x auto (= 1))'],
];

test.each(trees)('%s', (text, tree) => {
  expect(read(text)).toEqual({ tree, problems: [] });
});
