import { expect, test } from 'vitest';
import { read } from './tree.ts';

/** The text, its tree, and its problems. */
const cases = [
  ['int a = 1\nint b = 2;', '(var a int (= 1)) (var b int (= 2))', "1:9 A ';' is missing after '1'."],
  ['f(a)\n++i;', '(call f a) (++ i)', "1:4 A ';' is missing after ')'."],
  ['void f() { g() }', '(fn f () void {(call g)})', "1:14 A ';' is missing after ')'."],
  ['struct S { int a; }\nS s;', '(struct S {(var a int)}) (var s S)', "1:19 A ';' is missing after '}'."],
  [
    'auto x = make_layout(make_shape(4,\nprint(y);\nint z;',
    '(broken x) (call print y) (var z int)',
    "1:32 This '(' is never closed.",
  ],
  [
    'auto y = Layout<Shape<_4,\nTensor t = f();',
    '(broken y) (var t Tensor (= (call f)))',
    "1:22 This '<' is never closed.",
  ],
  ['auto y = Layout<Shape<_4,\nprint(t);', '(broken y) (call print t)', "1:22 This '<' is never closed."],
  ['using L = Layout<Shape<_4,\nusing M = int;', '(broken L) (alias M int)', "1:23 This '<' is never closed."],
  ['auto z = \nauto w = 1;', '(broken z) (var w auto (= 1))', "1:8 The statement is unfinished: it stops after '='."],
  [
    'auto z = \nTensor t = f();',
    '(broken z) (var t Tensor (= (call f)))',
    "1:8 The statement is unfinished: it stops after '='.",
  ],
  ['auto z = ', '(broken z)', "1:8 The statement is unfinished: it stops after '='."],
  ['auto z =\nprint(x);', '(broken z) (call print x)', "1:8 The statement is unfinished: it stops after '='."],
  ['auto z =\nf(x);', '(var z auto (= (call f x)))'],
  ['auto z =\n  f(x);', '(var z auto (= (call f x)))'],
  ['thr.\nprint(x);', '(broken) (call print x)', "1:4 The statement is unfinished: it stops after '.'."],
  ['auto t = thr.\n  get(0);', '(var t auto (= (call (. thr get) 0)))'],
  ['thr\nTensor t = f();', 'thr (var t Tensor (= (call f)))', "1:1 A ';' is missing after 'thr'."],
  ['Tensor\nprint(x);', 'Tensor (call print x)', "1:1 A ';' is missing after 'Tensor'."],
  [
    'void f() {\n  auto x = Int<4>{\n  g();\n}\nint y;',
    '(fn f () void {(broken x) (call g)}) (var y int)',
    "2:18 This '{' is never closed.",
  ],
  [
    'void f() {\n  for (int i = 0; i <\n  int a = 1;\n  g();\n}',
    '(fn f () void {(broken) (var a int (= 1)) (call g)})',
    "2:7 This '(' is never closed.",
  ],
  [
    'void f() {\n  if (a) {\n    g();\n  h();\n}\nint y;',
    '(fn f () void {(if a {(call g)}) (call h)}) (var y int)',
    "2:10 This '{' is never closed.",
  ],
  [
    'void f() {\n  auto l = [&](int i) {\n  g();\n}',
    '(fn f () void {(var l auto (= (lambda [&] (fn operator() (i:int) {})))) (call g)})',
    "2:23 This '{' is never closed.",
  ],
  [
    'void f() {\n  g();\nvoid h() {\n  k();\n}',
    '(fn f () void {(call g)}) (fn h () void {(call k)})',
    "1:10 This '{' is never closed.",
  ],
  ['int main() {\ng();\nh();', '(fn main () int {(call g) (call h)})', "1:12 This '{' is never closed."],
  ['void f() {\n  g();\n  }\n  h();\n}', '(fn f () void {(call g) (call h)})', "3:3 This '}' closes nothing."],
  ['int a;\n}\nint b;', '(var a int) (var b int)', "2:1 This '}' closes nothing."],
  [
    'void f() {\n  g();\n  ...\n  h();\n}',
    '(fn f () void {(call g) (call h)})',
    "3:3 warning: The code that '...' stands for is left out.",
  ],
  [
    'auto a = make_tensor(...);\nint b;',
    '(broken a) (var b int)',
    "1:22 warning: This statement is not run, because its '...' leaves something out.",
  ],
  ['printf("abc);\nint b;', '(broken) (var b int)', '1:8 This string has no closing quote.'],
  ['int a; /* note\nint b;', '(var a int) (var b int)', "1:8 This comment is never closed with '*/'."],
  ['print(“a”);\nint b;', '(broken) (var b int)', '1:7 “ is a typographic quote. C++ needs a straight one.'],
  ['int a = 1 +, b = 2; int c;', '(broken a b) (var c int)', "1:12 Expected an expression, but found ','."],
  ['auto [a, b] = f(1,, 2); int c;', '(broken a b) (var c int)', "1:19 Expected an expression, but found ','."],
  ['auto x = f(g(1);\nint c;', '(broken x) (var c int)', "1:11 This '(' is never closed."],
  ['auto x = f(1));\nint c;', '(broken x) (var c int)', "1:14 Expected ';', but found ')'."],
  ['if (a +) { f(); } else { g(); } h();', '(broken) (call h)', "1:8 Expected an expression, but found ')'."],
  ['if (a) f(,); else g();', '(if a (broken) (call g))', "1:10 Expected an expression, but found ','."],
  [
    'if (a) f();\nelse if (b +) g();\nh();',
    '(if a (call f) (broken)) (call h)',
    "2:13 Expected an expression, but found ')'.",
  ],
  [
    'template <class T>\nvoid\nf(int a,, int b)\n{\n  g();\n}\nint c;',
    '(broken f) (var c int)',
    "3:9 Expected a type, but found ','.",
  ],
  [
    'struct S {\n  int a = ;\n  Foo<\n  int b;\n};',
    '(struct S {(broken a) (broken) (var b int)})',
    "2:11 Expected an expression, but found ';'.",
    "3:6 This '<' is never closed.",
  ],
  ['k<<<g, b\nf();', '(broken) (call f)', "1:2 This '<<<' is never closed."],
  [
    'int a = 09, b;\nint c = 99999999999999999999;',
    '(broken a b) (broken c)',
    '1:9 09 begins with 0, so it is octal and cannot hold an 8 or a 9.',
    '2:9 99999999999999999999 does not fit in 64 bits.',
  ],
  [
    'MY_INLINE void f() { MY_UNROLL for (;;) MY_CHECK(x) }',
    '(fn f () void {(loop (call MY_CHECK x))})',
    "1:1 warning: 'MY_INLINE' is not defined. It is taken for a macro that changes nothing.",
    "1:22 warning: 'MY_UNROLL' is not defined. It is taken for a macro that changes nothing.",
  ],
];

test.each(cases)('%j', (text, tree, ...problems) => {
  expect(read(text)).toEqual({ tree, problems });
});
