import { CuteError } from '../../algebra/error.ts';
import { BUILT_IN } from '../../languages/python/builtins/table.ts';
import { running } from '../../languages/python/compile/code.ts';
import { Context } from '../../languages/python/compile/context.ts';
import { Raised } from '../../languages/python/compile/error.ts';
import { runCompiled } from '../../languages/python/compile/jit.ts';
import { ModuleCode } from '../../languages/python/compile/module-code.ts';
import { Frame, Scope } from '../../languages/python/compile/scope.ts';
import { compileBlock } from '../../languages/python/compile/statement.ts';
import { Class, NONE } from '../../languages/python/compile/value.ts';
import type { Program } from '../../languages/python/syntax/ast.ts';
import type { Parse } from '../../languages/python/syntax/parse.ts';
import { checkpoint, growthOf } from '../../machine/checkpoint.ts';
import type { Include, SourceFile } from '../../machine/include.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Mode } from '../../machine/machine.ts';
import type { Diagnostic, Input, RunOptions } from '../../machine/report.ts';
import { Halt, type Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import { later, start } from '../../machine/step.ts';
import { isTupleValue } from '../../machine/value.ts';
import { isOpen } from '../../machine/surroundings.ts';
import type { Setting } from '../../languages/python/compile/settings.ts';
import type { Guesses } from '../search/comparisons.ts';
import { type Clues, type Variant, assumption } from './assumption.ts';
import type { CallGraph } from './call-graph.ts';
import { detoursFor } from './detours.ts';
import { type EntryPoint, lastLine, routesTo } from './entry.ts';
import { NEEDS_BLOCK, runEntry, runInAssumedBlock } from './start.ts';

/** A file to be run, and what does not change from one try to the next. */
export interface Source {
  readonly text: string;
  readonly file: string;
  readonly program: Program;
  readonly entries: readonly EntryPoint[];
  readonly graph: CallGraph;
  readonly options: RunOptions;
  readonly mode: Mode;
  readonly arch: number;
  readonly parse: Parse;
  readonly include: Include | undefined;
}

/** What to guess. */
export interface Choice {
  readonly variant: Variant;
  readonly guesses: Guesses;
  /** What an earlier try found the code to be written for, if no launch gives its block. */
  readonly threads?: number;
}

/** A stream or a float is no part of an address. */
export const isGuess = ({ assumed, value }: Input): boolean => assumed && !/^(|cuda\..*|\d\.\d+)$/.test(value);

export const moduleName = (file: string): string => file.replace(/^.*[\\/]|\.py$/g, '');

/** Where a run starts. */
export type Start = Pick<Plan, 'entry' | 'home' | 'subclass' | 'inherited' | 'isRoot'>;

export interface Plan extends Choice {
  readonly entry: EntryPoint;
  /** The file that the function is in, if it is not the main one. */
  readonly home?: SourceFile;
  /** A method that the class of `entry` has from a base in another file, to start from in its place. */
  readonly inherited?: string;
  /** Set if nothing calls the function, so that it may pass constants of its own to a launch that has run. */
  readonly isRoot?: boolean;
  /** A class of another file that completes the one whose method it is. */
  readonly subclass?: { readonly home: SourceFile; readonly name: string };
}

/** A run of the program with other settings. */
export interface Repetition {
  readonly hasFailed: boolean;
  /** Set if a check of the program's own ended it. */
  readonly isRefused: boolean;
  /** Those that it read. */
  readonly settings: readonly Setting[];
  /** The launches in the text that it got to. */
  readonly sites: ReadonlySet<Span>;
  readonly undo: () => void;
}

/** A function that is compiled and never called is run as it was compiled, so that its kernel can be seen. */
function* finishCompilations(cx: Context): Run<void> {
  const { m } = cx;
  const ran = new Set(cx.compilations.filter(({ hasRun }) => hasRun).map(({ closure }) => closure.definition));
  for (const compilation of cx.compilations.splice(0)) {
    const { closure, refusal, span, path, given } = compilation;
    if (ran.has(closure.definition)) continue;
    ran.add(closure.definition);
    const { length } = m.trace.output;
    Object.assign(m, { span, path });
    if (m.mode === 'inspect') yield* runCompiled(cx, compilation, given);
    else if (refusal) {
      m.span = refusal.span;
      m.halt(refusal.error.message);
    }
    m.trace.output = m.trace.output.slice(0, length);
  }
}

/** One run of a file's top level, and then of some of its functions. */
export class Session {
  readonly cx: Context;
  /** Why the last start ended early, if it did. */
  halted: Halt | undefined = undefined;
  /** Whether that was by a `raise` or an `assert` of the program's. */
  hasRaised = false;
  hasCompiled = false;
  readonly inputs: Input[] = [];
  /** The inputs that the top level has asked for. */
  private atTop: readonly Input[] = [];
  /** What has run, with the functions that run it again. */
  private readonly starts: { readonly entry?: EntryPoint; readonly again: () => Run<void>; readonly steps: number }[] =
    [];

  constructor(readonly source: Source) {
    const { mode, file, options, arch, parse, include } = source;
    this.cx = new Context(mode, file, options, arch, parse, include, BUILT_IN);
    if (mode === 'inspect' && isOpen('arguments', options)) this.cx.detours = detoursFor(source.graph);
  }

  /** Those of the starts that have stayed. */
  get steps(): number {
    return this.starts.reduce((sum, { steps }) => sum + steps, 0);
  }

  hasStarted(entry: EntryPoint): boolean {
    return this.starts.some((each) => each.entry?.definition === entry.definition);
  }

  get errors(): Diagnostic[] {
    return this.cx.m.trace.diagnostics.filter(({ severity }) => severity === 'error');
  }

  /** An assumed block is made to fit the first thing that the code partitions among its threads. */
  get threadsWanted(): number | undefined {
    const wanted = this.cx.m.threadsWanted ?? 0;
    const isAssumed = this.cx.inputs.list.some(
      ({ role, assumed, value }) => role === 'block size' && assumed && value === '128',
    );
    return isAssumed && wanted > 1 && wanted !== 128 && wanted <= LIMITS.threadsPerBlock ? wanted : undefined;
  }

  launchesOf({ definition: { span } }: EntryPoint): number[] {
    return [...this.cx.kernels].flatMap(([{ index }, kernel]) =>
      kernel.span.line === span.line && kernel.span.file === span.file ? index : [],
    );
  }

  /** Whether the kernel was launched, or the launcher has launched one. */
  hasReached(entry: EntryPoint): boolean {
    if (entry.kind === 'kernel') return this.launchesOf(entry).length > 0;
    return this.isAnyWithin(this.cx.launchSites, entry.line, lastLine(entry.definition));
  }

  /** Whether a launch was made in these lines, or through a call in them. */
  hasLaunchedFrom(first: number, last: number): boolean {
    return [this.cx.launchSites, this.cx.launchCalls].some((places) => this.isAnyWithin(places, first, last));
  }

  private isAnyWithin(places: ReadonlySet<Span>, first: number, last: number): boolean {
    return [...places].some(({ file, line }) => file === this.source.file && line >= first && line <= last);
  }

  *runTopLevel(choice: Choice, isMain: boolean): Run<void> {
    const { cx } = this;
    const { program, text, file, entries } = this.source;
    const code = new ModuleCode(program, false);
    const scope = cx.modules.userScope('__main__', file, code);
    if (!isMain) scope.declare('__name__', 'module');
    cx.inputs.source = { text, scope };
    cx.inputs.assuming = !text.includes('__main__');
    const isFragment =
      !entries.some(({ decoration }) => decoration) && !/^[ \t\f]*(def|class) /m.test(text) && NEEDS_BLOCK.test(text);
    if (isFragment) {
      // Lines from the middle of a kernel.
      const symbols = code.symbols.inner('fragment', program.body);
      const flow = compileBlock(symbols, program.body);
      const body = (): Run<unknown> =>
        running(flow, cx, new Scope(symbols, new Frame('', file, false, true), scope, cx.threads));
      cx.m.printsOnce = true;
      yield* this.start(choice, () => runInAssumedBlock(cx, undefined, text, choice.threads, body));
    } else {
      yield* this.start(choice, () => running(code.body, cx, scope));
    }
    this.atTop = cx.inputs.list;
    this.starts.push({ again: () => this.runTopLevel(choice, isMain), steps: cx.m.steps });
  }

  *run(plan: Plan): Run<void> {
    const { cx } = this;
    const { entry, home, subclass } = plan;
    const { steps } = cx.m;
    cx.m.restart();
    cx.m.threadsWanted = undefined;
    cx.isFromElsewhere = home !== undefined;
    cx.seenSites = new Set(this.source.options.entry === undefined && !plan.isRoot ? cx.launchSites : []);
    cx.sharedBytes.clear();
    cx.compilations.length = 0;
    cx.inputs.assuming = !home && (cx.inputs.assuming || this.source.options.entry !== undefined);
    const { entries, options, program } = this.source;
    const isAhead = (kernel: EntryPoint): boolean =>
      kernel.kind === 'kernel' &&
      Object.values(routesTo(kernel, entries, program))
        .flat()
        .includes(entry);
    const functions = options.kernelLets ? [entry, ...entries.filter(isAhead)] : [];
    cx.inputs.functions = functions.flatMap(({ name, owner = name }) => [name, owner]);
    yield* this.start(plan, (clues) => {
      const other = home ?? subclass?.home;
      const module = other && cx.modules.fileModule(moduleName(other.file), other, true);
      const type = subclass && module?.scope.find(subclass.name)?.value;
      return runEntry(cx, plan, clues, type instanceof Class ? type : undefined);
    });
    this.starts.push({ entry, again: () => this.run(plan), steps: cx.m.steps - steps });
  }

  /** Runs the plan as far as its first refusal, and gives the function that takes all of it back. */
  tryOut(plan: Plan): Run<() => void> {
    return this.revocably(this.run(plan));
  }

  /** Runs every start once more, with these settings changed. Only its launches and their messages are left of it. */
  *runAgain(changed: Guesses): Run<Repetition> {
    const { cx, halted, hasRaised } = this;
    const { m, settings, reachedSites } = cx;
    const sites = new Set<Span>();
    const { output, haltedBy } = m.trace;
    const { length } = this.errors;
    const starts = [...this.starts];
    const outcome = { hasFailed: false, isRefused: false };
    Object.assign(cx, {
      changed,
      settings: new Map(),
      reachedSites: sites,
      seenSites: new Set(),
      isFromElsewhere: false,
    });
    // A block that has been run again since has left the phase of a kernel.
    cx.phase = 'host';
    m.restart();
    const undo = yield* this.revocably(
      function* (this: Session): Run<void> {
        for (const { again } of starts) {
          yield* again();
          if (this.errors.length > length)
            return void Object.assign(outcome, { hasFailed: true, isRefused: this.hasRaised });
        }
      }.call(this),
    );
    const read = [...cx.settings.values()];
    this.starts.length = starts.length;
    Object.assign(cx, { changed: {}, settings, reachedSites });
    Object.assign(m.trace, { output, haltedBy });
    Object.assign(this, { halted, hasRaised });
    return { ...outcome, settings: read, sites, undo };
  }

  private *revocably(run: Run<void>): Run<() => void> {
    const { cx, halted, hasRaised, hasCompiled } = this;
    const { m, inputs } = cx;
    const { assuming } = inputs;
    const undos = [
      checkpoint(m),
      ...[
        this.inputs,
        this.starts,
        cx.settings,
        cx.launched,
        cx.launchSites,
        cx.reachedSites,
        cx.launchCalls,
        cx.kernels,
        cx.detours?.tried ?? [],
      ].map(growthOf),
    ];
    const mark = m.undoLog.begin();
    Object.assign(cx, { isTrial: true, suspects: { operands: [], unequal: [], missed: [] } });
    yield* run;
    cx.isTrial = false;
    const { cells } = m.undoLog.since(mark);
    m.undoLog.end();
    return () => {
      for (const undo of undos) undo();
      for (const [cell, before] of cells) cell.value = before;
      Object.assign(this, { halted, hasRaised, hasCompiled });
      inputs.assuming = assuming;
    };
  }

  private *start({ variant, guesses }: Choice, body: (clues: Omit<Clues, 'name'>) => Run<unknown>): Run<void> {
    const { cx } = this;
    const { inputs, m } = cx;
    const { launches } = m.trace;
    const { length } = launches;
    const clues = { ...variant, text: this.source.text, arch: cx.arch, given: (name: string) => inputs.given(name) };
    inputs.restart(guesses);
    inputs.guess = (name) => assumption({ ...clues, name });
    this.hasRaised = false;
    this.halted = yield* this.guarded(later(() => start(body(clues))));
    this.hasCompiled ||= cx.compilations.length > 0;
    if (cx.skipsCompiled) cx.compilations.length = 0;
    const mayGoOn = m.steps < m.stepLimit && !(cx.isTrial && this.halted);
    const ended = mayGoOn ? yield* this.guarded(finishCompilations(cx)) : undefined;
    if (cx.isTrial) this.halted ??= ended;
    const guessed = [...this.atTop, ...inputs.list].filter(isGuess);
    for (const launch of launches.slice(length)) launch.guesses = guessed;
    this.inputs.push(...inputs.list.filter(({ name }) => !this.inputs.some((input) => input.name === name)));
  }

  /** Gives why the program ended early, if it did. */
  private *guarded(run: Run<unknown>): Run<Halt | undefined> {
    const { cx } = this;
    const { m } = cx;
    const { length: launches } = m.trace.launches;
    try {
      try {
        yield* run;
      } catch (error) {
        if (!(error instanceof Raised && error.raisedAt)) {
          if (error instanceof Halt || error instanceof RangeError) throw error;
          return new Halt(cx.recover(error).reason, m.span.line);
        }
        const [code] = [error.exception?.attributes.get('args')?.value]
          .filter((args) => args !== undefined && isTupleValue(args))
          .flat();
        m.span = error.raisedAt;
        const isExit = error.kind === 'SystemExit';
        const exit = new Halt('the program exits here', m.span.line);
        if (isExit && (code === undefined || code === 0 || code === NONE)) return exit;
        // `inspect` does not work out a launch's results, so a program that checks them may well fail.
        const last = m.trace.launches.slice(launches).at(-1);
        if (isExit && m.mode === 'inspect' && typeof code === 'number' && last) {
          const { file, line } = m.span;
          const reason = `the program exits here with status ${code}, perhaps because it checks results that are not worked out. Later launches were not seen`;
          last.assumptions = [...(last.assumptions ?? []), { file, line, reason }];
          return exit;
        }
        this.hasRaised = true;
        m.halt(`${error.kind}${error.message && `: ${error.message}`}`);
      }
    } catch (error) {
      if (error instanceof Halt) return error;
      if (!(error instanceof RangeError && /call stack/i.test(error.message)))
        throw error instanceof CuteError ? new Error(error.message) : error;
      m.report('error', 'expressions or calls nest too deeply here to be followed');
    }
    return undefined;
  }
}
