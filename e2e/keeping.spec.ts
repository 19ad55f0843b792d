import { expect } from '@playwright/test';
import { kernel, test, Workbench } from './workbench.ts';

test('share and reload', async ({ bench, page, browser, baseURL }) => {
  await bench.open('/#token=secret');
  await bench.paste(kernel);
  await page.getByRole('button', { name: 'Pin to compare' }).click();
  await bench.show('tBsA');
  await bench.pointAt('T3', 5);
  await bench.clickHere();
  await page.getByRole('tab', { name: 'Output' }).click();
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await expect(page.getByText('Link copied')).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).not.toContain('secret');

  const elsewhere = new Workbench(await browser.newPage({ baseURL, viewport: page.viewportSize() }));
  await elsewhere.open(link);
  await page.reload();
  for (const each of [bench, elsewhere]) {
    await expect(each.editor).toContainText('stage<<<1, 8>>>');
    await expect(each.page.getByRole('tabpanel')).toHaveText('launching');
    await expect
      .poll(() => each.readout(each.pane('tBsA')))
      .toMatchObject({ Coordinate: '(5,3)', Thread: '3', Value: '5' });
    await expect.poll(() => each.readout(each.pane('tAsA'))).toMatchObject({ Thread: '5' });
  }

  await elsewhere.page.locator('.editor').click();
  await elsewhere.page.keyboard.type('// mine');
  await elsewhere.page.reload();
  await expect(elsewhere.editor).toContainText('// mine');
  await elsewhere.page.close();

  await bench.open(link.slice(0, -30));
  await expect(page.getByRole('alert').filter({ hasText: 'cut off' })).toBeVisible();
  await expect(bench.editor).toContainText('stage<<<1, 8>>>');
});

test('opening an example over edited text can be undone, even after a reload', async ({ bench, page }) => {
  await bench.paste('mine = (3,5):(5,1)');
  await bench.example('Divides');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(bench.pane('mine')).toBeVisible();

  await bench.example('A swizzle');
  await page.reload();
  await bench.example('mine = (3,5)');
  await expect(bench.editor).toContainText('mine = (3,5):(5,1)');
});

test('text opens by the file chooser, a drop, or a paste outside the editor', async ({ bench, page }) => {
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'stage.cu', mimeType: 'text/plain', buffer: Buffer.from(kernel) });
  await expect(bench.pane('tAsA')).toBeVisible();

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['dropped = 8:2'], 'dropped.cute'));
    return transfer;
  });
  await bench.editor.dispatchEvent('drop', { dataTransfer });
  await expect(bench.pane('dropped')).toBeVisible();

  await page.evaluate(() => navigator.clipboard.writeText('pasted = 4:3'));
  await page.getByRole('heading', { name: 'cutescope' }).click();
  await page.keyboard.press('ControlOrMeta+v');
  await expect(bench.pane('pasted')).toBeVisible();
});

test('the app works, and warns, where storage is blocked', async ({ bench, page }) => {
  await page.addInitScript(() => {
    const get = (): never => {
      throw new DOMException('Blocked', 'SecurityError');
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await bench.open();
  await bench.paste('mine = (3,5):(5,1)');
  await expect(bench.pane('mine')).toBeVisible();
  await expect(page.getByText('storage is blocked or full')).toBeVisible();
});
