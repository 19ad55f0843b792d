import { expect } from '@playwright/test';
import { test } from './workbench.ts';

const PROGRAM = `__device__ void cut(int n) { auto part = make_layout(n); }
__global__ void k(int base) {
  auto own = make_layout(base + int(blockIdx.x));
  for (int i = 1; i < 4; ++i) { auto grown = make_layout(10 * i); }
  cut(2);
  cut(3);
}
int main() { k<<<4, 32>>>(4); k<<<4, 32>>>(40); }`;

test('the launch, block, round and call can be picked', async ({ bench, page }) => {
  await bench.paste(PROGRAM);
  await bench.show('own');
  await expect(bench.pane('own')).toContainText('40:_1');
  await page.getByLabel('Launch', { exact: true }).selectOption({ index: 0 });
  await page.getByLabel('Block x').fill('3');
  await expect(bench.pane('own')).toContainText('7:_1');

  await bench.show('grown');
  await page.getByLabel('Round', { exact: true }).selectOption({ label: 'i = 3' });
  await expect(bench.pane('grown')).toContainText('30:_1');

  await bench.show('part');
  await expect(bench.pane('part')).toContainText('3:_1');
  await page.getByLabel('Call', { exact: true }).selectOption({ index: 0 });
  await expect(bench.pane('part')).toContainText('2:_1');
});
