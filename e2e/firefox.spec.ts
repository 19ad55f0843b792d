import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import { findFirefox } from '../scripts/browser.js';

// Playwright needs its own build of Firefox. Puppeteer drives a stock one, over WebDriver BiDi.

const executablePath = findFirefox();
const kernel = `${readFileSync(new URL('../examples/transpose-conflict.cu', import.meta.url), 'utf8')}// mine\n`;

test(`the main path in Firefox${executablePath ? '' : ' (skipped: it is not installed)'}`, async ({ baseURL }) => {
  test.skip(!executablePath, 'Firefox is not installed');
  test.slow();
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    timeout: 90_000,
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(String(error)));
    const press = (text: string): Promise<void> => page.locator(`button::-p-text(${text})`).click();
    const withControl = async (key: 'a' | 'c' | 'v'): Promise<void> => {
      const modifier = process.platform === 'darwin' ? 'Meta' : 'Control';
      await page.keyboard.down(modifier);
      await page.keyboard.press(key);
      await page.keyboard.up(modifier);
    };
    const expectText = (selector: string, text: string): Promise<void> =>
      expect
        .poll(() => page.evaluate((own) => document.querySelector(own)?.textContent, selector), { timeout: 60_000 })
        .toContain(text);
    await page.goto(baseURL!);
    await page.waitForSelector('.view-lines');

    // A test may not write to the clipboard, so the text is copied from a field.
    await page.evaluate((value) => {
      const field = document.body.appendChild(Object.assign(document.createElement('textarea'), { value }));
      field.focus();
      field.select();
    }, kernel);
    await withControl('c');
    await page.evaluate(() => document.querySelector('body > textarea')?.remove());
    await page.click('.editor');
    await withControl('a');
    await withControl('v');

    await page.locator('.kernel-map [aria-label^="tile to value"]').click();
    await expectText('[aria-label="Count"]', 'collide in bank 0');
    await press('Find a fix');
    await press('Apply');
    await expectText('[aria-label="Count"]', '1 wavefront, ideal 1');
    await page.reload();
    await expectText('.file-name', 'transpose');
    await expectText('[aria-label="Count"]', '1 wavefront, ideal 1');

    await press('Share');
    const link = await page
      .locator('input[aria-label="Share link"]')
      .map((input) => input.value)
      .wait();
    await press('Examples');
    await page.locator('[role="menuitem"]').click();
    await expectText('.file-name', 'welcome.cute');
    await page.evaluate((address) => location.assign(address), link);
    await expectText('[aria-label="Count"]', '1 wavefront, ideal 1');
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
