import { readFileSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

const folder = new URL('programs/', import.meta.url);

test.each(readdirSync(folder).filter((name) => name.endsWith('.cpp')))('%s with words swapped never throws', (file) => {
  const pieces = readFileSync(new URL(file, folder), 'utf8').split(/\b/);
  const words = pieces.flatMap((piece, i) => (/^[A-Z_a-z]/.test(piece) && !/^(for|while|do)$/.test(piece) ? [i] : []));
  const word = fc.constantFrom(...words);
  fc.assert(
    fc.property(fc.array(fc.tuple(word, word), { minLength: 20, maxLength: 40 }), (swaps) => {
      const text = swaps.reduce((all, [to, from]) => all.with(to, pieces[from]), pieces).join('');
      expect(drain(run(text, { file }, 'inspect')).trace.diagnostics).not.toEqual([]);
    }),
    { seed: 2, numRuns: 3, endOnFailure: true },
  );
});

test.each([
  'auto b = make_layout(make_shape(',
  'auto b = a(_, ',
  'Tensor b = local_tile(a, Shape<_2,',
  'print(a.',
  'int b = ;',
])('the statements around `%s` still show', (broken) => {
  const text = `int main() {\n  auto a = Layout<_4>{};\n  ${broken}\n  auto c = size(a);\n}`;
  const { bindings, diagnostics } = drain(run(text, { file: 'a.cpp' }, 'inspect')).trace;
  expect(bindings.find(({ name }) => name === 'c')?.samples[0].value).toBe(4);
  expect(diagnostics.some(({ severity }) => severity === 'error')).toBe(true);
});
