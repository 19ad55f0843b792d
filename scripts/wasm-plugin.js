import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** Puts the WebAssembly files beside the Node bundle's chunks, since the package installs no dependency to read them from. */
export function wasmBesideChunks() {
  return {
    name: 'wasm-beside-chunks',
    config: () => ({ build: { ssrEmitAssets: true } }),
    transform(code, id) {
      if (!id.includes('/src/wasm-bridge/')) return undefined;
      return code.replace(/\.\.\/\.\.\/node_modules\/[\w/-]+\.wasm/g, (path) => {
        const source = readFileSync(resolve(dirname(id), path));
        this.emitFile({ type: 'asset', fileName: `assets/${basename(path)}`, source });
        return `./${basename(path)}`;
      });
    },
  };
}
