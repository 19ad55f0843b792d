import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { Workbench } from './workbench.ts';

const CUTLASS = '.cache/cutlass';

const builder = (tile: string): string => `#include <cutlass/gemm/collective/collective_builder.hpp>
using namespace cute;
using namespace cutlass::gemm::collective;
using Main = CollectiveBuilder<cutlass::arch::Sm90, cutlass::arch::OpClassTensorOp,
    half_t, cutlass::layout::RowMajor, 8, half_t, cutlass::layout::ColumnMajor, 8, float,
    Shape<${tile}>, Shape<_1, _1, _1>, StageCountAuto, KernelScheduleAuto>::CollectiveOp;
`;

test("a pasted builder's card follows its tile", async ({ page }) => {
  test.skip(!existsSync(`${CUTLASS}/include/cutlass`), 'it needs the CUTLASS headers that npm test installs');
  const companion = spawn(process.execPath, ['dist/node/cli.js', 'serve', '--cutlass', CUTLASS, '--port', '0']);
  try {
    const bench = new Workbench(page);
    await bench.open(/http\S+/.exec(String((await once(companion.stdout, 'data'))[0]))?.[0]);
    await bench.paste(builder('_128, _128, _64'));
    const card = page.getByRole('group', { name: 'Main', exact: true });
    await expect(card.getByRole('button', { name: /^Stages/ })).toHaveText('Stages 7', { timeout: 60_000 });
    await expect(card).toContainText('229,504 of the 232,448 bytes');
    await bench.show('Main::SmemLayoutA');
    await expectAccessible(page);

    await bench.paste(builder('_128, _256, _64'));
    await expect(card.getByRole('button', { name: /^Stages/ })).toHaveText('Stages 4');
    if (process.env.SHOT) await page.screenshot({ path: process.env.SHOT });

    await bench.paste(builder('_256, _256, _256'));
    await expect(page.getByText(/Stages set to value 2 or more.*here 0 >= 2/).first()).toBeVisible();
  } finally {
    companion.kill();
  }
});
