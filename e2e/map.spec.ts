import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { test } from './workbench.ts';

const example = (file: string): string => readFileSync(new URL(`../examples/${file}`, import.meta.url), 'utf8');

test('a pasted kernel opens on its map, which leads to banks and threads', async ({ bench, page }) => {
  await bench.paste(`${example('transpose-conflict.cu')}// mine\n`);
  await expect(page.getByRole('heading', { name: 'transpose', exact: true })).toBeVisible();
  const map = page.getByRole('article', { name: 'Map of transpose' });
  await expect(map).toContainText('Shared memory: 4 KiB');
  await expectAccessible(page, '.pictures');
  await map.getByRole('button', { name: 'tile to value: ld 4 B, ✕ 32 wavefronts, ideal 1' }).click();
  await expect(page.getByRole('status', { name: 'Count' })).toContainText('collide in bank 0');

  await page.getByRole('button', { name: 'Map' }).click();
  await page.reload();
  await map.getByRole('button', { name: /^in, global/ }).click();
  await expect(page.getByRole('status', { name: 'Thread-value layout' })).toContainText('((32,8),4):((32,1),8)');
  const { row, column, fields } = await bench.readAt(0.5, 0.5);
  expect(fields).toMatchObject({ Thread: String(32 * (row % 8) + column), Offset: String(1024 * row + column) });
});

test('a followed element lights its path, and no other', async ({ bench, page }) => {
  await bench.example('Pipelined GEMM');
  await page.getByRole('button', { name: /^mB, global/ }).click();
  await page.getByLabel('Go to coordinate').fill('3,5');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Map' }).click();
  const lit = page.locator('.kernel-map [aria-current="true"]');
  await expect
    .poll(() => lit.evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel?.split(':')[0])))
    .toEqual(['mB to sB', 'sB to tMrB', 'tMrB to mma m16n8k16', 'mma m16n8k16 to tMrC']);
});
