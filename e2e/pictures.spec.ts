import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { kernel, test } from './workbench.ts';

test('paste a kernel, click a partition, hover a cell', async ({ bench, page }) => {
  await bench.paste(kernel);
  await expect(bench.pane('tAsA')).toBeVisible();
  await bench.show('tBsA');
  await bench.pointAt('T3', 2);
  await expect
    .poll(() => bench.readout())
    .toMatchObject({ Coordinate: '(2,3)', Thread: '3', Value: '2', Offset: '19' });

  await bench.show('tAsA');
  await bench.pointAt('T5', 5);
  const cell = { Coordinate: '(5,3)', Offset: '43', Thread: '5', Warp: '0', Lane: '5', Value: '3', Bank: '11' };
  await expect.poll(() => bench.readout()).toMatchObject(cell);

  await bench.clickHere();
  await expect(page.getByRole('spinbutton', { name: 'Thread' })).toHaveValue('5');
  await expect(bench.editor).toContainText('T5 V3 → (5,3)');
  await page.keyboard.press('ArrowRight');
  await expect.poll(() => bench.readout()).toMatchObject({ Coordinate: '(6,3)', Thread: '6', Value: '3' });
  await page.getByRole('slider').fill('1');
  await expect.poll(() => bench.readout()).toMatchObject({ Coordinate: '(5,2)', Thread: '1', Value: '3' });
});

test('a pinned picture reads the same element', async ({ bench, page }) => {
  await bench.paste(kernel);
  await page.getByRole('button', { name: 'Pin to compare' }).click();
  await bench.show('tBsA');
  await bench.pointAt('T3', 5);
  await expect.poll(() => bench.readout(bench.pane('tAsA'))).toMatchObject({ Offset: '43', Thread: '5', Value: '3' });
});

test('a cell that two warps hold lists both threads', async ({ bench }) => {
  await bench.example('Tiled MMA');
  const { row, column, fields } = await bench.readAt(0.4, 0.7);
  const thread = (row % 8) * 4 + (column >> 1) + 32 * (row >> 4);
  expect(fields['Held by']).toContain(`T${thread}, T${thread + 64}`);
});

test('a 256×256 tile zooms about the pointer, pans, and fits again', async ({ bench, page }) => {
  await bench.paste('big = (256,256):(256,1)');
  await expect(bench.drawing.locator('canvas')).toBeVisible();
  const rowsSpanned = async (): Promise<number> =>
    (await bench.readAt(0.5, 0.7)).row - (await bench.readAt(0.5, 0.3)).row;
  expect(await rowsSpanned()).toBeLessThan(20);
  await page.getByRole('button', { name: 'Fit' }).click();
  const whole = await rowsSpanned();
  expect(whole).toBeGreaterThan(90);

  const before = await bench.readAt(0.5, 0.5);
  for (let i = 0; i < 5; i++) await page.mouse.wheel(0, -400);
  await expect.poll(rowsSpanned).toBeLessThan(12);
  const near = await bench.readAt(0.5, 0.5);
  expect(Math.abs(near.row - before.row)).toBeLessThan(3);
  expect(near.fields.Offset).toBe(String(near.row * 256 + near.column));

  await page.mouse.down();
  await bench.drawing.hover({ position: { x: 100, y: 100 } });
  await page.mouse.up();
  const panned = await bench.readAt(0.5, 0.5);
  expect([panned.row > near.row, panned.column > near.column]).toEqual([true, true]);

  await page.getByRole('button', { name: 'Fit' }).click();
  await expect.poll(rowsSpanned).toBe(whole);
});

test('pickers choose the page and the window', async ({ bench, page }) => {
  await bench.paste('huge = (4096,4096,2):(1,4096,100000000)');
  await page.getByRole('spinbutton', { name: 'First row' }).fill('2048');
  await bench.pane('huge').getByRole('spinbutton').first().fill('1');
  await expect(async () => {
    const { row, column, fields } = await bench.readAt(0.5, 0.5);
    expect([row >= 2048, Number(fields.Offset)]).toEqual([true, 100_000_000 + row + 4096 * column]);
  }).toPass({ timeout: 15_000 });

  await page.mouse.move(0, 0);
  await page.getByLabel('Go to coordinate').fill('(17, 4000)');
  await page.keyboard.press('Enter');
  await expect.poll(() => bench.readout()).toMatchObject({ Coordinate: '(17,4000)' });
});

for (const [format, file, start] of [
  ['SVG', 'tAsA.svg', '<svg'],
  ['TikZ', 'tAsA.tex', '\\RequirePackage'],
]) {
  test(`the picture exports as ${format}`, async ({ bench, page }) => {
    await bench.paste(kernel);
    await page.getByRole('button', { name: 'Export' }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: format }).click(),
    ]);
    const text = readFileSync(await download.path(), 'utf8');
    expect([download.suggestedFilename(), text.startsWith(start), text.includes('T7')]).toEqual([file, true, true]);
  });
}
