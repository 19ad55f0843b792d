import { CuteError } from '../../algebra/error.ts';
import { BUILT_IN } from '../../languages/python/builtins/table.ts';
import { running } from '../../languages/python/compile/code.ts';
import { Context } from '../../languages/python/compile/context.ts';
import { Raised } from '../../languages/python/compile/error.ts';
import { runCompiled } from '../../languages/python/compile/jit.ts';
import { compileModule } from '../../languages/python/compile/module.ts';
import { Frame, Scope } from '../../languages/python/compile/scope.ts';
import { compileBlock } from '../../languages/python/compile/statement.ts';
import { inPythonTerms, summarizePython } from '../../languages/python/compile/summary.ts';
import { UNKNOWN_MARK } from '../../languages/python/compile/text.ts';
import { NONE } from '../../languages/python/compile/value.ts';
import type { Program } from '../../languages/python/syntax/ast.ts';
import { DEFAULT_PYTHON_FILE } from '../../languages/python/syntax/signs.ts';
import type { Include } from '../../machine/include.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Mode } from '../../machine/machine.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { RunOptions } from '../../machine/report.ts';
import { Halt, type Run } from '../../machine/signals.ts';
import { CallPath } from '../../machine/trace.ts';
import { isTupleValue } from '../../machine/value.ts';
import { VARIANTS, type Variant, assumption } from './assumption.ts';
import { pythonParser } from './demand.ts';
import { type EntryPoint, NEEDS_BLOCK, defaultEntry, entryPoints, runEntry, runInAssumedBlock } from './entry.ts';

const ARCH_MARKS: readonly (readonly [RegExp, number])[] = [
  [/\b(MmaMX|MmaSM120)\w*Op\b(?<!tcgen05\.\w+)|["']sm_120/, 120],
  [/\b(tcgen05|blackwell_helpers|sm100)\b/, 100],
  [/\b(warpgroup|hopper_helpers|CopyBulk\w+|StMatrix\w+)\b/, 90],
  [/\bMmaFP8Op\b/, 89],
];

/** The newest architecture among the operations that the text names. */
function assumedArch(text: string): number {
  const arch = ARCH_MARKS.find(([mark]) => mark.test(text))?.[1] ?? 80;
  return arch === 100 && /\bSM103|["']sm_103/.test(text) ? 103 : arch;
}

interface Attempt {
  readonly cx: Context;
  entry?: EntryPoint;
  halted?: Halt;
}

/** A function that is compiled and never called is run as it was compiled, so that its kernel can be seen. */
function* finishCompilations(cx: Context): Run<void> {
  const { m } = cx;
  const ran = new Set(cx.compilations.filter(({ hasRun }) => hasRun).map(({ closure }) => closure.definition));
  for (const compilation of cx.compilations) {
    const { closure, refusal, span, path, given } = compilation;
    if (ran.has(closure.definition)) continue;
    ran.add(closure.definition);
    const { length } = m.trace.output;
    Object.assign(m, { span, path });
    if (m.mode === 'inspect') yield* runCompiled(cx, compilation, given);
    else if (refusal) m.report('error', refusal.error.message, refusal.span);
    m.trace.output = m.trace.output.slice(0, length);
  }
}

function* runProgram(
  attempt: Attempt,
  program: Program,
  text: string,
  entries: readonly EntryPoint[],
  threads?: number,
): Run<void> {
  const { cx } = attempt;
  const { m, inputs, options, file } = cx;
  const wanted = options.entry?.split(':')[0];
  const chosen =
    entries.find(({ name }) => name === wanted) ?? entries.find(({ definition }) => definition.name === wanted);
  if (wanted !== undefined && wanted !== '__main__' && !chosen)
    m.report(
      'error',
      `there is no function \`${wanted}\` to start from. The choices are: ${entries.map(({ id }) => id).join(', ') || 'none'}`,
    );
  const code = compileModule(program, false);
  const scope = cx.modules.userScope('__main__', file, code.symbols);
  if (chosen) scope.declare('__name__', 'module');
  inputs.source = { text, scope };
  inputs.assuming = !text.includes('__main__');
  if (!entries.some(({ isJit }) => isJit) && !/^[ \t\f]*(def|class) /m.test(text) && NEEDS_BLOCK.test(text)) {
    // Lines from the middle of a kernel.
    const symbols = code.symbols.inner('fragment', program.body);
    const flow = compileBlock(symbols, program.body);
    const body = (): Run<unknown> =>
      running(flow, cx, new Scope(symbols, new Frame('', file, false, true), scope, cx.threads));
    m.printsOnce = true;
    return yield* runInAssumedBlock(cx, 'fragment', text, threads, body);
  }
  yield* running(code.body, cx, scope);
  const isIdle =
    cx.compilations.length === 0 &&
    m.trace.launches.length === 0 &&
    inputs.assuming &&
    (m.mode === 'inspect' || m.trace.output === '');
  attempt.entry = chosen ?? (isIdle ? defaultEntry(entries, text) : undefined);
  inputs.assuming ||= chosen !== undefined;
  if (attempt.entry) yield* runEntry(cx, attempt.entry, scope, threads);
}

/** Gives why the program ended early, if it did. */
function* guarded(cx: Context, run: Run<void>): Run<Halt | undefined> {
  const { m } = cx;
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
      if (error.kind === 'SystemExit' && (code === undefined || code === 0 || code === NONE))
        return new Halt('the program exits here', m.span.line);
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

const errorCount = ({ cx }: Attempt): number =>
  cx.m.trace.diagnostics.filter(({ severity }) => severity === 'error').length;

/** Says where a program with kernels ended, if it launched none. */
function reportStop({ cx, halted }: Attempt, entries: readonly EntryPoint[]): Outcome['stopped'] {
  const { m, file } = cx;
  const others = entries.filter(({ kind }) => kind !== 'function');
  if (others.length === 0 || m.trace.launches.length > 0 || (m.mode === 'execute' && cx.compilations.length > 0))
    return undefined;
  const line = halted?.line ?? m.span.line;
  const reason = inPythonTerms(halted?.message ?? 'the program ends here, before any launch');
  m.report(
    halted ? 'info' : 'warning',
    `no kernel was launched: ${reason}. Give it other arguments, or start from one of: ${others.map(({ id }) => id).join(', ')}`,
    { file, line, column: 1, endLine: line, endColumn: 1 },
  );
  return { line, reason };
}

export function* runPython(text: string, options: RunOptions, mode: Mode, include?: Include): Run<Outcome> {
  const file = options.file ?? DEFAULT_PYTHON_FILE;
  const arch = Number(/^sm_?(\d{2,3})[af]?$/.exec(options.arch ?? '')?.[1] ?? assumedArch(text));
  const parse = pythonParser.get();
  const program = parse(text, file, true);
  const entries = entryPoints(program, text);
  yield 'tick';
  function* attempt(variant: Variant, threads?: number): Run<Attempt> {
    const cx = new Context(mode, file, options, arch, parse, include, BUILT_IN);
    const made: Attempt = { cx };
    cx.inputs.guess = (name, annotation = '') => assumption({ ...variant, name, text }, annotation);
    made.halted = yield* guarded(cx, runProgram(made, program, text, entries, threads));
    if (cx.m.steps < LIMITS.steps[mode]) yield* guarded(cx, finishCompilations(cx));
    // An assumed block is made to fit the first thing that the code partitions among its threads.
    const wanted = cx.m.threadsWanted ?? 0;
    const isAssumed = cx.inputs.list.some(
      ({ role, assumed, value }) => role === 'block size' && assumed && value === '128',
    );
    return threads === undefined && isAssumed && wanted > 1 && wanted !== 128 && wanted <= LIMITS.threadsPerBlock
      ? yield* attempt(variant, wanted)
      : made;
  }
  let best = yield* attempt(VARIANTS[0]);
  for (const variant of VARIANTS.slice(1)) {
    const matters = best.cx.inputs.list.some(({ assumed, value }) => assumed && /float16/i.test(value));
    const other = matters && errorCount(best) > 0 ? yield* attempt(variant) : best;
    if (errorCount(other) < errorCount(best)) best = other;
  }
  const { cx, entry } = best;
  const { m, inputs, modules } = cx;
  const { trace } = m;
  m.path = new CallPath('');
  for (const { message, span } of [...program.problems, ...modules.problems]) m.report('error', message, span);
  for (const name of Object.keys(options.lets ?? {}))
    if (inputs.given(name) !== undefined && !inputs.list.some((input) => input.name === name))
      m.report('info', `the value given for \`${name}\` is not used: the text does not lack it`, {
        file,
        line: 1,
        column: 1,
        endLine: 1,
        endColumn: 1,
      });
  const stopped = reportStop(best, entries);
  const respelled = (message: string): string => inPythonTerms(message).replaceAll(UNKNOWN_MARK, '?');
  trace.diagnostics.forEach(
    (diagnostic, i) => (trace.diagnostics[i] = { ...diagnostic, message: respelled(diagnostic.message) }),
  );
  trace.haltedBy &&= respelled(trace.haltedBy);
  const main = { id: '__main__', name: '__main__', line: 1, kind: 'main' } as const;
  return {
    trace,
    stopped,
    language: 'python',
    arch: `sm_${arch}`,
    inputs: inputs.list,
    entries: [
      ...(entry && options.entry === undefined ? [] : [main]),
      ...entries.map(({ id, name, line, kind }) => ({ id, name, line, kind })),
    ],
    entry: entry?.id ?? main.id,
    takesArgs: cx.readsArgs,
    summarize: summarizePython,
    respell: inPythonTerms,
  };
}
