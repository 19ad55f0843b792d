import { readFileSync } from 'node:fs';
import { expect, type Locator, type Page } from '@playwright/test';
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
  await page.goBack();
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
    Object.defineProperties(window, { indexedDB: { get }, localStorage: { get }, sessionStorage: { get } });
  });
  await bench.open();
  await bench.paste('mine = (3,5):(5,1)');
  await expect(bench.pane('mine')).toBeVisible();
  await expect(page.getByText('storage is blocked or full')).toBeVisible();
});

test('Back and Forward go through pages, lessons and documents', async ({ bench, page }) => {
  await bench.paste('mine = (3,5):(5,1)');
  await bench.turnTo('Learn');
  await page.getByRole('button', { name: /^Next:/ }).click();
  const second = await page.getByRole('article').first().getAttribute('aria-label');
  await bench.turnTo('Numbers');
  await page.goBack();
  await expect(page.getByRole('article', { name: second ?? '' })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('button', { name: `Next: ${second}` })).toBeVisible();
  await page.goBack();
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'welcome.cute' })).toBeVisible();
  await page.goForward();
  await expect(bench.pane('mine')).toBeVisible();
});

test('a pasted link to a page opens, and leaves the receiver’s settings', async ({ bench, page, context }) => {
  await bench.turnTo('Banks');
  await page.getByLabel('Rows', { exact: true }).selectOption({ label: '64' });
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await expect(page.getByText('127.0.0.1, is local')).toBeVisible();
  await expect(page.getByText('Link copied')).toBeVisible();
  await page.getByLabel('Rows', { exact: true }).selectOption({ label: '32' });
  await page.getByRole('heading', { name: 'cutescope' }).click();
  await page.keyboard.press('ControlOrMeta+v');
  const rows = (of: Page): Locator => of.getByLabel('Rows', { exact: true }).locator(':checked');
  await expect(rows(page)).toHaveText('64');
  await page.reload();
  await expect(rows(page)).toHaveText('64');

  const other = await context.newPage();
  await other.goto('/');
  await expect(rows(other)).toHaveText('32');
  await page.getByRole('button', { name: 'Back to mine' }).click();
  await expect(rows(page)).toHaveText('32');
});

test('the records of release 0.1 open', async ({ bench, page }) => {
  const stored = (file: string): string => readFileSync(`test/app/stored/${file}`, 'utf8');
  const records = {
    cutescope: stored('storage-v1.json'),
    'cutescope.workspaces': stored('workspaces-v1.json').replace('stored.cute', 'named'),
  };
  await page.evaluate((each) => void Object.assign(localStorage, each), records);
  await bench.open();
  await expect(bench.pane('b')).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await page.getByRole('button', { name: 'Workspaces' }).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/stored.cute/, /8:2/, /named/]);
});
