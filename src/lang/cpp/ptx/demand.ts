import { OnDemand } from '../../runtime/on-demand.ts';

export const inlineAssembly = new OnDemand(() => import('../asm.ts'));
