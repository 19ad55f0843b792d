import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadPythonParser } from '../../src/wasm-bridge/python-parser.ts';

const parse = await loadPythonParser(400);
const SOURCE = readFileSync('examples/ldmatrix-conflict.py', 'utf8');

const typed = fc.constantFrom('', '1', 'x', ' ', '    ', '\n', '#', '(', ')', ':', '"', '"""', '\\\n', 'é', '😀', '.y');
const statement = fc.constantFrom('', 'pass\n', '    y = 2\n', 'if y:\n', '    else:\n', '    ', '# ', '@cute.jit\n');

/** Types at any place, or adds, removes or indents a line. */
const change = fc.oneof(
  fc.tuple(fc.nat(), fc.nat(3), typed).map(([at, cut, text]) => (old: string) => {
    const start = at % old.length;
    return old.slice(0, start) + text + old.slice(start + cut);
  }),
  fc.tuple(fc.nat(), fc.nat(1), statement).map(([at, cut, text]) => (old: string) => {
    const lines = old.split(/(?<=\n)/);
    return lines.toSpliced(at % lines.length, cut, text).join('');
  }),
);

test('a text has the same tree whatever was parsed before it', { timeout: 60_000 }, () => {
  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 4 }), (changes) => {
      let text = SOURCE;
      parse(text, 'kernel.py');
      for (const apply of changes) {
        text = apply(text);
        expect(JSON.stringify(parse(text, 'kernel.py'))).toBe(JSON.stringify(parse(text)));
      }
    }),
    { seed: 6, numRuns: 150 },
  );
});

test('statements above an edit are taken over, and not copied again', () => {
  const before = parse('a = 1\nb = 2\n', 'short.py');
  const after = parse('a = 1\nb = 34\n', 'short.py');
  expect(after?.children[0]).toBe(before?.children[0]);
  expect(after?.children[1].end).toBe(12);
});
