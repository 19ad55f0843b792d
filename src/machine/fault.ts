import type { Space } from '../tensor/buffer.ts';
import { WARP } from '../tensor/hardware.ts';
import type { Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import type { Machine } from './machine.ts';
import type { Diagnostic, Dim3 } from './report.ts';
import type { Span } from './span.ts';
import { CallPath, type Trace } from './trace.ts';

/** One side of a fault. */
export interface Party {
  readonly block: Dim3;
  readonly thread: number;
  readonly span: Span;
  /** The calls within the kernel that lead there, outermost first. */
  readonly callers: readonly Span[];
}

/** A place in the running kernel. */
export interface Site {
  readonly span: Span;
  readonly path: CallPath;
}

export function partyOf(block: Dim3, thread: number, { span, path }: Site): Party {
  const calls = path.chain().filter(({ from }) => from.launch !== undefined);
  return { block, thread, span, callers: calls.map((call) => call.span) };
}

export const hostParty = ({ span }: Machine): Party => ({ block: [0, 0, 0], thread: 0, span, callers: [] });

/** Something that a GPU would let pass in silence, or hang on. */
export interface Fault {
  readonly kind:
    | 'race'
    | 'uninitialised'
    | 'bounds'
    | 'deadlock'
    | 'divergence'
    | 'launch'
    | 'misaligned'
    | 'fence'
    | 'pointer'
    | 'descriptor'
    | 'misuse';
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** An index into the run's launches. */
  readonly launch: number;
  /** Such as `sA(3,5)` or `tile[37]`. */
  readonly cell?: string;
  /** The access that is at fault comes first. A deadlock has one for each strand. */
  readonly parties: readonly Party[];
  /** The cluster's epoch when it was found, and the bit that it is about. They find it again when the block is replayed. */
  readonly moment?: { readonly epoch: number; readonly space?: Space; readonly bit?: number };
}

export const momentOf = ({ block }: Machine, pointer?: Pointer, bit?: number): Fault['moment'] =>
  block && { epoch: block.cluster.order.epoch, space: pointer?.buffer.space, bit };

const MOST_FAULTS = 100;

export function reportFault(m: Machine, fault: Omit<Fault, 'launch'>): void {
  const { faults } = m.trace;
  m.lockstep?.refuse();
  if (faults.length >= MOST_FAULTS) return;
  faults.push({ moment: momentOf(m), ...fault, launch: m.launch?.index ?? 0 });
  const { path } = m;
  // The message names the calls itself.
  m.path = new CallPath('');
  m.report(fault.severity, fault.message, fault.parties[0].span);
  m.path = path;
}

/** Warns of an instruction or a call that breaks its own rules. An execution that has one is not green. */
export function reportMisuse(m: Machine, message: string): void {
  if (m.mode !== 'execute' || m.unevaluated > 0 || m.trials > 0) return m.report('warning', message);
  if (m.trace.faults.some(({ kind, parties }) => kind === 'misuse' && parties[0].span === m.span)) return;
  const party = m.block ? partyOf(m.block.index, m.mask.first, m) : hostParty(m);
  reportFault(m, { kind: 'misuse', severity: 'warning', message, parties: [party] });
}

/** In `execute` mode, says that a launch may have faults that were not looked for. */
export function noteUnchecked({ mode, launch, span, trace, unevaluated }: Machine, reason: string): void {
  if (mode === 'execute' && launch && unevaluated === 0 && !trace.unchecked.has(launch))
    trace.unchecked.set(launch, { span, reason });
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

/** `line 12 (called from line 80)`. A file is named if it is not that of `first`. */
export function lineName({ span, callers }: Party, first: Party): string {
  const name = ({ file, line }: Span): string => `line ${line}${file === first.span.file ? '' : ` of ${file}`}`;
  return callers.length > 0 ? `${name(span)} (called from ${name(callers[0])})` : name(span);
}

/** Whether a diagnostic stands for a fault. */
export function isFault({ faults }: Trace, { message }: Diagnostic): boolean {
  return faults.some((fault) => message === fault.message);
}
