import { OnDemand } from '../../../machine/on-demand.ts';

export const inlineAssembly = new OnDemand(() => import('./asm.ts'));
