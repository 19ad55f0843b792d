import react from '@vitejs/plugin-react';
import { type Plugin, defineConfig } from 'vite';
import { CONTENT_POLICY } from './src/protocol/policy.ts';

/** The policy, the service worker, and the list of files that it keeps. The development server needs inline scripts. */
const staticSite: Plugin = {
  name: 'static-site',
  apply: 'build',
  enforce: 'post',
  buildStart() {
    this.emitFile({ type: 'chunk', id: 'src/workers/offline.worker.ts', fileName: 'offline.js' });
  },
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_POLICY },
      injectTo: 'head-prepend',
    },
  ],
  generateBundle(_options, bundle) {
    const files = ['icon.svg', ...Object.keys(bundle).filter((file) => file.startsWith('assets/'))];
    this.emitFile({ type: 'asset', fileName: 'files.json', source: JSON.stringify(files) });
  },
};

export default defineConfig({
  base: './',
  plugins: [react(), staticSite],
  // The Python parser's loader has an `eval` for a feature that its grammar does not use. The policy would refuse it.
  worker: { format: 'es', rolldownOptions: { checks: { eval: false } } },
  // Monaco is one large chunk, which loads after the rest.
  build: { outDir: 'dist/app', chunkSizeWarningLimit: 4000, reportCompressedSize: false },
});
