import { type Locator, type Page, expect } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { field, typeNumber } from './gemm.ts';
import { test } from './workbench.ts';

// The GEMM page in a browser with no WebGPU adapter. webgpu.spec.ts has the runs.

const figure = (page: Page, name: string): Locator => page.locator(`[data-figure="${name}"]`);
const tab = (page: Page, name: string): Promise<void> => page.getByRole('tab', { name }).click();

test('a plan is edited, checked, drawn at each level and kept', async ({ bench, page }) => {
  await bench.turnTo('GEMM');
  await expect(figure(page, 'Shared memory')).toContainText('48 KiB in 3 stages');
  await expect(figure(page, 'Bank conflicts')).toContainText('none');
  for (const [level, size] of [
    ['Grid', 'C 4 by 4'],
    ['Warp', 'C (f32) 128 by 128'],
    ['Atom', '16 by 8'],
    ['Thread', 'B (f16) 32 by 128'],
    ['Copies', 'B (f16) 128 by 32'],
  ]) {
    await tab(page, level);
    expect(await bench.drawing.getAttribute('aria-label')).toContain(size);
  }
  await expectAccessible(page, '.gemm');

  await typeNumber(page, 'Stages', '11');
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText('Nearest valid: 10 stages');
  await typeNumber(page, 'Stages', '3');
  await field(page, 'Shared memory').selectOption('Plain');
  await expect(figure(page, 'Bank conflicts')).toContainText('16 wavefronts, ideal 4');

  await field(page, 'A shared layout').fill('(8,32):(32,');
  await expect(page.locator('.gemm').getByRole('alert')).toContainText('the text ends');
  await page.reload();
  await expect(field(page, 'A shared layout')).toHaveValue('(8,32):(32,');
  await page.getByRole('button', { name: 'Reset the layouts' }).first().click();
  await page.getByRole('button', { name: 'Open as CuTe source' }).click();
  await expect(bench.value('tMrC')).toBeVisible();
});

test('each index of a shader leads to its layout', async ({ bench, page }) => {
  await bench.turnTo('GEMM');
  await tab(page, 'Shader');
  await page.getByRole('group', { name: 'WGSL' }).getByText('a_global', { exact: true }).first().click();
  await expect(page.locator('.shader .plan-caption code')).toHaveText('(_512,_512):(_512,_1)');
  await field(page, 'Index').selectOption('c_atom');
  await expectAccessible(page, '.gemm');
  await page.getByRole('button', { name: 'Open in the workbench' }).click();
  await expect(bench.pane('c_atom')).toBeVisible();
});

test('with no WebGPU the page says so, and executes on the CPU', async ({ bench, page }) => {
  await bench.turnTo('GEMM');
  for (const mode of 'MNK') await typeNumber(page, `Tile ${mode}`, '32');
  await tab(page, 'Run');
  await expect(page.locator('.gemm').getByRole('alert')).toContainText('This browser has no WebGPU');
  await page.getByRole('button', { name: 'Execute on the CPU' }).click();
  await expect(page.getByRole('status', { name: 'Execution' })).toContainText('All 4,096 cells are right');
});

test('a kernel that is no GEMM says what stands in the way', async ({ bench, page }) => {
  await bench.example('Conflict: a transpose');
  await page.getByRole('button', { name: 'Map' }).click();
  await page.getByRole('button', { name: 'Run this tiling' }).click();
  await expect(page.getByText(/Line \d+: `transpose` makes no call of gemm/)).toBeVisible();
});
