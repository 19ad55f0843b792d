import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { test } from './workbench.ts';

const program = {
  'sizes.h': 'constexpr int kRows = 32;\n',
  'tile.cuh': `#include "sizes.h"
__global__ void stage() {
  __shared__ float tile[kRows][32];
  tile[threadIdx.x][0] = 1;
}
`,
  'main.cu': '#include "tile.cuh"\nint main() {\n  int rows = kRows;\n  stage<<<1, 32>>>();\n}\n',
};

async function choose(page: Page, ...names: (keyof typeof program)[]): Promise<void> {
  const files = names.map((name) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(program[name]) }));
  await page.locator('input[type=file]').first().setInputFiles(files);
}

test('several files get tabs, and an edit or a fix goes to the right one', async ({ bench, page }) => {
  await choose(page, 'sizes.h', 'tile.cuh', 'main.cu');
  await expect(page.getByRole('tab', { name: 'tile.cuh' })).toHaveAttribute('aria-selected', 'true');
  await expect(bench.line('tile[threadIdx.x]')).toContainText('32 wavefronts');
  await expectAccessible(page, '.source .bar');

  await page.getByRole('button', { name: /32 wavefronts, ideal 1$/ }).click();
  await page.getByRole('button', { name: 'Find a fix' }).click();
  await page.getByRole('tab', { name: 'main.cu' }).click();
  await expect(bench.editor).not.toContainText('wavefronts');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(bench.editor).toContainText('✓ 1 wavefront');

  await page.getByRole('tab', { name: 'sizes.h' }).click();
  await page.locator('.editor').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('constexpr int kRows = 64;');
  await page.getByRole('tab', { name: 'main.cu' }).click();
  await expect(bench.line('int rows')).toContainText('64');

  await page.reload();
  await expect(bench.line('int rows')).toContainText('64');
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  const link = await page.getByLabel('Share link').inputValue();
  await bench.example('A first layout');
  await expect(page.getByRole('tab', { name: 'sizes.h' })).toHaveCount(0);
  await page.goto(link);
  await expect(bench.line('int rows')).toContainText('64');
});

test('a header that the text lacks is added to it', async ({ bench, page }) => {
  await choose(page, 'tile.cuh');
  await page.getByRole('tab', { name: 'Problems' }).click();
  await expect(page.getByText('"sizes.h" was not found')).toBeVisible();
  await choose(page, 'sizes.h');
  await expect(page.getByRole('tab', { name: 'tile.cuh (main)' })).toBeVisible();
  await expect(page.getByText('"sizes.h" was not found')).toHaveCount(0);
  await bench.settled();
});

test('the entry may be a type with template arguments', async ({ bench, page }) => {
  await bench.paste('template <int N> struct Traits { using Tile = Layout<Shape<Int<N>, _2>>; };\nint main() {}');
  await page.getByRole('tab', { name: 'Inputs' }).click();
  await page.getByLabel('Entry', { exact: true }).selectOption({ label: 'Traits, line 1' });
  await page.getByLabel('Template arguments of the entry').fill('6');
  await expect(bench.value('Tile')).toContainText('(_6,_2):(_1,_6)');
});
