import type { Entry } from '../../machine/report.ts';
import type { AliasDecl, Expr, FunctionDecl, Statement, StructDecl } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';

/** A function or a type that a run can start from, and the namespaces that it is in. */
export interface EntryPoint extends Entry {
  readonly file: string;
  readonly decl: FunctionDecl | StructDecl | AliasDecl;
  readonly namespaces: readonly string[];
  /** Whether another function of the text names it. */
  readonly isCalled: boolean;
  /** Whether it is offered. The helpers of an included file and plain types are not, but may be asked for by name. */
  readonly isListed: boolean;
  /** Its template arguments, where an explicit instantiation, a call or the user gives them. */
  readonly args?: readonly Expr[];
  /** The explicit instantiation, whose parameters give the arguments that it does not spell out. */
  readonly instantiation?: FunctionDecl;
}

const LAUNCHERS = /^(cudaLaunch\w*Kernel\w*|launch_kernel_on_cluster)$/;

export function topLevel(
  body: readonly Statement[],
  namespaces: readonly string[] = [],
): { statement: Statement; namespaces: readonly string[] }[] {
  return body.flatMap((statement) => {
    if (statement.kind === 'namespace')
      return topLevel(statement.body, statement.name === undefined ? namespaces : [...namespaces, statement.name]);
    return statement.kind === 'group' ? topLevel(statement.body, namespaces) : [{ statement, namespaces }];
  });
}

export function isDeviceFunction(statement: Statement): boolean {
  return (
    statement.kind === 'function' &&
    statement.specifiers.includes('__device__') &&
    !statement.specifiers.includes('__host__')
  );
}

export function launches(decl: Statement): boolean {
  let found = false;
  walk(decl, (node) => void (found ||= node.kind === 'launch' || (node.kind === 'name' && LAUNCHERS.test(node.name))));
  return found;
}

/** Overloads are told apart by their line: `gemm_tn:327`. */
function functionEntries(body: readonly Statement[], file: string): EntryPoint[] {
  const functions = topLevel(body).flatMap(({ statement: decl, namespaces }) =>
    decl.kind === 'function' && decl.body && !decl.owner ? [{ decl, namespaces }] : [],
  );
  const uses = new Map<string, number>();
  const named = new Set<string>();
  for (const { decl } of functions) {
    uses.set(decl.name, (uses.get(decl.name) ?? 0) + 1);
    for (const name of mentionedNames(decl)) if (name !== decl.name) named.add(name);
  }
  return functions.map(({ decl, namespaces }) => {
    const { name, nameSpan } = decl;
    const kind =
      name === 'main'
        ? 'main'
        : decl.specifiers.includes('__global__')
          ? 'kernel'
          : launches(decl)
            ? 'launcher'
            : 'function';
    return {
      id: uses.get(name) === 1 ? name : `${name}:${nameSpan.line}`,
      name,
      file: nameSpan.file,
      line: nameSpan.line,
      kind,
      decl,
      namespaces,
      isCalled: named.has(name),
      isListed: kind !== 'function' || nameSpan.file === file,
    };
  });
}

/** `template void f<int>(int*);` starts the template of that name and arity, with those arguments. */
export function instantiations(body: readonly Statement[], entries: readonly EntryPoint[]): EntryPoint[] {
  return topLevel(body).flatMap(({ statement }) => {
    if (statement.kind !== 'instantiation' || statement.of.kind !== 'function') return [];
    const { name, params, specializes, nameSpan } = statement.of;
    const template = entries.find(
      ({ decl }) =>
        decl.kind === 'function' && decl.name === name && decl.template?.length && decl.params.length === params.length,
    );
    return template ? [{ ...template, args: specializes ?? [], instantiation: statement.of, file: nameSpan.file }] : [];
  });
}

function typeEntries(body: readonly Statement[], main: string): EntryPoint[] {
  return topLevel(body).flatMap(({ statement: decl, namespaces }) => {
    const isType = decl.kind === 'alias' || (decl.kind === 'struct' && decl.members && !decl.specializes);
    if (!isType || decl.name === undefined) return [];
    const {
      name,
      span: { file, line },
    } = decl;
    const isListed = decl.kind === 'struct' && !!decl.template && file === main;
    return [{ id: name, name, file, line, kind: 'type', decl, namespaces, isCalled: false, isListed }];
  });
}

export function entryPoints(body: readonly Statement[], file: string): EntryPoint[] {
  return [...functionEntries(body, file), ...typeEntries(body, file)];
}

/** Whether the top level does something, as the lines from inside a function do. */
export function isFragment(body: readonly Statement[]): boolean {
  return topLevel(body).some(({ statement }) => {
    if (statement.kind === 'variable')
      return (
        !statement.template && !!statement.init && statement.specifiers.length === 0 && statement.type.kind !== 'const'
      );
    return ['expression', 'bindings', 'block', 'if', 'loop', 'rangeLoop', 'switch'].includes(statement.kind);
  });
}

export function defaultEntry(
  entries: readonly EntryPoint[],
  body: readonly Statement[],
  file: string,
): EntryPoint | undefined {
  const ofKind = (kind: Entry['kind']): EntryPoint | undefined =>
    entries.find((entry) => entry.kind === kind && entry.file === file) ?? entries.find((entry) => entry.kind === kind);
  const launchedAtTop = topLevel(body).some(
    ({ statement }) => statement.kind === 'expression' && statement.value.kind === 'launch',
  );
  const found = ofKind('main') ?? (launchedAtTop ? undefined : (ofKind('launcher') ?? ofKind('kernel')));
  return (
    found ??
    (isFragment(body)
      ? undefined
      : entries.findLast(({ kind, isListed, isCalled }) => kind !== 'type' && isListed && !isCalled))
  );
}

const DEVICE_NAMES =
  /^(threadIdx|blockIdx|blockDim|gridDim|__syncthreads|thread0|tidx?|thread_idx|thr_\w+|\w+_thr_\w+|lane(_id)?|warp_id)$/;

/** Whether code that is not in a kernel must have been cut from one. */
export function needsBlock(code: readonly Statement[]): boolean {
  const declared = new Set<string>();
  let found = false;
  walk(code, (node) => {
    if (node.kind === 'variable') declared.add(node.name);
    if (node.kind === 'function') for (const { name } of node.params) declared.add(name ?? '');
    found ||=
      (node.kind === 'name' && DEVICE_NAMES.test(node.name) && !declared.has(node.name)) ||
      (node.kind === 'variable' && node.specifiers.includes('__shared__'));
  });
  return found;
}
