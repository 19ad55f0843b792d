import { readFileSync } from 'node:fs';
import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { test } from './workbench.ts';

/** Transposes an 8×8 matrix through shared memory, four rows in each round. */
const transpose = `#include <cute/tensor.hpp>
using namespace cute;

__global__ void turn(float const* in, float* out) {
  Tensor mIn = make_tensor(make_gmem_ptr(in), Shape<_8, _8>{}, Stride<_8, _1>{});
  Tensor mOut = make_tensor(make_gmem_ptr(out), Shape<_8, _8>{}, Stride<_8, _1>{});
  __shared__ float tile[8][8];
  int row = threadIdx.x / 8, column = threadIdx.x % 8;
  for (int half = 0; half < 2; ++half) {
    if (row / 4 == half) tile[row][column] = mIn(row, column);
  }
  __syncthreads();
  mOut(row, column) = tile[column][row];
}

int main() {
  int repeats = 1;
  float *in, *out;
  cudaMallocManaged(&in, 256);
  cudaMallocManaged(&out, 256);
  for (int i = 0; i < 64 * repeats; ++i) in[i % 64] = 100 + i % 64;
  turn<<<1, 64>>>(in, out);
}
`;

const status = (page: Page): Locator => page.getByRole('status', { name: 'Execution' });
const start = (page: Page): Promise<void> => page.getByRole('button', { name: 'Execute' }).click();

const rows = (row: string): string => Array(8).fill(row).join('\n');

async function drop(page: Page, files: Record<string, string>): Promise<void> {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

/** `b` is the index into B. */
const matmul = (
  b: string,
): string => `__global__ void matmul(float const* A, float const* B, float* C, int M, int N, int K) {
  int row = threadIdx.y, column = threadIdx.x;
  float sum = 0;
  for (int k = 0; k < K; ++k)
    sum += A[row * K + k] * B[${b}];
  C[row * N + column] = sum;
}

int main() {
  float *a, *b, *c;
  cudaMalloc(&a, 256);
  cudaMalloc(&b, 256);
  cudaMalloc(&c, 256);
  matmul<<<1, dim3(8, 8)>>>(a, b, c, 8, 8, 8);
}
`;

test('a broken stride gives wrong cells, also after a reload, and only in that program', async ({ bench, page }) => {
  await bench.paste(matmul('k * N + column'));
  await start(page);
  await expect(status(page)).toHaveText('Computes C = A·B, all row-major; no faults');

  await bench.line('sum +=').click({ position: { x: 40, y: 8 } });
  await page.keyboard.press('End');
  for (let i = 0; i < 'k * N + column];'.length; i++) await page.keyboard.press('Backspace');
  await page.keyboard.insertText('column * N + k];');
  await expect(status(page)).toHaveText('64 of 64 cells are wrong; no faults');
  await page.reload();
  await expect(status(page)).toHaveText('64 of 64 cells are wrong; no faults');
  await page.getByRole('button', { name: 'Follow the kernel' }).click();
  await expect(status(page)).toHaveText('Computes C = A·B, A and C row-major, B column-major; no faults');

  await page.getByRole('button', { name: 'Layouts', exact: true }).click();
  await bench.example('Welcome');
  await bench.paste(matmul('k * N + column'));
  await start(page);
  await expect(status(page)).toHaveText('Computes C = A·B, all row-major; no faults');
});

test('data files get roles that can be changed, and outlast a reload', async ({ bench, page }) => {
  await bench.paste(matmul('k * N + column'));
  const eight = (value: number): string => rows(Array(8).fill(value).join());
  await drop(page, { 'prefill.csv': eight(2), 'expected.csv': eight(48), 'A.csv': eight(3), 'odd.csv': '1,2' });
  const role = (file: string): Locator => page.getByRole('combobox', { name: `Role of ${file}` });
  await expect(status(page)).toHaveText('All 64 cells are right; no faults');
  await page.reload();
  await expect(status(page)).toHaveText('All 64 cells are right; no faults');
  await page.getByRole('tab', { name: 'Data' }).click();
  await expect(page.getByRole('combobox', { name: /^Role of/ }).locator('option:checked')).toHaveText([
    'input B',
    'expected C',
    'input A',
    'not used',
  ]);
  await expectAccessible(page, '.values');
  await role('prefill.csv').selectOption({ label: 'not used' });
  await expect(status(page)).toHaveText('64 of 64 cells are wrong; no faults');
});

test('long names leave the headline and the table of data whole, and a link says what it lacks', async ({
  bench,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await bench.paste(matmul('k * N + column').replace(/\b[ABC]\b/g, 'matrix_with_a_long_name_$&'));
  await expect(page).toHaveTitle('matmul · cutescope');
  await start(page);
  await expect(status(page)).toContainText('no faults');
  await drop(page, { 'odd.csv': '1,2' });
  await expect(page.getByRole('combobox', { name: 'Role of odd.csv' })).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('tabpanel', { name: 'operands' })).toContainText('long_name_C');
  for (const part of [page.locator('.execute-verdict > span'), page.getByRole('tabpanel', { name: 'operands' })])
    expect(await part.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await page.getByRole('tab', { name: 'Findings' }).click();
  await expect(page.getByRole('tabpanel', { name: 'result' })).toContainText('It computes');
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(page.getByText('Send odd.csv with it')).toBeVisible();
});

test('a right kernel, its values at a line, and its inputs', async ({ bench, page }) => {
  await bench.paste(transpose);
  await start(page);
  await expect(status(page)).toHaveText('Computes out = inᵀ, all row-major; no faults');
  await bench.pointAt('108');
  expect(await bench.readout()).toMatchObject({ Coordinate: '(0,1)', Value: '108', Verdict: 'right' });
  await expectAccessible(page, '.pictures', '.values');

  await page.getByRole('tab', { name: 'At a line' }).click();
  await bench.line('row / 4 == half').click({ position: { x: 20, y: 8 } });
  await expect(page.getByRole('article', { name: 'Values of tile' })).toBeVisible();
  await expect(bench.drawing.getByText('?', { exact: true })).toHaveCount(32);
  await page.getByRole('button', { name: 'Next round' }).click();
  await expect(bench.drawing.getByText('?', { exact: true })).toHaveCount(0);

  await page.getByRole('tab', { name: 'Data' }).click();
  await page.getByRole('combobox', { name: 'Values of in' }).selectOption({ label: 'identity' });
  await expect(bench.drawing.getByText('163', { exact: true })).toHaveCount(0);
  await expectAccessible(page, '.pictures', '.values');

  await drop(page, { 'numbers.csv': rows('501,502,503,504,505,506,507,508') });
  await expect(bench.drawing.getByText('508', { exact: true })).toHaveCount(8);

  await page.reload();
  await expect(bench.drawing.getByText('508', { exact: true })).toHaveCount(8);
  await expect(page.getByRole('tab', { name: 'At a line' })).toHaveAttribute('aria-selected', 'true');
});

test('a wrong cell names its writer, and a race its two lines', async ({ bench, page }) => {
  await bench.paste(transpose.replace('__syncthreads();', '').replace('tile[column][row]', 'tile[column][row % 7]'));
  await start(page);
  await expect(status(page)).toHaveText('8 of 64 cells are wrong; 1 fault');
  await expect(page.getByRole('tabpanel', { name: 'result' })).toContainText(
    'race on tile[32] in block (0,0,0): thread 4 reads it on line 13, and thread 32 writes it on line 10',
  );
  await bench.pointAt('116', 1);
  await bench.clickHere();
  await expect(page.getByText('Written by thread 58 of block (0,0,0), on line 13.')).toBeVisible();
  expect(await bench.readout()).toMatchObject({ Coordinate: '(7,2)', Expected: '123', Verdict: 'wrong' });
});

test('a dropped arrive is a deadlock on the timeline, linked to its lines', async ({ bench, page }) => {
  const text = readFileSync('examples/producer-consumer.cu', 'utf8');
  const steps = page.getByRole('group', { name: 'Steps' });
  await bench.paste(text);
  await start(page);
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await expect(
    steps.getByRole('button', { name: /warp 4: starts a cp.async into stage 1 of `sA`, `sB`/ }).nth(2),
  ).toBeVisible();
  await expect(steps.getByRole('button', { name: /^deadlock/ })).toHaveCount(0);

  await page.getByRole('button', { name: 'Layouts', exact: true }).click();
  await bench.paste(text.replace('arrive(&empty[stage]);', ''));
  await start(page);
  await expect(status(page)).toHaveText('1 fault');
  await expect(steps.getByText('deadlock', { exact: true })).toBeVisible();
  await expect(steps.getByText(/^empty.*…$/)).toHaveCount(0);
  await expect(
    steps.getByRole('button', { name: /^deadlock: warps 0-3: waits for ever for phase 1 of the mbarrier `full\[0\]`/ }),
  ).not.toHaveCount(0);
  await steps
    .getByRole('button', { name: /^deadlock: warp 4: .*`empty\[0\]`, which lacks 128 of/ })
    .last()
    .click();
  await expect(bench.line('wait_for(&empty[stage]')).toBeVisible();
  await expect(page.getByRole('status', { name: 'Step' })).toContainText('from line 92');
  await expectAccessible(page, '.pictures', '.values');
});

test('a long run can be stopped, and one that is too large can be shrunk', async ({ bench, page }) => {
  await bench.paste(transpose.replace('repeats = 1', 'repeats = 100000'));
  await start(page);
  await expect(page.getByRole('progressbar')).toBeVisible();
  await expect(status(page)).toContainText('Host, line 21');
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(status(page)).toHaveText('Stopped');

  await page.getByRole('button', { name: 'Layouts', exact: true }).click();
  await bench.paste(transpose.replace('repeats = 1', 'size = 90000000').replace('64 * repeats', 'size'));
  await start(page);
  await page.getByRole('button', { name: /^Shrink it to sizes of at most \d+ on line 17$/ }).click();
  await expect(bench.line('int size')).not.toContainText('90000000');
  await expect(status(page)).toContainText(/Host, line 21|Computes out = inᵀ/);
});
