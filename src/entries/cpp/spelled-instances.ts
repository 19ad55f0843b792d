import { LIMITS } from '../../machine/limits.ts';
import { librarySyntax } from '../../languages/cpp/builtins/names.ts';
import type { Expr, Name, Statement } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, perNode, walk } from '../../languages/cpp/syntax/walk.ts';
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

interface Spelled {
  readonly name: string;
  /** As far as the first that names something which the declaration around it has of its own. */
  readonly args: readonly Expr[];
  readonly isWhole: boolean;
  /** Whether it is called or launched there. */
  readonly isCalled: boolean;
}

/** The names with template arguments in a declaration. */
const instancesIn = perNode((statement: Statement): Spelled[] => {
  const callees = new Set<Expr>();
  const locals = new Set<string | undefined>();
  const found: Name[] = [];
  walk(statement, (node) => {
    if (node.kind === 'call' || node.kind === 'launch') callees.add(node.callee);
    if (node.kind === 'name' && node.args) found.push(node);
    if (node.kind === 'variable' || node.kind === 'alias' || node.kind === 'struct') locals.add(node.name);
    if (node.kind === 'function') for (const { name } of node.params) locals.add(name);
    if ('template' in node) for (const { name } of node.template ?? []) locals.add(name);
  });
  return found.map((node) => {
    const { name, args = [] } = node;
    const end = args.findIndex((arg) => [...mentionedNames(arg)].some((used) => locals.has(used)));
    return { name, args: end < 0 ? args : args.slice(0, end), isWhole: end < 0, isCalled: callees.has(node) };
  });
});

const instancesByName = perNode((body: readonly Statement[]): ReadonlyMap<string, readonly Spelled[]> => {
  const kernels = new Set(
    topLevel(body).flatMap(({ statement }) =>
      statement.kind === 'function' && statement.specifiers.includes('__global__') ? [statement.name] : [],
    ),
  );
  const found = new Map<string, Spelled[]>([...kernels].map((name) => [name, []]));
  for (const { statement } of topLevel(body))
    if (!isDeviceFunction(statement)) for (const each of instancesIn(statement)) found.get(each.name)?.push(each);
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
  const lists = (instancesByName(body).get(kernel.name) ?? []).flatMap(({ args }) => {
    const end = args.findIndex((arg) => !isGlobal(arg, body));
    return end !== 0 && args.length > 0 ? [args.slice(0, end < 0 ? undefined : end)] : [];
  });
  return lists.length === 0 ? [kernel] : distinct(kernel, lists);
}

/** The instances of function templates whose address these declarations take, as in `m.def("f", &f<128>)`, or else that they call. */
export function addressedInstances(
  body: readonly Statement[],
  users: readonly Statement[],
  templates: readonly EntryPoint[],
  areCalled = false,
): EntryPoint[] {
  const names = users.flatMap(instancesIn).filter(({ isWhole, isCalled }) => isWhole && isCalled === areCalled);
  return templates.flatMap((entry) => {
    const lists = names.flatMap(({ name, args }) => (name === entry.name ? [args] : []));
    return distinct(
      entry,
      lists.filter((args) => args.every((arg) => isGlobal(arg, body))),
    );
  });
}
