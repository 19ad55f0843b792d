import type { Entry } from '../runtime/report.ts';
import type { FunctionDecl, Statement } from './syntax/ast.ts';
import { mentionedNames, walk } from './walk.ts';

/** A function that a run can start from, and the namespaces that it is in. */
export interface EntryPoint extends Entry {
  readonly decl: FunctionDecl;
  readonly namespaces: readonly string[];
  /** Whether another function of the text names it. */
  readonly isCalled: boolean;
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

function launches(decl: FunctionDecl): boolean {
  let found = false;
  walk(decl, (node) => void (found ||= node.kind === 'launch' || (node.kind === 'name' && LAUNCHERS.test(node.name))));
  return found;
}

/** Overloads are told apart by their line: `gemm_tn:327`. */
export function entryPoints(body: readonly Statement[], file: string): EntryPoint[] {
  const functions = topLevel(body).flatMap(({ statement: decl, namespaces }) =>
    decl.kind === 'function' && decl.body && !decl.owner && !decl.specializes ? [{ decl, namespaces }] : [],
  );
  const uses = new Map<string, number>();
  const named = new Set<string>();
  for (const { decl } of functions) {
    uses.set(decl.name, (uses.get(decl.name) ?? 0) + 1);
    for (const name of mentionedNames(decl)) if (name !== decl.name) named.add(name);
  }
  return functions.flatMap(({ decl, namespaces }) => {
    const { name, nameSpan } = decl;
    const kind =
      name === 'main'
        ? 'main'
        : decl.specifiers.includes('__global__')
          ? 'kernel'
          : launches(decl)
            ? 'launcher'
            : 'function';
    if (kind === 'function' && nameSpan.file !== file) return [];
    return [
      {
        id: uses.get(name) === 1 ? name : `${name}:${nameSpan.line}`,
        name,
        line: nameSpan.line,
        kind,
        decl,
        namespaces,
        isCalled: named.has(name),
      },
    ];
  });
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

export function defaultEntry(entries: readonly EntryPoint[], body: readonly Statement[]): EntryPoint | undefined {
  const ofKind = (kind: Entry['kind']): EntryPoint | undefined => entries.find((entry) => entry.kind === kind);
  const launchedAtTop = topLevel(body).some(
    ({ statement }) => statement.kind === 'expression' && statement.value.kind === 'launch',
  );
  const found = ofKind('main') ?? (launchedAtTop ? undefined : (ofKind('launcher') ?? ofKind('kernel')));
  return found ?? (isFragment(body) ? undefined : entries.findLast((entry) => !entry.isCalled));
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
