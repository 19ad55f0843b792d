import { defineConfig } from 'vite';
import { wasmBesideChunks } from '../scripts/wasm-plugin.js';

// The benchmarks run bundled, as the CLI does.
export default defineConfig({
  publicDir: false,
  logLevel: 'error',
  plugins: [wasmBesideChunks()],
  ssr: { noExternal: true, external: ['@playwright/test'] },
  build: { ssr: 'bench/main.ts', target: 'node20', outDir: 'dist/bench' },
});
