import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { type EnvironmentOptions, type Rolldown, defineConfig } from 'vite';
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

const bundle = (
  input: Record<string, string>,
  output: Rolldown.OutputOptions,
  emptyOutDir: boolean,
): EnvironmentOptions => ({
  consumer: 'server',
  resolve: { noExternal: true },
  build: {
    ssr: true,
    emitAssets: true,
    target: 'node20',
    outDir: 'dist/node',
    emptyOutDir,
    reportCompressedSize: false,
    rolldownOptions: {
      input,
      output: { ...output, codeSplitting: { groups: Object.entries(CHUNKS).map(([name, test]) => ({ name, test })) } },
      // The one `eval` is the Python parser's.
      checks: { ineffectiveDynamicImport: false, eval: false },
    },
  },
});

// The CLI and the library, with their dependencies bundled in: the package installs nothing else.
export default defineConfig({
  publicDir: false,
  plugins: [wasmBesideChunks()],
  environments: {
    library: bundle(
      {
        cli: 'src/cli/main.ts',
        'code-cache': 'src/cli/code-cache.ts',
        'fix-worker': 'src/lsp/fix.worker.ts',
        index: 'src/api/algebra.ts',
        atoms: 'src/api/atoms.ts',
        analysis: 'src/api/analysis.ts',
        svg: 'src/api/svg.ts',
      },
      {},
      true,
    ),
    // CommonJS, for src/cli/code-cache.ts.
    commands: bundle(
      { commands: 'src/cli/commands.ts' },
      {
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: 'assets/[name].cjs',
        chunkFileNames: 'assets/[name]-[hash].cjs',
      },
      false,
    ),
  },
  builder: {
    async buildApp(builder) {
      await builder.build(builder.environments.library);
      await builder.build(builder.environments.commands);
      chmodSync('dist/node/cli.js', 0o755);
      execFileSync(process.execPath, ['scripts/save-bytecode.js'], { stdio: 'pipe' });
    },
  },
});
