import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

// Plain C++ in the style of kernel libraries. Each NAME.out is what NAME.cpp prints when g++ builds it as C++20.

const folder = new URL('differential/', import.meta.url);
const read = (name: string): string => readFileSync(new URL(name, folder), 'utf8');
const programs = readdirSync(folder).filter((name) => name.endsWith('.cpp'));
const recorded = (file: string): string => read(file.replace(/cpp$/, 'out'));

test.each(programs)('%s', (file) => {
  const { output, diagnostics } = drain(run(read(file), { file }, 'execute')).trace;
  expect([output, ...diagnostics.map(({ line, message }) => `${line}: ${message}`)]).toEqual([recorded(file)]);
});

const hasCompiler = spawnSync('g++', ['--version']).status === 0;

// All are built as one program, each in a namespace of its own, which takes a few seconds.
test.skipIf(!hasCompiler)(
  `g++ prints the same${hasCompiler ? '' : ' (skipped: there is no g++)'}`,
  { timeout: 120_000 },
  () => {
    const include = /^#include.*$/gm;
    const source = [
      ...new Set(programs.flatMap((file) => read(file).match(include) ?? [])),
      ...programs.map(
        (file, i) => `namespace p${i} {\n${read(file).replace(include, '').replace('int main(', 'void main(')}}`,
      ),
      `int main() { ${programs.map((_, i) => `p${i}::main(); puts("\\f");`).join(' ')} }`,
    ].join('\n');
    const scratch = mkdtempSync(join(tmpdir(), 'differential-'));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    execFileSync('g++', ['-std=c++20', '-w', '-xc++', '-', '-o', join(scratch, 'all')], { input: source });
    const printed = execFileSync(join(scratch, 'all'), { encoding: 'utf8' }).split('\f\n');
    expect(programs.map((file, i) => [file, printed[i]])).toEqual(programs.map((file) => [file, recorded(file)]));
  },
);
