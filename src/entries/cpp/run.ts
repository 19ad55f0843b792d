import { findOperation, isOperationTemplate } from '../../atoms/catalogue/catalogue.ts';
import type { Include } from '../../machine/include.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Mode } from '../../machine/machine.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { RunOptions } from '../../machine/report.ts';
import { Halt, type Run } from '../../machine/signals.ts';
import { CallPath } from '../../machine/trace.ts';
import { VARIANTS, type Variant } from '../../languages/cpp/compile/assumption.ts';
import { DEFAULT_FILE } from './demand.ts';
import { Context } from '../../languages/cpp/compile/context.ts';
import { type EntryPoint, defaultEntry, entryPoints, isFragment, needsBlock, topLevel } from './entry.ts';
import { librarySyntax } from '../../languages/cpp/builtins/names.ts';
import { instantiateUnused, runAssumedLaunch, runEntry } from './start.ts';
import { executeAll } from '../../languages/cpp/compile/statement.ts';
import type { TranslationUnit } from '../../languages/cpp/syntax/ast.ts';
import { parse } from '../../languages/cpp/syntax/parse.ts';
import { type ChosenEntry, wantedEntry } from './wanted-entry.ts';

export type { Include };

const DEFAULT_ARCH = 80;

/** The newest architecture among the atoms that the text names. Every atom of SM50 to SM80 runs on the default. */
function assumedArch(text: string): number {
  const named = [...text.matchAll(/\bSM(\d{2,3})_\w+/g)].map(
    ([name, arch]) => (isOperationTemplate(name) ? undefined : findOperation(name))?.arch ?? Number(arch),
  );
  const bySpace = /\bUMMA::/.test(text) ? 100 : /\bGMMA::/.test(text) ? 90 : DEFAULT_ARCH;
  return Math.max(bySpace, ...new Set(named));
}

function definedArch({ defines = [] }: RunOptions): string | undefined {
  return defines.map((define) => /^__CUDA_ARCH__=(\d{2,3})0$/.exec(define)?.[1]).findLast((arch) => arch !== undefined);
}

function macrosFor(arch: number, { defines = [] }: RunOptions): string[] {
  const supported = [70, 75, 80, 89, 90, 100, 120].filter((level) => (level < 100 ? level <= arch : level === arch));
  return [
    '__CUDACC__ 1',
    '__NVCC__ 1',
    '__CUDACC_VER_MAJOR__ 13',
    '__CUDACC_VER_MINOR__ 0',
    `__CUDA_ARCH__ ${arch * 10}`,
    ...supported.flatMap((level) => [
      `CUTLASS_ARCH_MMA_SM${level}_SUPPORTED 1`,
      `CUTLASS_ARCH_MMA_SM${level}_ENABLED 1`,
    ]),
    ...(arch >= 80 ? ['CUTE_ARCH_CP_ASYNC_SM80_ENABLED 1'] : []),
    ...defines.map((define) => (define.includes('=') ? define.replace('=', ' ') : `${define} 1`)),
  ];
}

export function parseProgram(text: string, options: RunOptions, arch: number, include?: Include): TranslationUnit {
  const file = options.file ?? DEFAULT_FILE;
  return parse(text, { file, defines: macrosFor(arch, options), library: librarySyntax, include });
}

function* runProgram(cx: Context, entry: ChosenEntry | undefined): Run<void> {
  const { body } = cx.unit;
  const code = topLevel(body)
    .map(({ statement }) => statement)
    .filter(({ kind }) => kind !== 'function' && kind !== 'struct');
  const inBlock = !entry && isFragment(body) && needsBlock(code);
  cx.inputs.assuming = entry?.kind !== 'main';
  cx.m.printsOnce = inBlock;
  if (inBlock) yield* runAssumedLaunch(cx, 'fragment', undefined, cx.globals, () => executeAll(cx, body, cx.globals));
  else yield* executeAll(cx, body, cx.globals);
  if (entry) yield* runEntry(cx, entry);
  else instantiateUnused(cx);
}

/** Gives why the program ended early, if it did. */
function* guarded(cx: Context, entry: ChosenEntry | undefined): Run<Halt | undefined> {
  try {
    yield* runProgram(cx, entry);
  } catch (error) {
    if (error instanceof Halt) return error;
    if (!(error instanceof RangeError && /call stack/i.test(error.message)))
      return new Halt(cx.m.recover(error).reason, cx.m.span.line);
    cx.m.report('error', 'expressions or calls nest too deeply here to be followed');
  }
  return undefined;
}

interface Attempt {
  readonly cx: Context;
  readonly entry: EntryPoint | undefined;
  readonly halted: Halt | undefined;
}

/** A fault is found in code that runs, so it is no reason to try other assumptions. */
const errorCount = ({ cx }: Attempt): number =>
  cx.m.trace.faults.length > 0 ? 0 : cx.m.trace.diagnostics.filter(({ severity }) => severity === 'error').length;

/** An assumed block is made to fit the first thing that the code partitions among its threads. */
function betterBlock({ m, inputs }: Context): number | undefined {
  const isAssumed = inputs.list.some(({ role, assumed }) => role === 'block size' && assumed);
  const [x, y] = m.trace.launches[0]?.blockDim ?? [];
  const wanted = m.threadsWanted ?? 0;
  return isAssumed && y === 1 && wanted !== x && wanted > 1 && wanted <= LIMITS.threadsPerBlock ? wanted : undefined;
}

function* attempt(
  start: () => Context,
  entries: readonly EntryPoint[],
  variant: Variant,
  threads?: number,
): Run<Attempt> {
  const cx = start();
  Object.assign(cx.inputs, { variant, threads });
  const entry = wantedEntry(cx, entries) ?? defaultEntry(entries, cx.unit.body, cx.file);
  const halted = yield* guarded(cx, entry);
  const better = threads === undefined ? betterBlock(cx) : undefined;
  return better === undefined ? { cx, entry, halted } : yield* attempt(start, entries, variant, better);
}

/** Says where a program with kernels ended, if it launched none. */
function reportStop({ cx, entry, halted }: Attempt, entries: readonly EntryPoint[]): Outcome['stopped'] {
  const { m } = cx;
  const others = entries.filter(({ kind }) => kind === 'launcher' || kind === 'kernel');
  if (!entry || entry.kind === 'type' || others.length === 0 || m.trace.launches.length > 0) return undefined;
  const { file } = halted ? m.span : entry.decl.span;
  const line = halted?.line ?? cx.frame.exitLine ?? m.span.line;
  const reason = halted?.message ?? `\`${entry.name}\` ends here, before any launch`;
  m.report(
    halted ? 'info' : 'warning',
    `no kernel was launched: ${reason}. Give it other arguments, or start from one of: ${others.map(({ id }) => id).join(', ')}`,
    { file, line, column: 1, endLine: line, endColumn: 1 },
  );
  return { file, line, reason };
}

export function* runCpp(text: string, options: RunOptions, mode: Mode, include?: Include): Run<Outcome> {
  const file = options.file ?? DEFAULT_FILE;
  const arch = Number(
    /^sm_?(\d{2,3})[af]?$/.exec(options.arch ?? '')?.[1] ?? definedArch(options) ?? assumedArch(text),
  );
  const unit = parseProgram(text, options, arch, include);
  const entries = entryPoints(unit.body, file);
  yield 'tick';

  const start = (): Context => new Context(mode, file, unit, options, arch);
  let best = yield* attempt(start, entries, VARIANTS[0]);
  for (const variant of VARIANTS.slice(1)) {
    const changed = Object.values(VARIANTS[0]).filter((choice) => !Object.values(variant).includes(choice));
    const matters = best.cx.inputs.list.some(
      ({ assumed, value }) => assumed && changed.some((choice) => value.includes(choice)),
    );
    const other = matters && errorCount(best) > 0 ? yield* attempt(start, entries, variant) : best;
    if (errorCount(other) < errorCount(best)) best = other;
  }

  const { cx, entry } = best;
  const { m, inputs } = cx;
  m.path = new CallPath('');
  for (const { severity, message, span } of unit.problems) m.report(severity, message, span);
  const top = { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  for (const name of inputs.unused)
    m.report('info', `the value given for \`${name}\` is not used: the text does not lack it`, top);
  return {
    stopped: reportStop(best, entries),
    trace: m.trace,
    language: 'cpp',
    arch: `sm_${arch}`,
    inputs: inputs.list,
    entries: entries
      .filter((each) => each.isListed || each.id === entry?.id)
      .map(({ id, name, file, line, kind, decl }) => ({ id, name, file, line, kind, isTemplate: !!decl.template })),
    entry: entry?.id,
    takesArgs: entry?.kind === 'main' && entry.decl.kind === 'function' && entry.decl.params.length > 0,
  };
}
