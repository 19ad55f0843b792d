import type { Lanes } from '../algebra/lanes.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import type { CopyPlan } from '../atoms/copy-plan.ts';
import type { CopyAtom } from '../atoms/tiled-copy.ts';
import type { MmaAtom } from '../atoms/tiled-mma.ts';
import type { TensorMap } from '../atoms/tma-tensor-map.ts';
import type { Buffer } from '../tensor/buffer.ts';
import type { Cause } from '../tensor/cause.ts';
import type { Pointer, Region } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Fault } from './fault.ts';
import type { Recursion } from './loop-budget.ts';
import type { Recipes } from './recipe.ts';
import type { Binding, Collective, Diagnostic, Dim3, Input, LaunchSummary, RunOptions } from './report.ts';
import type { Run } from './signals.ts';
import type { Span } from './span.ts';
import type { Cell, Value } from './value.ts';

// What a run remembers. It holds the values themselves, for all threads; the Report and the pictures are read off it.

/** Something other than an input's value that was taken for granted to get to a launch. */
export interface Assumption {
  readonly file: string;
  readonly line: number;
  readonly reason: string;
  /** What alone it may change: the counts that there are, or the kernel's arguments. */
  readonly affects?: 'counts' | 'arguments';
  /** As a conflict names it, such as `arch = sm_80`. */
  readonly proviso?: string;
}

export interface Launch extends LaunchSummary {
  readonly index: number;
  readonly span: Span;
  readonly cluster?: Dim3;
  /** Dynamic shared memory; NaN if it is not known. */
  readonly sharedBytes?: number;
  /** Static shared memory, once `inspect` has run a block. */
  declaredBytes?: number;
  /** The kernel's arguments, and their names. */
  readonly args?: readonly Value[];
  readonly names?: readonly string[];
  /** The guessed inputs that its counts may rest on: template arguments, element types, strides and the block's shape. */
  guesses?: readonly Input[];
  /** The guessed inputs that reach it only as the values of its arguments. */
  argumentGuesses?: readonly Input[];
  /** The origins of those guessed arguments for which any value is as likely as the guess. */
  freeArguments?: ReadonlySet<string | undefined>;
  assumptions?: readonly Assumption[];
  /** The choices that lead to it, if the program's defaults do not, such as `--dtype = float32`. */
  settings?: readonly string[];
  /** Equal for launches that differ only in their numbers. */
  readonly sweep?: string;
  /** Set if later launches of its sweep were left out. */
  standsForOthers?: boolean;
  /** Set in `inspect` mode. */
  inspected?: Inspected;
}

/** The call of a kernel, the step at which its block began and how many it took, and how to run another. */
export interface Inspected {
  readonly path: CallPath;
  readonly start: number;
  readonly steps: number;
  /** The steps that `execute` would have taken by the end of the launch. */
  readonly projected: number;
  rerun(request: RerunRequest): Run<Rerun>;
}

export interface RerunRequest {
  readonly block: Dim3;
  /** Makes the block's index unknown, so that what stays known holds for every block. */
  readonly anyBlock: boolean;
  /** Likewise for the numbers among the kernel's arguments, and for all that global memory holds. */
  readonly anyArguments: boolean;
  /** Likewise for the numbers with these origins alone. */
  readonly anyOf?: ReadonlySet<string | undefined>;
  /** Likewise for the counter in the round that follows skipped ones. */
  readonly anyRound: boolean;
  /** The loops of which no round is to be skipped. */
  readonly wholeLoops: ReadonlySet<Span>;
  /** It ends early after this many. */
  readonly steps: number;
}

export interface Rerun {
  readonly trace: Trace;
  readonly steps: number;
  /** False if it ended early. */
  readonly isWhole: boolean;
}

/** Stands for the call of the function that a run starts from. */
export const ENTRY: Span = { file: '', line: 0, column: 0, endLine: 0, endColumn: 0 };

/** A chain of calls. There is one object for each chain, so it serves as a key. */
export class CallPath {
  private readonly children = new Map<Span | Launch, Map<string, CallPath>>();
  /** What has been recorded on this path, by the place in the source. */
  readonly bindings = new Map<Span, Map<string, BindingRecord>>();
  readonly accesses = new Map<Span, Access[]>();
  /** In a kernel that is inspected: what each condition has always been as a compile-time constant, or else `varies`. */
  conditions: Map<Span, boolean | 'varies'> | undefined = undefined;
  readonly depth: number;
  /** Set once the call that is running here has called its own function again. */
  recursion: Recursion | undefined = undefined;
  /** Made when first asked for. Paths share the entries of their common part, which matters in a deep recursion. */
  callers: Binding['callers'] | undefined = undefined;

  constructor(
    readonly name: string,
    readonly call?: { readonly from: CallPath; readonly span: Span },
    readonly launch?: Launch,
  ) {
    this.depth = call ? call.from.depth + 1 : 0;
  }

  enter(name: string, span: Span, launch?: Launch): CallPath {
    const byName = this.children.get(launch ?? span) ?? new Map<string, CallPath>();
    const child = byName.get(name) ?? new CallPath(name, { from: this, span }, launch ?? this.launch);
    this.children.set(launch ?? span, byName.set(name, child));
    return child;
  }

  /** Among those that lead here, within the same launch. */
  outermostCallOf(name: string): CallPath | undefined {
    const from = this.call?.from;
    const earlier = from && from.launch === this.launch ? from.outermostCallOf(name) : undefined;
    return earlier ?? (this.name === name ? this : undefined);
  }

  /** The call by which the kernel, or on the host the first function, comes here. */
  get outermostCall(): Span | undefined {
    return this.chain().find(({ from, span }) => from.launch === this.launch && span !== ENTRY)?.span;
  }

  /** The calls that lead here, outermost first. */
  chain(): { readonly name: string; readonly span: Span; readonly from: CallPath }[] {
    const calls = [];
    for (let { name, call }: CallPath = this; call; { name, call } = call.from)
      calls.push({ name, span: call.span, from: call.from });
    return calls.reverse();
  }
}

/** One round of a loop, inside those of the loops around it. */
export interface Round {
  readonly outer: Round | undefined;
  readonly loop: Span;
  /** How many rounds ran before it, and the run's steps when it began. */
  readonly index: number;
  readonly start: number;
  /** The counter's name and value, or `round` and its number. */
  readonly name: string;
  readonly value: number;
  /** Set for the last round of a loop whose middle rounds were skipped. */
  readonly afterSkip: boolean;
}

export function isAfterSkip(round: Round | undefined): boolean {
  return round !== undefined && (round.afterSkip || isAfterSkip(round.outer));
}

export function roundLabel(round: Round | undefined): string {
  if (!round) return '';
  const own = round.name === 'round' ? `round ${round.value}` : `${round.name} = ${round.value}`;
  return round.outer ? `${roundLabel(round.outer)}, ${own}` : own;
}

export interface Sample {
  value: Value;
  /** Set if the value stands for a struct of the library, such as a `TensorRef`. */
  isOfStruct?: boolean;
  readonly mask: Mask;
  readonly round: Round | undefined;
}

export interface BindingRecord {
  readonly name: string;
  readonly role: Binding['role'];
  readonly span: Span;
  readonly endLine: number;
  readonly path: CallPath;
  readonly scope: string;
  readonly samples: Sample[];
}

export type AccessOp = 'ld' | 'st' | 'atomic' | 'ldmatrix' | 'stmatrix' | 'cp.async';

/** One instruction, as all threads of the block run it. */
export interface Instruction {
  /** Each thread's address, in bits from the start of the buffer. */
  readonly at: Lanes;
  readonly mask: Mask;
  readonly round: Round | undefined;
  /** For the shared side of a `cp.async`: the global addresses, in the same way, if they are known. */
  readonly sources?: Lanes;
  /** The tensor that a `copy` was given, if this is one of its instructions. */
  readonly tensor?: Tensor;
  readonly region?: Region;
  /** Orders the instructions, moves and untrackedWrites of a run. */
  readonly time: number;
  /** Instructions with the same number have no barrier between them. */
  readonly interval: number;
  /** Set under an unknown condition, where `mask` holds the threads that may take part. */
  readonly uncertain: boolean;
  /** Why that condition is unknown. */
  readonly uncertainty?: Cause;
  /** Instructions with the same number have neither a barrier nor a branch between them. */
  readonly stretch: number;
  /** Set if `at` stands for addresses that all threads move alike, by an unknown multiple of this many bits. */
  readonly shift?: number;
  /** Set if a rerun of the launch added it: the block that ran, or `any` for the run that stands for all. */
  readonly rerun?: Dim3 | 'any';
}

export interface AccessKind {
  readonly op: AccessOp;
  /** For each thread. */
  readonly bytes: number;
  readonly matrices?: number;
  /** Set for `cp.async.cg`. */
  readonly bypassesCache?: boolean;
  /** Set for an atomic that adds 1, which the hardware does by counting the lanes on each word. */
  readonly isIncrement?: boolean;
  /** How many times an atomic goes through the banks. */
  readonly passes?: number;
  /** Set for the read of a `cp.async` that is given a source size, and so may take fewer than `bytes`. */
  readonly mayStopShort?: boolean;
}

/** The instructions that one place in the source issues to one shared or global buffer. */
export interface Access extends AccessKind {
  readonly span: Span;
  readonly path: CallPath;
  /** The pointer of the first instruction: it gives the buffer, its name and the element type. */
  readonly pointer: Pointer;
  readonly instructions: Instruction[];
  /** The run's steps at the first of them. */
  readonly start: number;
  /** Set if any of its instructions is volatile, which the compiler merges with no other. */
  isVolatile?: boolean;
  /** Why some addresses are not known. */
  unknown?: Cause;
  /** Why its addresses are not known in a round that stands for others. */
  unknownLater?: Cause;
  /** Set if a survey has found that other arguments of the kernel may change its count. */
  restsOnArguments?: boolean;
  /** Set if only other values of the guessed arguments lead to it. */
  needsOtherArguments?: boolean;
  /** The widest vector, in bytes, that the compiler can prove it to be part of. Absent until the launch is surveyed. */
  widestVector?: number;
  /** Why it is not known which threads take part in some instructions. Their counts are then upper bounds. */
  condition?: Cause;
  /** The time of the first instruction that `instructions` lacks, for its unknown address or for the limit. */
  lacksFrom?: number;
}

export function accessesByLaunch({ launches, accesses }: Trace): Map<Launch, Access[]> {
  const lists = new Map(launches.map((launch): [Launch, Access[]] => [launch, []]));
  for (const access of accesses) if (access.path.launch) lists.get(access.path.launch)?.push(access);
  return lists;
}

/** The accesses as the first run of each launch saw them: those of one block, in one order of time. */
export function ofFirstRun(accesses: readonly Access[]): Access[] {
  return accesses.flatMap((access) => {
    if (!access.instructions.at(-1)?.rerun) return [access];
    const instructions = access.instructions.filter(({ rerun }) => !rerun);
    return instructions.length > 0 || access.lacksFrom !== undefined ? [{ ...access, instructions }] : [];
  });
}

/** One place in the source at which TMA, wgmma or tcgen05 uses one buffer. No lane gives an address, so nothing is counted. */
export interface AsyncAccess {
  readonly op: 'tma' | 'wgmma' | 'tcgen05';
  readonly span: Span;
  readonly path: CallPath;
  readonly pointer: Pointer;
}

/** A place where memory is used in a way that cannot be followed, so that there are not even addresses to record. */
export interface Gap {
  readonly span: Span;
  readonly path: CallPath;
  /** Absent if it is not even known which memory that is. */
  readonly pointer?: Pick<Pointer, 'buffer' | 'name'>;
  /** What the instruction itself says, where only its address is unknown. */
  readonly kind?: AccessKind & { readonly space: 'shared' | 'global' };
  readonly cause: Cause;
  readonly round?: Round;
}

/** Code of a kernel that was not followed. It may have shared memory of its own. */
export type Unfollowed = Pick<Gap, 'span' | 'path' | 'cause' | 'round'>;

/** From this time on, a shared buffer may hold what no recorded instruction wrote. */
export interface UntrackedWrite {
  readonly buffer: Buffer;
  readonly time: number;
}

/** Where each thread has one operand of an instruction: in memory, or in a variable. */
export interface Slot {
  readonly home: Buffer | Cell;
  readonly name: string;
  readonly region?: Region;
  readonly at: Lanes;
  readonly bits: number;
  /** For an operand of an MMA: what the bits from `bit` on are to it, such as `A(3,5)`. */
  readonly role?: (thread: number, bit: number) => string;
}

/** One instruction of a move. ldmatrix and stmatrix have a row on one side and a register for each matrix on the other. */
export interface Transfer {
  readonly mask: Mask;
  readonly from: readonly Slot[];
  readonly to: readonly Slot[];
}

/** A copy or an MMA. Its transfers are worked out only if an element is followed. */
export interface Move {
  readonly op: 'copy' | 'cp.async' | 'ldmatrix' | 'stmatrix' | 'mma';
  readonly transposed?: boolean;
  /** For an MMA outside CuTe: its instruction and shape, such as `mma m16n8k16`. */
  readonly label?: string;
  readonly operation?: MmaOperation;
  /** The buffers and variables that it reads or writes. */
  readonly homes: readonly Slot['home'][];
  readonly transfers: () => readonly Transfer[];
  readonly span: Span;
  readonly path: CallPath;
  readonly round: Round | undefined;
  /** Its own instructions have the times after `start`, up to `time`. */
  readonly start: number;
  readonly time: number;
  readonly uncertain: boolean;
}

/** An instruction that moves data and leaves no `Move`: TMA, wgmma or tcgen05, outside CuTe. The map is read from it. */
export interface Flow {
  /** Such as `TMA` or `wgmma m64n128k16`. */
  readonly label: string;
  readonly isMma?: boolean;
  readonly operation?: MmaOperation;
  readonly tensorMap?: TensorMap;
  /** What the kernel calls the tensor map, which it may do even if that is not known. */
  readonly mapName?: string;
  /** For an MMA: A and B, and then the accumulator. */
  readonly from: readonly Slot[];
  readonly to: readonly Slot[];
  readonly span: Span;
  readonly path: CallPath;
  readonly time: number;
}

/** A call of `copy` or `gemm` in a kernel: what a tiling is read from. */
export interface Routine {
  readonly kind: 'copy' | 'gemm';
  /** The source and the destination; or A, B and the sums. */
  readonly operands: readonly Tensor[];
  /** Absent where the call names none. */
  readonly atom?: CopyAtom | MmaAtom;
  /** For a copy by threads: how it was cut into instructions. */
  readonly plan?: CopyPlan;
  readonly span: Span;
  readonly path: CallPath;
  readonly time: number;
}

/** A loop of which `inspect` ran only some rounds. */
export interface Shortcut {
  readonly span: Span;
  readonly ran: number;
  /** NaN if it is not known. */
  readonly total: number;
}

/** The operation that made a layout, a swizzle or a tensor, and what it was given. */
export interface Origin {
  readonly name: string;
  readonly span: Span;
  /** Its template arguments if it is a type, and otherwise its arguments. */
  readonly operands: readonly Value[];
}

export class Trace {
  /** Kept in `inspect` mode, for what the user's own code makes. A type is listed under the value that stands for it. */
  readonly origins = new Map<Value, Origin>();
  readonly recipes: Recipes = { byValue: new Map(), byCause: new Map(), byLine: new Map() };
  readonly bindings: BindingRecord[] = [];
  /** By type. */
  readonly collectives = new Map<Value, Collective>();
  readonly accesses: Access[] = [];
  readonly asyncAccesses: AsyncAccess[] = [];
  readonly gaps: Gap[] = [];
  readonly unfollowed: Unfollowed[] = [];
  readonly untrackedWrites: UntrackedWrite[] = [];
  readonly moves: Move[] = [];
  /** The arrays that structs in shared memory have as members, each with the run's steps when it was first named. */
  readonly sharedMembers: (Region & { readonly buffer: Buffer; readonly step: number })[] = [];
  /** The buffers that TMA, wgmma or tcgen05 read or write, which leave neither addresses nor moves. */
  readonly inBulk = new Set<Buffer>();
  /** The first call at each place, on each path. */
  readonly routines: Routine[] = [];
  /** Likewise. */
  readonly flows: Flow[] = [];
  /**
   * The launches with code that was not followed, which may hold barriers and may write anywhere. Undefined stands for
   * the top level of the text, whose names any launch may use.
   */
  readonly partlyFollowed = new Set<Launch | undefined>();
  /** The launches with a block's barrier inside a branch. Its arms run in turn, so the intervals are out of order. */
  readonly unordered = new Set<Launch>();
  readonly diagnostics: Diagnostic[] = [];
  /** Those of the diagnostics that `banks` has no use for. */
  readonly asides = new Set<Diagnostic>();
  readonly launches: Launch[] = [];
  /** Found in `execute` mode. Each is also a diagnostic. */
  readonly faults: Fault[] = [];
  /** In `execute` mode, by launch: the first place that kept it from being checked whole, and why. */
  readonly unchecked = new Map<Launch, { readonly span: Span; readonly reason: string }>();
  /** The host's loops whose skipped rounds may launch with other arguments. */
  readonly unevenLoops = new Set<Span>();
  readonly shortcuts = new Map<Span, Shortcut>();
  /** What `print_latex` and `print_svg` were given, and where in the output each drawing belongs. */
  readonly drawings: { readonly value: Value; readonly style: 'tex' | 'svg'; readonly position: number }[] = [];
  output = '';
  /** How many launches `execute` left out, as repeats of earlier ones. */
  repeats = 0;
  /** How many were no repeats, and were left to another start. */
  launchesPassedOver = 0;
  /** Set if it ended early, for want of a launch or a snapshot that was left out. */
  rerunWith: Pick<RunOptions, 'everyLaunch' | 'everySnapshot'> | undefined = undefined;
  /** Set if `RunOptions.inView` has left out a launch, or the search for one. */
  isPartial = false;
  /** The steps that `execute` would take, as far as `inspect` can tell. */
  projectedSteps: () => number = () => 0;
  /** The error that ended the program while it ran, if one did. */
  haltedBy: string | undefined;
  /** Set if it ended for want of steps. */
  reachedLimit = false;
  /** Where `execute` stopped a program whose rest is too large. */
  cutAt: Span | undefined;
  /** Set if something unknown was printed, so that the output is not that of the real program. */
  outputIsPartial = false;
}
