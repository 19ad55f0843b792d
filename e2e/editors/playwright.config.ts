import { defineConfig } from '@playwright/test';
import main from '../../playwright.config.ts';

// The real editors take a minute to start, so `npm test` leaves these out.
export default defineConfig({
  ...main,
  testDir: '.',
  testMatch: '*.check.ts',
  outputDir: '../../test-results/editors',
  timeout: 600_000,
  expect: { timeout: 60_000 },
  // VS Code's panels load through a service worker.
  use: { ...main.use, baseURL: undefined, serviceWorkers: 'allow' },
  webServer: undefined,
});
