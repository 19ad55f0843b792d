import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../../src/service/inspection.ts';
import { includeFromDisk } from '../../../support/disk.ts';
import { messages } from '../../../support/program.ts';
import { cutlassSource, needsCutlassSource } from '../../../support/reference.ts';

const folder = `${cutlassSource}/examples/python/CuTeDSL/cute`;

/** What `inspect` leaves unknown in any kernel: another warp's lines, the data, and what skipped rounds assign. */
const BY_DESIGN =
  /does not reach|^read from|contents of a large buffer|is assigned in the loop|only when the kernel is executed/;

/** Empty if the file, unchanged, reaches a launch and binds its kernel's tensors. */
async function shortcomings(name: string): Promise<string[]> {
  const file = join(folder, name);
  const { bindings, diagnostics } = inspectNow(readFileSync(file, 'utf8'), { file }, includeFromDisk).report();
  const inKernel = bindings.filter(({ launch }) => launch !== null);
  return [
    ...(inKernel.some(({ kind }) => kind === 'tensor') ? [] : ['no kernel has a tensor']),
    ...messages(diagnostics, 'error'),
    ...inKernel
      .filter(({ kind, text }) => kind === 'unknown' && !BY_DESIGN.test(text))
      .map(({ name, text }) => `${name}: ${text}`),
  ];
}

describe.skipIf(!cutlassSource)(`the DSL's examples${needsCutlassSource}`, () => {
  test.each([
    'ampere/kernel/elementwise/elementwise_add.py',
    'ampere/kernel/dense_gemm/sgemm.py',
    'ampere/kernel/dense_gemm/tensorop_gemm.py',
    'ampere/kernel/attention/flash_attention_v2.py',
    'hopper/kernel/dense_gemm/dense_gemm.py',
    'blackwell/tutorial/tutorial_gemm/fp16_gemm_0.py',
    'blackwell/kernel/dense_gemm/dense_gemm_persistent_prefetch.py',
    'blackwell/kernel/blockscaled_gemm/dense_blockscaled_gemm_persistent_amax.py',
  ])('%s', { timeout: 60_000 }, async (name) => {
    expect(await shortcomings(name)).toEqual([]);
  });

  test.runIf(process.env.CUTESCOPE_SURVEY)(
    'all that have a kernel (with $CUTESCOPE_SURVEY)',
    { timeout: 900_000 },
    async () => {
      const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.py') && readFileSync(join(folder, name), 'utf8').includes('@cute.kernel'))
        .sort();
      const failures: string[] = [];
      for (const name of names)
        failures.push(...(await shortcomings(name)).slice(0, 1).map((reason) => `${name}: ${reason}`));
      console.log([`${names.length - failures.length} of ${names.length} pass`, ...failures].join('\n'));
      expect(names.length - failures.length).toBeGreaterThanOrEqual(61);
    },
  );
});
