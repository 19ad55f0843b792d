import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './workbench.ts';

const source = process.env.CUTLASS_SRC;
const tutorial = (file: string): string => readFileSync(join(source ?? '', 'examples/cute/tutorial', file), 'utf8');

test.describe(`CUTLASS’s tutorials${source ? '' : ' (skipped: $CUTLASS_SRC is not set)'}`, () => {
  test.skip(!source, '$CUTLASS_SRC is not set');

  test('sgemm_1.cu', async ({ bench }) => {
    await bench.paste(tutorial('sgemm_1.cu'));
    await expect(bench.page.getByRole('article', { name: /^Map of gemm_device/ })).toBeVisible();
    // Every launch has one, and the first is that of main.
    await bench.page.locator('.value[data-name="tAsA"]').first().click();
    await expect(bench.pane('tAsA')).toBeVisible();
    const { row, column, fields } = await bench.readAt(0.5, 0.6);
    expect(fields).toMatchObject({ Thread: String((row % 32) + 32 * column), Value: String(row >> 5) });
  });

  test('sgemm_sm80.cu', async ({ bench, page }) => {
    await bench.paste(tutorial('sgemm_sm80.cu'));
    await expect(page.getByRole('button', { name: /^sA to tCrA: ldmatrix.x4/ })).toBeVisible();
    await page.getByRole('tab', { name: 'Inputs' }).click();
    await page.getByLabel('Arguments of main').fill('5120 5120 4096 T N');
    await bench.settled();
    await bench.show('tAsA');
    const { row, column, fields } = await bench.readAt(0.5, 0.6);
    expect(fields).toMatchObject({
      Thread: String((row % 16) * 8 + (column >> 3)),
      Value: String((column % 8) + 8 * (row >> 4)),
    });
  });

  test('tiled_copy.cu', async ({ bench }) => {
    await bench.paste(tutorial('tiled_copy.cu'));
    await bench.page.locator('.value[data-name="thr_tile_S"]').first().click();
    await expect(bench.pane('thr_tile_S')).toBeVisible();
    const { row, column, fields } = await bench.readAt(0.5, 0.6);
    expect(fields).toMatchObject({
      Thread: String((row >> 2) + 32 * (column % 8)),
      Value: String((row % 4) + 4 * (column >> 3)),
    });
  });
});
