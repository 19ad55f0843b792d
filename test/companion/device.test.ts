import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findGpu } from '../../src/companion/machine/gpu.ts';
import { target } from '../../src/companion/program/build.ts';
import { fastestPreset } from '../../src/gemm/presets.ts';
import { folderMaker } from '../support/folder.ts';

// A made-up machine, whose first GPU on the bus is not its fastest.
const bin = folderMaker()('bin', {
  'nvidia-smi': `#!/bin/sh
if [ "$1" = -L ]; then
  echo 'GPU 0: RTX A2000 (UUID: GPU-aa)'
  echo 'GPU 1: A100 (UUID: GPU-bb)'
  echo '  MIG 1g.5gb      Device  0: (UUID: MIG-cc)'
else
  echo '0, GPU-aa, 8.6, 580.1, RTX A2000'
  echo '1, GPU-bb, 8.0, 580.1, A100'
fi`,
  python: '#!/bin/sh\necho GPU-bb',
});
for (const name of ['nvidia-smi', 'python']) chmodSync(join(bin, name), 0o755);
afterEach(() => void vi.unstubAllEnvs());

function gpuWith(env: Record<string, string>, python?: string) {
  const all = { PATH: bin, CUDA_VISIBLE_DEVICES: undefined, CUDA_DEVICE_ORDER: undefined, ...env };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  return findGpu(python);
}

test.each([
  [{}, 'A100'],
  [{ CUDA_DEVICE_ORDER: 'PCI_BUS_ID' }, 'RTX A2000'],
  [{ CUDA_DEVICE_ORDER: 'PCI_BUS_ID', CUDA_VISIBLE_DEVICES: '1,0' }, 'A100'],
  [{ CUDA_VISIBLE_DEVICES: 'GPU-a' }, 'RTX A2000'],
  [{ CUDA_VISIBLE_DEVICES: 'MIG-cc' }, 'A100 MIG 1g.5gb'],
  [{ CUDA_VISIBLE_DEVICES: 'MIG-GPU-bb/7/0' }, 'A100 MIG'],
  [{ CUDA_VISIBLE_DEVICES: 'MIG-dd' }, undefined],
  [{ CUDA_VISIBLE_DEVICES: '' }, undefined],
  [{ CUDA_VISIBLE_DEVICES: '-1' }, undefined],
])('the GPU is the one that CUDA takes with %o', async (env, name) => {
  const gpu = await gpuWith(env, join(bin, 'python'));
  expect([gpu?.name, gpu?.pinned]).toEqual([name, undefined]);
});

test('where CUDA cannot be asked, jobs are held to the GPU that they are built for', async () => {
  expect(await gpuWith({})).toMatchObject({ cc: 86, pinned: 'GPU-aa' });
});

test.each([
  [80, 90, 'compute_80,code=sm_90'],
  [90, 90, 'compute_90a,code=sm_90a'],
  [100, 103, 'compute_100f,code=sm_103'],
  [103, 103, 'compute_103a,code=sm_103a'],
  [100, 110, 'compute_110a,code=sm_110a'],
  [120, 121, 'compute_120f,code=sm_121'],
])('code for sm_%i on an sm_%i GPU', (arch, cc, flag) => {
  expect(target(arch, { gpu: { name: '', cc, driver: '' } })).toBe(`-gencode=arch=${flag}`);
});

test('wgmma starts from its wide tile where that fits and fills the GPU', () => {
  const tile = (changes) => fastestPreset('wgmma', { problem: [4096, 4096, 4096], ...changes }).tile;
  expect(tile({})).toEqual([128, 256, 64]);
  expect(tile({ stages: 6 })).toEqual([128, 128, 64]);
  expect(tile({ problem: [1024, 1024, 1024] })).toEqual([128, 128, 64]);
});
