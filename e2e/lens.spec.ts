import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { startEditor } from '../test/support/editor.ts';

test('a lens of the language server opens its value in the app', async ({ page }) => {
  const folder = test.info().outputPath('my kernels');
  const [file, text] = [join(folder, 'multiply.cu'), readFileSync('examples/ldmatrix-conflict.cu', 'utf8')];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'cutescope.json'), '{}');
  writeFileSync(file, text);
  const editor = await startEditor();
  try {
    await editor.open(file, text);
    const lens = (await editor.lenses(file)).find(({ command }) => command?.title.includes('load_b'));
    await editor.connection.sendRequest('workspace/executeCommand', lens?.command);
    await page.goto(editor.shown[0]);
    await expect(page.locator('.pane > header').first()).toContainText('load_b');
  } finally {
    await editor.stop();
  }
});
