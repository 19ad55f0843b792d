import { expect } from '@playwright/test';
import { test } from './workbench.ts';

test('the Hopper GEMM opens on its TMA boxes', async ({ bench }) => {
  await bench.example('Hopper GEMM');
  await expect(bench.pane('tTgA')).toBeVisible();
  const { column, fields } = await bench.readAt(0.5, 0.5);
  expect(fields).toMatchObject({ In: `(_,${column >> 6})` });
});
