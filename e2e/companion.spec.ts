import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Page, expect, test } from '@playwright/test';
import { hasCompiler, needsCompiler } from '../test/support/toolchain.ts';
import { expectAccessible } from './axe.ts';
import { Workbench, kernel } from './workbench.ts';

// These start the built command, as a user does, and use the page that it serves.

const cache = mkdtempSync(join(tmpdir(), 'cutescope-test-'));
let companion: ChildProcess | undefined;

async function start(port = '0'): Promise<string> {
  const env = { ...process.env, CUTESCOPE_CACHE: cache };
  companion = spawn(process.execPath, ['dist/node/cli.js', 'serve', '--port', port, '--no-open'], { env });
  return String((await once(companion.stdout!, 'data'))[0]).trim();
}

async function stop(): Promise<void> {
  if (companion?.kill()) await once(companion, 'exit');
  companion = undefined;
}

test.afterEach(stop);
test.afterAll(() => rmSync(cache, { recursive: true }));

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const outcome = (page: Page) => page.getByRole('status', { name: 'Job' });
const COMPILING = { timeout: 240_000 };

async function opened(page: Page, address: string, text?: string): Promise<Workbench> {
  const bench = new Workbench(page);
  await bench.open(address);
  if (text) await bench.paste(text);
  await page.getByRole('tab', { name: 'Companion' }).click();
  return bench;
}

test('with no companion the app says how to start one, and asks for none', async ({ page }) => {
  const asked: string[] = [];
  page.on('request', (request) => request.url().includes('/api/') && asked.push(request.url()));
  await opened(page, '/');
  await expect(button(page, 'Run')).toBeDisabled();
  await button(page, 'No companion').click();
  await expect(page.getByRole('dialog')).toContainText('ssh -t -L');
  await expectAccessible(page, 'dialog');
  expect(asked).toEqual([]);
});

test('it connects again when a companion returns', async ({ page, context }) => {
  const address = await start();
  await opened(page, address);
  await expect(button(page, /^Companion: /)).toBeVisible();
  expect(page.url()).not.toContain('token');
  await stop();
  await expect(button(page, 'Companion lost')).toBeVisible();
  await (await context.newPage()).goto(await start(new URL(address).port));
  await expect(button(page, /^Companion: /)).toBeVisible();
});

test.describe(`with the real compiler${needsCompiler}`, () => {
  test.skip(!hasCompiler, needsCompiler);
  test.slow();

  test('Verify compares the values with the real CuTe', async ({ page }) => {
    await opened(page, await start(), kernel);
    await page.getByRole('spinbutton', { name: 'Thread' }).fill('5');
    await button(page, 'Verify').click();
    await expect(outcome(page)).toHaveText('3 equal', COMPILING);
    await expect(page.getByRole('row', { name: 'tAsA' })).toContainText('(_2,_4):(_32,_2) at 9');
    await expectAccessible(page, '.dock');
  });

  test('Run streams its output, can be cancelled, and puts errors on their lines', async ({ page }) => {
    const text =
      '#include <cstdio>\n#include <unistd.h>\nint main() {\n  printf("<b>waiting</b>\\n");\n  pause();\n}\n';
    const bench = await opened(page, await start(), text);
    await button(page, 'Run').click();
    await expect(page.getByRole('log', { name: 'What the program printed' })).toHaveText('<b>waiting</b>', COMPILING);
    await button(page, 'Cancel').click();
    await expect(outcome(page)).toHaveText('Cancelled.');

    // cutescope takes a name with no header, and the compiler does not.
    await bench.paste('int main() {\n  printf("no header");\n}\n');
    await expect(page.getByText('The code has changed since')).toBeVisible();
    await button(page, 'Run').click();
    await expect(page.getByRole('button', { name: /printf.*2:3/ })).toBeVisible(COMPILING);
    await expect(page.locator('.squiggly-error')).toHaveCount(1);
  });

  test('a share link runs nothing, and shows what it brings besides the text', async ({ page, browser }) => {
    const address = await start();
    await opened(page, address, 'void report(int rows) {\n  printf("%d", rows);\n}\n');
    await page.getByRole('tab', { name: 'Inputs' }).click();
    await page.getByRole('textbox', { name: 'rows' }).fill('6 * 7');
    await button(page, 'Share').click();
    await expect(page.getByText('Link copied')).toBeVisible();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    const { origin, hash } = new URL(address);
    expect(link).not.toContain(hash.slice(-48));

    const visitor = await browser.newPage();
    await opened(visitor, `${link}&${hash.slice(1)}`);
    await expect(button(visitor, 'Run')).toBeEnabled();
    await expect(visitor.getByText('rows = 6 * 7')).toBeVisible();
    const jobs = await fetch(`${origin}/api/v1/jobs`, { headers: { authorization: `Bearer ${hash.slice(-48)}` } });
    expect(await jobs.json()).toEqual({ jobs: [] });
    await visitor.close();
  });
});
