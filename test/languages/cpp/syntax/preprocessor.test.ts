import { expect, test } from 'vitest';
import { parse } from '../../../../src/languages/cpp/syntax/parse.ts';
import { options, read } from './tree.ts';

/** The text, its tree, and its problems. */
const cases = [
  ['#define N 4\n#define SQ(x) ((x) * (x))\nSQ(N + 1);', '(* (+ 4 1) (+ 4 1))'],
  ['#define S(x) #x\n#define T(x) S(x)\n#define N 4\nf(S(N  + "a\\n"), T(N));', '(call f "N + \\"a\\\\n\\"" "4")'],
  ['#define CAT(a, b) a##b\nf(CAT(_, 4), CAT(, x), CAT(y,), CAT(1, 2));', '(call f _4 x y 12)'],
  ['#define A(f, ...) g(f, ##__VA_ARGS__)\nA(1); A(1, 2, 3);', '(call g 1) (call g 1 2 3)'],
  ['#define A(f, ...) g(f __VA_OPT__(, 0,) __VA_ARGS__)\nA(1); A(1, 2);', '(call g 1) (call g 1 0 2)'],
  ['#define x x + y\n#define y x\nx;', '(+ x x)'],
  ['#define f(a) a * g\n#define g(a) f(a)\nf(2)(9);', '(* (* 2 9) g)'],
  ['#define F(x) x\nint F = F(F(1));', '(var F int (= 1))'],
  [
    '#define B(...) __VA_ARGS__()\nB([&] {\n#pragma unroll\n#if 0\n  f(\n#endif\n  g();\n});',
    '(call (lambda [&] (fn operator() () {(call g)})))',
  ],
  [
    '#define L 1 + \\\n  2\nint a = L, b = __LINE__; f(__FILE__);',
    '(group (var a int (= (+ 1 2))) (var b int (= 3))) (call f "main.cu")',
  ],
  [
    '#if defined(A) || defined B\na;\n#elif (1 << 4) >> 2 == 4 && -1 > 0u && (1 ? 2 : 1 / 0)\nb;\n#else\nc;\n#endif',
    'b',
  ],
  ['#define A 0\n#define HAS defined(A)\n#if HAS && !UNSET(1, 2)\na;\n#endif', 'a'],
  ["#if 0\nit's\n#if 1\n#error no\n#else\na;\n#endif\n#endif\nb;", 'b'],
  ['#define A\n#undef A\n#ifndef A\na;\n#endif', 'a'],
  ['#if __has_include(<cute/tensor.hpp>) && !__has_include("none.h")\na;\n#endif', 'a'],
  ['#define CUTE_DEVICE static\nCUTE_DEVICE void f() { _Pragma("unroll") g(); }', '(fn static f () void {(call g)})'],
  ['#error needs sm_80\na;', 'a', '1:2 #error needs sm_80'],
  ['#if 1 +\na;\n#endif\nb;', 'b', '1:2 Expected a value in #if, but found the end of the line.'],
  ['#if 1 / 0\n#endif', '', '1:7 This #if divides by zero.'],
  ['#if 1\na;', 'a', '1:2 This #if has no #endif.'],
  ['#endif\n#defin A\na;', 'a', '1:2 This #endif has no #if before it.', '2:2 #defin is not a preprocessor directive.'],
  ['#define F(a, b) a\nF(1);', '(call F 1)', "2:1 The macro 'F' takes 2 argument(s), but is given 1."],
  ['#define F(a) a\nint x = F(1\nint y;', '(broken x) (var y int)', "2:10 This '(' is never closed."],
];

test.each(cases)('%j', (text, tree, ...problems) => {
  expect(read(text)).toEqual({ tree, problems });
});

test('reads text with a byte-order mark, CRLF and no-break spaces', () => {
  const text = '\ufeff#define N \\\r\n  4\r\nint\u00a0a = N; // \\\r\nb;\r\nc = __LINE__;';
  expect(read(text)).toEqual({ tree: '(var a int (= 4)) (= c 5)', problems: [] });
});

test("takes the caller's definitions", () => {
  const defines = ['__CUDA_ARCH__ 800', 'TWICE(x) 2 * x'];
  expect(read('#if __CUDA_ARCH__ >= 800\nTWICE(a);\n#endif', { defines }).tree).toBe('(* 2 a)');
});

test('includes a file once, and never asks for a library header', () => {
  const asked: string[] = [];
  const header = '#pragma once\nint n;';
  const unit = parse('#include <cute/tensor.hpp>\n#include "a.h"\n#include "a.h"\n#include <vector>\n', {
    ...options,
    include(path) {
      asked.push(path);
      return path === 'a.h' ? { file: 'inc/a.h', text: header } : undefined;
    },
  });
  expect(asked).toEqual(['a.h', 'a.h', 'vector']);
  expect(unit.body).toMatchObject([{ name: 'n', span: { file: 'inc/a.h', line: 2 } }]);
  expect(unit.sources.get('inc/a.h')).toBe(header);
});

test("a macro's body has the span of its use, and its arguments keep their own", () => {
  const [statement] = parse('#define INC(x) x + 1\n  INC(abc);', options).body;
  const use = { line: 2, column: 3, endLine: 2, endColumn: 11 };
  expect(statement).toMatchObject({
    value: { span: use, left: { span: { column: 7, endColumn: 10 } }, right: { span: use } },
  });
});

test('a span runs forwards when a macro swaps its arguments', () => {
  const [statement] = parse('#define SUB(a, b) b - a\nSUB(x, y);', options).body;
  expect(statement.span).toMatchObject({ column: 5, endColumn: 9 });
});
