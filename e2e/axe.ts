import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** axe finds nothing within these selectors. */
export async function expectAccessible(page: Page, ...selectors: readonly string[]): Promise<void> {
  const axe = selectors.reduce((builder, selector) => builder.include(selector), new AxeBuilder({ page }));
  expect((await axe.analyze()).violations).toEqual([]);
}
