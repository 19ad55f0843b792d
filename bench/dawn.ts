import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const PACKAGE = 'webgpu@0.6.2';
const CACHE = '.cache/webgpu';
/** The first gives subgroup matrices, and the second shader-f16 on NVIDIA. Bounds checks stay on, as in a browser. */
const FLAGS = [
  'enable-dawn-features=allow_unsafe_apis,vulkan_enable_f16_on_nvidia',
  'disable-dawn-features=timestamp_quantization',
];

/** Dawn's WebGPU for Node: from the folder `$WEBGPU_PACKAGE`, or else installed on first use, since it is over 100 MB. */
export async function dawn(): Promise<GPU> {
  const folder = resolve(process.env.WEBGPU_PACKAGE ?? join(CACHE, 'node_modules/webgpu'));
  if (!process.env.WEBGPU_PACKAGE && !existsSync(folder))
    spawnSync('npm', ['install', '--prefix', CACHE, PACKAGE], {
      stdio: 'inherit',
      shell: process.platform === 'win32',
    });
  const { create, globals } = (await import(/* @vite-ignore */ pathToFileURL(join(folder, 'index.js')).href)) as {
    create(flags: string[]): GPU;
    globals: object;
  };
  Object.assign(globalThis, globals);
  return create(FLAGS);
}
