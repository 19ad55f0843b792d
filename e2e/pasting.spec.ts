import { expect } from '@playwright/test';
import { test } from './workbench.ts';

test("a log, a compiler's message and a numbered listing are read, and stay as they were pasted", async ({ bench }) => {
  await bench.paste('$ ./a.out\nUsing device 0\nsA: (_8,_4):(_4,_1)\nDone');
  await expect(bench.pane('sA')).toBeVisible();

  await bench.paste(
    'x.cu(3): error: [with L=cute::Layout<cute::tuple<cute::C<8>, cute::C<2>>, cute::tuple<cute::_1, cute::_8>>]',
  );
  await expect(bench.value('L')).toContainText('(_8,_2):(_1,_8)');

  const listing = '```cpp\n1  auto tile = make_layout(Int<8 − 2>{});\n2  ...\n```';
  await bench.paste(listing);
  await expect(bench.line('auto tile')).toContainText('_6:_1');
  expect(await bench.text()).toBe(listing);
});

test('an endless loop and a layout of 2^40 elements leave the page working', async ({ bench }) => {
  await bench.paste('int main() {\n  auto huge = make_layout(make_shape(1ll << 20, 1ll << 20));\n  while (true) {}\n}');
  await expect(bench.pane('huge')).toBeVisible();
  await bench.readAt(0.5, 0.5);
});
