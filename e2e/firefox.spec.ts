import { readFileSync } from 'node:fs';
import { expect, firefox, test } from '@playwright/test';
import { findFirefox } from '../scripts/browser.js';
import { Workbench } from './workbench.ts';

const executablePath = findFirefox();
const kernel = `${readFileSync(new URL('../examples/transpose-conflict.cu', import.meta.url), 'utf8')}// mine\n`;

test(`the main path in Firefox${executablePath ? '' : ' (skipped: it is not installed)'}`, async ({ baseURL }) => {
  test.skip(!executablePath, 'Firefox is not installed');
  test.slow();
  // This channel drives a stock Firefox, over WebDriver BiDi.
  const browser = await firefox.launch({ channel: 'moz-firefox', executablePath, args: [] });
  try {
    const page = await (await browser.newContext({ permissions: [], serviceWorkers: 'allow' })).newPage();
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    const bench = new Workbench(page);
    await bench.open(baseURL);

    // A test gets no leave to write to the clipboard, so the text is copied from a field.
    await page.evaluate((value) => {
      const field = document.body.appendChild(Object.assign(document.createElement('textarea'), { value }));
      field.select();
      field.focus();
    }, kernel);
    await page.keyboard.press('ControlOrMeta+c');
    await page.evaluate(() => document.querySelector('body > textarea')?.remove());
    await page.locator('.editor').click();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.press('ControlOrMeta+v');

    await page.getByRole('button', { name: /^tile to value: .*32 wavefronts/ }).click();
    const count = page.getByRole('status', { name: 'Count' });
    await expect(count).toContainText('collide in bank 0');
    await page.getByRole('button', { name: 'Find a fix' }).click();
    await page.getByRole('button', { name: 'Apply' }).click();
    await expect(count).toContainText('1 wavefront, ideal 1');
    await page.reload();
    await expect(page.getByRole('heading', { name: 'transpose', exact: true })).toBeVisible();
    await expect(count).toContainText('1 wavefront, ideal 1');

    await page.getByRole('button', { name: 'Share', exact: true }).click();
    const link = await page.getByLabel('Share link').inputValue();
    await bench.example('A first layout');
    await page.goto(link);
    await expect(count).toContainText('1 wavefront, ideal 1');
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
