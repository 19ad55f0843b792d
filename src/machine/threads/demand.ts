import { OnDemand } from '../on-demand.ts';
import type * as part from './executing.ts';

/** The scheduler and the checks, which `inspect` does not need. */
export const executing = new OnDemand<typeof part>(() => import('./executing.ts'));
