import { defineConfig } from 'vite';

// The benchmarks run bundled, as the CLI does.
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: true },
  build: { ssr: 'bench/main.ts', target: 'node20', outDir: 'dist/bench' },
});
