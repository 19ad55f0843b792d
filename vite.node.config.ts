import { chmodSync } from 'node:fs';
import { defineConfig } from 'vite';
import { wasmBesideChunks } from './scripts/wasm-plugin.js';

// The CLI and the library, with their dependencies bundled in: the package installs nothing else.
export default defineConfig({
  publicDir: false,
  plugins: [wasmBesideChunks(), { name: 'executable-cli', writeBundle: () => chmodSync('dist/node/cli.js', 0o755) }],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    rolldownOptions: {
      input: {
        cli: 'src/cli/main.ts',
        'fix-worker': 'src/lsp/fix.worker.ts',
        index: 'src/api/algebra.ts',
        atoms: 'src/api/atoms.ts',
        analysis: 'src/api/analysis.ts',
        svg: 'src/api/svg.ts',
      },
      // The one `eval` is the Python parser's.
      checks: { ineffectiveDynamicImport: false, eval: false },
    },
  },
});
