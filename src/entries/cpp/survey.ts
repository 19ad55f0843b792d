import type { Context } from '../../languages/cpp/compile/context.ts';
import { Diagnostics } from '../../machine/diagnostics.ts';
import { Recorder } from '../../machine/recorder.ts';
import type { Run } from '../../machine/signals.ts';
import type { Guesses } from '../search/comparisons.ts';
import { explore } from '../search/explore.ts';
import { solve } from '../search/solve.ts';
import { type Attempt, type Plan, attempt } from './attempt.ts';
import type { EntryPoint } from './entry.ts';
import { type Program, isOpenTemplate, shareOfWork } from './program.ts';

/** For the host code of one start. */
const MOST = { runs: 400, steps: 150_000 };
/** Once all starts together have taken `inAll` steps, each further one gets only `each`. */
const THRIFT = { inAll: 250_000, each: 25_000 };
const SPARE_STEPS = 30_000;
const PATIENCE = 16;

export interface Survey {
  /** The run with the fewest guesses changed that got furthest. */
  readonly base: Attempt;
  /** The runs that launched something, the one with the first guesses first. */
  readonly runs: readonly Attempt[];
  /** False if there were inputs left to try. */
  readonly isWhole: boolean;
}

/** Runs host code alone, to learn what it launches under which inputs. Nothing of these runs is shown. */
export class Surveyor {
  private cx: Context | undefined;
  private steps = 0;

  constructor(private readonly program: Program) {}

  *run(plan: Plan): Run<Attempt> {
    // A template's errors are reported once, where it is first instantiated, and `main` may change any global.
    const isFresh = plan.entry && (isOpenTemplate(plan.entry) || plan.entry.kind === 'main');
    const cx = isFresh ? this.program.context('inspect') : (this.cx ??= this.program.context('inspect'));
    cx.m.recorder = new Recorder(cx.m);
    cx.m.diagnostics = new Diagnostics(cx.m.trace);
    const tried = yield* attempt(cx, { ...plan, mustLaunch: true });
    this.steps += tried.steps;
    return { ...tried, plan: { ...plan, mostSteps: undefined } };
  }

  /** With `isEnough`, other inputs are tried until that holds of the runs so far. */
  *survey(entry: EntryPoint, isEnough: (runs: readonly Attempt[]) => boolean): Run<Survey> {
    const allowed = this.steps < THRIFT.inAll ? MOST.steps : THRIFT.each;
    const spent = { runs: 0, steps: 0 };
    const runs: Attempt[] = [];
    const routes = new Set<string>();
    let mostSteps: number | undefined;
    const run = this.run.bind(this);
    function* tryGuesses(guesses: Guesses): Run<Attempt> {
      const tried = yield* run({ entry, guesses, guessesArgs: true, mostSteps, admits: undefined });
      mostSteps ??= 4 * tried.steps + SPARE_STEPS;
      spent.runs++;
      spent.steps += tried.steps;
      return tried;
    }
    function note(tried: Attempt): boolean {
      const known = routes.size;
      if (!tried.rejection) for (const { route } of tried.found) routes.add(route);
      if (routes.size > known) runs.push(tried);
      return routes.size > known;
    }
    const share = shareOfWork(this.program);
    const isSpent = (): boolean => spent.runs >= MOST.runs * share || spent.steps >= allowed * share;
    const first = yield* tryGuesses({});
    const base = yield* solve(first, tryGuesses, PATIENCE, { isSpent });
    note(base);
    const isDone = (): boolean => runs.length > 0 && isEnough(runs);
    const checks = isDone() || base.rejection ? undefined : this.program.graph.checksFrom(entry.decl);
    const isWhole =
      isDone() || (yield* explore(base, { attempt: tryGuesses, note, checks, isSpent: () => isSpent() || isDone() }));
    // An error of the host code that no guess mends does not hide the launches after it.
    if (runs.length === 0 && base.found.length > 0) runs.push(base);
    return { base, runs, isWhole: isWhole || isDone() };
  }
}
