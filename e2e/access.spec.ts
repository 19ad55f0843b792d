import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { type Page, expect } from '@playwright/test';
import { test } from './workbench.ts';

async function faults(page: Page, place: string): Promise<string[]> {
  await expect(page.locator('main:visible [aria-busy="true"]')).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const isTooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  return [
    ...violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 12).map(({ html, any }) => `${place}: ${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ''}`),
    ),
    ...(isTooWide ? [`${place}: wider than the window`] : []),
  ];
}

for (const colorScheme of ['light', 'dark'] as const) {
  test(`every page passes axe and fits a small laptop, in ${colorScheme}`, async ({ bench, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 1024, height: 700 });
    const found = await faults(page, 'Workbench');
    await page.getByRole('tab', { name: 'Steps' }).click();
    await expect(page.getByRole('tree')).toBeVisible();
    found.push(...(await faults(page, 'Steps')));
    const [, ...others] = await page.getByRole('navigation', { name: 'Pages' }).getByRole('button').allInnerTexts();
    for (const name of others) {
      await bench.turnTo(name);
      await expect(page.locator('main:visible')).toBeVisible();
      found.push(...(await faults(page, name)));
    }
    expect(found).toEqual([]);
  });
}

test('a picture and a lesson fit a phone', async ({ bench, page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await expect(bench.drawing).toBeInViewport({ ratio: 1 });
  const found = await faults(page, 'Workbench');
  await bench.paste(readFileSync('examples/transpose-conflict.cu', 'utf8'));
  await expect(page.getByRole('button', { name: /^in, global/ })).toBeInViewport();
  await page.getByRole('tab', { name: 'Journey' }).click();
  await bench.turnTo('Numbers');
  await expect(page.getByRole('columnheader', { name: 'Holds' }).first()).toBeInViewport({ ratio: 1 });
  await bench.turnTo('Learn');
  await expect(page.getByRole('figure').first().getByRole('application')).toBeVisible();
  expect([...found, ...(await faults(page, 'Learn'))]).toEqual([]);
});
