import { drain } from '../../../machine/signals.ts';
import type { Result } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { executeAll } from '../compile/statement.ts';
import { PRELUDE_FILE, type Statement } from '../syntax/ast.ts';
import type { HeaderDeclaration, HeaderIndex, NamespaceOutline } from '../syntax/header.ts';
import { parseDeclaration } from '../syntax/parse.ts';
import { perNode } from '../syntax/walk.ts';
import { onHost } from '../types/declaration.ts';
import type { UserRecord } from '../types/record.ts';
import { Deferred, Namespace, Scope, resolved } from '../types/scope.ts';
import { dependencyStatements, mergedOutline } from './dependency.ts';
import { builtInHeaders } from './headers.ts';
import { headerSyntax } from './names.ts';

// The namespaces of the built-in headers and of the user's CUTLASS, as a run sees them. A declaration is parsed, and then made, when its name is
// first used.

export const statementsOf = perNode((declaration: HeaderDeclaration): readonly Statement[] => {
  const { body, problems } = parseDeclaration(declaration, headerSyntax);
  if (problems.length === 0) return body;
  throw new Error(
    `the built-in ${declaration.names[0]} does not parse: line ${problems[0].span.line}: ${problems[0].message}`,
  );
});

const merged = perNode((_index: HeaderIndex) => new Map<string, NamespaceOutline>());

export function outlineOf({ unit: { dependency } }: Context, path: string): NamespaceOutline | undefined {
  const own = builtInHeaders().index.namespaces.get(path);
  const real = /^(cute|cutlass)\b/.test(path) ? dependency?.index.namespaces.get(path) : undefined;
  if (!dependency || !real) return own;
  const known = merged(dependency.index);
  if (!known.has(path)) known.set(path, mergedOutline(path, own, real));
  return known.get(path);
}

/** A header's declarations are listed after those of all that it includes, even at its end. */
const primariesFirst = (a: Statement, b: Statement): number => Number(isAddition(a)) - Number(isAddition(b));
const isAddition = (node: Statement): boolean => 'specializes' in node || 'owner' in node;

/** `only` is a name that an optional header has added since the scope was filled. */
function fill(cx: Context, path: string, scope: Scope, only?: string): void {
  const outline = outlineOf(cx, path);
  const statements = (declaration: HeaderDeclaration): readonly Statement[] =>
    declaration.file === PRELUDE_FILE || !dependency
      ? statementsOf(declaration)
      : dependencyStatements(declaration, dependency.index);
  const { dependency } = cx.unit;
  const declare = (declarations: readonly HeaderDeclaration[]): void =>
    void onHost(cx, '', () => drain(executeAll(cx, declarations.flatMap(statements).sort(primariesFirst), scope)));
  for (const [name, declarations] of outline?.names ?? []) {
    if (only !== undefined && name !== only) continue;
    const deferred = new Deferred(() => {
      if (scope.names.get(name) === deferred) {
        scope.names.delete(name);
        declare(declarations);
      }
      const found = scope.names.get(name);
      return found === undefined ? cx.m.unknown(`\`${name}\` could not be worked out`) : resolved(found);
    });
    scope.with(name, deferred);
  }
  if (only !== undefined) return;
  for (const name of outline?.inner ?? [])
    scope.with(name, new Deferred(() => headerNamespace(cx, innerPath(path, name)) as Namespace));
  if (outline?.directives.length) declare(outline.directives);
}

export const innerPath = (path: string, name: string): string => (path === '' ? name : `${path}::${name}`);

/** `path` is like `cutlass::arch`, and empty for the global namespace. */
export function headerNamespace(cx: Context, path: string): Namespace | undefined {
  const namespaces = cx.libraryNamespaces;
  if (namespaces.has(path)) return namespaces.get(path);
  const steps = path.split('::');
  builtInHeaders().require(steps[0]);
  if (!outlineOf(cx, path)) return undefined;
  const outer = path === '' ? undefined : headerNamespace(cx, steps.slice(0, -1).join('::'));
  if (namespaces.has(path)) return namespaces.get(path);
  const scope = outer ? new Scope(outer.scope) : cx.prelude;
  const namespace = new Namespace(steps[steps.length - 1], scope, path);
  namespaces.set(path, namespace);
  fill(cx, path, scope);
  return namespace;
}

export function headerName(cx: Context, path: string, name: string): Result | undefined {
  if (path === '') builtInHeaders().require(name);
  const outline = outlineOf(cx, path);
  if (outline?.inner.has(name)) return headerNamespace(cx, innerPath(path, name));
  const scope = outline?.names.has(name) ? headerNamespace(cx, path)?.scope : undefined;
  if (scope && path === '' && !scope.names.has(name)) fill(cx, path, scope, name);
  const found = scope?.names.get(name);
  return found === undefined ? undefined : resolved(found);
}

/** A name of the global namespace or of CuTe's. */
export function preludeName(cx: Context, name: string): Result | undefined {
  return headerName(cx, '', name) ?? headerName(cx, 'cute', name);
}

export function preludeRecord(cx: Context, name: string): UserRecord {
  return preludeName(cx, name) as UserRecord;
}
