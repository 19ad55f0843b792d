import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { includeFromDisk } from '../../../support/disk.ts';
import { cutlassSource, needsCutlassSource, referenceDir, referenceRows } from '../../../support/reference.ts';
import { read } from './tree.ts';

function problemsUnder(folder: string, extension: string): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith(extension));
  expect(files).not.toEqual([]);
  return files.flatMap((name) => {
    const file = join(folder, name);
    return read(readFileSync(file, 'utf8'), { file, include: includeFromDisk }).problems.map(
      (problem) => `${name}:${problem}`,
    );
  });
}

test('the recorded programs parse', () => {
  expect(problemsUnder(join(referenceDir, 'programs'), '.cpp')).toEqual([]);
});

test(`the programs from users' reports parse`, () => {
  expect(referenceRows('reports.jsonl').flatMap(({ cpp }) => read(cpp).problems)).toEqual([]);
});

test.skipIf(!cutlassSource)(`CuTe's tutorials parse${needsCutlassSource}`, () => {
  // The parser runs alone here, without the built-in headers.
  const problems = problemsUnder(join(cutlassSource ?? '', 'examples/cute/tutorial'), '.cu');
  expect(problems.filter((problem) => !problem.includes('is not built in'))).toEqual([]);
});
