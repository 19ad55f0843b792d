import { OnDemand } from '../../machine/on-demand.ts';

export const pythonParser = new OnDemand(async () =>
  (await import('../../languages/python/syntax/parse.ts')).loadParser(),
);
export const pythonFrontEnd = new OnDemand(() => import('./run.ts'));
