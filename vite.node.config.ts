import { defineConfig } from 'vite';

// The CLI and the library, with their dependencies bundled in: the package installs nothing else.
export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    rollupOptions: { input: { cli: 'src/cli/main.ts', index: 'src/algebra/index.ts' } },
  },
});
