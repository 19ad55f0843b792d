import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { kernel, test } from './workbench.ts';

test('a lesson is finished with a wrong and a right answer, and stays finished', async ({ bench, page }) => {
  await bench.turnTo('Learn');
  await page.getByRole('button', { name: 'Complement' }).click();
  const example = page.getByRole('figure').first();
  await example.getByRole('button', { name: 'Next frame' }).click();
  await expect(example.getByRole('status', { name: 'Frame' })).toContainText('a copy of 4:2, moved by 1');
  await example.getByRole('textbox').fill('complement(4:3, 24)');
  await expect(example).toContainText('(3,2):(1,12)');

  for (const [id, answer, verdict] of [
    ['contiguous', '6:1', 'Not yet. At index 1 yours gives 1, and should give 4.'],
    ['contiguous', '(2,3):(4,8)', 'Right.'],
    ['two-gaps', '(2,2):(1,4)', 'Right.'],
  ]) {
    const exercise = page.getByRole('region', { name: `Exercise ${id}` });
    await exercise.getByLabel('Your answer').fill(answer);
    await page.keyboard.press('Enter');
    await expect(exercise.getByRole('status', { name: 'Verdict' })).toHaveText(verdict);
    await expect(exercise.getByRole('status', { name: 'Verdict' })).toBeInViewport();
  }
  await page.reload();
  await expect(page.getByRole('button', { name: 'Complement' }).getByRole('img', { name: 'finished' })).toBeVisible();
  await expect(example.getByRole('textbox')).toHaveValue('complement(4:3, 24)');
});

test('a painted table gives its layout', async ({ bench, page }) => {
  await bench.turnTo('Learn');
  await page.getByRole('button', { name: 'Infer a layout' }).click();
  const finding = page.getByRole('status', { name: 'Inferred layout' });
  await expect(finding).toContainText('Sw<2,0,2> o 0 o (4,4):(4,1)');
  await page.getByLabel('Columns').clear();
  await page.keyboard.type('16\n');
  await expect(page.getByRole('textbox', { name: 'Table' })).toHaveValue(/15 +14 +13 +12 +\./);
  await page.getByRole('textbox', { name: 'Table' }).fill('. .\n. .');
  for (const cell of ['(0,0)', '(0,1)', '(1,0)', '(1,1)']) await page.getByRole('button', { name: cell }).click();
  await expect(finding).toContainText('(2,2):(2,1)');
});

test('a value opens into its steps, a refusal at its step, and two values are compared', async ({ bench, page }) => {
  await bench.paste(
    'A = (4,6):(1,5)\nB = (4,6):(1,4)\ntiles = logical_divide(B, 2:2)\nbad = composition(A, (2,4):(1,6))',
  );
  await bench.show('bad');
  await page.getByRole('button', { name: 'Show the step that failed' }).click();
  await expect(page.getByRole('treeitem', { selected: true })).toContainText(
    /composition\(\(4,6\):\(1,5\), 4:6\).*Refused/,
  );
  await bench.show('tiles');
  await page.getByRole('treeitem').filter({ hasText: 'Where each tile starts' }).click();
  await expect(page.getByRole('tab', { name: 'Filling the gaps' })).toBeVisible();
  await bench.show('A');
  await bench.pane('A').getByRole('button', { name: 'Pin to compare' }).click();
  await bench.show('B');
  await expect(page.getByRole('status', { name: 'Comparison' })).toContainText('index 4: A(0,1) = 5, but B(0,1) = 4');
});

test('an embed link shows the live picture alone, and leaves the storage alone', async ({ bench, page, context }) => {
  await bench.paste(kernel);
  await bench.show('tAsA');
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('menuitem', { name: 'Embed link' }).click();
  const link = await page.getByRole('textbox', { name: 'Share link' }).inputValue();
  await bench.paste('mine = 8:1');
  const embedded = await context.newPage();
  await embedded.goto(link);
  await embedded.getByRole('application').getByText('T5', { exact: true }).first().hover({ force: true });
  expect(await bench.readout(embedded)).toMatchObject({ Coordinate: '(1,1)', Thread: '5' });
  await expect(embedded.getByRole('navigation')).toHaveCount(0);
  await expect(embedded.locator('.editor')).toHaveCount(0);
  await embedded.goto('/');
  await expect(embedded.getByRole('article', { name: 'Picture of mine' })).toBeVisible();
});

test('a named workspace is kept, exported, and opens from its file', async ({ bench, page }) => {
  await bench.paste(kernel);
  await bench.show('tAsA');
  const dialog = page.getByRole('dialog', { name: 'Workspaces' });
  await page.getByRole('button', { name: 'Workspaces' }).click();
  await expect(dialog.getByRole('textbox', { name: 'Name' })).toHaveValue('stage');
  await page.keyboard.type('Stage one\n');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    dialog.getByRole('button', { name: 'Export Stage one' }).click(),
  ]);
  await page.keyboard.press('Escape');
  await bench.example('A first layout');

  await page.getByRole('button', { name: 'Workspaces' }).click();
  await dialog.getByRole('button', { name: 'Delete Stage one' }).click();
  await dialog.getByRole('button', { name: 'Bring back Stage one' }).click();
  await dialog.getByRole('button', { name: 'Delete Stage one' }).click();
  await expect(dialog.getByRole('listitem')).toHaveCount(0);
  const file = {
    name: download.suggestedFilename(),
    mimeType: 'application/json',
    buffer: readFileSync(await download.path()),
  };
  await dialog.locator('input[type=file]').setInputFiles(file);
  await expect(bench.pane('tAsA')).toBeVisible();
  expect(await bench.text()).toBe(kernel);
  await page.getByRole('button', { name: 'Workspaces' }).click();
  await expect(dialog.getByRole('listitem')).toHaveText([/Stage one/]);
});

test('the picture of an operation exports as PNG and as CSV', async ({ bench, page }) => {
  await bench.paste('R = composition((4,4):(4,1), 8:2)');
  await page.getByRole('tab', { name: 'Steps' }).click();
  await expect(page.getByRole('status', { name: 'Frame' })).toBeVisible();
  const exported = async (format: string): Promise<Buffer> => {
    await page.getByRole('button', { name: 'Export' }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: format }).click(),
    ]);
    return readFileSync(await download.path());
  };
  const png = await exported('PNG');
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 960]);
  expect(String(await exported('CSV'))).toContain('\nB = 8:2 gives an index into A,0,14,14\n');
});
