import { OnDemand } from '../machine/on-demand.ts';

// The analyses that the first picture does without.

export const bankDrawing = new OnDemand(() => import('./access/bank-drawing.ts'));
export const fixSearch = new OnDemand(() => import('./fix/find.ts'));
export const sweeps = new OnDemand(() => import('./fix/sweep.ts'));
export const journeys = new OnDemand(() => import('./journey/follow.ts'));
export const maps = new OnDemand(() => import('./map/kernel-map.ts'));
