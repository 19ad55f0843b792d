import { inPythonTerms } from '../../languages/python/compile/summary.ts';
import { hasAllInView } from '../../machine/in-view.ts';
import type { Kernel } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import type { Assumption } from '../../machine/trace.ts';
import { VARIANTS } from './assumption.ts';
import { failedDetours, unusedHandlers } from './detours.ts';
import { type EntryPoint, callersOf, defaultEntry, entryPoints, lastLine, routesTo } from './entry.ts';
import { callersElsewhere, subclassesElsewhere } from './neighbour.ts';
import { Search } from './search.ts';
import { type Choice, Session, type Source, type Start } from './session.ts';
import { varySettings } from './variation.ts';

/** What the searches from functions that nothing calls may take in all. */
const MOST_STEPS_OF_ROOTS = 100_000;

/** The top level may lack names too. It is tried under each variant for as long as it has errors. */
function* runTopLevel(source: Source, isMain: boolean): Run<{ session: Session; choice: Choice }> {
  function* attempt(choice: Choice): Run<{ session: Session; choice: Choice }> {
    const session = new Session(source);
    yield* session.runTopLevel(choice, isMain);
    const threads = choice.threads === undefined ? session.threadsWanted : undefined;
    return threads === undefined ? { session, choice } : yield* attempt({ ...choice, threads });
  }
  let best = yield* attempt({ variant: VARIANTS[0], guesses: {} });
  for (const variant of VARIANTS.slice(1)) {
    const { inputs, errors } = best.session;
    const matters = errors.length > 0 && inputs.some(({ assumed, value }) => assumed && /f(loat)?16/i.test(value));
    const other = matters ? yield* attempt({ variant, guesses: {} }) : best;
    if (other.session.errors.length < errors.length) best = other;
  }
  return best;
}

const needsGuesses = ({ isTest, takes, definition }: EntryPoint): boolean =>
  !isTest && definition.params.slice(takes ? 1 : 0).some(({ fallback }) => !fallback);

/** The runs of one file, which all end up in one trace. */
class Runs {
  /** The function that the first run after the top level started from. */
  first: EntryPoint | undefined = undefined;
  /** Why a kernel was not run. */
  readonly reasons = new Map<EntryPoint, string>();

  /** The functions from which a search has started in vain. */
  readonly tried = new Set<EntryPoint>();
  private readonly assumptions: Assumption[] = [];

  constructor(
    private readonly source: Source,
    readonly session: Session,
    private readonly top: Choice,
  ) {}

  /** Whether the top level has only defined things. */
  get isIdle(): boolean {
    const { cx, hasCompiled } = this.session;
    const { mode, trace } = cx.m;
    return (
      !this.first &&
      !hasCompiled &&
      trace.launches.length === 0 &&
      !this.source.text.includes('__main__') &&
      (mode === 'inspect' || trace.output === '')
    );
  }

  /** Guesses are tried out in `inspect`, where a run is quick. */
  private *sessionForTries(): Run<Session> {
    const { source } = this;
    if (source.mode === 'inspect') return this.session;
    const session = new Session({ ...source, mode: 'inspect', options: { ...source.options, observer: undefined } });
    session.cx.skipsCompiled = true;
    yield* session.runTopLevel(this.top, false);
    session.cx.skipsCompiled = false;
    return session;
  }

  *from(starts: Iterable<Start>, kernel?: EntryPoint): Run<void> {
    const { source, isIdle } = this;
    const search = new Search(yield* this.sessionForTries(), this.top, kernel);
    const best = yield* search.best(starts);
    if (!best) return;
    if (best.rejection) for (const entry of search.entries) if (entry.kind !== 'kernel') this.tried.add(entry);
    if (!best.plan.home) this.first ??= best.plan.entry;
    if (kernel && best.message !== undefined && !this.reasons.has(kernel)) this.reasons.set(kernel, best.message);
    if (!best.rejection && source.mode === 'inspect') return;
    const { session } = this;
    const { trace } = session.cx.m;
    const [{ length }, { haltedBy }] = [trace.diagnostics, trace];
    yield* session.run(best.plan);
    const { modules, inputs } = session.cx;
    const isOwnFault =
      !best.isChecked && !modules.hasFiles && search.isLasting(best) && (isIdle || source.options.entry !== undefined);
    const isGuess = inputs.isGuessing || (kernel && session.hasRaised && inputs.defaults.length > 0);
    if (!isGuess || isOwnFault || source.mode === 'execute') return;
    // A guess that the program rejects is no error of the user's.
    trace.haltedBy = haltedBy;
    trace.diagnostics.forEach((each, i) => {
      if (i >= length && each.severity === 'error')
        trace.diagnostics[i] = { ...each, severity: 'warning', message: `with the assumed inputs: ${each.message}` };
    });
  }

  /** Through a function that gives it its arguments if there is one, else through a launcher, else alone. */
  *reach(kernel: EntryPoint): Run<void> {
    const { source } = this;
    const { callers, launchers } = routesTo(kernel, source.entries, source.program);
    function* starts(): Generator<Start> {
      for (const entry of callers) yield { entry };
      if (callers.length === 0) yield* callersElsewhere(source, launchers);
      for (const entry of launchers) yield { entry };
      yield* subclassesElsewhere(source, launchers);
      if (launchers.length === 0 && kernel.takes === 'self' && !kernel.outer) {
        const inherited = '__call__';
        yield { entry: kernel, inherited };
        for (const start of subclassesElsewhere(source, [kernel])) yield { ...start, inherited };
      }
      yield* callersElsewhere(source, launchers, true);
    }
    yield* this.from(starts(), kernel);
    if (this.session.launchesOf(kernel).length === 0 && !kernel.outer) yield* this.from([{ entry: kernel }], kernel);
  }

  /** Another launcher of a kernel may give it other constants. It counts only if it accepts its inputs. */
  *enter(launcher: EntryPoint): Run<void> {
    const { entries } = this.source;
    const starts = [...callersOf([launcher], entries), launcher].map((entry) => ({ entry }));
    const refusal = (yield* new Search(this.session, this.top, launcher).best(starts))?.message;
    if (refusal !== undefined) this.leaveOut(launcher, `it refuses the assumed inputs: ${inPythonTerms(refusal)}`);
  }

  private leaveOut({ name, line }: EntryPoint, cause: string): void {
    const reason = `\`${name}\` may launch a kernel in another way, and was not run, since ${cause}. Start from it with --entry ${name}`;
    this.assumptions.push({ file: this.source.file, line, reason });
  }

  private readonly isUnused = (entry: EntryPoint): boolean =>
    !this.session.hasStarted(entry) && !this.session.hasLaunchedFrom(entry.line, lastLine(entry.definition));

  /** The host functions that may launch and have not. One that the file names counts only if its callers give it nothing. */
  get roots(): EntryPoint[] {
    const { program, text, graph, entries } = this.source;
    return entryPoints(program, text, true)
      .map((entry) => entries.find(({ definition }) => definition === entry.definition) ?? entry)
      .filter((entry) => {
        const { outer, kind, decoration, owner, definition } = entry;
        if (outer || kind !== 'function' || (owner && (decoration || definition.name.startsWith('__')))) return false;
        return (
          !(graph.isNamed(definition.name) && needsGuesses(entry)) &&
          graph.mayLaunch(definition.body) &&
          this.isUnused(entry)
        );
      });
  }

  /** So may a function that nothing has called, such as a test. One that needs guesses adds little to launches that rest on some. */
  *enterRoots(): Run<void> {
    const { session } = this;
    const { launches } = session.cx.m.trace;
    let steps = 0;
    for (const entry of this.roots) {
      if (!this.isUnused(entry)) continue;
      if (needsGuesses(entry) && launches.some(({ guesses }) => guesses?.length)) continue;
      if (steps >= MOST_STEPS_OF_ROOTS || this.tried.has(entry)) {
        this.leaveOut(entry, this.tried.has(entry) ? 'it refuses the assumed inputs' : 'the limit of work was reached');
        continue;
      }
      const search = new Search(session, this.top, undefined, MOST_STEPS_OF_ROOTS - steps);
      const refusal = (yield* search.best([{ entry, isRoot: true }]))?.message;
      if (refusal !== undefined) this.leaveOut(entry, `it refuses the assumed inputs: ${inPythonTerms(refusal)}`);
      steps += search.steps;
    }
  }

  /** Looks for the launches of other runs of the program, and notes what is left open. */
  *finish(): Run<void> {
    const { session, assumptions } = this;
    const { detours, m } = session.cx;
    const { launches, accesses } = m.trace;
    const mayShare =
      /smem/i.test(this.source.text) || accesses.some(({ pointer }) => pointer.buffer.space === 'shared');
    if (launches.length === 0 || !mayShare) return;
    if (detours) yield* this.enterRoots();
    if (session.errors.length === 0) assumptions.push(...(yield* varySettings(session)));
    if (detours)
      assumptions.push(
        ...failedDetours(detours),
        ...unusedHandlers(this.source.graph, (first, last) => session.hasLaunchedFrom(first, last)),
      );
    for (const launch of launches) {
      const own = assumptions.filter(({ affects }) => affects !== undefined || launch.index === 0);
      launch.assumptions = [...(launch.assumptions ?? []), ...own];
    }
  }

  get kernels(): Kernel[] {
    const { session, source } = this;
    const own = source.entries.filter(({ kind }) => kind === 'kernel');
    const listed = own.map((kernel): Kernel => {
      const { name, line } = kernel;
      const launches = session.launchesOf(kernel);
      const only = source.options.kernel ?? source.options.entry;
      const cause =
        this.reasons.get(kernel) ?? (only === undefined ? 'nothing launches it' : `only \`${only}\` was asked for`);
      const reason = `${inPythonTerms(cause)}. Start from it with --entry ${(kernel.outer ?? kernel).name}, and give its inputs with --let`;
      return { name, file: source.file, line, launches, ...(launches.length === 0 && { reason }) };
    });
    const others = new Map<Span, Kernel>();
    for (const launch of session.cx.m.trace.launches) {
      if (listed.some(({ launches }) => launches.includes(launch.index))) continue;
      const { span } = session.cx.kernels.get(launch) ?? launch;
      const launches = [...(others.get(span)?.launches ?? []), launch.index];
      others.set(span, { name: launch.kernel, file: span.file, line: span.line, launches });
    }
    return [...listed, ...others.values()];
  }
}

export function* runAll(source: Source): Run<Runs> {
  const { entries, options, mode, text } = source;
  const wanted = options.entry?.split(':')[0];
  const starts = entries.filter(({ outer }) => !outer);
  const chosen =
    starts.find(({ name }) => name === wanted) ?? starts.find(({ definition }) => definition.name === wanted);
  const { session, choice } = yield* runTopLevel(source, !chosen);
  const runs = new Runs(source, session, choice);
  if (wanted !== undefined && wanted !== '__main__' && !chosen) {
    const choices = starts.map(({ id }) => id).join(', ') || 'none';
    session.cx.m.report(
      'error',
      `there is no function \`${wanted}\` to start from. The choices are: ${choices}`,
      lineOf(source.file, 1),
    );
  }
  const runsAll = wanted === undefined && mode === 'inspect' && !options.firstEntryOnly;
  // A program that fails has its own error to show first.
  const goals = runsAll && !(session.halted && session.errors.length > 0) ? entries : [];
  const kernels = goals.filter(({ kind, name }) => kind === 'kernel' && (options.kernel ?? name) === name);
  const launchers = goals.filter(({ kind }) => kind === 'launcher' && options.kernel === undefined);
  const entry =
    chosen ?? (runs.isIdle && kernels.length === 0 && !session.halted ? defaultEntry(entries, text) : undefined);
  if (entry) yield* runs.from([{ entry }]);
  const { trace } = session.cx.m;
  for (const goal of [...kernels, ...launchers]) {
    if (session.hasReached(goal) || runs.tried.has(goal)) continue;
    if (hasAllInView(options, trace.launches)) trace.isPartial = true;
    else yield* goal.kind === 'kernel' ? runs.reach(goal) : runs.enter(goal);
  }
  if (hasAllInView(options, trace.launches)) trace.isPartial ||= session.cx.settings.size > 0 || runs.roots.length > 0;
  else if (mode === 'inspect') yield* runs.finish();
  return runs;
}

export const lineOf = (file: string, line: number): Span => ({ file, line, column: 1, endLine: line, endColumn: 1 });
