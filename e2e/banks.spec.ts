import { readFileSync } from 'node:fs';
import { expect, type Locator, type Page } from '@playwright/test';
import { test, Workbench } from './workbench.ts';

const count = (page: Page): Locator => page.getByRole('status', { name: 'Count' });
const chart = (within: Page | Locator): Locator => within.getByRole('application', { name: 'Banks of warp' });

/** A lane's label comes after the row numbers, which may read the same. */
async function pointAtLane(page: Page, lane: number): Promise<void> {
  await chart(page).getByText(String(lane), { exact: true }).last().hover({ force: true });
}

const transpose = readFileSync(new URL('../examples/transpose-conflict.cu', import.meta.url), 'utf8').replace(
  /^\/\/.*\n/gm,
  '',
);

test('conflict, picture, fix, clean, and undo', async ({ bench, page }) => {
  await bench.paste(transpose);
  await expect(bench.editor).toContainText('32 wavefronts, ideal 1');
  await expect(page.locator('.squiggly-warning')).toHaveCount(1);

  await bench.line('tile[y][x] = value').click({ position: { x: 40, y: 8 } });
  await expect(count(page)).toContainText('1 wavefront, ideal 1');
  await bench.line('value = tile[x][y]').click({ position: { x: 10, y: 8 } });
  await expect(count(page)).toContainText('Lanes 0–31 collide in bank 0');
  await expect(page.getByRole('note')).toContainText('H100');
  await page.getByRole('button', { name: 'Next warp' }).click();
  await page.getByRole('button', { name: 'Next step' }).click();
  await expect(count(page)).toContainText('collide in bank 9');
  await pointAtLane(page, 7);
  await expect.poll(() => bench.readout()).toMatchObject({ Coordinate: '(7,9)', Thread: '39', Bank: '9', Cost: '32' });

  await page.getByRole('button', { name: 'Find a fix' }).click();
  await expect(page.getByRole('region', { name: 'Before' })).toContainText('32 wavefronts, ideal 1');
  await expect(page.getByRole('region', { name: 'After' })).toContainText('1 wavefront, ideal 1');
  await expect(bench.editor).toContainText('32 wavefronts, ideal 1');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(count(page)).toContainText('1 wavefront, ideal 1');
  await expect(page.locator('.squiggly-warning')).toHaveCount(0);

  await page.keyboard.press('ControlOrMeta+z');
  await expect(count(page)).toContainText('32 wavefronts, ideal 1');
  expect(await bench.text()).toBe(transpose);
});

test('one swizzle fixes both ldmatrix loads of a CuTe tile', async ({ bench, page }) => {
  await bench.example('Conflict: ldmatrix');
  await expect(count(page)).toContainText('8 + 8 + 8 + 8 = 32');
  await chart(page).focus();
  for (let i = 0; i < 32; i++) await page.keyboard.press('ArrowRight');
  await expect.poll(() => bench.readout()).toMatchObject({ Lane: '31', Phase: '4', Coordinate: '(15,8)' });
  await expect(chart(page).getByText('31', { exact: true })).toBeInViewport();
  await page.getByRole('tab', { name: 'Fix' }).click();
  await expect(page.getByRole('radio', { name: 'Swizzle<3,3,3>' })).toBeChecked();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(count(page)).toContainText('4 wavefronts, ideal 4');
  await expect(page.getByRole('tab', { name: 'Accesses' })).not.toContainText('conflict');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('tab', { name: 'Accesses' })).toContainText('2 conflicts');
});

test('an address that depends on data is unknown, with the reason', async ({ bench, page }) => {
  await bench.paste('__global__ void k(int* to) {\n  __shared__ int s[64];\n  s[to[threadIdx.x]] = 1;\n}');
  await expect(bench.editor).toContainText('? unknown:');
  await page.getByRole('tab', { name: 'Accesses' }).click();
  await page.getByRole('button', { name: 'st s' }).click();
  await expect(page.getByRole('article', { name: 'Access st s' })).toContainText(/Unknown.*\bto\b/);
  await expect(chart(page)).toHaveCount(0);
});

test('follow one element from global memory to the MMA', async ({ bench, page }) => {
  await bench.example('Conflict: ldmatrix');
  await page.getByRole('tab', { name: 'Values' }).click();
  await bench.show('tGgA');
  const { row, column } = await bench.readAt(0.5, 0.5);
  await bench.clickHere();
  await page.getByRole('button', { name: 'Follow' }).click();
  const offset = row * 64 + column;
  const stops = page.getByRole('list', { name: 'Stops' }).getByRole('button');
  await expect(stops).toContainText([`offset ${offset}, bank ${column >> 1}`, 'ldmatrix', 'MMA']);

  await stops.first().click();
  await expect(bench.pane('tGsA')).toBeVisible();
  await expect
    .poll(() => bench.readout())
    .toMatchObject({ Offset: String(offset), Thread: String((row % 16) * 8 + (column >> 3)) });
  await stops.nth(1).click();
  const holder = 32 * (row >> 4) + 4 * (row % 8) + ((column % 8) >> 1);
  await expect(page.getByRole('spinbutton', { name: 'Thread' })).toHaveValue(String(holder));
});

test('a sweep compares the values of a constant', async ({ bench, page }) => {
  await bench.paste(`constexpr int W = 32;\n${transpose.replace('[kSide][kSide]', '[kSide][W]')}`);
  await page.getByRole('tab', { name: 'Inputs' }).click();
  await page.getByRole('textbox', { name: 'Values to sweep' }).fill('W=32,33');
  await page.getByRole('button', { name: 'Compare', exact: true }).click();
  const sweep = page.getByRole('region', { name: 'Sweep' });
  await expect(sweep.getByRole('row', { name: /W = 32/ })).toContainText('32 / 1');
  await expect(sweep.getByRole('row', { name: /W = 33/ })).toContainText('4,224');
});

test('the Banks page finds a swizzle', async ({ bench, page }) => {
  await bench.paste('mine = (3,5):(5,1)');
  await page.getByRole('button', { name: 'Banks', exact: true }).click();
  await page.getByRole('button', { name: 'Find a swizzle' }).click();
  await expect(count(page)).toContainText('4 wavefronts, ideal 4');
  await expect(page.getByRole('slider', { name: 'B', exact: true })).toHaveValue('3');
});

test('the Banks page: a swizzle fixes the conflict, is kept and shared, and opens as source', async ({
  bench,
  page,
  browser,
  baseURL,
}) => {
  await bench.paste('mine = (3,5):(5,1)');
  await page.getByRole('button', { name: 'Banks', exact: true }).click();
  await expect(count(page)).toContainText('16 wavefronts, ideal 4');
  await page.getByRole('slider', { name: 'B', exact: true }).fill('4');
  await expect(page.getByRole('alert').filter({ hasText: 'Make S at least 4' })).toBeVisible();
  await page.getByRole('slider', { name: 'B', exact: true }).fill('2');
  await expect(count(page)).toContainText('8 wavefronts, ideal 4');
  await pointAtLane(page, 21);
  await bench.clickHere();
  await page.mouse.move(0, 0);
  await page.keyboard.press('ArrowRight');
  await page.getByRole('slider', { name: 'B', exact: true }).fill('3');
  await expect(count(page)).toContainText('4 wavefronts, ideal 4');
  await expect(page.getByRole('table', { name: 'Address bits' })).toContainText(
    /\(6,8\).*byte\s784, bank\s4.*byte\s880, bank\s28/,
  );

  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await expect(page.getByText('Link copied')).toBeVisible();
  const elsewhere = new Workbench(await browser.newPage({ baseURL, viewport: page.viewportSize() }));
  await elsewhere.page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await page.reload();
  for (const each of [page, elsewhere.page]) {
    await expect(each.getByRole('group', { name: 'Generated source' })).toContainText('Swizzle<3, 3, 3>');
    await expect(count(each)).toContainText('4 wavefronts, ideal 4');
  }
  await elsewhere.page.close();

  await page.getByRole('button', { name: 'Open in the workbench' }).click();
  await expect(page.getByRole('article', { name: 'Access ldmatrix' })).toContainText('4 wavefronts, ideal 4');
  await expect(bench.editor).toContainText('Swizzle<3, 3, 3>');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(bench.pane('mine')).toBeVisible();
});
