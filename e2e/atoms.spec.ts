import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { test } from './workbench.ts';

const searchBox = (page: Page): Locator => page.getByRole('searchbox', { name: 'Search the atoms' });
const title = (page: Page): Locator =>
  page.getByRole('region', { name: 'Atom', exact: true }).getByRole('heading', { level: 2 });
const answer = (page: Page): Locator => page.getByRole('status', { name: 'Where the element is' });

test.beforeEach(({ bench }) => bench.page.getByRole('button', { name: 'Atoms', exact: true }).click());

test('find an atom by its PTX, and look up an element, a thread and an output', async ({ page }) => {
  await searchBox(page).fill('asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0}");');
  await expect(title(page)).toHaveText('SM80_16x8x16_F32BF16BF16F32_TN');
  await page.getByLabel('Row (M)').fill('5');
  await page.getByLabel('Column (K)').fill('3');
  await expect(answer(page)).toContainText('A[5][3] Held by thread 21 as a1, in Ra0, bits 16–31.');

  await page.getByRole('application').last().press('ArrowRight');
  await expect(answer(page)).toContainText('A[5][5] Held by thread 22');
  await page.getByRole('spinbutton', { name: 'Thread' }).fill('9');
  await expect(page.locator('[data-part="B"] .register > span')).toHaveText(['b0 2,2', 'b1 3,2', 'b2 10,2', 'b3 11,2']);

  await page.getByRole('combobox', { name: 'Element' }).selectOption({ label: 'C' });
  await expect(page.getByRole('table', { name: 'The inputs of C[2][3]' }).getByRole('row').last()).toHaveText(
    '14–15T11 Ra2T15 Rb1',
  );
  await expectAccessible(page, '.atoms');
  await page.reload();
  await expect(title(page)).toHaveText('SM80_16x8x16_F32BF16BF16F32_TN');
  await expect(searchBox(page)).toHaveValue(/^asm/);
});

test('tile it, pair it with ldmatrix, and open that in the workbench', async ({ bench, page }) => {
  await page.getByLabel('Warps along M').selectOption('2');
  await page.getByRole('tab', { name: 'Pair with ldmatrix' }).click();
  await page.getByRole('combobox', { name: 'Operand' }).selectOption({ label: 'B' });
  const verdict = page.getByRole('status', { name: 'Verdict' });
  await expect(verdict).toContainText('SM75_U32x2_LDSM_N fits.');
  await page.getByRole('button', { name: 'x2 fits' }).press('ArrowDown');
  await expect(verdict).toContainText(
    'SM75_U32x4_LDSM_N does not fit. It moves 8 values for each lane at once, and each lane has 4',
  );
  await page.getByLabel('Repeats along N').selectOption('2');
  await expect(verdict).toContainText('SM75_U32x4_LDSM_N fits.');
  await expectAccessible(page, '.atoms');

  await page.getByRole('button', { name: 'C++' }).click();
  await expect(bench.pane('tiled_copy')).toBeVisible();
  await expect(bench.editor).toContainText('Tile<_32, _16, _16>');
});

test('filter, read scale factors and metadata, and compare two atoms', async ({ page }) => {
  await page.getByRole('combobox', { name: 'GPU' }).selectOption({ label: 'sm_120' });
  await page.getByRole('textbox', { name: 'Shape' }).fill('16x8x128');
  await page.getByRole('combobox', { name: 'Type', exact: true }).selectOption({ label: 'ue4m3' });
  await expect(title(page)).toContainText(
    'SM120_SPARSE_16x8x128_TN_VS<float_e2m1_t, float_e2m1_t, float, float_ue4m3_t, 32>',
  );
  await page.getByRole('tab', { name: 'Scales of A' }).click();
  await page.getByLabel('Column (K)').fill('70');
  await expect(answer(page)).toContainText('Scaled by SFA[0][2].');
  await page.getByRole('tab', { name: 'Sparse metadata' }).click();
  await expect(answer(page)).toContainText('up to E[0][8].');

  await page.getByRole('button', { name: 'Pin, to compare' }).click();
  await page.getByRole('combobox', { name: 'VS' }).selectOption({ label: '64' });
  await expect(title(page)).toContainText('float_ue8m0_t, 64>');
  await expect(page.getByRole('group', { name: 'Differences' })).toContainText('A: the same threads and values.');
  await expectAccessible(page, '.atoms');

  await searchBox(page).fill(
    'SM100_MMA_TF32_SS<tfloat32_t, tfloat32_t, float, 128, 20, UMMA::Major::K, UMMA::Major::K>',
  );
  await expect(page.getByRole('alert').filter({ hasText: 'N must be a multiple of 8' })).toBeVisible();
});

test('a link keeps its element, and a filter that hides the match says so', async ({ bench, page, context }) => {
  await bench.turnTo('Atoms');
  await page.getByRole('spinbutton', { name: 'Row (M)' }).fill('9');
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  const other = await context.newPage();
  await other.goto(await page.getByLabel('Share link').inputValue());
  await expect(answer(other)).toContainText('A[9][0] Held by thread 4 as a2');

  await other.getByLabel('GPU').selectOption({ label: 'sm_80' });
  await other.getByRole('searchbox').fill('tcgen05.mma');
  await other.getByRole('button', { name: 'Clear the filters' }).click();
  await other.getByRole('button', { name: '32x32b' }).click();
  await expect(other.getByRole('region', { name: 'Atom' }).getByRole('heading').first()).toContainText(
    'TMEM_LOAD_32dp32b',
  );
});
