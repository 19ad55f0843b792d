import { isScalarType, unqualified } from '../../../machine/type.ts';
import type { AliasDecl, Name } from '../syntax/ast.ts';
import { showCollective } from '../types/collective.ts';
import { isLibraryFile } from '../types/context.ts';
import { enumeratorsOf, isInTemplate } from '../types/declaration.ts';
import { joined } from '../types/overload.ts';
import { UserRecord } from '../types/record.ts';
import { Namespace, Overloads, Scope } from '../types/scope.ts';
import { evaluateQualifiedType } from '../types/type-expression.ts';
import type { Context } from './context.ts';
import { evaluateName, findName, lookUp } from './name.ts';
import { bindName } from './variable.ts';

// The declarations that bring names into a scope.

export function declareUsing(cx: Context, name: string, target: Name, scope: Scope): void {
  const [own, found] = [scope.names.get(name), evaluateName(cx, target, scope, 'callee')];
  // A built-in function is found in any case, where none of the program's fits.
  if (!(own instanceof Overloads)) scope.with(name, found);
  else if (found instanceof Overloads) scope.with(name, joined(own, found));
}

export function declareAlias(cx: Context, decl: AliasDecl, scope: Scope): void {
  const type = evaluateQualifiedType(cx, decl.type, scope);
  // A struct that the program names for its own sake is made, so that its members are shown.
  const isShown =
    type instanceof UserRecord && !isLibraryFile(cx, decl.span.file) && !isInTemplate(scope) && !scope.record;
  // The compiler does not make what nothing uses, and a project's header may have no such instance.
  const home = isShown && decl.isUnused ? type.template?.decl.span.file : undefined;
  if (home !== undefined && home !== decl.span.file && !isLibraryFile(cx, home))
    return void scope.with(decl.name, type);
  if (isShown) type.complete();
  bindName(
    cx,
    scope,
    { name: decl.name, span: decl.nameSpan, endLine: decl.span.endLine, role: 'alias' },
    unqualified(type),
  );
  scope.with(decl.name, type);
  if (isShown) showCollective(cx, decl.name, decl.nameSpan, decl.span.endLine, type);
}

/** Names of these are found unqualified in any case, after CuTe's functions, which they must not hide. */
const isAlwaysFound = ({ library }: Namespace): boolean => library === 'cute' || library === 'std';

export function openNamespace(cx: Context, name: string | undefined, scope: Scope): Scope {
  if (name === undefined) return scope;
  const earlier = scope.names.get(name);
  if (earlier instanceof Namespace && earlier.scope) return earlier.scope;
  const inner = new Scope(scope);
  const outer = scope === cx.globals ? '' : scope.libraryPath;
  const library = outer === undefined ? undefined : cx.library.namespace(cx, outer, name);
  inner.libraryPath = library?.library;
  if (library?.scope && !isAlwaysFound(library)) inner.use(library.scope);
  // CuTe's names are found unqualified, and so are those that a program adds to them.
  if (name === 'cute') scope.use(inner);
  scope.with(name, new Namespace(name, inner, library?.library, false));
  return inner;
}

export function useNamespace(cx: Context, target: Name, scope: Scope): void {
  const isOpen = !target.scope && lookUp(cx, scope, target.name) === undefined;
  const found = (isOpen && cx.library.strayNamespace(cx, target.name, '')) || findName(cx, target, scope, 'type');
  const ofEnum = isScalarType(found) && enumeratorsOf(found);
  for (const [name, value] of ofEnum ? ofEnum.names : []) scope.with(name, value);
  if (found instanceof Namespace && found.scope && !(found.isLibrary && isAlwaysFound(found))) scope.use(found.scope);
}
