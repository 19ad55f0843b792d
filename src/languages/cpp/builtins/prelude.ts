import { drain } from '../../../machine/signals.ts';
import type { Result } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { resolved } from '../compile/name.ts';
import { executeAll } from '../compile/statement.ts';
import type { Statement } from '../syntax/ast.ts';
import type { HeaderDeclaration } from '../syntax/header.ts';
import { parseDeclaration } from '../syntax/parse.ts';
import { perNode } from '../syntax/walk.ts';
import { onHost } from '../types/declaration.ts';
import type { UserRecord } from '../types/record.ts';
import { Deferred, Namespace, Scope } from '../types/scope.ts';
import { PRELUDE_FILE, builtInHeaders } from './headers.ts';
import { headerSyntax } from './names.ts';

// The namespaces of the built-in headers, as a run sees them. A declaration is parsed, and then made, when its name is
// first used.

export { PRELUDE_FILE } from './headers.ts';

export const statementsOf = perNode((declaration: HeaderDeclaration): readonly Statement[] => {
  const { body, problems } = parseDeclaration(declaration, headerSyntax);
  if (problems.length === 0) return body;
  throw new Error(
    `the built-in ${declaration.names[0]} does not parse: line ${problems[0].span.line}: ${problems[0].message}`,
  );
});

const opened = perNode((_cx: Context) => new Map<string, Namespace | undefined>());

/** `only` is a name that an optional header has added since the scope was filled. */
function fill(cx: Context, path: string, scope: Scope, only?: string): void {
  const outline = builtInHeaders().index.namespaces.get(path);
  const declare = (declarations: readonly HeaderDeclaration[]): void =>
    void onHost(cx, '', () => drain(executeAll(cx, declarations.flatMap(statementsOf), scope)));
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
  const namespaces = opened(cx);
  builtInHeaders().require(path.split('::')[0]);
  if (namespaces.has(path) || !builtInHeaders().index.namespaces.has(path)) return namespaces.get(path);
  const steps = path.split('::');
  const outer = path === '' ? undefined : headerNamespace(cx, steps.slice(0, -1).join('::'));
  if (namespaces.has(path)) return namespaces.get(path);
  const scope = outer ? new Scope(outer.scope) : cx.prelude;
  const namespace = new Namespace(steps[steps.length - 1], scope, path);
  namespaces.set(path, namespace);
  fill(cx, path, scope);
  return namespace;
}

export function headerName(cx: Context, path: string, name: string): Result | undefined {
  const { index, require } = builtInHeaders();
  if (path === '') require(name);
  const outline = index.namespaces.get(path);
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

/** Whether the file is a library's header, whose declarations are only worked out where they are needed. */
export function isLibraryFile(_cx: Context, file: string): boolean {
  return file === PRELUDE_FILE;
}
