import { OnDemand } from '../runtime/on-demand.ts';

// Python needs WebAssembly, so even Node loads it only when a run asks: see `withParts`.

export const pythonParser = new OnDemand(async () => (await import('./syntax/parse.ts')).loadParser());
export const pythonFrontEnd = new OnDemand(() => import('./run.ts'));
