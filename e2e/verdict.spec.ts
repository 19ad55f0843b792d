import { expect } from '@playwright/test';
import { test } from './workbench.ts';

const KERNELS = `__global__ void copy(const float* in, float* out) {
  __shared__ float row[256];
  row[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = row[255 - threadIdx.x];
}

template <int PAD> __global__ void mirror(const float* in, float* out) {
  __shared__ float tile[32][32 + PAD];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[32 * y + x];
  __syncthreads();
  if (blockIdx.x == blockIdx.y) out[32 * y + x] = tile[y][x];
  else
    out[32 * y + x] = tile[x][y];
}

__global__ void histogram(const int* keys) {
  __shared__ int bins[256];
  atomicAdd(&bins[keys[threadIdx.x]], 1);
  write_back(bins);
}

int main() {
  float* data; int* keys;
  cudaMalloc(&data, 1 << 20); cudaMalloc(&keys, 1024);
  copy<<<64, 256>>>(data, data);
  mirror<0><<<dim3(8, 8), dim3(32, 32)>>>(data, data);
  mirror<1><<<dim3(8, 8), dim3(32, 32)>>>(data, data);
  histogram<<<1, 256>>>(keys);
}
`;

test('lists each launch with its verdict, and opens on a conflict that block 0 does not have', async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.paste(KERNELS);
  await page.getByRole('button', { name: /3 of 3 kernels.*1 conflict/ }).click();
  const launches = page.getByRole('group', { name: 'Launches' }).getByRole('button');
  await expect(launches).toHaveText([
    /copy.*no conflict/,
    /mirror<0>.*1 conflict/,
    /mirror<1>.*no conflict/,
    /histogram.*gap/,
  ]);
  await expect(launches.nth(1)).toHaveAttribute('aria-current', 'true');
  await expect(bench.line('tile[x][y]')).toContainText('not in this block');
  await expect(page.getByRole('group', { name: 'Not covered' })).toContainText('from data');

  await launches.first().click();
  await expect(launches.first()).toHaveAttribute('aria-current', 'true');
});

test('an edit keeps the launch that is in view, and the other kernels follow', async ({ bench, page }) => {
  await bench.open();
  await bench.paste(KERNELS);
  await page.getByRole('button', { name: /3 of 3 kernels.*1 conflict/ }).click();
  const launches = page.getByRole('group', { name: 'Launches' }).getByRole('button');
  await launches.nth(2).click();
  await page.locator('.editor').getByRole('textbox').focus();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText('__global__ void more() { __shared__ int s[2048]; s[2 * threadIdx.x] = 0; }');
  await expect(page.getByRole('button', { name: /4 of 4 kernels.*2 conflicts/ })).toBeVisible();
  await expect(launches).toHaveText([/no conflict/, /1 conflict/, /no conflict/, /gap/, /more.*1 conflict/]);
  await expect(launches.nth(2)).toHaveAttribute('aria-current', 'true');
});
