import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Loading the engine takes longer than most files' tests, so each worker does it once.
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    isolate: false,
    maxWorkers: 2,
  },
});
