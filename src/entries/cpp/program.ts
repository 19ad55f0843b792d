import { library } from '../../languages/cpp/builtins/library.ts';
import { Context } from '../../languages/cpp/compile/context.ts';
import type { TranslationUnit } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames } from '../../languages/cpp/syntax/walk.ts';
import type { Mode } from '../../machine/machine.ts';
import type { RunOptions } from '../../machine/report.ts';
import { CallGraph } from './call-graph.ts';
import { type EntryPoint, defaultEntry, entryPoints, instantiations, isDeviceFunction, topLevel } from './entry.ts';
import { addressedInstances } from './spelled-instances.ts';

/** A parsed text, with its kernels and the functions that may launch them. */
export interface Program {
  readonly unit: TranslationUnit;
  /** The file that the user asked about. */
  readonly file: string;
  readonly options: RunOptions;
  readonly entries: readonly EntryPoint[];
  readonly graph: CallGraph;
  /** The kernels that must run: those that the file defines, or names in its own code. */
  readonly kernels: readonly EntryPoint[];
  /** The host functions and explicit instantiations that may lead to a kernel. A caller comes before what it calls. */
  readonly starts: readonly Start[];
  /** The other files of the project that were read for their calls. Their own kernels are left out. */
  readonly callers: readonly string[];
  /** A further file that may launch its kernels in another way. */
  readonly unreadCaller?: string;
  context(mode: Mode): Context;
}

export interface Start {
  readonly entry: EntryPoint;
  /** The names of the kernels that it may lead to. */
  readonly kernels: readonly string[];
  /** Whether no other start may lead to it. */
  readonly isRoot: boolean;
}

/** CUTLASS's kernel that runs an operator, and the function that launches it. */
const LIBRARY_KERNELS = ['device_kernel', 'kernel_launch'];

/** Whether a run from it has to guess template arguments. */
export function isOpenTemplate({ decl, args }: EntryPoint): boolean {
  const isGeneric = decl.kind === 'function' && decl.params.some(({ type }) => type.kind === 'auto');
  return !args && (isGeneric || !!decl.template?.length);
}

/** The part of the usual search that a program gets. On CUTLASS's own templates, a step takes about ten times as long. */
export function shareOfWork({ unit, starts }: Program): number {
  const runsOperator = starts.some(({ kernels }) => kernels.some((name) => LIBRARY_KERNELS.includes(name)));
  return runsOperator || unit.dependency?.sources.size ? 0.1 : 1;
}

function startsOf(candidates: readonly EntryPoint[], graph: CallGraph, isWanted: (name: string) => boolean): Start[] {
  const leading = candidates.flatMap((entry) => {
    const reached = entry.kind === 'kernel' ? new Set<string>() : graph.reachedFrom(entry.decl);
    const kernels = (entry.kind === 'kernel' ? [entry.name] : [...reached]).filter(isWanted);
    return kernels.length > 0 ? [{ entry, reached, kernels }] : [];
  });
  const callers = new Map<string, number>();
  for (const { entry, reached } of leading)
    for (const name of reached) if (name !== entry.name) callers.set(name, (callers.get(name) ?? 0) + 1);
  const depth = ({ kind, name, instantiation, decl }: EntryPoint): number =>
    kind === 'main' ? -1 : instantiation || decl.specializes ? 0 : (callers.get(name) ?? 0);
  return leading
    .sort((a, b) => depth(a.entry) - depth(b.entry))
    .map(({ entry, kernels }) => ({ entry, kernels, isRoot: depth(entry) <= 0 }));
}

export function programOf(
  unit: TranslationUnit,
  file: string,
  arch: number,
  options: RunOptions,
  callers: readonly string[] = [],
): Program {
  const entries = entryPoints(unit.body, file);
  const all = entries.filter(({ kind }) => kind === 'kernel');
  const names = new Set([...all.map(({ name }) => name), ...LIBRARY_KERNELS]);
  const graph = new CallGraph(unit.body, (name) => names.has(name));
  const hostCode = entries.filter(({ kind, decl }) => kind !== 'type' && kind !== 'kernel' && !isDeviceFunction(decl));
  const users = hostCode.filter((entry) => entry.file === file || callers.includes(entry.file)).map(({ decl }) => decl);
  // A reserved name is that of a function which a macro defines, such as PYBIND11_MODULE. It only lists others.
  const functions = hostCode.filter(({ name }) => !name.startsWith('__'));
  const templates = functions.filter(({ decl }) => decl.template?.length);
  const candidates = [
    ...functions,
    ...instantiations(unit.body, entries),
    ...addressedInstances(unit.body, users, templates),
  ];
  // A `main` that the file includes is its own.
  const local = candidates.filter((entry) => entry.file === file || (entry.kind === 'main' && callers.length === 0));
  const named = new Set(local.flatMap(({ decl, instantiation }) => (instantiation ? [] : [...mentionedNames(decl)])));
  // Headers may have kernels of one name in several namespaces. Those count whose namespace the file names.
  const inFile = mentionedNames(topLevel(unit.body).filter(({ statement }) => statement.span.file === file));
  const isInView = ({ namespaces }: EntryPoint): boolean => namespaces.slice(-1).every((name) => inFile.has(name));
  const isMeant = (kernel: EntryPoint): boolean =>
    isInView(kernel) || !all.some((other) => other.name === kernel.name && isInView(other));
  const own = all.filter((kernel) => kernel.file === file || (named.has(kernel.name) && isMeant(kernel)));
  const reached = new Set(local.flatMap(({ decl, name }) => [name, ...graph.kernelsFrom(decl)]));
  const isWanted = (name: string): boolean =>
    names.has(name) && (reached.has(name) || own.some((kernel) => kernel.name === name));
  const starts = startsOf(
    candidates.filter((entry) => local.includes(entry) || callers.includes(entry.file)),
    graph,
    isWanted,
  );
  // A file with neither kernels nor launchers of its own stands for those that it includes.
  const isIndex = own.length + starts.length === 0 && defaultEntry(entries, unit.body, file)?.file !== file;
  return {
    unit,
    file,
    options,
    entries,
    graph,
    callers,
    kernels: isIndex ? all : own,
    starts: isIndex ? startsOf(candidates, graph, (name) => names.has(name)) : starts,
    context: (mode) =>
      new Context(mode, file, unit, mode === 'inspect' ? { ...options, observer: undefined } : options, arch, library),
  };
}
