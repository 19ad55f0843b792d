import { expect } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { test } from './workbench.ts';

test('type a value, flip its bits by keyboard, and find it again', async ({ bench: _bench, page }) => {
  await page.getByRole('button', { name: 'Numbers' }).click();
  const value = page.getByRole('textbox', { name: 'Value' });
  const formula = page.getByRole('status', { name: 'Formula' });
  await value.fill('2051');
  await expect(formula).toContainText('0x6802 is 2052');
  await expect(page.getByRole('row', { name: 'round_toward_zero' })).toContainText('2050');
  await expect(page.getByRole('figure', { name: 'Register' })).toContainText('0x3c006802');
  await expectAccessible(page, '.numbers');

  await value.fill('2051x');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Type a decimal');
  await value.fill('1');
  await page.getByRole('toolbar', { name: 'Bits of float_e5m2_t' }).getByRole('button').first().focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect(value).toHaveValue('inf');
  await page.reload();
  await expect(formula).toContainText('0x7c is inf');
});

test('a block under one scale, and the names of types', async ({ bench: _bench, page }) => {
  await page.getByRole('button', { name: 'Numbers' }).click();
  await page.getByRole('tab', { name: 'Block scaling' }).click();
  await page.getByRole('textbox', { name: 'Values' }).fill('20, -3, 0.5');
  await expect(page.getByRole('heading', { name: 'Block 0' })).toContainText('scale 3.25');
  await expect(page.getByRole('row', { name: 'lost' })).toContainText('0.5');
  await expectAccessible(page, '.numbers');
  await page.getByRole('textbox', { name: 'Values' }).fill('20 <b>');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Value 2, “<b>”, is no number');

  await page.getByRole('tab', { name: 'Type names' }).click();
  await expect(page.getByRole('row', { name: 'float_e4m3_t' })).toContainText('float8_e4m3fn');
});

test('step through the moves of a Volta iterator', async ({ bench, page }) => {
  await bench.example('Volta iterator');
  const move = page.getByRole('combobox', { name: 'Move' });
  await expect(move.locator('option:checked')).toContainText('start');
  await page.getByRole('button', { name: 'Previous move' }).click();
  await expect(move.locator('option:checked')).toContainText('add_tile_offset({0, -2})');
  await expect(bench.pane('iter')).toContainText('Sw<2,3,3>');
});
