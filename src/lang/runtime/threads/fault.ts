import { WARP } from '../../../tensor/hardware.ts';
import type { Mask } from '../../../tensor/mask.ts';
import type { Machine } from '../machine.ts';
import type { Diagnostic, Dim3 } from '../report.ts';
import type { Span } from '../span.ts';
import type { Trace } from '../trace.ts';

/** One side of a fault. */
export interface Party {
  readonly block: Dim3;
  readonly thread: number;
  readonly span: Span;
}

/** Something that a GPU would let pass in silence, or hang on. */
export interface Fault {
  readonly kind: 'race' | 'uninitialised' | 'bounds' | 'deadlock';
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** An index into the run's launches. */
  readonly launch: number;
  /** Such as `sA(3,5)` or `tile[37]`. */
  readonly cell?: string;
  /** The access that is at fault comes first. A deadlock has one for each strand. */
  readonly parties: readonly Party[];
}

const MOST_FAULTS = 100;

export function reportFault(m: Machine, fault: Omit<Fault, 'launch'>): void {
  const { faults } = m.trace;
  if (faults.length >= MOST_FAULTS) return;
  faults.push({ ...fault, launch: m.launch?.index ?? 0 });
  m.report(fault.severity, fault.message, fault.parties[0].span);
}

export const blockName = (index: Dim3): string => `block (${index.join(',')})`;

/** Such as `warps 1-4` or `threads 0, 32`. */
export function threadsName({ on }: Mask): string {
  const runs: [number, number][] = [];
  on.forEach((running, thread) => {
    const last = runs.at(-1);
    if (running && last?.[1] === thread) last[1]++;
    else if (running) runs.push([thread, thread + 1]);
  });
  const unit = runs.flat().every((edge) => edge % WARP === 0) ? WARP : 1;
  const parts = runs.map(([from, to]) => (to - from === unit ? `${from / unit}` : `${from / unit}-${to / unit - 1}`));
  const noun = (unit === WARP ? 'warp' : 'thread') + (/^\d+$/.test(parts.join()) ? '' : 's');
  return `${noun} ${parts.slice(0, 6).join(', ')}${parts.length > 6 ? ', …' : ''}`;
}

/** `line 12`, with the file if it is not that of `from`. */
export function lineName(span: Span, from: Span): string {
  return `line ${span.line}${span.file === from.file ? '' : ` of ${span.file}`}`;
}

/** Whether a diagnostic stands for a fault, at its own line or at a call that leads there. */
export function isFault({ faults }: Trace, { message }: Diagnostic): boolean {
  return faults.some((fault) => message.endsWith(fault.message));
}
