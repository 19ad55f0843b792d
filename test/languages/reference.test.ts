import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { evaluateLine } from '../../src/languages/notation/run.ts';
import { execute, messages } from '../support/program.ts';
import { cutlassSource, needsCutlassSource, referenceDir, referenceRows } from '../support/reference.ts';

describe('results of real CuTe', () => {
  test('eval gives every row of the algebra, and warns of every suspect one', () => {
    const wrong = referenceRows('algebra.jsonl').filter(({ expr, out, suspect }) => {
      const { text, diagnostics } = evaluateLine(expr, 'cpp', new Map());
      const refused = messages(diagnostics, 'error').length > 0;
      return out === undefined
        ? !refused
        : refused || text !== out || (suspect && messages(diagnostics, 'warning').length === 0);
    });
    expect(wrong).toEqual([]);
  });

  const folder = join(referenceDir, 'programs');
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.cpp'))) {
    const [text, out] = [name, name.replace(/cpp$/, 'out')].map((file) => readFileSync(join(folder, file), 'utf8'));
    test(name, () => {
      const trace = execute(text);
      expect([trace.output, trace.diagnostics]).toEqual([out, []]);
    });
  }

  for (const { source, cpp, out, error, warn } of referenceRows('reports.jsonl')) {
    test(source, () => {
      const { output, diagnostics } = execute(cpp);
      expect(messages(diagnostics, 'error')).toHaveLength(error ? 1 : 0);
      if (!error) expect(output).toBe(out);
      // The warning proves the fault with the same numbers.
      const numbers = (text) => text.split(/, and /)[0].match(/\d+/g);
      if (warn) expect(numbers(messages(diagnostics, 'warning')[0])).toEqual(numbers(warn));
    });
  }
});

describe.skipIf(!cutlassSource)(`CUTLASS's tutorials${needsCutlassSource}`, () => {
  const rows = referenceRows('kernels.jsonl');
  const runs = [...new Set(rows.map(({ file, thread }) => `${file}, thread ${thread}`))];
  test.each(runs)('%s', (name) => {
    const wanted = rows.filter(({ file, thread }) => name === `${file}, thread ${thread}`);
    const [{ file, block, thread, args }] = wanted;
    const options = { block, args: typeof args === 'string' ? args.split(' ') : args };
    const report = inspectNow(readFileSync(join(cutlassSource, file), 'utf8'), options).report(thread);
    expect(messages(report.diagnostics, 'error')).toEqual([]);
    for (const { name, line, kind, layout, base, offset } of wanted) {
      const found = report.bindings.find((binding) => binding.name === name && binding.line === line);
      expect(found).toMatchObject({ kind, layout, ...(base ? { base, offset } : {}) });
    }
  });
});

describe.skipIf(!cutlassSource)(`every tutorial${needsCutlassSource}`, () => {
  const folder = join(cutlassSource ?? '', 'examples/cute/tutorial');
  const files = cutlassSource ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  for (const file of files.filter((name) => name.endsWith('.cu'))) {
    test(`${file} launches, and binds all that its kernel has`, () => {
      const path = join(folder, file);
      const args = file === 'sgemm_sm80.cu' ? ['5120', '5120', '4096', 'T', 'N'] : [];
      const { launches, diagnostics, bindings } = inspectNow(readFileSync(path, 'utf8'), { file: path, args }).report();
      expect(messages(diagnostics, 'error')).toEqual([]);
      const own = bindings.filter(({ scope }) => scope === launches[0].kernel);
      expect(own.some(({ kind }) => kind === 'tensor')).toBe(true);
      expect(own.filter(({ kind }) => kind === 'unknown')).toEqual([]);
    });
  }
});
