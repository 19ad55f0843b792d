import { CuteError } from '../../../algebra/error.ts';
import type { Include } from '../../../machine/include.ts';
import { Machine, type Mode } from '../../../machine/machine.ts';
import { load } from '../../../machine/memory.ts';
import type { RunOptions } from '../../../machine/report.ts';
import { Halt, Unsupported } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { later } from '../../../machine/step.ts';
import type { Launch } from '../../../machine/trace.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import type { Buffer } from '../../../tensor/buffer.ts';
import type { Mask } from '../../../tensor/mask.ts';
import type { Definition } from '../syntax/ast.ts';
import type { Parse } from '../syntax/parse.ts';
import { call } from './call.ts';
import { classOfError } from './class.ts';
import type { Detours } from './detour.ts';
import type { Setting } from './settings.ts';
import { Raised } from './error.ts';
import { Inputs } from './inputs.ts';
import type { Compilation } from './jit.ts';
import { type Library, Modules } from './module.ts';
import type { NamedScope, Scope } from './scope.ts';
import type { Class, Closure, Instance, Key, Variable } from './value.ts';

/**
 * The DSL traces a jit function and then runs what it compiled, and so do we. While it is `traced`, `print` prints, both
 * arms of each run-time branch are taken, each run-time loop has one round, and no data moves. While it is `running`,
 * `cute.printf` prints. A loop's body is `probed` in the same way as it is traced, to find what its rounds could assign.
 */
export type Phase = 'host' | 'traced' | 'running' | 'probed';

/** The values that variables older than `since` had before they were first assigned. */
export interface UndoLog {
  readonly since: number;
  readonly before: Map<Variable, Value>;
}

/** What a run with guessed inputs did last, which may say why it was refused. */
export interface Suspects {
  /** Those of the library call that failed, or the tensor that was subscripted last. */
  operands: readonly Value[];
  /** The last few pairs that the program compared and found to differ. */
  readonly unequal: (readonly [Value, Value])[];
  /** The last key that a dictionary lacked, with each of the first few that it has. */
  missed: readonly (readonly [Value, Value])[];
}

/** Everything that the interpreter's functions share. */
export class Context {
  readonly m: Machine;
  readonly modules: Modules;
  readonly inputs = new Inputs(this);
  phase: Phase = 'host';
  undo: UndoLog | undefined = undefined;
  /** Set while guessed inputs are tried out. The first refusal then ends the run. */
  isTrial = false;
  suspects: Suspects = { operands: [], unequal: [], missed: [] };
  /** Set in a run from a function of another file, which is made only for the kernels of this one. */
  isFromElsewhere = false;
  /** The newest architecture that an operation has asked for. */
  neededArch = 0;
  readonly launchSites = new Set<Span>();
  /** Those that the run with the present settings has got to. */
  reachedSites = new Set<Span>();
  /** The calls that have led to them. */
  readonly launchCalls = new Set<Span>();
  /** The launches that ran in earlier starts. Guessed inputs would add nothing to that. */
  seenSites: ReadonlySet<Span> = new Set();
  /** Set while a program is run only for its definitions. */
  skipsCompiled = false;
  /** The functions and methods of the user's files, before any decorator. */
  readonly defined = new Map<Definition, Closure>();
  /** What the `try` statements that are running would catch. */
  handlers: readonly Class[] = [];
  readonly compilations: Compilation[] = [];
  /** The launches that have run, by kernel and arguments. */
  readonly launched = new Set<string>();
  /** The kernel of each launch. */
  readonly kernels = new Map<Launch, Definition>();
  /** The bytes of shared memory that tracing found each kernel to allocate, and those of the one being traced. */
  readonly sharedBytes = new Map<Definition, number>();
  tracedBytes = 0;
  /** `smem_merge_branch_allocs` of the latest launch: the arms of a branch allocate the same shared memory. */
  armsShareMemory = false;
  /** The first refusal of the trace that is under way. */
  refusal: { readonly error: CuteError; readonly span: Span } | undefined = undefined;
  readsArgs = false;
  /** Those that the program has read, and the texts of those that are to differ from their usual values. */
  settings = new Map<string, Setting>();
  changed: Readonly<Record<string, string>> = {};
  /** Set where every instance of a kernel is wanted. */
  detours: Detours | undefined = undefined;
  /** Of the random numbers. */
  seed = 0;
  /** What `id` has given. */
  readonly identities = new WeakMap<object, number>();
  identified = 0;
  /** For each `with elect_one()` that is running, the threads that came to it. */
  readonly beforeElection = new Map<Instance, Mask>();
  /** The classes of the values that are not `Instance`s, by their kinds. */
  readonly classes = new Map<unknown, Class>();
  /** The body of a class statement, by the members that its metaclass is given. */
  readonly classBodies = new Map<Value, NamedScope>();
  /** The objects that have been keys, by what their `__hash__` gave. */
  readonly hashed = new Map<Key, readonly Instance[]>();
  /** The host buffers whose address was taken. The heap finds only a device's by address. */
  readonly addressed = new Set<Buffer>();

  constructor(
    mode: Mode,
    readonly file: string,
    readonly options: RunOptions,
    /** 80 for sm_80. */
    readonly arch: number,
    readonly parse: Parse,
    readonly include: Include | undefined,
    readonly library: Library,
  ) {
    this.modules = new Modules(this);
    this.m = new Machine(mode, file, (fn, args) =>
      later(() =>
        call(
          this,
          fn,
          args.map((arg) => load(this.m, arg)),
        ),
      ),
    );
    options.observer?.start(this.m);
  }

  /** Whether values only stand for their types, so that nothing may be stored, printed or reported. */
  get isDry(): boolean {
    return this.phase === 'traced' || this.phase === 'probed';
  }

  /** The `threads` of a variable that is made now. One of the host belongs to every thread of a later launch. */
  get threads(): number {
    return this.m.launch ? this.m.mask.count : Infinity;
  }

  at(scope: Scope, span: Span): void {
    if (!scope.frame.isLibrary) this.m.span = span;
  }

  isCaught(error: CuteError): boolean {
    return this.handlers.length > 0 && classOfError(this, error).order.some((type) => this.handlers.includes(type));
  }

  /** Turns a refusal into a diagnostic and an unknown value, unless the program handles it or ends by it. */
  recover(error: unknown): Unknown {
    if (error instanceof CuteError) {
      if (this.isCaught(error) || (error instanceof Raised && error.raisedAt && this.phase !== 'probed')) throw error;
      if (this.isDry) {
        if (this.phase === 'traced' && this.isTrial) this.m.halt(error.message);
        if (this.phase === 'traced') this.refusal ??= { error, span: this.m.span };
        return new Unknown(error.message);
      }
    }
    const unknown = this.m.recover(error);
    if (!(error instanceof Unsupported)) this.endAtError();
    return unknown;
  }

  /** Python stops at its first error, and what it has printed by then stays. `inspect` goes on. */
  endAtError(): void {
    const { trace, mode, span } = this.m;
    const last = trace.diagnostics.at(-1);
    if ((mode !== 'execute' && !this.isTrial) || last?.severity !== 'error') return;
    trace.haltedBy = last.message.replace(/^in this call, at line \d+: /, '');
    throw new Halt(trace.haltedBy, span.line);
  }
}
