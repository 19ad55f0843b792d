import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  plugins: [react()],
  worker: { format: 'es' },
  // Monaco is one large chunk, which loads after the rest.
  build: { outDir: 'dist/app', chunkSizeWarningLimit: 4000, reportCompressedSize: false },
});
