import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { presetPlan } from '../../src/gemm/presets.ts';
import { startCompanion } from '../support/companion.ts';
import { hasHopper, needsHopper } from '../support/toolchain.ts';

const { finish } = await startCompanion();
const example = (file: string) => ({ text: readFileSync(`examples/${file}`, 'utf8'), options: { file } });
const notEqual = (rows: { agreement: string }[]) => rows.filter(({ agreement }) => agreement !== 'equal');

describe.skipIf(!hasHopper)(`on a GPU${needsHopper}`, { timeout: 320_000 }, () => {
  test('a kernel with no main runs', async () => {
    expect((await finish('run', example('kernel-alone.cu'))).result).toEqual({ exitCode: 0 });
  });

  test("a thread's values are ours", async () => {
    expect(notEqual((await finish('verify', { ...example('pipelined-gemm.cu'), thread: 37 })).result.values)).toEqual(
      [],
    );
  });

  test('every family of atoms equals the catalogue', async () => {
    expect(notEqual((await finish('probe', {})).result.atoms)).toEqual([]);
  });

  test.each(['transpose-conflict.cu', 'ldmatrix-conflict.cu'])('%s measures as predicted', async (file) => {
    expect(notEqual((await finish('measure', example(file))).result.lines)).toEqual([]);
  });

  test.each([
    ['simt', {}],
    ['mma', {}],
    ['wgmma', { cluster: [2, 2, 1], majors: ['mn', 'mn'], c: { type: 'f32', major: 'm' } }],
  ])('the generated %s kernel is right where no tile fits', async (family, changes) => {
    const plan = presetPlan(family, { ...changes, problem: [333, 517, 203], alpha: 2, beta: -1 });
    expect((await finish('gemm', { plan })).result.correct).toBe(true);
  });
});
