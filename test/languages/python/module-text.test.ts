import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

const traceOf = (text: string) => drain(run(text, { file: 'k.py', language: 'python' }, 'execute')).trace;

test("a module's docstring is its __doc__", () => {
  expect(traceOf('# A licence.\n"""First.\n\nMore."""\nprint(__doc__.splitlines()[0])').output).toBe('First.\n');
  expect(traceOf('print(__doc__)').output).toBe('None\n');
});

test('a time within a string prints as ?, and leaves the output whole', () => {
  const { output, outputIsPartial } = traceOf('import time\nprint(f"{1000 * (time.time() - time.time()):.2f} ms")');
  expect([output, outputIsPartial]).toEqual(['? ms\n', false]);
});
