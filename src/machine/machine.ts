import { CuteError } from '../algebra/error.ts';
import type { Lanes } from '../algebra/lanes.ts';
import type { ScalarType } from '../numerics/scalar-type.ts';
import { Cause, type Reason, causeOf } from '../tensor/cause.ts';
import type { Pointer } from '../tensor/iterator.ts';
import { Mask } from '../tensor/mask.ts';
import type { Scalar } from '../tensor/scalar.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Operator } from './arithmetic.ts';
import type { ThreadBlock } from './block.ts';
import { ELAPSED_TIME } from './clock.ts';
import { Diagnostics } from './diagnostics.ts';
import type { Checks } from './guard.ts';
import { Heap } from './heap.ts';
import type { HostLockstep } from './host-lockstep.ts';
import { LIMITS } from './limits.ts';
import { type LoopBudget, Recursion } from './loop-budget.ts';
import type { Probe } from './observer.ts';
import { Recorder } from './recorder.ts';
import type { Diagnostic } from './report.ts';
import { Halt, type Run, UnknownOperand, Unsupported } from './signals.ts';
import type { Span } from './span.ts';
import { Streams } from './streams.ts';
import {
  type AccessKind,
  type BindingRecord,
  CallPath,
  type Gap,
  type Launch,
  type Move,
  type RerunRequest,
  type Round,
  type Routine,
  type Sample,
  type Trace,
} from './trace.ts';
import { UndoLog } from './undo-log.ts';
import { type Result, Unknown, type Value } from './value.ts';

/** `execute` holds all data and runs everything. `inspect` runs one block, and only some rounds of a long loop. */
export type Mode = 'inspect' | 'execute';

/** An editor can drop a run only at a tick, and a step of `inspect` may be a whole operation of the algebra. */
const STEPS_PER_TICK: Readonly<Record<Mode, number>> = { inspect: 100, execute: 2000 };
const CALL_WORK = 24;
/** A template that calls itself for each mode of a tensor goes no deeper, and its loops have budgets of their own. */
const SHALLOW_RECURSION = 6;

/** The state of a run that does not depend on the language: which threads are where, and what has been seen. */
export class Machine {
  recorder = new Recorder(this);
  diagnostics = new Diagnostics(this.recorder.trace);
  /** Set while a block runs again to see what the first run of its launch left out. */
  rerun: RerunRequest | undefined = undefined;
  readonly undoLog = new UndoLog();
  readonly heap: Heap;
  readonly streams = new Streams();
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
  /** Set once the limit ends the program without an error, since what was asked for has run. */
  mayBeCut = false;
  /** What the steps so far have cost beyond a plain statement each. */
  extraWork = 0;
  /** The innermost loop or grid that skips no round, and the step at which it is next judged with those around it. */
  loopBudget: LoopBudget | undefined = undefined;
  nextLook = 0;
  /** Set once the program has read a clock. */
  isTimed = false;
  /** Set where a program runs again only to reach another launch, so that its host loops are worth little. */
  sparesHost = false;
  /** Set while several rounds of a host loop run at once. Whatever has an effect that it cannot undo tells it first. */
  lockstep: HostLockstep | undefined = undefined;
  /** The host loops whose rounds were found to depend on each other. */
  readonly loopsInTurn = new Set<Span>();
  /** Counts what keeps the loops around it from running in lockstep: calls with an effect, and inner loops that do. */
  effects = 0;
  checks: Checks | undefined = undefined;
  probe: Probe | undefined = undefined;
  /** Set while inputs are sought that the program accepts, which is done by watching what it compares them with. */
  onOperation: ((op: Operator, left: Scalar, right: Scalar) => void) | undefined = undefined;
  /** In `execute` mode, for messages: the first name that the program gave each tensor. */
  readonly tensorNames = new WeakMap<Tensor, string>();
  /** Set inside a branch on an unknown condition: why it is unknown. */
  uncertainty: Reason | undefined = undefined;
  /** Set while one operation runs under a doubt of its own, within whatever arm it is in. */
  isPredicated = false;
  /** Set if that condition may differ between the threads, so that the mask holds more of them than run. */
  isDivergent = false;
  /** Set in a loop that has no counter, which may be waiting for a flag. */
  isPolling = false;
  /** Set during a load or a store that says it is for a flag. */
  isVolatile = false;
  /** Set while the running threads do nothing but poll one place. */
  isSpinning = false;
  /** Above 0 inside `decltype` and `sizeof`, where nothing is printed or recorded. */
  unevaluated = 0;
  /** Above 0 while a template is tried, where a refusal is thrown to the trial and not reported. */
  trials = 0;
  /** How many threads the first partition by thread was made for. It sizes a block that the paste does not. */
  threadsWanted: number | undefined = undefined;
  /** Set for a fragment, whose prints have no `if (thread0())` around them: equal texts are printed once. */
  printsOnce = false;
  private nextTick: number;
  calls = 0;
  private readonly visits = new Map<Span, number>();

  constructor(
    readonly mode: Mode,
    file: string,
    /** Calls a function of the program. */
    readonly invoke: (fn: Value, args: readonly Result[]) => Run<Result>,
  ) {
    this.heap = new Heap(
      LIMITS.heldBytes[mode] * 8,
      (buffer, reason) => this.recorder.untrackedWrite(buffer, causeOf(reason)),
      mode === 'execute',
    );
    this.trace.projectedSteps = () => this.projected;
    this.stepLimit = LIMITS.steps[mode];
    this.nextTick = STEPS_PER_TICK[mode];
    this.span = { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  }

  get trace(): Trace {
    return this.recorder.trace;
  }

  /** Undefined on the host. */
  get launch(): Launch | undefined {
    return this.path.launch;
  }

  /** How long the run has taken, in plain statements of one thread. It stands in for a clock, so that a run is repeatable. */
  get work(): number {
    return this.steps + this.extraWork;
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
    this.visits.clear();
  }

  enter(block: ThreadBlock | undefined): void {
    this.block = block;
    this.heap.use(block?.shared);
  }

  /** Gives the function that comes back to where the running strand stands. */
  position(): () => void {
    const { mask, path, round, span, block, uncertainty, loopBudget, isPolling } = this;
    const restoreOwn = this.ownPosition();
    return () => {
      Object.assign(this, { mask, path, round, span, uncertainty, loopBudget, isPolling });
      this.enter(block);
      restoreOwn();
    };
  }

  /** Counts work. True when it is time to pause. */
  spend(steps: number): boolean {
    this.charge(this.lockstep ? steps * this.lockstep.stepsPerStatement : steps);
    this.extraWork += this.mask.lanes >> 3;
    if (this.steps < this.nextTick) return false;
    this.nextTick = this.steps + STEPS_PER_TICK[this.mode];
    return true;
  }

  /** Counts work where the run cannot pause. It will at the next statement. */
  charge(steps: number): void {
    this.steps += steps;
    if (this.steps > this.stepLimit)
      this.haltAtLimit(
        `the run passed the limit of ${this.stepLimit.toLocaleString('en')} steps here. Is this loop endless?`,
      );
  }

  /** Goes into a call, which the caller leaves by setting `path` back. A function of the library has no name, and no path. */
  descend(name: string | undefined): void {
    if (this.path.depth >= LIMITS.callDepth)
      this.halt(`calls nest more than ${LIMITS.callDepth} deep here, which is the limit`);
    this.extraWork += CALL_WORK;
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
    if (!outermost) this.path.recursion = undefined;
    else if (path.depth - outermost.depth >= SHALLOW_RECURSION)
      (outermost.recursion ??= new Recursion(this.work)).count(this, name);
  }

  halt(message: string): never {
    this.lockstep?.refuse();
    const { span, path } = this;
    // It happens once, so the call is shown as well only where it is in another file.
    this.diagnostics.report('error', message, span, path.outermostCall?.file === span.file ? undefined : path);
    this.trace.haltedBy = message;
    throw new Halt(message, this.span.line);
  }

  haltAtLimit(message: string): never {
    this.lockstep?.refuse();
    this.trace.reachedLimit = true;
    if (!this.mayBeCut) this.halt(message);
    this.trace.cutAt = this.launch?.span ?? this.span;
    throw new Halt(message, this.span.line);
  }

  /** Whether this place has come up only a few times, so that a check of it is still worth its cost. */
  isFresh(): boolean {
    const visits = this.visits.get(this.span) ?? 0;
    this.visits.set(this.span, visits + 1);
    return visits < LIMITS.rounds;
  }

  report(severity: Diagnostic['severity'], message: string, span: Span = this.span): void {
    this.lockstep?.refuse();
    this.diagnostics.report(severity, message, span, this.path);
  }

  /** Turns a refusal into a diagnostic and an unknown value, so that the run can go on. Other errors pass. */
  recover(error: unknown, prefix = ''): Unknown {
    if (error instanceof UnknownOperand) {
      // What the host could not follow is a gap only once a kernel is stopped by it.
      if (this.launch && error.cause.kind === 'unfollowed' && !this.recorder.isGap(error.cause))
        this.recorder.notFollowed(error.cause);
      return new Unknown(error.cause);
    }
    if (!(error instanceof Unsupported) && (!(error instanceof CuteError) || this.trials > 0)) throw error;
    const message = prefix + error.message;
    if (error instanceof Unsupported) return this.unknown(message);
    this.report('error', message);
    return this.notFollowed(`line ${this.span.line}: ${message}`);
  }

  /** Says that something cannot be followed. */
  unknown(reason: string): Unknown {
    this.lockstep?.refuse();
    const message = `${reason}, so the result is unknown`;
    if (this.trials === 0 && this.launch) this.report('info', message);
    else if (this.trials === 0) this.diagnostics.aside(message, this.span);
    return this.notFollowed(`${reason} (line ${this.span.line})`);
  }

  readClock(type?: ScalarType): Unknown {
    this.isTimed = true;
    return new Unknown(ELAPSED_TIME, type);
  }

  write(text: string): void {
    if (this.unevaluated > 0) return;
    if (this.uncertainty !== undefined)
      return this.notePartialOutput('whether this prints is unknown', causeOf(this.uncertainty));
    this.trace.output += text;
    const limit = LIMITS.outputCharacters[this.mode];
    if (this.trace.output.length > limit)
      this.halt(`the output passed the limit of ${limit.toLocaleString('en')} characters`);
  }

  notePartialOutput(message: string, cause?: Cause): void {
    if (this.unevaluated > 0) return;
    if (cause?.kind !== 'time') this.trace.outputIsPartial = true;
    const text = cause ? `${message}: ${cause.text}` : message;
    if (this.mode === 'execute') this.report('warning', text);
    else this.diagnostics.aside(text, this.span);
  }

  bind(site: Omit<BindingRecord, 'path' | 'samples'>, value: Value): Sample | undefined {
    return this.recorder.bind(site, value);
  }

  made(result: Result, name: string, operands: readonly Value[]): void {
    this.recorder.made(result, name, operands);
  }

  watches(pointer: Pointer): boolean {
    return this.recorder.watches(pointer);
  }

  access(kind: AccessKind, pointer: Pointer, at: Lanes, tensor?: Tensor): void {
    this.recorder.access(kind, pointer, at, tensor);
  }

  move(move: Pick<Move, 'op' | 'label' | 'operation' | 'transposed' | 'homes' | 'transfers'>, run?: () => void): void {
    this.recorder.move(move, run);
  }

  routine(routine: Omit<Routine, 'span' | 'path' | 'time'>): void {
    this.recorder.routine(routine);
  }

  gap(reason: Reason, pointer?: Gap['pointer'], kind?: Gap['kind']): void {
    this.recorder.gap(causeOf(reason), pointer, kind);
  }

  barrier(scope: 'block' | 'warp'): void {
    this.recorder.barrier(scope);
  }

  private notFollowed(reason: string): Unknown {
    const cause = new Cause('unfollowed', reason);
    this.recorder.notFollowed(cause);
    return new Unknown(cause);
  }
}
