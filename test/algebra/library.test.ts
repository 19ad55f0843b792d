import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import * as library from '../../src/api/algebra.ts';
import * as analysis from '../../src/api/analysis.ts';
import * as atoms from '../../src/api/atoms.ts';
import * as svg from '../../src/api/svg.ts';

const modules = { cutescope: library, 'cutescope/analysis': analysis, 'cutescope/atoms': atoms, 'cutescope/svg': svg };

const page = readFileSync(new URL('../../docs/library.md', import.meta.url), 'utf8');
const examples = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code], i) => [i + 1, code] as const);

it('documents every public name', () => {
  expect(
    Object.values(modules)
      .flatMap(Object.keys)
      .filter((name) => !new RegExp(`\`(new )?${name}[\`(]`).test(page)),
  ).toEqual([]);
});

// A line of the form `expression; // value` is an assertion.
it.each(examples)('runs example %i of docs/library.md', async (_number, code) => {
  const script = code
    .replace(/^import (\{.*\}) from ('.*');$/gm, 'const $1 = modules[$2];')
    .replace(/^(.*); \/\/ (.*)$/gm, 'expect($1).toBe($2);');
  expect.hasAssertions();
  await runInNewContext(`(async () => {${script}})()`, { modules, expect });
});

it('answers questions with booleans, for run-time integers too', () => {
  expect(library.compatible(library.dynamic(6), [2, 3])).toBe(true);
  expect(library.compatible(library.dynamic(5), [2, 3])).toBe(false);
  expect(library.congruent(library.makeLayout([2, 3]), [1, [1]])).toBe(false);
});

it('refuses numbers that are not integers', () => {
  expect(() => library.makeLayout([2.5, 4])).toThrow(library.CuteError);
  expect(() => library.dynamic(NaN)).toThrow(library.CuteError);
  expect(() => new library.Swizzle(1.5, 0, 3)).toThrow(library.CuteError);
});
