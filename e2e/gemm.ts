import type { Locator, Page } from '@playwright/test';

/** A control of the GEMM page. The workbench stays mounted behind it, with labels of its own. */
export function field(page: Page, label: string): Locator {
  return page.locator('.gemm').getByLabel(label, { exact: true });
}

/** Types a number digit by digit, as a user does. */
export async function typeNumber(page: Page, label: string, number: string): Promise<void> {
  await field(page, label).clear();
  await field(page, label).pressSequentially(`${number}\n`);
}
