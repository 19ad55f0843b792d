import { expect } from '@playwright/test';
import { test } from './workbench.ts';

test('the Hopper GEMM’s map leads to its TMA boxes', async ({ bench, page }) => {
  await bench.example('Hopper GEMM');
  await page.getByRole('button', { name: /^mA, global/ }).click();
  await expect(page.getByRole('article', { name: /^Picture of t\w*gA/ })).toBeVisible();
  await bench.show('tTgA');
  const { column, fields } = await bench.readAt(0.5, 0.5);
  expect(fields).toMatchObject({ In: `(_,${column >> 6})` });
});
