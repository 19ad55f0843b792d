import { expect } from '@playwright/test';
import { test } from './workbench.ts';

const program = `import cutlass
import cutlass.cute as cute

@cute.jit
def main():
    tile = cute.make_layout((4, cutlass.Int32(8)), stride=(8, 1))
    print(tile)

main()
`;

test('a Python paste is detected, drawn, explained and copied as C++', async ({ bench, page }) => {
  await bench.paste(program);
  await bench.show('tile');
  await expect(bench.value('tile')).toContainText('(4,?):(8,1)');

  const word = bench.line('make_layout').getByText('make_layout');
  await word.hover({ position: { x: ((await word.boundingBox())?.width ?? 0) - 20, y: 8 } });
  await expect(page.locator('.monaco-hover').first()).toContainText('make_layout(shape, *, stride=None)');

  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('menuitem', { name: 'Copy as C++' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe('make_layout(make_shape(_4{}, 8), make_stride(_8{}, _1{}))');

  await page.locator('.editor').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('cute.arch.sync_t');
  await expect(page.locator('.suggest-widget')).toContainText('sync_threads');
});

test('a dropped notebook opens as its code cells', async ({ bench, page }) => {
  const cells = [
    { cell_type: 'markdown', source: ['# A title'] },
    { cell_type: 'code', source: ['%load_ext autoreload\n', program] },
  ];
  const dataTransfer = await page.evaluateHandle((json) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([json], 'lesson.ipynb'));
    return transfer;
  }, JSON.stringify({ cells }));
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await expect(bench.value('tile')).toBeVisible();
  expect(await bench.text()).toBe(`# %% Cell 1\n%load_ext autoreload\n${program}`);
});
