import { expect, test } from 'vitest';
import { parse } from '../../../../src/languages/cpp/syntax/parse.ts';
import { options } from './tree.ts';

const nest = (open: string, core: string, close: string, depth: number): string =>
  open.repeat(depth) + core + close.repeat(depth);
const doubling = Array.from({ length: 30 }, (_, i) => `#define A${i + 1} A${i} A${i}\n`).join('');
const messages = (text: string): string[] =>
  parse(text, { ...options, include: (file) => ({ file, text }) }).problems.map(({ message }) => message);

test.each([
  ['a large file', ' '.repeat(3e6), /2 MB/],
  ['parentheses', '('.repeat(5000), /200 levels/],
  ['blocks', '{'.repeat(5000), /200 levels/],
  ['template arguments', nest('Shape<', 'x', '>', 5000), /200 levels/],
  ['prefix operators', `${'!'.repeat(5000)}x`, /200 levels/],
  ['a deep #if', `#if ${'('.repeat(5000)}`, /200 levels/],
  ['macros in arguments', `#define F(x) x\n${nest('F(', 'x', ')', 300)}`, /200 levels/],
  ['macros that double', `#define A0 ${'x '.repeat(500)}\n${doubling}A30`, /1 million tokens/],
  ['pastes that double', `#define D(x) x##x\n#define E(x) D(x)\n${nest('E(', 'a', ')', 60)}`, /1 million tokens/],
  ['a file that includes itself', '#include "a"\n#include "a"', /limit of 32/],
])('refuses %s', (_, text, message) => {
  expect(messages(text)).toEqual([expect.stringMatching(message)]);
});

test.each([
  ['else-if', `${'if (a) b; else '.repeat(10_000)}c;`],
  ['sums', `${'a + '.repeat(20_000)}a;`],
  ['conditionals', `${'a ? b : '.repeat(10_000)}c;`],
  ['assignments', `${'a = '.repeat(20_000)}c;`],
  ['comparisons', `${'a < b && '.repeat(1000)}c > d;`],
  ['calls within the limit', nest('f(', 'x', ')', 190)],
  ['undeclared templates', `${nest('a<f(', 'x', ')>(1) + 1', 90)};`],
  ['decltypes', `${nest('decltype(', 'x', ')::y + 1', 90)};`],
])('reads a long run of %s', (_, text) => {
  expect(messages(text)).toEqual([]);
});
