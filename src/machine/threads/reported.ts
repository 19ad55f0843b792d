import { type Cluster, type Grid, perOwner } from '../block.ts';
import { type Fault, reportFault } from '../fault.ts';
import type { Machine } from '../machine.ts';
import type { Span } from '../span.ts';
import type { Launch } from '../trace.ts';

/** Each place, or pair of places, is reported once in a launch. */
const reportedIn = perOwner<Launch, Map<Span, Set<Span | string>>>(() => new Map());

export function isNew({ launch, span }: Machine, what: Span | string, notes = true): boolean {
  const reported = launch && reportedIn(launch);
  if (!reported || reported.get(span)?.has(what)) return false;
  if (notes) reported.set(span, (reported.get(span) ?? new Set<Span | string>()).add(what));
  return true;
}

export const placeOf = ({ file, line, column }: Span): string => `${file}:${line}:${column}`;

/**
 * Reported when the cluster ends, unless a graver fault turns up at the same place: a read of what nothing wrote may have
 * come before its write, and a race within a warp may be one between warps too.
 */
export const lesserFaults = perOwner<Cluster, Map<string, Omit<Fault, 'launch'>>>(() => new Map());

/** They wait for the end of the launch, since only its result shows whether they matter. */
export const unwrittenReads = perOwner<Grid, Omit<Fault, 'launch'>[]>(() => []);

export function reportLesserFaults(m: Machine, cluster: Cluster, isStuck = false): void {
  for (const fault of lesserFaults(cluster).values())
    if (fault.kind === 'uninitialised' && !isStuck) unwrittenReads(cluster.grid).push(fault);
    else reportFault(m, fault);
}
