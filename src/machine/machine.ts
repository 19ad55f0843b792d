import { CuteError } from '../algebra/error.ts';
import type { Lanes } from '../algebra/lanes.ts';
import { isLayout } from '../algebra/layout.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import type { Buffer } from '../tensor/buffer.ts';
import type { Pointer } from '../tensor/iterator.ts';
import { Mask } from '../tensor/mask.ts';
import { Cause } from '../tensor/cause.ts';
import type { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import type { Operator } from './arithmetic.ts';
import { isAboutTime } from './clock.ts';
import { Heap } from './heap.ts';
import { UndoLog } from './undo-log.ts';
import { LIMITS } from './limits.ts';
import { type LoopBudget, Recursion } from './loop-budget.ts';
import type { Diagnostic } from './report.ts';
import { Halt, type Run, UnknownOperand, Unsupported } from './signals.ts';
import { type Span, lineIn } from './span.ts';
import type { ThreadBlock } from './block.ts';
import type { Probe } from './observer.ts';
import {
  type AccessKind,
  type BindingRecord,
  CallPath,
  ENTRY,
  type Gap,
  type Launch,
  type Move,
  type Routine,
  type Round,
  type Sample,
  Trace,
  isAfterSkip,
} from './trace.ts';
import { ValueType } from './type.ts';
import { type Result, Unknown, type Value } from './value.ts';

/** `execute` holds all data and runs everything. `inspect` runs one block, and only some rounds of a long loop. */
export type Mode = 'inspect' | 'execute';

const STEPS_PER_TICK = 2000;
const MOST_MOVES = 50_000;

export const UNKNOWN_ADDRESS = 'the address depends on a value that is not known';

/** The state of a run that does not depend on the language: which threads are where, and what has been seen. */
export class Machine {
  readonly trace = new Trace();
  readonly undoLog = new UndoLog();
  readonly heap: Heap;
  mask = Mask.all(1);
  path = new CallPath('');
  round: Round | undefined = undefined;
  /** Undefined on the host. */
  block: ThreadBlock | undefined = undefined;
  /** A front end saves here whatever else says where a strand stands, and gives the function that puts it back. */
  ownPosition: () => () => void = () => () => undefined;
  /** The user's own code that is running. Library code leaves it alone. */
  span: Span;
  steps = 0;
  /** The steps that `inspect` has saved, as far as it can tell. */
  unspent = 0;
  stepLimit: number;
  readonly started = performance.now();
  /** The innermost loop or grid that skips no round, and the step at which it is next judged with those around it. */
  loopBudget: LoopBudget | undefined = undefined;
  nextLook = 0;
  /** Set once the program has read a clock. */
  isTimed = false;
  probe: Probe | undefined = undefined;
  /** Set while inputs are sought that the program accepts, which is done by watching what it compares them with. */
  onOperation: ((op: Operator, left: Scalar, right: Scalar) => void) | undefined = undefined;
  /** In `execute` mode, for messages: the first name that the program gave each tensor. */
  readonly tensorNames = new WeakMap<Tensor, string>();
  /** Set inside a branch on an unknown condition: why it is unknown. */
  uncertainty: string | undefined = undefined;
  /** Above 0 inside `decltype` and `sizeof`, where nothing is printed or recorded. */
  unevaluated = 0;
  /** Above 0 while a template is tried, where a refusal is thrown to the trial and not reported. */
  trials = 0;
  /** How many threads the first partition by thread was made for. It sizes a block that the paste does not. */
  threadsWanted: number | undefined = undefined;
  /** Set for a fragment, whose prints have no `if (thread0())` around them: equal texts are printed once. */
  printsOnce = false;
  private nextTick = STEPS_PER_TICK;
  private calls = 0;
  private time = 0;
  private interval = 0;
  /** The reasons of the unknown values that stand for code which was not followed. */
  private readonly unfollowed = new Set<string>();
  private readonly reported = new Map<string, number>();
  private readonly visits = new Map<Span, number>();

  constructor(
    readonly mode: Mode,
    file: string,
    /** Calls a function of the program. */
    readonly invoke: (fn: Value, args: readonly Result[]) => Run<Result>,
  ) {
    this.heap = new Heap(LIMITS.heldBytes[mode] * 8, (buffer, reason) => this.untrackedWrite(buffer, reason));
    this.trace.projectedSteps = () => this.projected;
    this.stepLimit = LIMITS.steps[mode];
    this.span = { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  }

  /** Undefined on the host. */
  get launch(): Launch | undefined {
    return this.path.launch;
  }

  /** The steps that `execute` would have taken by now. */
  get projected(): number {
    return this.steps + this.unspent;
  }

  /** Goes back to the top level, with fresh limits, to start from another function. */
  restart(): void {
    Object.assign(this, { mask: Mask.all(1), path: new CallPath(''), round: undefined, uncertainty: undefined });
    this.enter(undefined);
    this.stepLimit = this.steps + LIMITS.steps[this.mode];
    this.calls = 0;
  }

  enter(block: ThreadBlock | undefined): void {
    this.block = block;
    this.heap.use(block?.shared);
  }

  /** Gives the function that comes back to where the running strand stands. */
  position(): () => void {
    const { mask, path, round, span, block, uncertainty, loopBudget } = this;
    const restoreOwn = this.ownPosition();
    return () => {
      Object.assign(this, { mask, path, round, span, uncertainty, loopBudget });
      this.enter(block);
      restoreOwn();
    };
  }

  /** Counts work. True when it is time to pause. */
  spend(steps: number): boolean {
    this.charge(steps);
    if (this.steps < this.nextTick) return false;
    this.nextTick = this.steps + STEPS_PER_TICK;
    return true;
  }

  /** Counts work where the run cannot pause. It will at the next statement. */
  charge(steps: number): void {
    this.steps += steps;
    if (this.steps > this.stepLimit)
      this.halt(`the run passed the limit of ${this.stepLimit.toLocaleString('en')} steps here. Is this loop endless?`);
  }

  /** Goes into a call, which the caller leaves by setting `path` back. A function of the library has no name, and no path. */
  descend(name: string | undefined): void {
    if (this.path.depth >= LIMITS.callDepth)
      this.halt(`calls nest more than ${LIMITS.callDepth} deep here, which is the limit`);
    if (name === undefined) return;
    if (this.mode === 'inspect' && ++this.calls > LIMITS.calls)
      this.halt(
        `the run passed the limit of ${LIMITS.calls.toLocaleString('en')} calls here. Does this recursion end?`,
      );
    const { path, span } = this;
    const outermost = path.outermostCallOf(name);
    // A path for each call of a recursion would fill the memory, and `execute` records nothing by path on the host.
    this.path =
      outermost && this.mode === 'execute' && !this.launch
        ? new CallPath(name, { from: path, span })
        : path.enter(name, span);
    if (outermost) (outermost.recursion ??= new Recursion()).count(this, name);
    else this.path.recursion = undefined;
  }

  halt(message: string): never {
    this.report('error', message);
    this.trace.haltedBy = message;
    throw new Halt(message, this.span.line);
  }

  /** Whether this place has come up only a few times, so that a check of it is still worth its cost. */
  isFresh(): boolean {
    const visits = this.visits.get(this.span) ?? 0;
    this.visits.set(this.span, visits + 1);
    return visits < LIMITS.rounds;
  }

  /** A finding inside a helper function is also shown at the call that the user made. */
  report(severity: Diagnostic['severity'], message: string, span: Span = this.span): void {
    if (!this.add(severity, message, span) || severity === 'info') return;
    const call = this.path.chain().find(({ from, span: at }) => from.launch === this.launch && at !== ENTRY);
    if (call && (call.span.line !== span.line || call.span.file !== span.file))
      this.add(severity, `in this call, at ${lineIn(span, call.span)}: ${message}`, call.span);
  }

  private add(severity: Diagnostic['severity'], message: string, span: Span): boolean {
    const { diagnostics } = this.trace;
    const place = `${severity} ${span.file}:${span.line}:${span.column}`;
    const here = this.reported.get(place) ?? 0;
    if (here >= 3 || this.reported.has(place + message) || diagnostics.length >= LIMITS.diagnostics) return false;
    this.reported.set(place, here + 1).set(place + message, 1);
    const { file, line, column, endLine, endColumn } = span;
    diagnostics.push({ severity, file, line, column, endLine, endColumn, message });
    return true;
  }

  /** Turns a refusal into a diagnostic and an unknown value, so that the run can go on. Other errors pass. */
  recover(error: unknown, prefix = ''): Unknown {
    if (error instanceof UnknownOperand) return new Unknown(error.cause);
    if (!(error instanceof Unsupported) && (!(error instanceof CuteError) || this.trials > 0)) throw error;
    const message = prefix + error.message;
    if (error instanceof Unsupported) return this.unknown(message);
    this.report('error', message);
    return this.notFollowed(`line ${this.span.line}: ${message}`);
  }

  /** Says that something cannot be followed. */
  unknown(reason: string): Unknown {
    this.isTimed ||= isAboutTime(reason);
    if (this.trials === 0) this.report('info', `${reason}, so the result is unknown`);
    return this.notFollowed(`${reason} (line ${this.span.line})`);
  }

  write(text: string): void {
    if (this.unevaluated > 0) return;
    if (this.uncertainty !== undefined)
      return this.notePartialOutput(`whether this prints is unknown: ${this.uncertainty}`);
    this.trace.output += text;
    const limit = LIMITS.outputCharacters[this.mode];
    if (this.trace.output.length > limit)
      this.halt(`the output passed the limit of ${limit.toLocaleString('en')} characters`);
  }

  notePartialOutput(message: string): void {
    if (this.unevaluated > 0) return;
    // A time differs from run to run, so like an address it is no part of the exact output.
    if (!isAboutTime(message)) this.trace.outputIsPartial = true;
    this.report(this.mode === 'execute' ? 'warning' : 'info', message);
  }

  /** Remembers a named value. Gives its sample, if it was kept. */
  bind(site: Omit<BindingRecord, 'path' | 'samples'>, value: Value): Sample | undefined {
    const { path, trace } = this;
    if (this.mode === 'execute' && value instanceof Tensor && !this.tensorNames.has(value))
      this.tensorNames.set(value, site.name);
    if (this.unevaluated === 0) this.probe?.named?.(site.name, value);
    if (this.mode === 'execute' || this.trials > 0) return undefined;
    const here = path.bindings.get(site.span) ?? new Map<string, BindingRecord>();
    const key = `${site.name} ${site.scope}`;
    let record = here.get(key);
    if (!record) {
      if (trace.bindings.length >= LIMITS.bindings) return undefined;
      const { name, span, endLine, role, scope } = site;
      record = { name, span, endLine, role, scope, path, samples: [] };
      path.bindings.set(site.span, here.set(key, record));
      trace.bindings.push(record);
    } else if (record.samples.length >= LIMITS.rounds || record.samples.at(-1)?.round === this.round) {
      return undefined;
    }
    const sample = { value, mask: this.mask, round: this.round };
    record.samples.push(sample);
    return sample;
  }

  /** Takes note of a finished library call, and remembers what made a layout, a swizzle or a tensor. */
  made(result: Result, name: string, operands: readonly Value[]): void {
    const value = result instanceof ValueType ? result.example : result;
    if (this.mode !== 'inspect' || !(isLayout(value) || value instanceof Swizzle || value instanceof Tensor)) return;
    const { origins } = this.trace;
    if (!origins.has(value) && origins.size < LIMITS.bindings) origins.set(value, { name, span: this.span, operands });
  }

  private get records(): boolean {
    return this.mode === 'inspect' && !!this.launch && this.unevaluated === 0;
  }

  watches({ buffer }: Pointer): boolean {
    return this.records && (buffer.space === 'shared' || buffer.space === 'global');
  }

  /** Remembers one instruction's addresses. */
  access(kind: AccessKind, pointer: Pointer, at: Lanes, tensor?: Tensor): void {
    if (!this.watches(pointer)) return;
    const { path, span, round, mask, interval } = this;
    const here = path.accesses.get(span) ?? [];
    let access = here.find(
      (a) =>
        a.op === kind.op &&
        a.bytes === kind.bytes &&
        a.matrices === kind.matrices &&
        a.pointer.buffer === pointer.buffer &&
        a.pointer.name === pointer.name,
    );
    if (!access) {
      access = { ...kind, span, path, pointer, instructions: [] };
      path.accesses.set(span, [...here, access]);
      this.trace.accesses.push(access);
    }
    const time = ++this.time;
    const uncertain = this.uncertainty !== undefined;
    const isKnown = mask.find(at, Number.isNaN) < 0;
    // After skipped rounds, something is unknown only because we took the shortcut.
    if ((!isKnown || uncertain) && (!isAfterSkip(round) || access.instructions.length === 0))
      access.unknown ??= isKnown ? `which threads take part is not known: ${this.uncertainty}` : UNKNOWN_ADDRESS;
    if (isKnown && access.instructions.length < LIMITS.instructions)
      access.instructions.push({ at, mask, round, tensor, region: pointer.region, time, interval, uncertain });
    else access.lacksFrom ??= time;
  }

  /** Runs the instructions of a copy or an MMA, and remembers how to tell what they moved where. */
  move(move: Pick<Move, 'op' | 'transposed' | 'homes' | 'transfers'>, run?: () => void): void {
    const { path, span, round, time: start, trace } = this;
    run?.();
    if (!this.records || trace.moves.length >= MOST_MOVES) return;
    const uncertain = this.uncertainty !== undefined;
    const { op, transposed, homes, transfers } = move;
    trace.moves.push({ op, transposed, homes, transfers, span, path, round, start, time: ++this.time, uncertain });
  }

  routine(routine: Omit<Routine, 'span' | 'path'>): void {
    const { path, span } = this;
    const { routines } = this.trace;
    if (
      this.records &&
      routines.length < LIMITS.diagnostics &&
      !routines.some((r) => r.span === span && r.path === path)
    )
      routines.push({ ...routine, span, path });
  }

  /** Says that this place uses memory in a way that cannot be followed. */
  gap(reason: string, pointer?: Gap['pointer'], kind?: Gap['kind']): void {
    const { span, path } = this;
    if (isAfterSkip(this.round) && path.accesses.has(span)) return;
    const { gaps } = this.trace;
    const isSame = (gap: Gap): boolean =>
      gap.span === span &&
      gap.path === path &&
      gap.pointer?.buffer === pointer?.buffer &&
      gap.kind?.space === kind?.space;
    if (this.records && gaps.length < LIMITS.diagnostics && !gaps.some(isSame))
      gaps.push({ span, path, pointer, kind, reason });
  }

  barrier(scope: 'block' | 'warp'): void {
    this.interval++;
    if (scope === 'block' && this.launch && this.mask.count < this.mask.lanes) this.trace.unordered.add(this.launch);
  }

  private notFollowed(reason: string): Unknown {
    if (this.trials === 0 && (this.launch || this.path.depth === 0)) this.trace.partlyFollowed.add(this.launch);
    this.unfollowed.add(reason);
    return new Unknown(new Cause('unfollowed', reason));
  }

  private untrackedWrite(buffer: Buffer, reason: string): void {
    if (!this.records) return;
    this.trace.untrackedWrites.push({ buffer, time: ++this.time });
    const isRecorded = this.path.accesses.get(this.span)?.some(({ pointer }) => pointer.buffer === buffer);
    if (this.unfollowed.has(reason) && reason !== this.uncertainty && !isRecorded)
      this.gap(reason, { buffer, name: buffer.name });
  }
}
