import type { EnumDecl, Expr, Fundamental, Name, Specifier, StructDecl, TemplateParam } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { enumSpecifier } from './enum.ts';
import { callArguments } from './expression.ts';
import { fundamentalWords, specifierWords } from './keywords.ts';
import { qualifiedName, startsName } from './name.ts';
import { home } from './scope.ts';
import { structSpecifier } from './struct.ts';
import { typeOrExpression } from './type.ts';
import { passUnknownMacro } from './unknown-macro.ts';

interface Placement {
  alignment?: Expr;
  packing?: number;
}

/** All that stands before the first declarator. */
export interface Specifiers extends Placement {
  /** Absent before a constructor, a destructor or a conversion. */
  type?: Expr;
  /** The type is more than a name of unknown meaning. */
  sure: boolean;
  readonly kept: Specifier[];
  typedef?: boolean;
  friend?: boolean;
  /** The `Concept` of `Concept auto`. */
  concept?: Name;
  launchBounds?: readonly Expr[];
  clusterDims?: readonly Expr[];
  /** The struct or enum that is declared on the way. */
  defines?: StructDecl | EnumDecl;
}

type Context = 'declaration' | 'type' | 'guess';

function fundamental(spelled: readonly string[]): Fundamental {
  for (const name of ['void', 'bool', 'float', 'double'] as const) if (spelled.includes(name)) return name;
  const unsigned = spelled.includes('unsigned');
  if (spelled.includes('char')) return unsigned ? 'unsigned char' : spelled.includes('signed') ? 'signed char' : 'char';
  const longs = spelled.filter((word) => word === 'long').length;
  const name = spelled.includes('short') ? 'short' : longs > 1 ? 'long long' : longs === 1 ? 'long' : 'int';
  return unsigned ? `unsigned ${name}` : name;
}

/** Reads `alignas(n)` and `__packed__ n`, as many as there are. */
export function placement(p: Cursor): Placement {
  const found: Placement = {};
  for (;;) {
    if (p.accept('__packed__')) found.packing = Math.min(found.packing ?? Infinity, Number(p.take().text));
    else if (!p.accept('alignas') && !p.accept('__align__')) return found;
    else {
      p.expect('(');
      found.alignment = p.nested('none', typeOrExpression);
      p.expect(')');
    }
  }
}

export function atConstructor(p: Cursor): boolean {
  if (p.token.text !== home(p.scope).className) return false;
  return p.peek().text === '(' && p.peek(2).text !== '*';
}

/** `S::S`, `S::~S` and `S::operator T`, which have no type before them. */
export function namesSpecialMember({ scope, name }: Name): boolean {
  return scope?.kind === 'name' && (name === scope.name || name === 'destructor' || name === 'conversion');
}

/** Returns false, having read nothing, if the name is not a type. */
function namedType(p: Cursor, found: Specifiers, context: Context, certain: boolean): boolean {
  if (context === 'declaration' && atConstructor(p)) return false;
  const start = p.at;
  const { node, meaning } = qualifiedName(p, certain ? 'certain' : 'maybeType');
  const special = node.kind === 'name' && namesSpecialMember(node) && (p.is('(') || node.name === 'conversion');
  const constructs = context === 'declaration' && node.kind === 'name' && node.name === home(p.scope).className;
  if (
    (constructs && p.is('(') && p.peek().text !== '*') ||
    (special && context !== 'type') ||
    (!certain && meaning?.kind === 'variable')
  ) {
    p.moveTo(start);
    return false;
  }
  if (node.kind === 'name' && p.is('auto') && (meaning?.kind === 'concept' || !p.token.startsLine)) {
    found.concept = node;
    return true;
  }
  found.type = node;
  found.sure = certain || meaning?.kind === 'type';
  return true;
}

/** Reads one of the words that only a declaration has. */
function declarationWord(p: Cursor, found: Specifiers): boolean {
  const { text } = p.token;
  if (text === 'alignas' || text === '__align__' || text === '__packed__') {
    Object.assign(found, placement(p));
    return true;
  }
  if (specifierWords.has(text)) {
    if (!found.kept.includes(text as Specifier)) found.kept.push(text as Specifier);
  } else if (text === 'consteval') found.kept.push('constexpr');
  else if (text === 'typedef' || text === 'friend') found[text] = true;
  else if (text !== 'inline' && text !== 'constinit') return kernelAttribute(p, found);
  p.take();
  if (text === 'extern' && p.token.kind === 'string') p.take();
  return true;
}

export function kernelAttribute(p: Cursor, found: Specifiers): boolean {
  if (p.accept('__launch_bounds__')) found.launchBounds = callArguments(p);
  else if (p.accept('__cluster_dims__')) found.clusterDims = callArguments(p);
  else return false;
  return true;
}

export function specifiers(p: Cursor, context: Context, template?: readonly TemplateParam[]): Specifiers {
  const found: Specifiers = { type: undefined, sure: false, kept: [] };
  const start = p.at;
  const spelled: string[] = [];
  let typeStart = start;
  let [isConst, isVolatile] = [false, false];
  for (;;) {
    const { text, kind } = p.token;
    const untyped = !found.type;
    isVolatile ||= p.token.followsVolatile;
    if (untyped) typeStart = p.at;
    if (untyped && startsName(p)) {
      if (context === 'declaration' && passUnknownMacro(p)) continue;
      if (!namedType(p, found, context, context !== 'guess' || p.at > start)) break;
    } else if (text === '__int128' && spelled.length > 0) {
      p.take();
      const name = spelled.includes('unsigned') ? 'uint128_t' : 'int128_t';
      found.type = { kind: 'name', span: p.spanFrom(typeStart), name };
    } else if (kind !== 'keyword') {
      break;
    } else if (text === 'const') {
      p.take();
      isConst = true;
    } else if (fundamentalWords.has(text) && (untyped || (spelled.length > 0 && spelled.length < 4))) {
      spelled.push(p.take().text);
      found.type = { kind: 'fundamental', span: p.spanFrom(typeStart), name: fundamental(spelled) };
      found.sure = true;
    } else if (untyped && text === 'auto') {
      p.take();
      found.type = { kind: 'auto', span: p.spanFrom(typeStart), ...(found.concept && { concept: found.concept }) };
      found.sure = true;
    } else if (untyped && text === 'typename') {
      p.take();
      if (!startsName(p)) p.expected('a name');
    } else if (untyped && (text === 'struct' || text === 'class' || text === 'union' || text === 'enum')) {
      const declares = context === 'declaration' && !found.friend;
      Object.assign(found, text === 'enum' ? enumSpecifier(p, declares) : structSpecifier(p, declares, template));
      found.sure = true;
      // A definition that lacks its `;` must not swallow the declaration below it.
      if (found.defines && p.token.startsLine && p.peek().text !== ';') break;
    } else if (context !== 'declaration' || !declarationWord(p, found)) {
      break;
    }
  }
  if (isVolatile && found.type) found.type = { ...found.type, isVolatile };
  if (isConst && found.type) {
    found.type = { kind: 'const', span: p.spanFrom(start), of: found.type };
    found.sure = true;
  }
  return found;
}
