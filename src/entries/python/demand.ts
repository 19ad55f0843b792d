import { OnDemand } from '../../machine/on-demand.ts';

// Python needs WebAssembly, so even Node loads it only when a run asks: see `withParts`.

export const pythonParser = new OnDemand(async () =>
  (await import('../../languages/python/syntax/parse.ts')).loadParser(),
);
export const pythonFrontEnd = new OnDemand(() => import('./run.ts'));
