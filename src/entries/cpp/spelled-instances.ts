import { LIMITS } from '../../machine/limits.ts';
import { librarySyntax } from '../../languages/cpp/builtins/names.ts';
import type { Expr, Name, Statement } from '../../languages/cpp/syntax/ast.ts';
import { perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import { type EntryPoint, isDeviceFunction, topLevel } from './entry.ts';

const globalsOf = perNode(
  (body: readonly Statement[]) =>
    new Set(
      topLevel(body).flatMap(({ statement, namespaces }) => [
        ...namespaces,
        ...('name' in statement ? [statement.name] : []),
        ...(statement.kind === 'enum' ? statement.members.map(({ name }) => name) : []),
      ]),
    ),
);

/** Whether an argument means the same everywhere. A qualified name goes by its first part. */
function isGlobal(arg: Expr, body: readonly Statement[]): boolean {
  let found = true;
  walk(arg, (node) => {
    if (node.kind !== 'name' || node.scope) return;
    found &&= globalsOf(body).has(node.name) || librarySyntax.isType(node.name) || LIBRARIES.has(node.name);
  });
  return found;
}

const LIBRARIES = new Set(['std', 'cute', 'cutlass', 'at', 'c10', 'torch']);

/** The names with template arguments in a declaration, and whether each is called or launched there. */
const instancesIn = perNode((statement: Statement): { name: Name; isCalled: boolean }[] => {
  const callees = new Set<Expr>();
  const found: { name: Name; isCalled: boolean }[] = [];
  walk(statement, (node) => {
    if (node.kind === 'call' || node.kind === 'launch') callees.add(node.callee);
    if (node.kind === 'name' && node.args) found.push({ name: node, isCalled: callees.has(node) });
  });
  return found;
});

const instancesByName = perNode((body: readonly Statement[]): ReadonlyMap<string, readonly Name[]> => {
  const kernels = new Set(
    topLevel(body).flatMap(({ statement }) =>
      statement.kind === 'function' && statement.specifiers.includes('__global__') ? [statement.name] : [],
    ),
  );
  const found = new Map<string, Name[]>([...kernels].map((name) => [name, []]));
  for (const { statement } of topLevel(body))
    if (!isDeviceFunction(statement)) for (const { name } of instancesIn(statement)) found.get(name.name)?.push(name);
  return found;
});

const spelling = (args: readonly Expr[]): string =>
  JSON.stringify(args, (key, value: unknown) =>
    key === 'span' ? undefined : typeof value === 'bigint' ? String(value) : value,
  );

function distinct(entry: EntryPoint, lists: readonly (readonly Expr[])[]): EntryPoint[] {
  const byText = new Map(lists.map((args) => [spelling(args), args]));
  return [...byText.values()].slice(0, LIMITS.instances).map((args) => ({ ...entry, args }));
}

/**
 * A kernel that no run could launch, with each list of template arguments that the text writes after its name. A list
 * ends before the first argument that has a meaning only where it stands.
 */
export function spelledInstances(body: readonly Statement[], kernel: EntryPoint): EntryPoint[] {
  if (!kernel.decl.template?.length) return [kernel];
  const lists = (instancesByName(body).get(kernel.name) ?? []).flatMap(({ args = [] }) => {
    const end = args.findIndex((arg) => !isGlobal(arg, body));
    return end !== 0 && args.length > 0 ? [args.slice(0, end < 0 ? undefined : end)] : [];
  });
  return lists.length === 0 ? [kernel] : distinct(kernel, lists);
}

/** The instances of function templates whose address these declarations take, as in `m.def("f", &f<128>)`. */
export function addressedInstances(
  body: readonly Statement[],
  users: readonly Statement[],
  templates: readonly EntryPoint[],
): EntryPoint[] {
  const names = users.flatMap(instancesIn).flatMap(({ name, isCalled }) => (isCalled ? [] : [name]));
  return templates.flatMap((entry) => {
    const lists = names.flatMap(({ name, args = [] }) => (name === entry.name ? [args] : []));
    return distinct(
      entry,
      lists.filter((args) => args.every((arg) => isGlobal(arg, body))),
    );
  });
}
