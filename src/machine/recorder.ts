import { type Lanes, zipLanes } from '../algebra/lanes.ts';
import { isLayout } from '../algebra/layout.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { Cause, causeOf } from '../tensor/cause.ts';
import type { Pointer, Region } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import { Tensor } from '../tensor/tensor.ts';
import { noteUnchecked } from './fault.ts';
import type { Holdings } from './holdings.ts';
import { LIMITS } from './limits.ts';
import type { Machine } from './machine.ts';
import {
  type Access,
  type AccessKind,
  type BindingRecord,
  type Flow,
  type Gap,
  type Move,
  type Routine,
  type Sample,
  Trace,
  isAfterSkip,
} from './trace.ts';
import { ValueType } from './type.ts';
import type { Result, Value } from './value.ts';

const MOST_MOVES = 50_000;

export const UNKNOWN_ADDRESS = new Cause('other', 'the address depends on a value that is not known');

const RECENT = 64;

/** Whether these addresses are those of a recent instruction, all moved by the same number of whole words or vectors. */
function repeatsPattern({ instructions, bytes }: Access, at: Lanes, mask: Mask): boolean {
  const unit = 8 * Math.max(4, bytes);
  return instructions.slice(-RECENT).some((kept) => {
    const isSame = kept.mask === mask || kept.mask.on.every((on, lane) => on === mask.on[lane]);
    const shift = isSame ? mask.uniform(zipLanes(at, kept.at, (a, b) => a - b)) : undefined;
    return shift !== undefined && shift % unit === 0;
  });
}

/** Writes down what the machine does, at the place where it stands. */
export class Recorder {
  readonly trace = new Trace();
  holdings: Holdings | undefined = undefined;
  private time = 0;
  private interval = 0;
  /** The causes of code that was not followed, as they were first given. */
  private readonly refusals = new Set<Cause>();
  private stretch = { number: 0, arm: {}, threads: 0 };
  /** Stands for the arm of an unknown condition that is running. */
  arm: object = {};

  constructor(private readonly m: Machine) {}

  /** Remembers a named value. Gives its sample, if it was kept. */
  bind(site: Omit<BindingRecord, 'path' | 'samples'>, value: Value): Sample | undefined {
    const { m, trace } = this;
    const { path } = m;
    if (m.mode === 'execute' && value instanceof Tensor && !m.tensorNames.has(value))
      m.tensorNames.set(value, site.name);
    if (m.unevaluated === 0) m.probe?.named?.(site.name, value);
    if (m.mode === 'execute' || m.trials > 0 || m.rerun) return undefined;
    const here = path.bindings.get(site.span) ?? new Map<string, BindingRecord>();
    const key = `${site.name} ${site.scope}`;
    let record = here.get(key);
    if (!record) {
      if (trace.bindings.length >= LIMITS.bindings) return undefined;
      const { name, span, endLine, role, scope } = site;
      record = { name, span, endLine, role, scope, path, samples: [] };
      path.bindings.set(site.span, here.set(key, record));
      trace.bindings.push(record);
    } else if (record.samples.length >= LIMITS.rounds || record.samples.at(-1)?.round === m.round) {
      return undefined;
    }
    const sample = { value, mask: m.mask, round: m.round };
    record.samples.push(sample);
    return sample;
  }

  /** Takes note of a finished library call, and remembers what made a layout, a swizzle or a tensor. */
  made(result: Result, name: string, operands: readonly Value[]): void {
    const { mode, span, rerun } = this.m;
    const value = result instanceof ValueType ? result.example : result;
    if (mode !== 'inspect' || rerun || !(isLayout(value) || value instanceof Swizzle || value instanceof Tensor))
      return;
    const { origins } = this.trace;
    if (!origins.has(value) && origins.size < LIMITS.bindings) origins.set(value, { name, span, operands });
  }

  private get records(): boolean {
    const { m } = this;
    return m.mode === 'inspect' && !!m.launch && m.unevaluated === 0;
  }

  watches({ buffer }: Pointer): boolean {
    return this.records && (buffer.space === 'shared' || buffer.space === 'global');
  }

  /** Remembers one instruction's addresses. */
  access(kind: AccessKind, pointer: Pointer, at: Lanes, tensor?: Tensor, sources?: Lanes): void {
    const { path, span, round, mask, isDivergent } = this.m;
    if (!this.watches(pointer)) return;
    const here = path.accesses.get(span) ?? [];
    let access = here.find(
      (a) =>
        a.op === kind.op &&
        a.bytes === kind.bytes &&
        a.matrices === kind.matrices &&
        a.isIncrement === kind.isIncrement &&
        a.pointer.buffer === pointer.buffer &&
        a.pointer.name === pointer.name,
    );
    if (!access) {
      access = { ...kind, span, path, pointer, instructions: [], start: this.m.steps };
      path.accesses.set(span, [...here, access]);
      this.trace.accesses.push(access);
    }
    const { interval, arm } = this;
    const time = ++this.time;
    if (this.m.isVolatile || pointer.isVolatile) access.isVolatile = true;
    if (this.stretch.arm !== arm || this.stretch.threads !== mask.count)
      this.stretch = { number: time, arm, threads: mask.count };
    const uncertainty = this.m.uncertainty === undefined ? undefined : causeOf(this.m.uncertainty);
    const isKnown = mask.find(at, Number.isNaN) < 0;
    const { cause = UNKNOWN_ADDRESS, affine } = pointer.unknownPart ?? {};
    // After skipped rounds, something may be unknown only because we took the shortcut.
    if (!isKnown) access[isAfterSkip(round) ? 'unknownLater' : 'unknown'] ??= cause;
    else if (isDivergent && (!isAfterSkip(round) || access.instructions.length === 0)) access.condition ??= uncertainty;
    const isFull = access.instructions.length >= LIMITS.instructions;
    // A rerun only asks whether any instruction costs more than those that are known.
    if (isFull && isKnown && this.m.rerun && repeatsPattern(access, at, mask)) return;
    if (!isKnown || isFull) access.lacksFrom ??= time;
    else {
      const { region } = pointer;
      const [uncertain, stretch, shift] = [uncertainty !== undefined, this.stretch.number, affine?.step];
      access.instructions.push({
        at,
        sources,
        mask,
        round,
        tensor,
        region,
        time,
        interval,
        uncertain,
        uncertainty,
        stretch,
        shift,
      });
    }
  }

  /** Runs the instructions of a copy or an MMA, and remembers how to tell what they moved where. */
  move(move: Pick<Move, 'op' | 'label' | 'operation' | 'transposed' | 'homes' | 'transfers'>, run?: () => void): void {
    const { m, time: start, trace } = this;
    const { path, span, round } = m;
    run?.();
    if (!this.records || m.rerun || trace.moves.length >= MOST_MOVES) return;
    const uncertain = m.uncertainty !== undefined;
    const { op, label, operation, transposed, homes, transfers } = move;
    trace.moves.push({
      op,
      label,
      operation,
      transposed,
      homes,
      transfers,
      span,
      path,
      round,
      start,
      time: ++this.time,
      uncertain,
    });
  }

  sharedMember(buffer: Buffer, { name, start, bits }: Region): void {
    const { sharedMembers: known } = this.trace;
    if (!this.records || this.m.rerun || known.length >= LIMITS.diagnostics) return;
    if (!known.some((each) => each.buffer === buffer && each.start === start && each.bits === bits))
      known.push({ buffer, name, start, bits, step: this.m.steps });
  }

  routine(routine: Omit<Routine, 'span' | 'path' | 'time'>): void {
    if (this.isFirstHere(this.trace.routines)) this.trace.routines.push({ ...routine, ...this.now() });
  }

  flow(flow: Omit<Flow, 'span' | 'path' | 'time'>): void {
    if (this.isFirstHere(this.trace.flows)) this.trace.flows.push({ ...flow, ...this.now() });
  }

  private isFirstHere(known: readonly Pick<Flow, 'span' | 'path'>[]): boolean {
    const { path, span } = this.m;
    return this.records && known.length < LIMITS.diagnostics && !known.some((r) => r.span === span && r.path === path);
  }

  private now(): Pick<Flow, 'span' | 'path' | 'time'> {
    return { span: this.m.span, path: this.m.path, time: ++this.time };
  }

  /** Says that this place uses memory in a way that cannot be followed. */
  gap(cause: Cause, pointer?: Gap['pointer'], kind?: Gap['kind']): void {
    const { span, path, round } = this.m;
    const earlier = this.records && isAfterSkip(round) ? path.accesses.get(span) : undefined;
    const space = pointer?.buffer.space ?? kind?.space;
    for (const access of earlier ?? [])
      if (space === undefined || access.pointer.buffer.space === space) access.unknownLater ??= cause;
    if (earlier && (!cause.losesShared || earlier.some((access) => access.pointer.buffer.space === 'shared'))) return;
    const { gaps } = this.trace;
    const isSame = (gap: Gap): boolean =>
      gap.span === span &&
      gap.path === path &&
      gap.pointer?.buffer === pointer?.buffer &&
      gap.kind?.space === kind?.space;
    if (this.records && gaps.length < LIMITS.diagnostics && !gaps.some(isSame))
      gaps.push({ span, path, pointer, kind, cause, round });
  }

  /** Takes note of an access through a pointer that is unknown for this cause, and gives the cause of what it reads. */
  through(cause: Cause): Cause {
    if (!cause.losesShared) return cause;
    this.gap(cause.reworded(`it is not known which array this uses: ${cause.text}`));
    return new Cause(cause.kind, cause.text, false, cause.places);
  }

  /** The compiler moves no access past this point, as where an operation branches to a slow path. */
  endStretch(): void {
    this.stretch.threads = 0;
  }

  barrier(scope: 'block' | 'warp'): void {
    const { launch, mask } = this.m;
    this.interval++;
    this.endStretch();
    if (scope === 'block' && launch && mask.count < mask.lanes) this.trace.unordered.add(launch);
  }

  /** Whether this launch has a gap for that cause. */
  isGap({ text }: Cause): boolean {
    return this.trace.unfollowed.some(({ path, cause }) => path.launch === this.m.launch && text.endsWith(cause.text));
  }

  /** Says that the code at this place was not followed. */
  notFollowed(cause: Cause): void {
    const { path, span, launch, trials, round } = this.m;
    const { partlyFollowed, unfollowed } = this.trace;
    if (trials > 0 || cause.kind === 'time') return;
    this.refusals.add(cause);
    if (launch || path.depth === 0) partlyFollowed.add(launch);
    noteUnchecked(this.m, `races were not looked for, since ${cause.text}`);
    if (this.records && !unfollowed.some((other) => other.span === span && other.path.launch === launch))
      unfollowed.push({ span, path, cause, round });
  }

  /** Says that a shared buffer has lost its contents. Code that was not followed may then have accessed it. */
  untrackedWrite(buffer: Buffer, cause: Cause): void {
    if (!this.records) return;
    const { path, span, uncertainty } = this.m;
    this.trace.untrackedWrites.push({ buffer, time: ++this.time });
    const isRecorded = path.accesses.get(span)?.some(({ pointer }) => pointer.buffer === buffer);
    if (this.refusals.has(cause) && cause !== uncertainty && !isRecorded)
      this.gap(cause, { buffer, name: buffer.name });
  }
}
