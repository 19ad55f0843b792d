import { expect, test } from 'vitest';
import { loadParser } from '../../../src/languages/python/syntax/parse.ts';

const parse = await loadParser();
const BEFORE = 'class A:\n    def f(self):\n        yield 1\n\n    @cute.jit\n    def g(self):\n        return 2\n';

test.each([
  ['a changed body', BEFORE.replace('1', '10')],
  ['a new line above', `x = 1\n${BEFORE}`],
  ['a new line at the end of a function', `${BEFORE}        x = 3\n`],
  ['a changed decorator', BEFORE.replace('jit', 'kernel')],
  ['a half-typed line', BEFORE.replace('yield 1', 'y = f(1,')],
  ['a statement that the grammar accepts and Python does not', BEFORE.replace('yield 1', 'print 1')],
])('after %s, the program is that of a first reading', (_what, after) => {
  for (const text of [BEFORE, after, after, BEFORE]) expect(parse(text, 'a.py', true)).toEqual(parse(text, 'a.py'));
});
