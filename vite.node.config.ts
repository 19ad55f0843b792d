import { chmodSync } from 'node:fs';
import { defineConfig } from 'vite';
import { wasmBesideChunks } from './scripts/wasm-plugin.js';

// Node spends more on finding and opening a module than on reading it, so what is used together is one file. Each of
// these also takes what it imports, unless an earlier one has it.
const CHUNKS = {
  algebra: /src\/(numerics|algebra)\//,
  atoms: /src\/(tensor|atoms)\//,
  machine: /src\/entries\/run\.ts/,
  project: /src\/cli\/source\.ts/,
  inspection: /src\/(service\/inspection|cli\/inspect)\.ts/,
  cpp: /src\/entries\/cpp\/run\.ts/,
};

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
      output: {
        codeSplitting: { groups: Object.entries(CHUNKS).map(([name, test]) => ({ name, test })) },
      },
      // The one `eval` is the Python parser's.
      checks: { ineffectiveDynamicImport: false, eval: false },
    },
  },
});
