import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Page, expect, test } from '@playwright/test';
import { makeProject, pathFor, skipWithout } from './project.ts';

const SETTINGS = {
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'window.autoDetectColorScheme': true,
};

/** With the extension installed into a fresh profile, and no marketplace. */
async function startCodeServer(home: string): Promise<{ address: string; stop: () => void }> {
  mkdirSync(join(home, 'User'), { recursive: true });
  writeFileSync(join(home, 'User/settings.json'), JSON.stringify(SETTINGS));
  const env = { PATH: pathFor('code-server'), HOME: home, EXTENSIONS_GALLERY: '{}' };
  const profile = ['--user-data-dir', home, '--extensions-dir', join(home, 'extensions')];
  execFileSync('code-server', [...profile, '--install-extension', 'dist/cutescope.vsix'], { env });
  const flags = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  const server = spawn('code-server', [...profile, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return (server.stdout.resume(), { address, stop: () => process.kill(-server.pid!) });
  }
  throw new Error('code-server did not start');
}

async function goTo(page: Page, file: string, line: number, column: number): Promise<void> {
  await page.locator('.command-center-center').click();
  await page.locator('.quick-input-box input').fill(`${file}:${line}:${column}`);
  await expect(page.locator('.quick-input-list .focused')).toContainText(file);
  await page.keyboard.press('Enter');
  await expect(page.locator('.statusbar')).toContainText(`Ln ${line}, Col ${column}`);
}

test('code-server installs the extension, draws what is at the cursor and cures a conflict', async ({
  page,
  context,
}) => {
  skipWithout('code-server');
  const folder = makeProject('ldmatrix-conflict.cu');
  const { address, stop } = await startCodeServer(test.info().outputPath('home'));
  const shoot = (name: string) => page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  try {
    await context.route(
      ({ hostname }) => !['127.0.0.1', 'localhost'].includes(hostname) && !hostname.includes('vscode-resource'),
      (route) => route.abort(),
    );
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    await page.getByRole('treeitem', { name: 'ldmatrix-conflict.cu' }).click();
    const status = page.locator('[id="cutescope.cutescope.cutescope"]');
    await expect(status).toContainText('2 conflicts');
    await page.keyboard.press('ControlOrMeta+B');
    await status.click();
    const panel = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    const shows = async (title: string) => {
      await expect(panel.getByRole('img', { name: title })).toBeVisible();
      await expect(panel.getByRole('img')).not.toHaveJSProperty('naturalWidth', 0);
    };

    await goTo(page, 'ldmatrix-conflict.cu', 52, 11);
    await shows('tLsA');
    await shoot('value');
    await page.keyboard.press('ControlOrMeta+K');
    await page.keyboard.press('ControlOrMeta+I');
    await expect(page.locator('.monaco-hover img')).toBeVisible();
    await shoot('hover');

    await page.emulateMedia({ colorScheme: 'dark' });
    await goTo(page, 'ldmatrix-conflict.cu', 56, 4);
    await shows('ldmatrix');
    await expect(page.locator('.view-lines').first()).toContainText(/✕\s32\swavefronts/);
    await expect(page.locator('.lightBulbWidget, .codicon-gutter-lightbulb-auto-fix').first()).toBeVisible();
    await page.keyboard.press('ControlOrMeta+.');
    await expect(page.locator('.action-widget').first()).toContainText('Fix the conflicts');
    await shoot('conflict');
    await page.keyboard.press('Enter');
    await expect(status).toContainText('no conflict');
    await shoot('cured');

    await goTo(page, 'ldmatrix-conflict.cu', 13, 1);
    await shows('multiply');
    await expect(page.locator('.codelens-decoration', { hasText: 'shared accesses' })).toContainText('no conflict');
    await shoot('map');
    const [app] = await Promise.all([context.waitForEvent('page'), panel.getByText('Open in the app').click()]);
    await expect(app.locator('.view-lines')).toContainText('multiply');
  } finally {
    stop();
  }
});
