import { cuteFunctions } from '../../../cute/table.ts';
import { scalarType } from '../../../numerics/scalar-type.ts';
import type { Statement, StructDecl } from '../syntax/ast.ts';
import { syntaxWith } from '../syntax/dependency.ts';
import type { HeaderDeclaration, HeaderIndex, NamespaceOutline } from '../syntax/header.ts';
import { parseDeclaration } from '../syntax/parse.ts';
import { builtInHeaders } from './headers.ts';
import { builtInName, headerSyntax } from './names.ts';

// Which of two declarations counts, where the user's CUTLASS has a name that is also built in.

/** These built-in headers only stand in for CUTLASS's. The others draw pictures, or run what CUTLASS leaves to intrinsics. */
const STAND_IN =
  /^cutlass\/(pipeline\/|(gemm|epilogue)\/collective\/|gemm\/gemm_enumerated|detail\/|arch\/arch\.h|fast_math|kernel_|device_kernel|semaphore|util\/distribution)/;

function isBuiltIn(path: string, name: string): boolean {
  if (path === 'cutlass::platform' || /^(std|cuda)\b/.test(path) || scalarType(name)) return true;
  // CUTLASS's divides numbers of 128 bits.
  if (name === 'FastDivmodU64') return true;
  if (!/^cute\b/.test(path)) return /^(sizeof_bits|bits_to_bytes)$/.test(name) && builtInName(name) !== undefined;
  const isOwn = builtInName(name) ?? builtInName(`${path.split('::').at(-1)}::${name}`) ?? cuteFunctions.get(name);
  const declared = builtInHeaders().index.declarations.get(name);
  return (
    name.startsWith('operator') ||
    (path !== 'cute::detail' && (isOwn !== undefined || !!declared?.some((each) => /^(cute|std)\b|^$/.test(each.path))))
  );
}

function chosen(
  path: string,
  name: string,
  own: readonly HeaderDeclaration[],
  real: readonly HeaderDeclaration[],
): readonly HeaderDeclaration[] {
  if (isBuiltIn(path, name)) return own;
  if (name.startsWith('operator')) return [...own, ...real];
  return own.every(({ header }) => STAND_IN.test(header)) ? real : own;
}

/** One namespace, with what is built in and what the user's CUTLASS adds. */
export function mergedOutline(
  path: string,
  own: NamespaceOutline | undefined,
  real: NamespaceOutline,
): NamespaceOutline {
  const names = new Map(own?.names);
  for (const [name, declarations] of real.names) {
    const kept = chosen(path, name, own?.names.get(name) ?? [], declarations);
    if (kept.length > 0) names.set(name, [...kept]);
  }
  return {
    names,
    inner: new Set([...(own?.inner ?? []), ...real.inner]),
    directives: [...(own?.directives ?? []), ...real.directives],
  };
}

const parsed = new WeakMap<HeaderDeclaration, readonly Statement[]>();

/** A class template may have sixty specializations, of which a run uses one. So the members of each are parsed when it is chosen. */
function withLazyMembers(head: StructDecl, whole: () => readonly Statement[]): StructDecl {
  let members: StructDecl['members'];
  const get = (): StructDecl['members'] => (members ??= whole().find((node) => node.kind === 'struct')?.members ?? []);
  return Object.defineProperty({ ...head }, 'members', { get, enumerable: true });
}

export function dependencyStatements(declaration: HeaderDeclaration, index: HeaderIndex): readonly Statement[] {
  const known = parsed.get(declaration);
  if (known) return known;
  const { path, text, bodyAt } = declaration;
  const library = syntaxWith(
    headerSyntax,
    index,
    (other) => other.path === 'cute' || `${path}::`.startsWith(`${other.path}::`),
  );
  const parse = (part: string): readonly Statement[] => parseDeclaration({ ...declaration, text: part }, library).body;
  const [head] = bodyAt === undefined ? [] : parse(`${text.slice(0, bodyAt)}{};`);
  const statements = head?.kind === 'struct' ? [withLazyMembers(head, () => parse(text))] : parse(text);
  parsed.set(declaration, statements);
  return statements;
}
