import { expect } from '@playwright/test';
import { kernel, test } from './workbench.ts';

test('it opens on a working example', async ({ bench, page }) => {
  await expect(bench.drawing).toBeVisible();
  await page.getByRole('tab', { name: 'Problems' }).click();
  await expect(page.getByRole('tabpanel').getByRole('img', { name: 'error' })).toHaveCount(0);
  await page.getByRole('searchbox').fill('tiled mma');
  await expect(bench.value('mma')).toBeVisible();
  await expect(bench.value('swizzled')).toHaveCount(0);
});

test('notation follows the cursor, and says how it reads bare integers', async ({ bench, page }) => {
  await bench.paste('a = (4,8):(1,4)\nb = coalesce(a)');
  await expect(bench.value('b')).toContainText('_32:_1');
  const integers = page.getByLabel('Bare integers');
  await expect(integers.locator(':checked')).toHaveText('static (detected)');
  await expect(page.getByLabel('Language').locator(':checked')).toHaveText('Notation (detected)');

  await page.keyboard.press('ArrowUp');
  await expect(bench.pane('a')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('\nc = (2,3):(3,1)');
  await expect(bench.pane('c')).toBeVisible();

  await integers.selectOption({ label: 'run-time' });
  await expect(bench.value('b')).toContainText('(4,8):(1,4)');
});

test('half-typed code keeps the picture, and the problem leads to its line', async ({ bench, page }) => {
  await bench.paste(kernel);
  await bench.show('tBsA');
  await bench.editor.getByText('buffer').first().click();
  await bench.show('tBsA');
  await page.locator('.editor').getByRole('textbox').focus();
  await page.keyboard.press('End');
  await page.keyboard.type('\nauto half = 1 + ;');
  await expect(page.locator('.squiggly-error').first()).toBeVisible();
  await bench.settled();
  await expect(bench.pane('tBsA').getByRole('application')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+End');
  await page.getByRole('tab', { name: 'Problems' }).click();
  await page.getByRole('tabpanel').getByRole('button').first().click();
  await expect(page.locator('.active-line-number')).toHaveText('6');
});

test('completion and hover know the library and the paste’s own names', async ({ bench, page }) => {
  await bench.paste('my_tile = (4,8):(1,4)\nflat = coalesce(my_tile)\n');
  await bench.editor.getByText('coalesce', { exact: true }).hover();
  await expect(page.locator('.monaco-hover:visible')).toContainText('coalesce(');
  await bench.editor.getByText('my_tile', { exact: true }).first().hover();
  await expect(page.locator('.monaco-hover:visible')).toContainText('(_4,_8):(_1,_4)');

  await page.keyboard.type('x = logical_d');
  await expect(page.locator('.suggest-widget')).toContainText('logical_divide');
  await page.keyboard.type('ivide(my_');
  await expect(page.locator('.suggest-widget')).toContainText('my_tile');
});

test('an assumed input is marked, can be set, and can be reset', async ({ bench, page }) => {
  await bench.paste('auto tile = make_layout(make_shape(M, Int<4>{}));');
  const row = page.getByRole('row').filter({ has: page.getByLabel('Value of M') });
  await expect(row).toContainText('assumed');
  await page.getByLabel('Value of M').fill('6');
  await expect(bench.value('tile')).toContainText('(6,_4):(_1,6)');
  await expect(row).not.toContainText('assumed');
  await page.getByRole('button', { name: 'Reset M' }).click();
  await expect(row).toContainText('assumed');
});

test('an unknown value gives its reason', async ({ bench }) => {
  await bench.paste('#include <cute/tensor.hpp>\nint main() {\n  auto mystery = other::library_call();\n}');
  await bench.show('mystery');
  await expect(bench.pane('mystery')).toContainText(/Unknown.*other.*not declared/);
});

test('a run that stops before its launch offers entries, or takes arguments', async ({ bench, page }) => {
  const main =
    'void launch() { stage<<<1, 8>>>(); }\nint main(int argc, char** argv) {\n  if (argc < 2) return 1;\n  launch();\n}';
  await bench.paste(kernel.slice(0, kernel.indexOf('int main')) + main);
  // Unless the user chooses where to start, a kernel that main does not reach is run from its launcher.
  await expect(bench.pane('tAsA')).toBeVisible();
  await page.getByRole('tab', { name: 'Inputs' }).click();
  await page.getByLabel('Entry').selectOption({ label: 'main, line 12' });
  const stopped = page.getByRole('status', { name: 'Stopped before a launch' });
  await expect(stopped).toContainText('line 13');
  await stopped.getByRole('button', { name: 'launch' }).click();
  await expect(bench.pane('tAsA')).toBeVisible();

  await page.getByLabel('Entry').selectOption({ label: 'main, line 12' });
  await expect(stopped).toBeVisible();
  await page.getByLabel('Arguments of main').fill('go');
  await expect(bench.pane('tAsA')).toBeVisible();
  await expect(stopped).toBeHidden();
});

test('a value that the editor cuts off is repeated whole, and a notice covers nothing', async ({ bench, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await bench.paste('mine = 4:1');
  await bench.paste(kernel.replace('__global__', 'template <class T>\n__global__').replace(/int main[^]*/, ''));
  const [notice, lists] = await Promise.all(['.toast', '.values'].map((part) => page.locator(part).boundingBox()));
  expect(notice!.y + notice!.height).toBeLessThanOrEqual(lists!.y + 1);
  const strip = page.getByLabel('Value of the current line');
  await bench.show('tAsA');
  await expect(strip).toContainText('(_2,_4):(_32,_2) over buffer');
  await bench.paste('short = 4:2');
  await expect(strip).toBeHidden();
});
