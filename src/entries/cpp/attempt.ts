import { LIMITS } from '../../machine/limits.ts';
import { isDeferred } from '../../machine/in-view.ts';
import { volume } from '../../machine/block.ts';
import type { Diagnostic, Input } from '../../machine/report.ts';
import { Halt, type Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import { generalRun } from '../../machine/threads/rerun.ts';
import { MOST_OF_A_SWEEP } from '../../machine/threads/size-sweep.ts';
import type { Access, CallPath, Launch } from '../../machine/trace.ts';
import type { Variant } from '../../languages/cpp/compile/assumption.ts';
import type { Context } from '../../languages/cpp/compile/context.ts';
import type { Branch } from '../../languages/cpp/compile/start.ts';
import type { KernelCall } from '../../languages/cpp/compile/kernel-call.ts';
import { executeAll } from '../../languages/cpp/compile/statement.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';
import { Comparisons, type Guesses, placeId } from '../search/comparisons.ts';
import type { Rejection, Trial } from '../search/solve.ts';
import { CallGraph } from './call-graph.ts';
import { isFragment, needsBlock, topLevel } from './entry.ts';
import { hasFixedBlock } from './launch-inputs.ts';
import { instantiateUnused, runAssumedLaunch, runEntry } from './start.ts';
import type { ChosenEntry } from './wanted-entry.ts';

/** Where a run starts, and with which guesses. */
export interface Plan {
  /** Absent if only the top level of the text runs. */
  readonly entry?: ChosenEntry;
  readonly guesses: Guesses;
  readonly variant?: Variant;
  /** Whether the arguments of `main` are guessed, and the default numbers of another function are taken as guesses. */
  readonly guessesArgs?: boolean;
  /** The arms that host code takes, whatever their conditions say. */
  readonly forced?: ReadonlyMap<Branch, number>;
  /** Where the run without those arms failed already. */
  readonly excused?: ReadonlySet<string>;
  /** Ends a run that other guesses have made far longer than the first. */
  readonly mostSteps?: number;
  /** Rejects guesses under which it launches nothing, or none of the launches that it admits. */
  readonly mustLaunch?: boolean;
  /** Which of its launches are run. The others are only noted, and so are all in a survey, which has none. */
  readonly admits: ((launch: FoundLaunch) => boolean) | undefined;
}

export interface FoundLaunch extends KernelCall {
  /** The calls that lead to it, and last the launch itself. */
  readonly sites: readonly Span[];
  /** Equal for launches of one instance through the same calls. */
  readonly route: string;
  /** Counts the shapes of block that this route has been given, from 0. */
  readonly nthBlock: number;
}

export interface Attempt extends Trial {
  readonly plan: Plan;
  readonly cx: Context;
  readonly inputs: readonly Input[];
  /** Every launch that the host code made, whether or not it was run. */
  readonly found: readonly FoundLaunch[];
  /** Those that were run, each with the launch that the host code made. */
  readonly launches: ReadonlyMap<Launch, FoundLaunch | undefined>;
  /** The kernels that it launched and that have no body in the text. */
  readonly unknownKernels: ReadonlyMap<string, Span>;
  /** The kernels that it launched so often, with ever other arguments, that the later launches were left out. */
  readonly capped: ReadonlySet<string>;
  /** The arm that each branch of the host code took first, on each chain of calls. */
  readonly branches: ReadonlyMap<Branch, ReadonlyMap<CallPath, number>>;
  /** For the routes that were tried with other guesses, whether the block stayed as it was. */
  readonly fixedBlocks?: ReadonlyMap<string, boolean>;
  readonly errors: readonly Diagnostic[];
  /** The places of all that went wrong. */
  readonly failures: ReadonlySet<string>;
  readonly halted?: Halt;
  /** Where the run ended. */
  readonly end: { readonly file: string; readonly line: number };
  readonly steps: number;
}

/** The contexts whose top level has run. Each may go on to any number of entries. */
const opened = new WeakSet<Context>();

function* runProgram(cx: Context, { entry, guessesArgs }: Plan): Run<void> {
  const { body } = cx.unit;
  if (!opened.has(cx)) {
    opened.add(cx);
    const code = topLevel(body)
      .map(({ statement }) => statement)
      .filter(({ kind }) => kind !== 'function' && kind !== 'struct');
    const inBlock = !entry && isFragment(body) && needsBlock(code);
    const top = (): Run<unknown> => executeAll(cx, body, cx.globals);
    cx.m.printsOnce = inBlock;
    yield* inBlock ? runAssumedLaunch(cx, 'fragment', undefined, cx.globals, top) : top();
    cx.inputs.keep();
  }
  if (entry) yield* runEntry(cx, entry, guessesArgs);
  else instantiateUnused(cx);
}

/** Gives why the program ended early, if it did. */
function* guarded(cx: Context, plan: Plan): Run<Halt | undefined> {
  try {
    yield* runProgram(cx, plan);
  } catch (error) {
    if (error instanceof Halt) return error;
    if (!(error instanceof RangeError && /call stack/i.test(error.message)))
      return new Halt(cx.m.recover(error).reason, cx.m.span.line);
    cx.m.report('error', 'expressions or calls nest too deeply here to be followed');
  }
  return undefined;
}

function strays({ pointer: { buffer }, bytes, instructions }: Access): boolean {
  return (
    buffer.space === 'shared' &&
    instructions.some(
      ({ at, mask, uncertain }) => !uncertain && mask.find(at, (bit) => bit < 0 || bit + 8 * bytes > buffer.bits) >= 0,
    )
  );
}

/** Whether no other guess can mend a stray access, since neither the block nor the address comes from one. */
function* straysAnyway({ inputs, unit }: Context, { span, path }: Access, { sites }: FoundLaunch): Run<boolean> {
  const { inspected, block } = path.launch ?? {};
  if (!inspected || !block || inputs.guessed.some(({ isConstant }) => isConstant) || !hasFixedBlock(unit, sites))
    return false;
  const { trace } = yield* generalRun(inspected, block);
  return trace.accesses.some((access) => {
    const instructions = access.instructions.flatMap((one) => (one.shift ? [] : { ...one, uncertain: false }));
    return access.span === span && !access.condition && strays({ ...access, instructions });
  });
}

function canLaunch({ grid, blockDim }: KernelCall): boolean {
  return volume(blockDim) <= LIMITS.threadsPerBlock && Math.min(...blockDim, ...(grid ?? [])) >= 1;
}

/** The first shared array of a kernel that it also uses. */
function usedSharedArray({ decl }: KernelCall): Span | undefined {
  let found: Span | undefined;
  walk(decl, (node) => {
    if (node.kind === 'variable' && node.specifiers.includes('__shared__') && mentionedNames(decl).has(node.name))
      found ??= node.span;
  });
  return found;
}

/** Where things went wrong that no diagnostic tells of: a stray access, or a kernel that never got to its shared memory. */
function* quietFailures(cx: Context, launches: Attempt['launches'], firstAccess: number): Run<Span[]> {
  const { m, options } = cx;
  const accesses = m.trace.accesses.slice(firstAccess).filter(({ pointer }) => pointer.buffer.space === 'shared');
  const tiles = m.trace.asyncAccesses.filter(({ pointer }) => pointer.buffer.space === 'shared');
  const busy = new Set([...accesses, ...tiles, ...m.trace.gaps].map(({ path }) => path.launch));
  const idle = [...launches].flatMap(([launch, call]) => {
    return (call && !busy.has(launch) && !isDeferred(options, launch.kernel) && usedSharedArray(call)) || [];
  });
  const stray: Span[] = [];
  for (const access of accesses.filter(strays)) {
    const call = access.path.launch && launches.get(access.path.launch);
    if (!call || !(yield* straysAnyway(cx, access, call))) stray.push(access.span);
  }
  return [...stray, ...idle];
}

const placeOf = ({ file, line, column }: Span): string => `${file}:${line}:${column}`;

function rejectionAt(cx: Context, places: readonly Span[]): Rejection | undefined {
  const [first] = places;
  return places.length === 0 ? undefined : { place: placeOf(first), text: cx.textOf(first), count: places.length };
}

/** The entry, and the functions beyond it that the user has given inputs for. */
function functionsFrom({ options: { kernelLets }, unit }: Context, { name, decl }: ChosenEntry): string[] {
  return kernelLets
    ? [name, ...new CallGraph(unit.body, (each) => Object.hasOwn(kernelLets, each)).kernelsFrom(decl)]
    : [];
}

/** Runs a plan in a context, after whatever has run there before. */
export function* attempt(cx: Context, plan: Plan): Run<Attempt> {
  const { m, inputs } = cx;
  const { trace } = m;
  const { entry, guesses } = plan;
  const { output } = trace;
  const before = { steps: m.steps, launches: trace.launches.length, accesses: trace.accesses.length };
  const isLater = opened.has(cx);
  const comparisons = new Comparisons();
  const found: FoundLaunch[] = [];
  const calls = new Map<number, FoundLaunch>();
  const branches = new Map<Branch, Map<CallPath, number>>();
  const capped = new Set<string>();
  const unknownKernels = new Map<string, Span>();
  const blocks = new Map<string, readonly string[]>();
  const failures: Span[] = [];
  const errors: Diagnostic[] = [];

  let read = trace.diagnostics.length;
  const noteErrors = (): void => {
    for (; read < trace.diagnostics.length; read++) {
      const diagnostic = trace.diagnostics[read];
      if (diagnostic.severity === 'error') for (const list of [errors, failures]) list.push(diagnostic);
    }
  };
  const fail = (): void => void (noteErrors(), failures.push(m.span));

  if (isLater) m.restart();
  if (plan.mostSteps !== undefined) m.stepLimit = m.steps + plan.mostSteps;
  m.threadsWanted = undefined;
  m.sparesHost = entry?.kind === 'main' && (plan.guessesArgs === true || plan.forced !== undefined);
  inputs.assuming = entry?.kind !== 'main';
  inputs.isFragment = !entry;
  inputs.functions = entry ? functionsFrom(cx, entry) : [];
  inputs.restart(guesses, plan.variant, {
    guessed(guess) {
      comparisons.addGuess(guess);
      m.onOperation ??= (op, left, right) => {
        noteErrors();
        if (m.rerun) return;
        comparisons.observeEquality(m.span, op, left, right);
        if (failures.length === 0) comparisons.observe(m.span, op, left, right, cx.isInLibrary);
      };
    },
    rejected() {
      comparisons.noteFailure(m.span);
      fail();
    },
    launchedUnknown: (name) => void unknownKernels.set(name, m.span),
    branched(node, wanted) {
      const arm = plan.forced?.get(node) ?? wanted;
      const arms = branches.get(node) ?? new Map<CallPath, number>();
      if (!arms.has(m.path)) branches.set(node, arms.set(m.path, arm));
      return arm;
    },
    launched(call) {
      const sites = [...m.path.chain().map(({ span }) => span), m.span];
      const route = [call.id, ...sites.map(placeId)].join();
      const shapes = [...new Set([...(blocks.get(route) ?? []), call.blockDim.join()])];
      blocks.set(route, shapes);
      const launch = { ...call, sites, route, nthBlock: shapes.indexOf(call.blockDim.join()) };
      if (canLaunch(call)) found.push(launch);
      else fail();
      calls.set(trace.launches.length, launch);
      if (!plan.admits?.(launch)) return false;
      const alike = trace.launches.filter(({ index, span }) => span === m.span && calls.get(index)?.id === call.id);
      const spent = alike.reduce((sum, { inspected }) => sum + (inspected?.steps ?? 0), 0);
      const isSurplus = alike.length >= (spent > LIMITS.stepsForInstances ? MOST_OF_A_SWEEP : LIMITS.launches);
      if (isSurplus && !alike.some(({ standsForOthers }) => standsForOthers)) capped.add(call.decl.name);
      return !isSurplus || !capped.has(call.decl.name);
    },
  });
  const halted = yield* guarded(cx, plan);
  m.onOperation = undefined;
  noteErrors();
  // What the program prints is what its first entry does.
  if (isLater) trace.output = output;

  const launches = new Map(trace.launches.slice(before.launches).map((launch) => [launch, calls.get(launch.index)]));
  const file = halted || !entry ? m.span.file : entry.decl.span.file;
  const end = { file, line: halted?.line ?? cx.frame.exitLine ?? m.span.line };
  const isGuessing = (inputs.guessed.length > 0 || plan.forced !== undefined) && trace.faults.length === 0;
  if (isGuessing && m.mode === 'inspect') failures.push(...(yield* quietFailures(cx, launches, before.accesses)));
  if (plan.mustLaunch && !found.some(plan.admits ?? Boolean))
    failures.push({ ...end, column: 1, endLine: end.line, endColumn: 1 });
  return {
    plan,
    cx,
    guesses,
    comparisons,
    found,
    unknownKernels,
    capped,
    branches,
    launches,
    errors,
    failures: new Set(failures.map(placeOf)),
    halted,
    end,
    guessed: inputs.guessed,
    inputs: inputs.list,
    rejection: isGuessing ? rejectionAt(cx, failures) : undefined,
    steps: m.steps - before.steps,
  };
}
