import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinWords, splitWords } from '../../src/app/state/words.ts';

test.each([
  [' 5120  5120 T ', ['5120', '5120', 'T']],
  ['--name="a b" \'\' $HOME', ['--name=a b', '', '$HOME']],
  ['"half typed', ['"half', 'typed']],
])('%j splits', (line, words) => expect(splitWords(line)).toEqual(words));

test('joined words split into the same words', () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom('a', ' ', '"', "'") }));
  fc.assert(
    fc.property(words, (each) => void expect(splitWords(joinWords(each))).toEqual(each)),
    { seed: 1 },
  );
});
