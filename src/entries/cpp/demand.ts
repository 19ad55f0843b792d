import { OnDemand } from '../../machine/on-demand.ts';

export const DEFAULT_FILE = 'main.cu';

export const cppFrontEnd = new OnDemand(() => import('./run.ts'));
