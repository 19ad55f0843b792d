import { hasAllInView } from '../../machine/in-view.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Mode } from '../../machine/machine.ts';
import type { Kernel } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { MOST_OF_A_SWEEP } from '../../machine/threads/size-sweep.ts';
import type { Assumption } from '../../machine/trace.ts';
import type { Attempt, FoundLaunch, Plan } from './attempt.ts';
import { mentionedNames } from '../../languages/cpp/syntax/walk.ts';
import { placeId } from '../search/comparisons.ts';
import { isMisfit, takeDetours } from './detour.ts';
import { type EntryPoint, defaultEntry, instantiations } from './entry.ts';
import { listKernels } from './kernel-list.ts';
import { hasFixedBlock } from './launch-inputs.ts';
import { type Program, type Start, isOpenTemplate, shareOfWork } from './program.ts';
import { Session } from './session.ts';
import { addressedInstances, spelledInstances } from './spelled-instances.ts';
import { Surveyor } from './survey.ts';

// Each kernel is reached with the most real inputs that there are: through `main`, else through a function that needs no
// template argument guessed, else through one that does, else alone.

export interface Runs {
  /** All in one context. The first is that of the program's own entry. */
  readonly attempts: readonly Attempt[];
  readonly kernels: readonly Kernel[];
}

const everyLaunch = (): boolean => true;

/** Finds a surveyed launch again. Guessed template arguments may yet be replaced, so there the instance does not count. */
function keyAmong({ entry }: Plan): (launch: FoundLaunch) => string {
  const isOpen = entry !== undefined && isOpenTemplate(entry);
  return ({ decl, sites, route, nthBlock }) =>
    `${isOpen ? [decl.name, ...sites.map(placeId)].join() : route} ${nthBlock}`;
}

/** Of the launches that a loop makes of one instance with ever other blocks: the first, one in the middle and the last. */
function thinned(launches: readonly FoundLaunch[]): FoundLaunch[] {
  const routes = new Map<string, FoundLaunch[]>();
  for (const launch of launches) {
    const sweep = routes.get(launch.route) ?? [];
    if (!sweep.some(({ nthBlock }) => nthBlock === launch.nthBlock)) routes.set(launch.route, [...sweep, launch]);
  }
  return [...routes.values()].flatMap((sweep) =>
    sweep.length <= MOST_OF_A_SWEEP ? sweep : [sweep[0], sweep[sweep.length >> 1], sweep[sweep.length - 1]],
  );
}

function firstEntry({ entries, unit, file, starts, callers }: Program): EntryPoint | undefined {
  const usual = defaultEntry(entries, unit.body, file);
  if (usual?.kind === 'main' && (usual.file === file || callers.length === 0)) return usual;
  // A function that the file instantiates may reach a kernel by a way that names do not show.
  if (!usual && starts.length === 0) return instantiations(unit.body, entries).find((entry) => entry.file === file);
  return (starts.find(({ entry }) => !isOpenTemplate(entry)) ?? starts.at(0))?.entry ?? usual;
}

/** Runs one function, with inputs under which it launches something if it can. */
export function* runOneEntry(program: Program, mode: Mode, wanted: EntryPoint | undefined): Run<Runs> {
  const entry = wanted ?? firstEntry(program);
  let plan: Plan = { entry, guesses: {}, admits: everyLaunch };
  if (entry && (entry.kind === 'launcher' || entry.kind === 'function') && program.graph.leadsToKernel(entry.name)) {
    const { runs } = yield* new Surveyor(program).survey(entry, everyLaunch);
    plan = { ...(runs.at(0)?.plan ?? plan), admits: everyLaunch };
  }
  // What is executed is what was inspected.
  if (mode === 'execute' && entry && entry.kind !== 'main')
    plan = (yield* new Session(program, 'inspect').run(plan))?.plan ?? plan;
  const session = new Session(program, mode);
  yield* session.run(plan);
  const attempts = yield* session.finish();
  return { attempts, kernels: listKernels([], attempts) };
}

/** Ends a search that has the launches in view, and more to do. */
class Answered extends Error {}

class Search {
  readonly session: Session;
  /** The kernels of which some instances were left out. */
  readonly capped = new Set<string>();
  /** Likewise where a launch was found, and failed when it was run. */
  readonly failed = new Map<string, Assumption>();
  private readonly surveyor: Surveyor;
  private readonly wanted: ReadonlySet<string>;
  /** What the runs so far have launched: the instances of each kernel, and the calls that led to them. */
  private readonly instances = new Map<string, Set<string>>();
  private readonly ran = new Set<unknown>();
  private readonly sites = new Set<Span>();
  private readonly routes = new Set<string>();
  private readonly calls: FoundLaunch[] = [];
  /** Launches that are like one which has run or will. */
  private readonly passedOver: FoundLaunch[] = [];
  /** Runs that launch further instances of kernels which have one. */
  private readonly further: Attempt[] = [];
  /** For each start, the run with the inputs that were nearest to hand. */
  readonly firstRuns: Attempt[] = [];
  /** Set if work was left out that the launches in view do not need. */
  isPartial = false;

  constructor(private readonly program: Program) {
    this.surveyor = new Surveyor(program);
    this.session = new Session(program, 'inspect', this.surveyor);
    const { kernel } = program.options;
    const names = [...program.kernels.map(({ name }) => name), ...program.starts.flatMap(({ kernels }) => kernels)];
    this.wanted = new Set(kernel === undefined ? names : [kernel]);
  }

  /** Another file's kernels are left to that file. */
  private readonly isWanted = ({ decl }: FoundLaunch): boolean =>
    this.wanted.has(decl.name) || (this.program.callers.length === 0 && this.program.options.kernel === undefined);

  /** The launches that have run, will run, or need not. */
  private get known(): FoundLaunch[] {
    return [...this.calls, ...this.passedOver, ...this.further.flatMap(({ found }) => found)];
  }

  hasRun(kernel: EntryPoint): boolean {
    return this.ran.has(kernel.decl.nameSpan);
  }

  private lacks(names: readonly string[]): boolean {
    const own = this.program.kernels.filter(({ name }) => names.includes(name) && this.wanted.has(name));
    return own.some((kernel) => !this.hasRun(kernel));
  }

  private stopIfAnswered(): void {
    if (!this.program.options.inView) return;
    const launches = this.session.attempts.flatMap(({ launches }) => [...launches.keys()]);
    if (hasAllInView(this.program.options, launches)) throw new Answered();
  }

  private hostRun(plan: Plan): Run<Attempt> {
    this.stopIfAnswered();
    return this.surveyor.run(plan);
  }

  /** Gives the launches that ran. */
  private *run(plan: Plan, isWorthless?: (best: Attempt) => boolean): Run<FoundLaunch[]> {
    this.stopIfAnswered();
    const tried = yield* this.session.run(plan, isWorthless);
    const made = tried?.found.filter((launch) => plan.admits?.(launch)) ?? [];
    this.calls.push(...made);
    for (const { decl, id, sites, route } of made) {
      this.instances.set(decl.name, (this.instances.get(decl.name) ?? new Set<string>()).add(id));
      this.ran.add(decl.nameSpan);
      this.routes.add(route);
      for (const site of sites) this.sites.add(site);
    }
    return made;
  }

  *runAsItIs(entry: EntryPoint | undefined): Run<void> {
    yield* this.run({
      entry,
      guesses: {},
      admits: entry?.kind === 'main' || entry?.kind === 'kernel' ? this.isWanted : everyLaunch,
    });
  }

  private isNew({ decl, id, sites }: FoundLaunch): boolean {
    return !this.instances.get(decl.name)?.has(id) || !this.sites.has(sites[sites.length - 1]);
  }

  /** Runs those launches of a surveyed run that `admits` picks, if there are any. */
  private *replay(surveyed: Attempt, admits: (launch: FoundLaunch) => boolean): Run<void> {
    const { plan, found } = surveyed;
    const keyOf = keyAmong(plan);
    const wanted = found.filter((launch) => this.isWanted(launch) && admits(launch));
    const keys = new Set(thinned(wanted).map(keyOf));
    if (keys.size === 0) return;
    const made = isMisfit(surveyed)
      ? []
      : yield* this.run({ ...plan, mustLaunch: true, admits: (launch) => keys.has(keyOf(launch)) }, isMisfit);
    const ran = new Set(made.map(keyOf));
    for (const launch of wanted.filter((each) => !ran.has(keyOf(each)))) {
      const { decl, instance = decl.name, sites } = launch;
      const { file, line } = sites.findLast((site) => site.line > 0) ?? decl.nameSpan;
      const reason = `this launch of \`${instance}\` was not run, since no inputs were found that lead to it and that it accepts. Start from it with --entry, and give its inputs with --let`;
      if (keys.has(keyOf(launch)) && !this.capped.has(decl.name)) this.failed.set(decl.name, { file, line, reason });
      this.capped.add(decl.name);
    }
  }

  /** Whether a run from here could launch something that none has yet. */
  isPromising({ entry, kernels, isRoot }: Start): boolean {
    if (!kernels.some((name) => this.wanted.has(name))) return false;
    if (this.lacks(kernels)) return true;
    if (isOpenTemplate(entry)) return isRoot && !kernels.some((name) => this.instances.has(name));
    const { graph } = this.program;
    if (entry.kind !== 'main' && (isRoot || entry.args)) return true;
    const code = entry.kind === 'main' ? graph.between(entry.decl) : entry.decl;
    const seen = entry.kind === 'main' ? new Set(this.known.flatMap(({ sites }) => sites)) : this.sites;
    return graph.sitesIn(code).some((site) => !seen.has(site));
  }

  /** Runs the first instance of each kernel that a start can launch, and keeps the others for later. */
  *from({ entry, kernels, isRoot }: Start): Run<void> {
    if (entry.kind === 'kernel') return yield* this.runAsItIs(entry);
    this.stopIfAnswered();
    const { graph, options } = this.program;
    const hasChoice = graph.hasChoice(entry.decl);
    const { base, runs, isWhole } = yield* this.surveyor.survey(entry, (sofar) => {
      // Only a kernel's first launch is sure to keep its place when the rest of the survey is left out.
      const found = new Set(sofar.flatMap((run) => run.found.map(({ decl }) => decl.name)));
      const isInView = hasChoice && !!options.inView?.every(({ kernel, nth }) => nth === 0 && found.has(kernel));
      this.isPartial ||= isInView;
      return isInView || !hasChoice;
    });
    if (entry.kind !== 'main' || this.sites.size === 0 || this.program.callers.length > 0) this.firstRuns.push(base);
    if (!isWhole) for (const name of kernels) this.capped.add(name);
    for (const [i, run] of runs.entries()) {
      // A function that nothing calls passes arguments of its own, so its launches count even if the instance has run.
      const isOwn = i === 0 && isRoot && entry.kind !== 'main';
      yield* this.replay(run, ({ decl }) => isOwn || !this.ran.has(decl.nameSpan));
    }
    const isOther = (launch: FoundLaunch): boolean => (isRoot ? !this.routes.has(launch.route) : this.isNew(launch));
    this.passedOver.push(...runs.flatMap(({ found }) => found.filter((launch) => !isOther(launch))));
    this.further.push(...runs.map((run) => ({ ...run, found: run.found.filter(isOther) })));
  }

  /** Keeps for later the instances that a start launches, and no other has. */
  *instancesFrom({ entry, kernels }: Start): Run<void> {
    if (kernels.every((name) => this.capped.has(name) || !this.wanted.has(name))) return;
    const hasChoice = this.program.graph.hasChoice(entry.decl);
    for (const run of (yield* this.surveyor.survey(entry, () => !hasChoice)).runs) {
      const ids = new Set(this.known.map(({ id }) => id));
      this.further.push({ ...run, found: run.found.filter(({ id }) => !ids.has(id)) });
    }
  }

  /** Whether some code, after these calls, may make a launch that no run has. */
  private isUnseen(code: object, calls: readonly Span[] = []): boolean {
    const { graph, entries } = this.program;
    if (this.lacks([...mentionedNames(code)])) return true;
    const kernels = graph.kernelsFrom(code).filter((name) => this.wanted.has(name));
    if (kernels.length === 0) return false;
    // Other calls may bring other template arguments to the same launch.
    const varies = entries.some(
      ({ name, decl }) => kernels.includes(name) && decl.template?.length && !this.capped.has(name),
    );
    const { known } = this;
    const alike = varies ? known.filter(({ sites }) => calls.every((call, i) => sites[i] === call)) : known;
    const seen = new Set((alike.length > 0 ? alike : known).flatMap(({ sites }) => sites));
    return graph.sitesIn(code).some((site) => !seen.has(site));
  }

  /** Launches that inputs did not lead to. `isFit` picks those that are as good without the inputs. */
  *detoursFrom(from: Attempt, isFit = (_launch: FoundLaunch): boolean => true): Run<boolean> {
    const code = from.plan.entry ? this.program.graph.between(from.plan.entry.decl) : [];
    return yield* takeDetours(from, {
      isUnseen: (arm, calls) => this.isUnseen(arm, calls),
      isAnyUnseen: () => this.isUnseen(code),
      survey: (plan) => this.hostRun(plan),
      take: (surveyed) => {
        const pending = this.further.flatMap(({ found }) => found);
        const isNew = ({ decl, id, sites }: FoundLaunch): boolean =>
          !this.ran.has(decl.nameSpan) ||
          (!this.instances.get(decl.name)?.has(id) && !pending.some((other) => other.id === id)) ||
          sites.some((site) => !this.sites.has(site) && !pending.some((other) => other.sites.includes(site)));
        const run = { ...surveyed, found: surveyed.found.filter(isFit) };
        this.passedOver.push(...run.found.filter((launch) => !isNew(launch)));
        this.further.push({ ...run, found: run.found.filter(isNew) });
        return this.replay(run, ({ decl }) => !this.ran.has(decl.nameSpan));
      },
    });
  }

  *detours(): Run<void> {
    for (const from of this.firstRuns.splice(0)) {
      const decl = from.plan.entry?.decl;
      if (decl && !(yield* this.detoursFrom(from)))
        for (const name of this.program.graph.kernelsFrom(decl)) this.capped.add(name);
    }
  }

  /** Whether a call leads to a launch that some run has made. */
  isSeen(within: Span): boolean {
    return this.known.some(({ sites }) => sites.some((site) => encloses(site, within)));
  }

  /** For each kernel, a launch in the file that no run got to, as one in a `catch` or in a method that nothing calls. */
  get unreached(): Map<string, Span> {
    const { graph, unit, file } = this.program;
    const seen = new Set(this.known.flatMap(({ sites }) => sites));
    const sites = graph
      .certainSitesIn(unit.body.filter(({ span }) => span.file === file))
      .filter(({ span }) => !seen.has(span));
    return new Map(sites.flatMap(({ callee, span }) => graph.kernelsFrom(callee).map((name) => [name, span] as const)));
  }

  /** Runs a kernel that nothing launches, once for each list of template arguments that the text writes. */
  *alone(kernel: EntryPoint): Run<void> {
    const [first, ...others] = spelledInstances(this.program.unit.body, kernel);
    yield* this.runAsItIs(first);
    const limit = this.session.steps + LIMITS.stepsForInstances * shareOfWork(this.program);
    for (const entry of others) {
      if (this.session.steps < limit) yield* this.runAsItIs(entry);
      else this.capped.add(kernel.name);
    }
  }

  /** Runs alone those instances of a kernel that the text spells out in full, and that no run has launched. */
  *spelled(kernel: EntryPoint): Run<void> {
    const least = kernel.decl.template?.filter(({ fallback, pack }) => !fallback && !pack).length ?? 0;
    for (const entry of spelledInstances(this.program.unit.body, kernel)) {
      if (!entry.args || entry.args.length < least || this.capped.has(kernel.name)) continue;
      const [arg] = entry.args;
      if (
        this.calls.some(({ decl, sites }) => decl === kernel.decl && arg && encloses(sites[sites.length - 1], arg.span))
      )
        continue;
      const { found } = yield* this.hostRun({ entry, guesses: {}, admits: undefined });
      if (found.some(({ id }) => !this.instances.get(kernel.name)?.has(id))) yield* this.runAsItIs(entry);
    }
  }

  /** The kernels take turns, so that the limit leaves each the same share. */
  *runFurther(): Run<void> {
    const turns = new Map<string, number>();
    const queue = this.further.flatMap((run) =>
      run.found.filter(this.isWanted).map((launch) => {
        const turn = turns.get(launch.decl.name) ?? 0;
        turns.set(launch.decl.name, turn + 1);
        return { run, launch, turn };
      }),
    );
    const spent = (): number => this.session.steps;
    const limit = spent() + LIMITS.stepsForInstances * shareOfWork(this.program);
    for (const { run, launch } of queue.sort((a, b) => a.turn - b.turn)) {
      const instances = this.instances.get(launch.decl.name);
      if (this.routes.has(launch.route)) continue;
      if (spent() < limit && (instances?.size ?? 0) < LIMITS.instances)
        yield* this.replay(run, ({ id, route }) => id === launch.id && !this.routes.has(route));
      else this.capped.add(launch.decl.name);
    }
  }
}

function* reachAll(program: Program, search: Search, first: EntryPoint | undefined): Run<void> {
  const { starts, kernels, options } = program;
  if (!first || first.kind === 'main') yield* search.runAsItIs(first);
  search.firstRuns.push(...search.session.attempts);
  const guessesArgs = ({ decl }: EntryPoint): boolean =>
    decl.kind === 'function' && decl.params.length > 0 && !options.args?.length;
  // Taking another arm costs one run, and finding arguments of `main` that lead there costs many.
  for (const from of search.firstRuns.filter(({ found }) => found.length > 0))
    yield* search.detoursFrom(from, ({ sites }) => hasFixedBlock(program.unit, sites));
  for (const isOpen of [false, true]) {
    for (const start of starts) {
      const { entry } = start;
      if (
        isOpenTemplate(entry) === isOpen &&
        (entry.kind !== 'main' || entry.decl !== first?.decl || guessesArgs(entry)) &&
        search.isPromising(start)
      ) {
        // A call that no run got to still gives its template arguments.
        const users = starts.filter((other) => other !== start).map((other) => other.entry.decl);
        const called = isOpen ? addressedInstances(program.unit.body, users, [entry], true) : [];
        for (const each of called.length > 0 ? called : [entry]) yield* search.from({ ...start, entry: each });
      }
    }
    yield* search.detours();
  }
  // So does a call in code that no run can get to, such as a `catch` or a callback.
  const users = starts.map(({ entry }) => entry.decl);
  for (const start of starts.filter(({ entry }) => isOpenTemplate(entry) && entry.kind !== 'kernel'))
    for (const entry of addressedInstances(program.unit.body, users, [start.entry], true))
      if (entry.args?.length && !search.isSeen(entry.args[0].span)) yield* search.instancesFrom({ ...start, entry });
  const isWanted = ({ name }: EntryPoint): boolean => (options.kernel ?? name) === name;
  for (const kernel of kernels.filter(isWanted)) if (!search.hasRun(kernel)) yield* search.alone(kernel);
  yield* search.runFurther();
  for (const kernel of kernels.filter(isWanted)) yield* search.spelled(kernel);
  if (search.session.attempts.length === 0) yield* search.runAsItIs(first);
}

export function* runEveryKernel(program: Program): Run<Runs> {
  const { starts, kernels, options } = program;
  const first = firstEntry(program);
  if (starts.length + kernels.length === 0) return yield* runOneEntry(program, 'inspect', first);
  const search = new Search(program);
  try {
    yield* reachAll(program, search, first);
  } catch (error) {
    if (!(error instanceof Answered)) throw error;
    search.isPartial = true;
  }
  const attempts = yield* search.session.finish();
  const { trace } = attempts[0].cx.m;
  trace.isPartial ||= search.isPartial;
  const listed = listKernels(kernels, attempts, search, options.kernel);
  for (const [name, { file, line }] of search.isPartial ? [] : search.unreached) {
    const reason = `no run got to this launch of \`${name}\`, which may have another block or other arguments`;
    const launch = trace.launches.find(({ kernel }) => kernel === name);
    if (launch && !search.capped.has(name))
      launch.assumptions = [...(launch.assumptions ?? []), { file, line, reason, affects: 'counts' }];
  }
  return { attempts, kernels: listed };
}
