import type { Include } from '../../machine/include.ts';
import type { Mode } from '../../machine/machine.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Input, RunOptions } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import { CallPath, type Launch, Trace } from '../../machine/trace.ts';
import { Cause } from '../../tensor/cause.ts';
import { DEFAULT_ARCH, OLDEST_ARCH, assumedArch, definedArch, macrosFor } from './architecture.ts';
import type { Attempt } from './attempt.ts';
import { withCallers } from './callers.ts';
import { DEFAULT_FILE } from './demand.ts';
import type { EntryPoint } from './entry.ts';
import { runEveryKernel, runOneEntry } from './every-kernel.ts';
import { hipIn } from './hip.ts';
import { DeviceCode, noteLeftOut } from './left-out.ts';
import { type Program, programOf } from './program.ts';
import { librarySyntax } from '../../languages/cpp/builtins/names.ts';
import type { TranslationUnit } from '../../languages/cpp/syntax/ast.ts';
import { parse } from '../../languages/cpp/syntax/parse.ts';
import { noteSurroundings } from './surroundings.ts';
import { wantedEntry } from './wanted-entry.ts';

export type { Include };

const LIST_OF_FILES = '<project>';

export function parseProgram(text: string, options: RunOptions, arch: number, include?: Include): TranslationUnit {
  const file = options.file ?? DEFAULT_FILE;
  return parse(text, { file, defines: macrosFor(arch, options), library: librarySyntax, include });
}

/** Says where a program with kernels ended, if it launched none. */
function reportStop({ cx, plan, halted, end }: Attempt, entries: readonly EntryPoint[]): Outcome['stopped'] {
  const { m } = cx;
  const { entry } = plan;
  const others = entries.filter(({ kind }) => kind === 'launcher' || kind === 'kernel');
  if (!entry || entry.kind === 'type' || others.length === 0 || m.trace.launches.length > 0) return undefined;
  const reason = halted?.message ?? `\`${entry.name}\` ends here, before any launch`;
  m.report(
    halted ? 'info' : 'warning',
    `no kernel was launched: ${reason}. Give it other arguments, or start from one of: ${others.map(({ id }) => id).join(', ')}`,
    { ...end, column: 1, endLine: end.line, endColumn: 1 },
  );
  return { ...end, reason };
}

/** One row for each name. Several starts may have guessed it, and what the user sets holds for them all. */
function inputsOf(attempts: readonly Attempt[]): Input[] {
  const byName = new Map<string, Input>();
  for (const input of attempts.flatMap(({ inputs }) => inputs))
    if (!byName.has(input.name)) byName.set(input.name, input);
  return [...byName.values()];
}

/** The file by itself, and as it is run: where every kernel is, with the project's files that launch them. */
export function readProgram(
  text: string,
  options: RunOptions,
  mode: Mode,
  arch: number,
  include?: Include,
): { readonly own: Program; readonly program: Program; readonly takesAll: boolean } {
  const file = options.file ?? DEFAULT_FILE;
  const takesAll = mode === 'inspect' && options.entry === undefined && !options.firstEntryOnly;
  const own = programOf(parseProgram(text, options, arch, include), file, arch, options);
  const read = (list: string, using: Include, callers: readonly string[]): Program =>
    programOf(parseProgram(list, { ...options, file: LIST_OF_FILES }, arch, using), file, arch, options, callers);
  return { own, takesAll, program: (takesAll && include && withCallers(own, include, read)) || own };
}

/** A launch that asks for shared memory and touches no memory at all, or ends the program first. Its kernel is likely behind an `#if`. */
function idleLaunch(
  { launches, accesses, asyncAccesses, unfollowed, haltedBy }: Trace,
  mode: Mode,
): Launch | undefined {
  const busy = new Set([...accesses, ...asyncAccesses, ...unfollowed].map(({ path }) => path.launch));
  const stopped = mode === 'inspect' && haltedBy !== undefined ? launches.at(-1) : undefined;
  return launches.find(
    (launch) => (launch.inspected || launch === stopped) && !!launch.sharedBytes && !busy.has(launch),
  );
}

/** `tried` holds the architectures at which a kernel did nothing, and last the one to try now. */
export function* runCpp(
  text: string,
  options: RunOptions,
  mode: Mode,
  include?: Include,
  tried: readonly number[] = [],
): Run<Outcome> {
  const file = options.file ?? DEFAULT_FILE;
  const givenArch = /^sm_?(\d{2,3})[af]?$/.exec(options.arch ?? '')?.[1] ?? definedArch(options);
  let arch = Number(givenArch ?? tried.at(-1) ?? assumedArch(`${file} ${options.defines?.join(' ') ?? ''} ${text}`));
  const facts = () => ({ language: 'cpp', arch: `sm_${arch}` }) as const;
  const declined = hipIn(text, file);
  if (declined) return { ...facts(), declined, trace: new Trace(), inputs: [], entries: [], takesArgs: false };

  let read = readProgram(text, options, mode, arch, include);
  if (givenArch === undefined && tried.length === 0 && read.own.unit.architecture > arch) {
    arch = read.own.unit.architecture;
    read = readProgram(text, options, mode, arch, include);
  }
  const { own, program, takesAll } = read;
  const { unit, entries } = program;
  yield 'tick';

  const wanted = options.entry === undefined ? undefined : wantedEntry(options.entry, entries, file);
  const { attempts, kernels } = yield* takesAll
    ? runEveryKernel(program)
    : runOneEntry(program, mode, typeof wanted === 'object' ? wanted : undefined);
  const [first] = attempts;
  const { m, inputs } = first.cx;
  const { entry } = first.plan;
  const idle = idleLaunch(m.trace, mode);
  // The nearest newer one comes first. A header may also have asked for a newer one than the kernel is written for.
  const others = [...unit.leftOutBelow].filter(
    (other) => other >= OLDEST_ARCH && other !== arch && !tried.includes(other),
  );
  const [next] = others.sort((a, b) => Number(a < arch) - Number(b < arch) || Math.abs(a - arch) - Math.abs(b - arch));
  if (idle && next && givenArch === undefined)
    return yield* runCpp(text, options, mode, include, [...tried, arch, next]);
  if (idle?.inspected && [...unit.leftOutBelow].some((other) => other > 0)) {
    const reason = `\`${idle.kernel}\` touches no memory when it is compiled for sm_${arch}. Give its architecture with --arch`;
    m.trace.unfollowed.push({ span: idle.span, path: idle.inspected.path, cause: new Cause('unfollowed', reason) });
  }
  for (const launch of program.unreadCaller === undefined ? [] : m.trace.launches) {
    const reason = `${program.unreadCaller} may launch this file's kernels in another way, and was not read. Analyse that file too`;
    launch.assumptions = [...(launch.assumptions ?? []), { file, line: 1, reason, affects: 'counts' }];
  }
  const code = new DeviceCode(unit);
  noteLeftOut(unit, code, m.trace);
  if (mode === 'inspect')
    noteSurroundings(attempts, { ...options, arch: givenArch }, code, arch === DEFAULT_ARCH ? OLDEST_ARCH : arch);
  m.path = new CallPath('');
  // The files that were read only for their calls are not what the user asked about.
  const { diagnostics } = m.trace;
  const isOwn = ({ file: home }: Span): boolean => program === own || own.unit.sources.has(home);
  diagnostics.splice(0, Infinity, ...diagnostics.filter(isOwn));
  const top = { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  if (typeof wanted === 'string') m.report('error', wanted, top);
  // A header that is missing matters to the counts only if a kernel lacks something.
  const isWhole = m.trace.launches.length > 0 && m.trace.unfollowed.length + m.trace.gaps.length === 0;
  for (const { severity, message, span } of unit.problems.filter(({ span }) => isOwn(span)))
    if (severity === 'info' && isWhole && !inputs.list.some(({ role }) => role === 'undeclared name'))
      m.diagnostics.aside(message, span);
    else m.report(severity, message, span);
  for (const name of options.kernel === undefined ? inputs.unused : [])
    m.report('info', `the value given for \`${name}\` is not used: the text does not lack it`, top);
  return {
    ...facts(),
    stopped: reportStop(first, own.entries),
    trace: m.trace,
    parserProblems: unit.problems,
    syntax: unit.body,
    kernels,
    inputs: inputsOf(attempts),
    entries: own.entries
      .filter((each) => each.isListed || each.id === entry?.id)
      .map(({ id, name, file, line, kind, decl }) => ({
        id,
        name,
        file,
        line,
        kind,
        isTemplate: !!decl.template?.length,
      })),
    entry: entry?.id,
    takesArgs: entry?.kind === 'main' && entry.decl.kind === 'function' && entry.decl.params.length > 0,
  };
}
